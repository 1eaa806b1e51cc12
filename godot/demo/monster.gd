extends CharacterBody3D

# In metres.
const NOTICE := 9.0

@onready var actor: ProwessActor = $ProwessActor


func _ready() -> void:
	actor.attribute_changed.connect(_show_health.unbind(3))
	_show_health()


# No client controls a monster, so this runs only offline and on the server.
func _prowess_tick(_delta: float) -> void:
	var way := Vector3.INF
	for hero: Node3D in get_tree().get_nodes_in_group(&"heroes"):
		if position.distance_to(hero.position) < way.length():
			way = hero.position - position
	if way.length() > 1.0 and way.length() < NOTICE:
		velocity = (way * Vector3(1, 0, 1)).normalized() * actor.get_attribute(&"Speed")
		move_and_slide()


func _show_health() -> void:
	if actor.is_spawned():
		var share := actor.get_attribute(&"Health") / actor.get_attribute(&"MaxHealth")
		$Mesh.scale = Vector3.ONE * lerpf(0.5, 1.0, share)
