extends RefCounted
# Keeps a 2D or 3D node and its actor in the same place. Its vectors are of either kind.

const Roster := preload("roster.gd")
const Watcher := preload("watcher.gd")
# A motion ends against a wall that it meets within about 25 degrees of head-on.
const HEAD_ON := -0.9
const FLOOR := 0.7
const MOST_SLIDES := 4
# In metres. A longer step or correction is shown as a jump.
const SNAP_DISTANCE := 4.0
# A correction's offset falls by a factor of e this many times a second.
const EASING_RATE := 12.0

var id: int
var node: Node
var has_tick: bool
var is_ticking := false
# From the node's origin to where rules see it.
var center: Variant

var _actor: ProwessActor
var _sim: ProwessSimulation
var _metre: float
var _is_character: bool
var _watcher: Node
# The transform that it last saved or loaded. Any other is the game's doing.
var _seen: Variant
var _uncorrected: Variant
var _offset: Variant
var _shown_offset: Variant


func _init(actor: ProwessActor, roster: Roster) -> void:
	id = actor._id
	node = actor.get_parent()
	has_tick = node.has_method(&"_prowess_tick")
	_actor = actor
	_sim = roster.sim
	_metre = roster.metre
	_is_character = node is CharacterBody2D or node is CharacterBody3D
	if roster.is_flat:
		center = Vector2.ZERO
	else:
		center = Vector3.UP * actor.center_height
	_offset = center * 0.0
	_shown_offset = _offset
	_sim.forget_body(id)
	if _sim.get_place(id) != null:
		_seen = node.global_transform
	if _is_character and roster.world.is_authority():
		_sim.set_moves_itself(id)
	for property in actor.predicted_properties:
		if property not in node:
			push_error("Prowess: %s has no property `%s` to predict" % [node.get_path(), property])
	_watch.call_deferred(roster.moved)


func stop() -> void:
	id = 0
	if is_instance_valid(_watcher):
		_watcher.queue_free()


func has_moved() -> bool:
	return _is_there() and node.global_transform != _seen


func save_pose() -> void:
	if not has_moved() or not _sim.has_actor(id):
		return
	_seen = node.global_transform
	if node is Node2D:
		_sim.save_pose(id, _seen.origin, wrapf(_seen.get_rotation() + _mirror_angle(), -PI, PI))
	else:
		# A body that is scaled to nothing has no rotation.
		var basis: Basis = _seen.basis if _seen.basis.determinant() else Basis.IDENTITY
		_sim.save_pose(id, _seen.origin + center, basis.get_rotation_quaternion())


# It gives false if a property could not be kept.
func save_state() -> bool:
	if not _exists() or not _sim.has_actor(id):
		return true
	var state := {}
	if _is_character:
		state = {"velocity": node.velocity, "is_on_floor": node.is_on_floor()}
	for property in _actor.predicted_properties:
		if property in node:
			state[property] = node.get(property)
	return state.is_empty() or _sim.save_state(id, state)


# Each is null if it has not changed.
func load_from(place: Variant, rotation: Variant, state: Variant) -> void:
	if not _is_there():
		return
	if rotation is float and node is Node2D:
		node.global_rotation = rotation + _mirror_angle()
	elif rotation is Quaternion and node is Node3D:
		var scale := Basis.from_scale(node.global_basis.get_scale())
		node.global_basis = Basis(rotation.normalized()) * scale
	if place != null:
		_move_to(place - center)
	if state != null:
		_load_state(state)
	if place != null or rotation != null:
		_seen = node.global_transform


func tick(delta: float) -> void:
	if not _is_there():
		return
	_sim.set_ticking(id)
	is_ticking = true
	var start: Variant = node.global_position
	if has_tick and node.can_process():
		node.call(&"_prowess_tick", delta)
	if _is_character and _is_there() and _sim.has_actor(id):
		_carry_out(_sim.take_motion(id), start)
	save_pose()
	if has_tick:
		save_state()
	is_ticking = false
	_sim.set_ticking(0)


# Another's character gets the velocity that it is seen to have, for its animations.
func show_velocity(place: Variant, delta: float) -> void:
	if _is_character and _is_there():
		var by: Variant = center * 0.0 if place == null else place - center - node.global_position
		node.velocity = by / delta if by.length() < SNAP_DISTANCE * _metre else by * 0.0


func note_correction(is_beginning: bool) -> void:
	if not _is_there() or not _sim.is_simulated(id):
		_uncorrected = null
	elif is_beginning:
		_uncorrected = node.global_position
	elif _uncorrected != null:
		_offset += _uncorrected - node.global_position


func ease_correction(delta: float) -> void:
	var is_eased: bool = _offset.length() > 1e-4 and _offset.length() < SNAP_DISTANCE * _metre
	_offset *= exp(-EASING_RATE * delta) if is_eased else 0.0
	if _is_there() and is_instance_valid(_actor.smoothed_node) and (_offset or _shown_offset):
		var local: Variant = _offset
		if _offset:
			local = node.to_local(node.global_position + _offset)
		_actor.smoothed_node.position += local - _shown_offset
		_shown_offset = local


func _exists() -> bool:
	return id != 0 and is_instance_valid(_actor) and is_instance_valid(node)


func _is_there() -> bool:
	return _exists() and node.is_inside_tree()


# Godot takes a 2D body that is flipped left to right for one that is turned upside down.
func _mirror_angle() -> float:
	return PI if node.global_transform.determinant() < 0.0 else 0.0


# Only a 2D or 3D node hears of a move. Godot lets none be added while the body is becoming ready.
func _watch(moved: Dictionary[int, bool]) -> void:
	if id and is_instance_valid(node):
		_watcher = Node2D.new() as Node if node is Node2D else Node3D.new()
		_watcher.set_script(Watcher)
		_watcher.watch(id, moved)
		node.add_child(_watcher, false, Node.INTERNAL_MODE_BACK)


func _move_to(place: Variant) -> void:
	var by: Variant = place - node.global_position
	node.global_position = place
	if by.length() > SNAP_DISTANCE * _metre:
		node.reset_physics_interpolation()
	elif _actor.faces_motion and not by.is_zero_approx():
		if node is Node2D:
			node.global_rotation = by.angle()
		elif not by.normalized().cross(Vector3.UP).is_zero_approx():
			node.look_at(place + by.normalized())


func _load_state(state: Dictionary) -> void:
	if _is_character and state.get("is_on_floor", false) != node.is_on_floor():
		# Only moving sets that flag.
		var place: Variant = node.global_position
		if node.is_on_floor():
			node.velocity = node.up_direction * _metre
			node.move_and_slide()
		else:
			node.apply_floor_snap()
		node.global_position = place
	# A save may name any property, so only those that are predicted are set.
	for property: StringName in _actor.predicted_properties + [&"velocity"]:
		if property in state and (_is_character or property in _actor.predicted_properties):
			node.set(property, state[property])


func _carry_out(motion: Dictionary, start: Variant) -> void:
	if motion.is_empty() or not node.can_process():
		return
	var by: Variant = motion.by
	var way: Variant = by.normalized()
	if has_tick:
		# The tick's walking gives way, but for the gravity of a motion that falls.
		var up: Variant = node.up_direction * (1.0 if motion.falls and node is Node3D else 0.0)
		node.global_position = start + up * up.dot(node.global_position - start)
		var speed: float = minf(motion.end_speed, by.length() * _sim.get_tick_rate())
		node.velocity = up * up.dot(node.velocity) + way * speed
	if motion.through:
		node.global_position += by
		return
	for _slide in MOST_SLIDES:
		var hit: Variant = null if by.is_zero_approx() else node.move_and_collide(by)
		if not hit:
			return
		var normal: Variant = hit.get_normal()
		var is_wall: bool = node is Node2D or normal.y <= FLOOR
		# Content says which bodies end a motion. In a crowd, the one ahead may be pushed too.
		if is_wall and way.dot(normal) < HEAD_ON:
			if not _actor._world._roster.actor_on(hit.get_collider()):
				save_pose()
				_sim.stop_motion(id, hit.get_position(), normal)
				return
		by = hit.get_remainder().slide(normal)
