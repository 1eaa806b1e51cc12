extends RefCounted
# Finding, making and putting away the scene of an actor.

const Roster := preload("roster.gd")
const ASLEEP := &"_prowess_asleep"
# In seconds: how far an animation may be from its montage before it is moved there.
const DRIFT := 0.1


# Whether every machine has the node, as a part of its level or of another actor's scene.
static func is_placed(actor: ProwessActor, world: ProwessWorld) -> bool:
	return actor.get_parent().owner != null or _is_level(actor.get_parent(), world)


# For an actor that is out of the tree: whether it still hangs together with its world.
static func leaves_with_level(actor: ProwessActor, world: ProwessWorld) -> bool:
	var body := actor.get_parent()
	if body and body.is_queued_for_deletion() and not _is_level(body, world):
		return false
	var top: Node = actor
	while top.get_parent():
		top = top.get_parent()
	return _is_level(top, world)


# The actor of the runtime scene that this one is a part of, as a boss is for its weak point.
static func outer_of(actor: ProwessActor, world: ProwessWorld) -> ProwessActor:
	var root := actor.get_parent()
	while root.owner:
		root = root.owner
	return null if root == actor.get_parent() or _is_level(root, world) else _actor_under(root)


static func parts_of(outer: ProwessActor, world: ProwessWorld) -> Array[Node]:
	var is_part := func(node: Node) -> bool:
		return node is ProwessActor and outer_of(node, world) == outer
	return outer.get_parent().find_children("*", "", true, false).filter(is_part)


# Under this key, an outer actor's origin has the id of its part.
static func key_of(part: ProwessActor, outer: ProwessActor) -> String:
	return "/%s" % outer.get_parent().get_path_to(part)


static func origin_of(actor: ProwessActor, world: ProwessWorld) -> Dictionary:
	var origin := {}
	var body := actor.get_parent()
	if actor._is_placed and not outer_of(actor, world):
		origin.node = String(world.get_path_to(actor))
	if body.scene_file_path and not _is_level(body, world):
		# Unlike a path, this is still right when the file has been moved.
		origin.scene = ResourceUID.path_to_uid(body.scene_file_path)
	if "scene" in origin or not _is_empty(body):
		origin.name = String(body.name)
	return origin


static func has_gravity(body: Node) -> bool:
	return body is CharacterBody3D and body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED


static func find_placed(origin: Dictionary, world: ProwessWorld) -> ProwessActor:
	var actor := world.get_node_or_null(str(origin.get("node", ""))) as ProwessActor
	if not actor or actor._id or actor.get_parent().is_queued_for_deletion():
		return null
	return actor


static func instantiate(origin: Dictionary, id: int, roster: Roster) -> ProwessActor:
	var scene := _load(str(origin.get("scene", "")))
	for tag in roster.world.summon_scenes:
		if not scene and roster.sim.has_tag(id, tag):
			scene = roster.world.summon_scenes[tag]
	var body: Node = scene.instantiate() if scene else null
	if not body:
		body = Node2D.new() as Node if roster.is_flat else Node3D.new()
		if "name" in origin:
			push_error(_explain_loss(origin))
	var place: Variant = roster.sim.get_place(id)
	if place != null and (body is Node2D if roster.is_flat else body is Node3D):
		body.position = place
	if not _actor_under(body):
		var actor := ProwessActor.new()
		actor.name = "ProwessActor"
		body.add_child(actor)
	return _actor_under(body)


static func put_away(actor: ProwessActor, world: ProwessWorld) -> void:
	# A placed one may come back, from a save or into a client's range.
	sleep(actor, world)
	if not actor._is_placed:
		actor.get_parent().queue_free()


static func sleep(actor: ProwessActor, world: ProwessWorld) -> void:
	var body := actor.get_parent()
	if not _is_level(body, world) and not body.has_meta(ASLEEP):
		body.set_meta(ASLEEP, [body.process_mode, body.get(&"visible")])
		body.process_mode = Node.PROCESS_MODE_DISABLED
		body.set(&"visible", false)


static func wake(actor: ProwessActor) -> void:
	var body := actor.get_parent()
	if body.has_meta(ASLEEP):
		body.process_mode = body.get_meta(ASLEEP)[0]
		body.set(&"visible", body.get_meta(ASLEEP)[1])
		body.remove_meta(ASLEEP)


static func animate(actor: ProwessActor, montage: Dictionary) -> void:
	var name: StringName = montage.get("name", &"")
	var old := actor._montage
	actor._montage = name
	if is_instance_valid(actor.animation_player):
		var player := actor.animation_player
		if not name:
			if old and player.current_animation == old:
				player.stop()
		elif player.has_animation(name):
			player.play(name, montage.blend, montage.speed)
			if name != old or absf(player.current_animation_position - montage.position) > DRIFT:
				player.seek(montage.position)
		elif name != old:
			push_error("Prowess: %s has no animation `%s`" % [player.get_path(), name])
	if name != old:
		actor.montage_changed.emit(name)


static func _is_empty(body: Node) -> bool:
	var is_plain: bool = body.get_class() in ["Node", "Node2D", "Node3D"] and not body.get_script()
	return is_plain and body.get_child_count() == 1


static func _explain_loss(origin: Dictionary) -> String:
	var cause := "it was built in code, so make it a scene"
	if "scene" in origin:
		cause = "the project has no scene `%s`" % origin.scene
	elif "node" in origin:
		cause = "the level has no `%s`, so despawn() it and do not free it" % origin.node
	return "Prowess: `%s` cannot be rebuilt, and gets an empty body: %s" % [origin.name, cause]


static func _actor_under(body: Node) -> ProwessActor:
	for child in body.get_children():
		if child is ProwessActor:
			return child
	return null


static func _is_level(body: Node, world: ProwessWorld) -> bool:
	return body == world or body.is_ancestor_of(world)


# The name comes from a save or a server, so it may be only a scene of the project's own.
static func _load(name: String) -> PackedScene:
	var path := name
	if name.begins_with("uid://"):
		var uid := ResourceUID.text_to_id(name)
		path = ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else ""
	var is_own := path.begins_with("res://") and not path.contains("..")
	if is_own and path.get_extension() in ["tscn", "scn"] and ResourceLoader.exists(path):
		return load(path) as PackedScene
	return null
