extends RefCounted
# Casts the rules' lines through Godot's physics. A hit is a share of the line and a normal.

const Roster := preload("roster.gd")

# The roster owns this.
var _roster: WeakRef


func _init(roster: Roster) -> void:
	_roster = weakref(roster)


# It passes through actors, and adds their ids to `crossed`.
func cast_at_scenery(from: Variant, to: Variant, crossed: Array) -> Variant:
	var roster: Roster = _roster.get_ref()
	var is_wanted := func(collider: Object) -> bool:
		var actor := roster.actor_on(collider)
		if actor:
			crossed.append(actor._id)
		return not actor and not (collider is Area2D or collider is Area3D)
	return _cast(from, to, roster.world.collision_mask, is_wanted, false)


func keep_in_mask(ids: PackedInt64Array) -> PackedInt64Array:
	var roster: Roster = _roster.get_ref()
	var kept := PackedInt64Array()
	for id in ids:
		if _layers_of(roster.find(id)) & roster.world.collision_mask:
			kept.append(id)
	return kept


# It takes the actor to be at `place`, and gives null if that is a ball that the line may hit.
func cast_at_actor(from: Variant, to: Variant, id: int, place: Variant) -> Variant:
	var roster: Roster = _roster.get_ref()
	var actor := roster.find(id)
	var is_there: bool = actor and actor._body and actor.is_inside_tree()
	var colliders: Array = _colliders_of(actor.get_parent()) if is_there else []
	if colliders.is_empty():
		if _layers_of(actor) & roster.world.collision_mask:
			return null
		return false
	# Physics hears of a move only at its next step.
	var server: Object = PhysicsServer2D as Object if roster.is_flat else PhysicsServer3D
	var first: Node = colliders[0]
	var known: Variant
	if first is Area2D or first is Area3D:
		known = server.area_get_transform(first.get_rid())
	else:
		known = server.body_get_state(first.get_rid(), server.BODY_STATE_TRANSFORM)
	var lag: Variant = known.origin - first.global_position
	var shift: Variant = actor.get_parent().global_position + actor._body.center + lag - place
	var is_wanted := func(collider: Object) -> bool: return collider in colliders
	return _cast(from + shift, to + shift, roster.world.collision_mask, is_wanted, true)


# A summon has no node until its first tick is over.
func _layers_of(actor: ProwessActor) -> int:
	if not actor or not actor.get_parent():
		return 1
	var colliders := _colliders_of(actor.get_parent())
	var layers := 0 if colliders else actor.collision_layer
	for collider: Node in colliders:
		layers |= collider.collision_layer
	return layers


# An area below a body that collides is a sensor, such as its sight, and not a part of it.
func _colliders_of(body: Node) -> Array:
	var kind := "CollisionObject2D" if body is Node2D else "CollisionObject3D"
	if body.is_class(kind):
		return [body]
	return body.find_children("*", kind, true, false).filter(_is_part_of.bind(body))


# Another actor's body within it stays apart, even once that has despawned.
func _is_part_of(node: Node, body: Node) -> bool:
	while node != body and not node.has_meta(Roster.ACTOR_OF_BODY):
		node = node.get_parent()
	return node == body


func _cast(from: Variant, to: Variant, mask: int, is_wanted: Callable, is_solid: bool) -> Variant:
	var world: ProwessWorld = _roster.get_ref().world
	if not world.is_inside_tree() or from.is_equal_approx(to):
		return false
	var state: Object
	var query: RefCounted
	if from is Vector2:
		state = world.get_viewport().find_world_2d().direct_space_state
		query = PhysicsRayQueryParameters2D.create(from, to, mask)
	else:
		state = world.get_viewport().find_world_3d().direct_space_state
		query = PhysicsRayQueryParameters3D.create(from, to, mask)
	query.collide_with_areas = true
	query.hit_from_inside = is_solid
	var passed: Array[RID] = []
	var hit: Dictionary = state.intersect_ray(query) if state else {}
	while hit and not is_wanted.call(hit.collider):
		passed.append(hit.rid)
		query.exclude = passed
		hit = state.intersect_ray(query)
	if hit.is_empty():
		return false
	return [from.distance_to(hit.position) / from.distance_to(to), hit.normal]
