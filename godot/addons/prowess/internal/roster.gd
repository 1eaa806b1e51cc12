extends RefCounted
# Which node stands for which actor.

const Body := preload("body.gd")
const Buttons := preload("buttons.gd")
const PhysicsSpace := preload("physics_space.gd")
const Scenes := preload("scenes.gd")
const ACTOR_OF_BODY := &"_prowess_actor"

var world: ProwessWorld
var sim: ProwessSimulation
var space := PhysicsSpace.new(self)
var is_flat := false
# A metre, in the game's units.
var metre := 1.0
# The ids of the bodies that Godot has reported as moved.
var moved: Dictionary[int, bool] = {}

var _actors: Dictionary[int, ProwessActor] = {}
var _bodies: Dictionary[int, Body] = {}
# These list the few that have work on a tick, so that the rest cost nothing.
var _ticked: Dictionary[int, bool] = {}
var _pushed: Dictionary[int, bool] = {}
var _steered: Dictionary[int, bool] = {}
var _walking := PackedInt64Array()
var _removed := PackedInt64Array()
var _unannounced := PackedInt64Array()
# Nodes that came before the content had compiled.
var _early: Array[ProwessActor] = []
var _has_started := false
# A saved scene is entering the tree. The save has whichever actors that brings with it.
var _is_rebuilding := false


func _init(of: ProwessWorld, simulation: ProwessSimulation) -> void:
	world = of
	sim = simulation


func start() -> void:
	_has_started = true
	for actor: Variant in _early:
		if is_instance_valid(actor) and actor.is_inside_tree():
			admit(actor)
	_early.clear()


func find(id: int) -> ProwessActor:
	var actor: Variant = _actors.get(id)
	return actor if is_instance_valid(actor) else null


func all() -> Array[ProwessActor]:
	var actors: Array[ProwessActor] = []
	for id in _actors:
		if find(id):
			actors.append(find(id))
	return actors


# The actor that a node is the body of, or is a part of.
func actor_on(part: Variant) -> ProwessActor:
	var node: Variant = part
	while node is Node and (node == part or not node.is_ancestor_of(world)):
		var actor := find(node.get_meta(ACTOR_OF_BODY, 0))
		if actor and actor.get_parent() == node:
			return actor
		node = node.get_parent()
	return null


func spawn_parent() -> Node:
	return world.spawn_parent if is_instance_valid(world.spawn_parent) else world


# A node has become ready, for the first time or in a new place in the tree.
func admit(actor: ProwessActor) -> void:
	if actor._id:
		_follow(actor)
		return
	actor._world = world
	actor._is_placed = Scenes.is_placed(actor, world)
	if not _has_started:
		_early.append(actor)
	elif world.is_authority() and not _is_rebuilding:
		_spawn(actor)
	elif world.is_authority() or actor._is_placed:
		Scenes.sleep(actor, world)
	else:
		push_error("Prowess: %s is no actor: only the server spawns those" % actor.get_path())


# For an actor that a rule, a save or the server has made.
func give_node(id: int) -> void:
	if not world._is_running or id in _actors or not sim.has_actor(id):
		return
	var origin := sim.get_origin(id)
	var actor := Scenes.find_placed(origin, world)
	if actor:
		_attach(actor, id)
	elif "outer" in origin:
		_find_part(id, origin.outer)
	else:
		_instantiate(id, origin)
	load_bodies()


func add_to_origin(id: int, entries: Dictionary) -> void:
	sim.set_origin(id, sim.get_origin(id).merged(entries, true))


func announce() -> void:
	var ids := _unannounced
	_unannounced = PackedInt64Array()
	for id: int in ids:
		if find(id):
			world._name_in_inspector(find(id))
			world.actor_spawned.emit(find(id))


# The body is still in the tree, which is the last chance to read its place.
func note_removal(actor: ProwessActor) -> void:
	if world.is_authority() and not sim.is_inside_rule():
		save_pose(actor)
	_removed.append(actor._id)
	world._report_soon()


# A node that is back in the tree by now was only moved.
func despawn_removed() -> void:
	if _removed.is_empty():
		return
	var ids := _removed
	_removed = PackedInt64Array()
	for id: int in ids:
		var actor := find(id)
		if id not in _actors or (actor and actor.is_inside_tree()):
			continue
		if actor and Scenes.leaves_with_level(actor, world):
			_removed.append(id)
		else:
			_release(id)
			if world.is_authority() and sim.has_actor(id):
				sim.despawn(id)


func dismiss(id: int) -> void:
	var actor := _release(id)
	if actor:
		retire(actor, true)


func retire(actor: ProwessActor, may_keep_body: bool) -> void:
	actor.despawned.emit()
	if is_instance_valid(actor):
		world.actor_despawned.emit(actor)
	if is_instance_valid(actor) and actor.get_parent() and not (may_keep_body and actor.keeps_body):
		Scenes.put_away(actor, world)


func release_all() -> Array[ProwessActor]:
	var actors := all()
	for id: int in _actors.keys():
		_release(id)
	_removed.clear()
	_unannounced.clear()
	return actors


func save_pose(actor: ProwessActor) -> void:
	if actor._body and (world.is_authority() or actor._body.is_ticking):
		actor._body.save_pose()


func save_moved() -> void:
	despawn_removed()
	if moved.is_empty():
		return
	for id in moved:
		var body: Body = _bodies.get(id)
		if body and world.is_authority():
			body.save_pose()
		elif body and body.has_moved() and not body.is_ticking:
			sim.forget_body(id)
	moved.clear()


func save_all() -> bool:
	despawn_removed()
	var is_whole := true
	for body: Body in _bodies.values():
		body.save_pose()
		is_whole = body.save_state() and is_whole
	return is_whole


func load_bodies() -> void:
	_load(sim.take_bodies())


func show_others(delta: float) -> void:
	load_bodies()
	for id in _walking:
		if id in _bodies and not sim.is_simulated(id):
			_bodies[id].show_velocity(null, delta)
	_walking.clear()
	var replicas := sim.take_replicas()
	for entry: Array in replicas:
		if entry[0]._body and entry[1] != null:
			entry[0]._body.show_velocity(entry[1], delta)
			_walking.append(entry[0]._id)
	_load(replicas)
	for id in _ticked:
		_bodies[id].ease_correction(delta)


func note_correction(is_beginning: bool) -> void:
	if not is_beginning:
		load_bodies()
	for id in _ticked:
		_bodies[id].note_correction(is_beginning)


func gather_input() -> void:
	for id: int in _steered.keys():
		var actor := find(id)
		if not actor or not actor.is_inside_tree() or not actor.is_local():
			continue
		if not actor.can_process():
			actor._let_go()
			continue
		if actor.get_parent().has_method(&"_prowess_input"):
			actor.get_parent().call(&"_prowess_input")
		if find(id) and actor._buttons:
			actor._buttons.submit()


func tick_bodies(delta: float) -> void:
	load_bodies()
	if _ticked.is_empty() and _pushed.is_empty():
		return
	var ids := _ticked.merged(_pushed)
	_pushed.clear()
	for id: int in ids:
		var body: Body = _bodies.get(id)
		if body and sim.is_simulated(id):
			body.tick(delta)
	load_bodies()


func animate(id: int, montage: Dictionary) -> void:
	if find(id):
		Scenes.animate(find(id), montage)


func _load(bodies: Array) -> void:
	for entry: Array in bodies:
		var body: Body = entry[0]._body
		if body:
			body.load_from(entry[1], entry[2], entry[3])
			if entry[4]:
				_pushed[body.id] = true


func _instantiate(id: int, origin: Dictionary) -> void:
	var actor := Scenes.instantiate(origin, id, self)
	var team := actor.team
	var scene := actor.get_parent().scene_file_path
	# A summon has no origin at first, and its scene must not give the same again on a restore.
	var is_new := origin.is_empty() and world.is_authority()
	# The scene's `_ready` may read its actors.
	_bind(actor, id)
	if is_new and team >= 0:
		actor.team = team
	var is_equipped := is_new and _equip(actor)
	var ids: Array[int] = [id]
	for part: ProwessActor in Scenes.parts_of(actor, world):
		var part_id: int = origin.get(Scenes.key_of(part, actor), 0)
		if sim.has_actor(part_id) and not find(part_id):
			part._is_placed = true
			_bind(part, part_id)
			ids.append(part_id)
	var known := _actors.size()
	_is_rebuilding = not origin.is_empty()
	spawn_parent().add_child(actor.get_parent(), true)
	_is_rebuilding = false
	if is_new and (is_equipped or team >= 0 or _actors.size() > known):
		# Its new tags might pick another scene.
		add_to_origin(id, {"scene": ResourceUID.path_to_uid(scene)})
	load_bodies()
	# From the outside in, since placing a body moves those below it.
	for each in ids:
		sim.forget_body(each)
		_resume(each)


func _find_part(id: int, outer_id: int) -> void:
	if "outer" not in sim.get_origin(outer_id):
		give_node(outer_id)
	var outer := find(outer_id)
	if id in _actors:
		return
	for part: ProwessActor in Scenes.parts_of(outer, world) if outer else []:
		if not part._id and sim.get_origin(outer_id).get(Scenes.key_of(part, outer)) == id:
			_attach(part, id)
			return
	# It went with its scene. A client may yet be sent that.
	if world.is_authority():
		sim.despawn(id)


func _attach(actor: ProwessActor, id: int) -> void:
	_bind(actor, id)
	Scenes.wake(actor)
	_follow(actor)
	_resume(id)


# Tells a server what no save holds.
func _resume(id: int) -> void:
	var actor := find(id)
	if not actor or not world.is_authority() or not sim.has_actor(id):
		return
	# A save's clients may not be those of today, whose actors' ids may be others' in the save.
	var saved := actor.peer_id
	if saved > 1 and saved not in world._link.players:
		actor.peer_id = sim.get_controller(id)
	elif "peer" in sim.get_origin(id):
		actor.peer_id = saved
	if actor.always_relevant:
		actor.always_relevant = true


# Either may be the first to spawn.
func _tie_parts(actor: ProwessActor) -> void:
	var outer := Scenes.outer_of(actor, world) if actor._is_placed else actor
	if not outer or not outer.is_spawned():
		return
	for part: ProwessActor in Scenes.parts_of(outer, world):
		if part.is_spawned():
			add_to_origin(part._id, {"outer": outer._id})
			add_to_origin(outer._id, {Scenes.key_of(part, outer): part._id})


func _spawn(actor: ProwessActor) -> void:
	var team := actor.team
	var peer_id := actor.peer_id
	var id := sim.spawn()
	if not id:
		return
	_bind(actor, id)
	Scenes.wake(actor)
	sim.set_origin(id, Scenes.origin_of(actor, world))
	_follow(actor)
	save_pose(actor)
	_tie_parts(actor)
	actor.team = team
	actor.peer_id = peer_id
	actor.always_relevant = actor.always_relevant
	_equip(actor)


# Gives it what the editor lists, and says whether that is anything.
func _equip(actor: ProwessActor) -> bool:
	var id := actor._id
	for tag in actor.tags:
		sim.add_tag(id, tag)
	for attribute_set in actor.attribute_sets:
		sim.grant_attributes(id, attribute_set)
	for ability_set in actor.ability_sets:
		sim.grant_ability_set(id, ability_set)
	for ability in actor.abilities:
		sim.grant_ability(id, ability, &"", 1.0)
	world._report_soon()
	return actor.tags or actor.attribute_sets or actor.ability_sets or actor.abilities


func _bind(actor: ProwessActor, id: int) -> void:
	actor._id = id
	actor._sim = sim
	actor._world = world
	_actors[id] = actor
	_unannounced.append(id)
	sim.set_node(id, actor)


func _follow(actor: ProwessActor) -> void:
	var id := actor._id
	var node := actor.get_parent()
	node.set_meta(ACTOR_OF_BODY, id)
	if not actor._buttons and not actor.input_actions.is_empty():
		actor._buttons = Buttons.new(actor)
	if actor._buttons or node.has_method(&"_prowess_input"):
		_steered[id] = true
	if actor._body and is_instance_valid(actor._body.node) and actor._body.node == node:
		moved[id] = true
		return
	_drop_body(id)
	if node is Node2D if is_flat else node is Node3D:
		actor._body = Body.new(actor, self)
		_bodies[id] = actor._body
		if Scenes.has_gravity(node) and world.is_authority():
			add_to_origin(id, {"has_gravity": true})
		if actor._body.has_tick:
			_ticked[id] = true
	elif node is Node2D or node is Node3D:
		push_error("Prowess: %s does not fit its world's `dimensions`" % node.get_path())


func _drop_body(id: int) -> void:
	if id in _bodies:
		_bodies[id].stop()
	_bodies.erase(id)
	_ticked.erase(id)
	if find(id):
		find(id)._body = null


func _release(id: int) -> ProwessActor:
	var actor := find(id)
	_drop_body(id)
	_actors.erase(id)
	_steered.erase(id)
	sim.set_node(id, null)
	if actor:
		actor._id = 0
		actor._inputs = {}
		actor._held.clear()
		Scenes.animate(actor, {})
	return actor if is_instance_valid(actor) else null
