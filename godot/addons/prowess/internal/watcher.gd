extends Node
# On a Node2D or Node3D below a body, it notes when that has moved.

var _id: int
var _moved: Dictionary[int, bool]


func _notification(what: int) -> void:
	if what == Node3D.NOTIFICATION_TRANSFORM_CHANGED or what == NOTIFICATION_ENTER_TREE:
		_moved[_id] = true
		# Godot reports the next move only once the transform has been read.
		get(&"global_transform")


func watch(id: int, moved: Dictionary[int, bool]) -> void:
	_id = id
	_moved = moved
	call(&"set_notify_transform", true)
