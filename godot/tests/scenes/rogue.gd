extends CharacterBody3D

var stick := Vector3.ZERO
var wants_to_jump := false
var jumps := 0
var loot: Variant = 0
var on_jump := &""

@onready var actor: ProwessActor = $Actor


func _prowess_input() -> void:
	actor.set_input(&"move", stick)
	actor.set_input(&"jump", wants_to_jump)


func _prowess_tick(delta: float) -> void:
	var walk: Vector3 = 4.0 * actor.get_input(&"move", Vector3.ZERO).limit_length(1.0)
	velocity = Vector3(walk.x, velocity.y - 10.0 * delta, walk.z)
	if is_on_floor() and actor.get_input(&"jump", false):
		velocity.y = 3.0
		jumps += 1
		if on_jump:
			actor.request(on_jump)
	move_and_slide()
