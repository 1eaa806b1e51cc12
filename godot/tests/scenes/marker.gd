extends Node3D

var cue_duration := 0.25
var calls := []


func _cue_started(cue: Dictionary) -> void:
	calls.append(cue.tag)


func _cue_executed(_cue: Dictionary) -> void:
	calls.append("executed")


func _cue_stopped() -> void:
	calls.append("stopped")
