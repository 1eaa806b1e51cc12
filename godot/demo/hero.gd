extends CharacterBody3D

@onready var actor: ProwessActor = $ProwessActor


func _prowess_input() -> void:
	actor.set_input(&"move", Input.get_vector(&"left", &"right", &"forward", &"back"))
	var camera := get_viewport().get_camera_3d()
	var mouse := get_viewport().get_mouse_position()
	var ray := camera.project_ray_normal(mouse)
	var point: Variant = Plane(Vector3.UP, position).intersects_ray(camera.position, ray)
	if point != null:
		actor.set_aim((point - position) * Vector3(1, 0, 1))


# Content decides the speed, and with it slows and stuns.
func _prowess_tick(_delta: float) -> void:
	var stick: Vector2 = actor.get_input(&"move", Vector2.ZERO).limit_length(1.0)
	velocity = Vector3(stick.x, 0, stick.y) * actor.get_attribute(&"Speed")
	move_and_slide()
