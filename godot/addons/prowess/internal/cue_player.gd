extends Node
# Instantiates, pools and stops the scenes of cues.

const Roster := preload("roster.gd")
# In seconds, for a scene with no particles, sound or animation to wait for.
const DEFAULT_DURATION := 1.0

var _roster: Roster
var _watched: Array[StringName] = []
var _lasting: Dictionary[int, Play] = {}
var _fading: Array[Play] = []
var _pools: Dictionary[PackedScene, Array] = {}


class Play:
	var scene: PackedScene
	var node: Node
	# The transform that the scene was saved with.
	var rest: Variant
	var seconds_left := 0.0


func _init(roster: Roster) -> void:
	_roster = roster


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for pool: Array in _pools.values():
			for play: Play in pool:
				if is_instance_valid(play.node):
					play.node.free()


func _process(delta: float) -> void:
	var fading := _fading
	_fading = []
	for play in fading:
		play.seconds_left -= delta
		if not is_instance_valid(play.node) or play.node.is_queued_for_deletion():
			continue
		if play.seconds_left > 0.0:
			_fading.append(play)
		elif play.node.get_parent():
			play.node.get_parent().remove_child(play.node)
			_pools.get_or_add(play.scene, []).append(play)


func watch(scenes: Dictionary[StringName, PackedScene], sim: ProwessSimulation) -> void:
	if scenes.keys() != _watched and not OS.has_feature("dedicated_server"):
		_watched = scenes.keys()
		for tag in _watched:
			sim.add_cue_tag(tag)


func carry_out(action: StringName, instance: int, scene: PackedScene, cue: Dictionary) -> void:
	if action == &"stop":
		_stop(instance)
	elif action == &"pulse":
		if instance in _lasting:
			_tell(_lasting[instance], &"_cue_executed", [cue])
	elif scene and is_inside_tree():
		var play := _play(scene, cue, action == &"start")
		if action == &"start":
			_lasting[instance] = play
		else:
			_fade(play, true)


func stop_all() -> void:
	for instance: int in _lasting.keys():
		_stop(instance)


func _play(scene: PackedScene, cue: Dictionary, is_attached: bool) -> Play:
	var play: Play = _pools.get_or_add(scene, []).pop_back()
	if not play or not is_instance_valid(play.node):
		play = Play.new()
		play.scene = scene
		play.node = scene.instantiate()
		play.rest = play.node.get(&"transform")
	var node := play.node
	var body: Node = cue.actor.get_parent() if is_instance_valid(cue.actor) else null
	is_attached = is_attached and body != null
	var is_spatial := node is Node2D if _roster.is_flat else node is Node3D
	if is_spatial:
		node.transform = play.rest
	(body if is_attached else _roster.spawn_parent()).add_child(node)
	if is_spatial and not is_attached and cue.position != null:
		node.global_position = cue.position + play.rest.origin
		node.reset_physics_interpolation()
	for part in _parts(node):
		if _is_emitter(part):
			part.restart()
		elif part is AnimationPlayer and part.autoplay:
			part.stop()
			part.play(part.autoplay)
		elif _is_sound(part):
			part.play()
	_tell(play, &"_cue_started", [cue])
	return play


func _stop(instance: int) -> void:
	var play: Play = _lasting.get(instance)
	_lasting.erase(instance)
	if not play or not is_instance_valid(play.node):
		return
	# It outlives a body that is about to be freed.
	if play.node.is_inside_tree() and play.node.get_parent() != _roster.spawn_parent():
		play.node.reparent(_roster.spawn_parent())
	for part in _parts(play.node):
		if _is_emitter(part):
			part.emitting = false
		elif part is AnimationPlayer or _is_sound(part):
			part.stop()
	_tell(play, &"_cue_stopped", [])
	_fade(play, false)


func _fade(play: Play, is_burst: bool) -> void:
	if not is_instance_valid(play.node):
		return
	var seconds := 0.0
	for part in _parts(play.node):
		if _is_emitter(part):
			# The last particle of a burst is born up to a lifetime after the first.
			seconds = maxf(seconds, part.lifetime * (2.0 - part.explosiveness if is_burst else 1.0))
		elif is_burst and part is AnimationPlayer and part.is_playing():
			seconds = maxf(seconds, part.current_animation_length)
		elif is_burst and _is_sound(part) and part.stream:
			seconds = maxf(seconds, part.stream.get_length())
	if &"cue_duration" in play.node:
		seconds = play.node.cue_duration
	elif is_burst and seconds == 0.0:
		seconds = DEFAULT_DURATION
	play.seconds_left = seconds
	_fading.append(play)


func _tell(play: Play, method: StringName, arguments: Array) -> void:
	if is_instance_valid(play.node) and play.node.has_method(method):
		play.node.callv(method, arguments)


func _parts(node: Node) -> Array[Node]:
	var parts := node.find_children("*", "", true, false)
	parts.append(node)
	return parts


func _is_sound(node: Node) -> bool:
	return node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D


func _is_emitter(node: Node) -> bool:
	var is_flat := node is GPUParticles2D or node is CPUParticles2D
	return is_flat or node is GPUParticles3D or node is CPUParticles3D
