@tool
class_name ProwessWorld
extends Node
## Runs the abilities and effects of the actors in a scene.
##
## It compiles the content that the project setting [code]prowess/content[/code] names, and ticks
## with physics. Each [ProwessActor] belongs to the world that is nearest above or beside it.
## It starts offline: call [method host] or [method join] for multiplayer.

## An actor has a node here, whether the game, a rule, a save or a server made it.
signal actor_spawned(actor: ProwessActor)
## An actor has gone, or is no longer sent to this client.
signal actor_despawned(actor: ProwessActor)
## On a server: a client has the same content, and may be given an actor with
## [member ProwessActor.peer_id].
signal peer_joined(peer_id: int)
## On a server: a client has gone, or was refused. Its [param actors] stay until they are freed.
signal peer_left(peer_id: int, actors: Array[ProwessActor], reason: String)
## On a client: it has the world, and plays.
signal connected
## On a client: its connection has ended, or was refused.
signal disconnected(reason: String)
## The world has been migrated to edited content.
signal content_reloaded

## Which kind of node the bodies are.
enum Dimensions {
	AUTO,  ## 2D if the world's parent is a [CanvasItem], and otherwise 3D.
	TWO,  ## [Node2D]s. Rules see the screen as the ground.
	THREE,  ## [Node3D]s, in metres.
}

const _Settings := preload("internal/settings.gd")
const _Roster := preload("internal/roster.gd")
const _CuePlayer := preload("internal/cue_player.gd")
const _Link := preload("internal/link.gd")
const _GROUP := &"_prowess_worlds"
const _SECONDS_BETWEEN_RELOADS := 0.5

## Which kind of node the bodies are.
@export var dimensions := Dimensions.AUTO
## In 2D: how many pixels a metre of content is.
@export_range(1, 1000, 1, "or_greater") var pixels_per_metre := 100.0
## The physics layers that lines, projectiles and areas of effect hit.
@export_flags_3d_physics var collision_mask := 0xFFFFFFFF
## The scene for each cue's tag, which also serves that tag's descendants.
@export var cue_scenes: Dictionary[StringName, PackedScene] = {}
## The scene for a summon that has each tag. The first that fits counts.
@export var summon_scenes: Dictionary[StringName, PackedScene] = {}
## Where the scenes that the world instantiates go. By default they are its own children.
@export var spawn_parent: Node
## Decides every roll. With 0, it is random and secret: leave it so on a server.
@export var random_seed := 0
@export_group("Multiplayer")
## A client is sent the actors within this many metres of its own.
@export_range(1, 1000, 1, "or_greater") var interest_range := 150.0
## Delay and loss for a client to add, such as [code]rtt=150,jitter=20,loss=5[/code]. A release
## export ignores it.
@export var simulated_conditions := ""
@export_group("Debug")
## Serves the live inspector, a web page that looks inside the game, and prints its URL. Only this
## machine can open it, and a release export ignores it.
@export var inspector := false:
	set(value):
		inspector = value
		_restart_inspector()
## Offline, runs each tick's rules twice, and reports a script that gives another result.
@export var sync_test := false

## The compiled content. Set it before the world enters the tree to use other files.
var content: ProwessContent

var _sim := ProwessSimulation.new()
var _roster := _Roster.new(self, _sim)
var _cues := _CuePlayer.new(_roster)
var _link := _Link.new(self, _sim)
var _inspector_url := ""
var _is_running := false
var _is_busy := false
var _is_replaying := false
var _is_report_due := false
var _postponed: Array[Callable] = []
var _ticks_due := 0.0
var _seconds_to_reload := _SECONDS_BETWEEN_RELOADS


func _init() -> void:
	# Before the game's own nodes, so that they see this tick's results.
	process_physics_priority = -100
	add_child(_link, false, INTERNAL_MODE_FRONT)
	add_child(_cues, false, INTERNAL_MODE_FRONT)


# Unlike `_ready` and its kin, this still runs when a game's script extends the class.
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
			content = content if content else _Settings.compile()
			_start()
			set_physics_process(true)
		NOTIFICATION_PHYSICS_PROCESS:
			_follow_edits(get_physics_process_delta_time())
			step(get_physics_process_delta_time())
		NOTIFICATION_PREDELETE:
			if _is_busy:
				_outlive_work()
			_roster.release_all()


func _validate_property(property: Dictionary) -> void:
	if not Engine.is_editor_hint():
		return
	if property.name in ["cue_scenes", "summon_scenes"]:
		var scenes := "%d/%d:PackedScene" % [TYPE_OBJECT, PROPERTY_HINT_RESOURCE_TYPE]
		property.hint = PROPERTY_HINT_TYPE_STRING
		property.hint_string = _Settings.list_of(&"tags") + ";" + scenes
	elif property.name == "collision_mask" and _is_flat():
		property.hint = PROPERTY_HINT_LAYERS_2D_PHYSICS


func _get_configuration_warnings() -> PackedStringArray:
	var tags := Array(cue_scenes.keys()) + Array(summon_scenes.keys())
	return _Settings.errors() + _Settings.warn_of_unknown(&"tags", tags)


## Whether actors can be commanded here, as offline and on a server.
func is_authority() -> bool:
	return not _link.is_client


## Whether a client is running a tick again, after a correction. Play no sounds then.
func is_replaying() -> bool:
	return _is_replaying


## All the actors that have a node.
func get_actors() -> Array[ProwessActor]:
	return _roster.all()


## On a server: the peers that have joined, and have not left.
func get_peers() -> Array[int]:
	return _link.players.keys()


## Runs one physics frame. The world does that itself, unless [method Node.set_physics_process] has
## turned it off.
func step(delta: float) -> void:
	if _is_busy:
		push_error("Prowess: step() cannot be called from a signal or a tick of its own world")
	elif _is_running:
		_exclusively(_step.bind(delta))


## Passes a turn on one of the content's world clocks.
func advance_clock(clock: StringName) -> void:
	_roster.save_moved()
	_sim.advance_world_clock(clock)
	_after_command()


## The whole world as bytes, for the game's own save file. It is empty if that failed.
func save() -> PackedByteArray:
	if is_authority() and not _roster.save_all():
		return PackedByteArray()
	return _sim.save()


## Replaces every actor with those of a [method save]. Actors that were placed in the editor keep
## their nodes, and the others get new instances of their scenes. If it gives [code]false[/code],
## nothing has changed.
func restore(bytes: PackedByteArray) -> bool:
	if not _sim.can_load(bytes):
		return false
	return _exclusively(_replace_actors.bind(_sim.load.bind(bytes)))


## Compiles the content again, and migrates the world to it. A game that is run from the editor does
## that whenever a file is saved. A client keeps its content until it joins again.
func reload_content() -> bool:
	return content.recompile() and _exclusively(_reload)


## Serves this world over [member Node.multiplayer], whose peer must be a server.
func host() -> bool:
	return _link.can_start(true) and _exclusively(_host)


## Drops this world's actors, and joins the server of [member Node.multiplayer].
func join() -> bool:
	return _link.can_start(false) and _exclusively(_replace_actors.bind(_link.join))


## Leaves the server, or on a server sends every client away.
func leave() -> void:
	_exclusively(_link.leave)


## Removes a client. It cannot join again until its peer has connected anew.
func kick(peer_id: int) -> void:
	_exclusively(_link.kick.bind(peer_id))


## A client's [code]round_trip[/code] in seconds, and its counts of [code]corrections[/code] and
## [code]replayed_ticks[/code].
func get_stats() -> Dictionary:
	return _sim.get_stats()


## The address of the [member inspector]'s page, or nothing while that is off.
func get_inspector_url() -> String:
	return _inspector_url


static func _nearest_to(node: Node) -> ProwessWorld:
	var worlds := node.get_tree().get_nodes_in_group(_GROUP)
	while node:
		for world in worlds:
			if world == node or world.get_parent() == node:
				return world
		node = node.get_parent()
	return worlds[0] if worlds.size() == 1 else null


func _is_flat() -> bool:
	if dimensions == Dimensions.AUTO:
		return get_parent() is CanvasItem
	return dimensions == Dimensions.TWO


func _start() -> void:
	if _is_running or not content.is_valid():
		return
	var is_flat := _is_flat()
	_roster.is_flat = is_flat
	_roster.metre = pixels_per_metre if is_flat else 1.0
	var scale := pixels_per_metre if is_flat else 0.0
	var rate := Engine.physics_ticks_per_second
	_is_running = _sim.start(content, rate, random_seed, scale, _roster.space)
	if _is_running:
		_restart_inspector()
		_roster.start()


func _restart_inspector() -> void:
	if not _is_running:
		return
	_inspector_url = _sim.set_inspected(inspector and OS.is_debug_build())
	if _inspector_url:
		print_rich("Prowess: inspector at [url]%s[/url]" % _inspector_url)
		get_actors().map(_name_in_inspector)


func _name_in_inspector(actor: ProwessActor) -> void:
	if _inspector_url and actor.get_parent():
		var body := actor.get_parent()
		var title := String(body.name)
		# Godot gives a second instance of a scene a name such as `@Node3D@12`.
		if title.begins_with("@") and body.scene_file_path:
			title = body.scene_file_path.get_file().get_basename().capitalize()
		_sim.set_inspected_name(actor._id, title)


# What replaces or steps the world waits until the work in hand is done.
func _exclusively(work: Callable) -> bool:
	if _is_busy:
		_postponed.append(work)
		return true
	_is_busy = true
	var result: Variant = work.call()
	var postponed := _postponed
	_postponed = []
	for next in postponed:
		if not is_queued_for_deletion():
			next.call()
	_is_busy = false
	return result is not bool or result


# A handler has freed the level. Godot would crash on its return to the scripts that are running.
func _outlive_work() -> void:
	cancel_free()
	_is_running = false
	for part: Node in [_link, _cues]:
		remove_child(part)
		part.queue_free()
	queue_free()


func _step(delta: float) -> void:
	_roster.save_moved()
	if _inspector_url and _sim.is_held_by_inspector():
		if _link.is_server:
			_sim.hold()
		_roster.load_bodies()
	elif _link.is_client:
		_predict()
	elif _link.is_server:
		_link.report_peers()
		_roster.gather_input()
		_sim.begin_tick(false)
		_roster.tick_bodies(delta)
		_sim.end_tick()
	else:
		# Rules keep their tick's length when `Engine.time_scale` shortens the frame's.
		_ticks_due += delta * _sim.get_tick_rate()
		_roster.gather_input()
		while _ticks_due > 0.999:
			_ticks_due = maxf(_ticks_due - 1.0, 0.0)
			_sim.begin_tick(sync_test)
		_roster.tick_bodies(delta)
	_link.send()
	_report()
	_link.report_connection()


func _predict() -> void:
	var delta := 1.0 / _sim.get_tick_rate()
	_link.now += 1.0 / Engine.physics_ticks_per_second
	_roster.load_bodies()
	while true:
		var request := _sim.poll_request(_link.now)
		var was_replaying := _is_replaying
		_is_replaying = request == &"restore" or request == &"replay"
		if _is_replaying != was_replaying:
			_roster.note_correction(_is_replaying)
		match request:
			&"restore":
				_roster.load_bodies()
			&"input":
				_roster.gather_input()
			&"step", &"replay":
				_roster.tick_bodies(delta)
			_:
				break
	_roster.show_others(delta)


func _after_command() -> void:
	_roster.load_bodies()
	_report_soon()


# Not at once, since Godot lets no node be added in some callbacks, such as an area's.
func _report_soon() -> void:
	if not _is_report_due and not _is_busy:
		_is_report_due = true
		_exclusively.call_deferred(_report)


func _report() -> void:
	_is_report_due = false
	if not is_inside_tree():
		return
	_roster.despawn_removed()
	var changes := _sim.collect()
	if changes.is_empty():
		return
	for id: int in changes[0]:
		_roster.give_node(id)
	_roster.announce()
	_cues.watch(cue_scenes, _sim)
	_sim.emit_signals()
	for order: Array in _sim.take_cues():
		_cues.carry_out(order[0], order[1], cue_scenes.get(order[2]), order[3])
	for entry: Array in _sim.take_montages():
		_roster.animate(entry[0], entry[1])
	for id: int in changes[1]:
		_roster.dismiss(id)


func _replace_actors(replace: Callable) -> bool:
	_report()
	if not replace.call():
		return false
	_cues.stop_all()
	var old := _roster.release_all()
	# A client's history has nothing to do with that of the world before it.
	if _link.is_client:
		_restart_inspector()
	# The old bodies must be out of the way of the new.
	for actor in old:
		if is_instance_valid(actor) and not actor._is_placed:
			_roster.retire(actor, false)
	_report()
	for actor in old:
		if is_instance_valid(actor) and actor._is_placed and not actor.is_spawned():
			_roster.retire(actor, false)
	return true


func _host() -> bool:
	if not _link.host():
		return false
	for actor in get_actors():
		actor.always_relevant = actor.always_relevant
	return true


func _reload() -> bool:
	if not _is_running:
		_start()
		return _is_running
	if not is_authority():
		return false
	_report()
	if not _sim.reload(content):
		return false
	_cues.stop_all()
	_report()
	content_reloaded.emit()
	return true


func _follow_edits(delta: float) -> void:
	_seconds_to_reload -= delta
	if _seconds_to_reload <= 0.0:
		_seconds_to_reload = _SECONDS_BETWEEN_RELOADS
		if OS.has_feature("editor") and content.is_stale():
			reload_content()
