extends Node3D


func _ready() -> void:
	var rogue: Node3D = preload("rogue.tscn").instantiate()
	rogue.position.x = 20.0
	add_child(rogue)
