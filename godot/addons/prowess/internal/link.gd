extends Node
# Carries packets over the game's own MultiplayerPeer, as unreliable RPCs.

const SERVER := MultiplayerPeer.TARGET_PEER_SERVER

var is_server := false
var is_client := false
# A client's clock, in seconds. It follows physics, so that a frame has one tick.
var now := 0.0
# The clients that the game has been told of.
var players: Dictionary[int, bool] = {}

var _world: ProwessWorld
var _sim: ProwessSimulation
var _is_open := false
var _has_knocked := false
var _state := ""
var _knocking: Dictionary[int, bool] = {}
var _joined: Dictionary[int, bool] = {}
# The physics frame from which each peer may knock again.
var _barred_until: Dictionary[int, float] = {}
var _api: MultiplayerAPI


func _init(world: ProwessWorld, sim: ProwessSimulation) -> void:
	name = "ProwessLink"
	_world = world
	_sim = sim
	process_mode = PROCESS_MODE_ALWAYS


# A pause must not end the connection. A host's guests wait, and the game goes on around a guest.
func _physics_process(delta: float) -> void:
	if not _is_open or _world.can_process():
		return
	if is_server:
		_sim.hold()
		send()
	else:
		_world.step(delta)


func _exit_tree() -> void:
	leave()


func can_start(as_server: bool) -> bool:
	var peer := multiplayer.multiplayer_peer if is_inside_tree() else null
	var is_set := peer != null and peer is not OfflineMultiplayerPeer
	if is_set and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED:
		if multiplayer.is_server() == as_server:
			return true
	var wanted := ["server", "host"] if as_server else ["client", "join"]
	push_error("Prowess: set `multiplayer.multiplayer_peer` to a %s before %s()" % wanted)
	return false


func host() -> bool:
	if not _sim.host(_world.interest_range):
		return false
	is_server = true
	_open()
	return true


func join() -> bool:
	var conditions := _world.simulated_conditions if OS.is_debug_build() else ""
	if not _sim.join(_world.content, conditions):
		return false
	is_server = false
	is_client = true
	_has_knocked = false
	_state = "connecting"
	_open()
	return true


func leave() -> void:
	if not _is_open:
		return
	if is_client:
		_sim.disconnect_peer(SERVER, &"left")
	else:
		for peer in _joined:
			_sim.disconnect_peer(peer, &"shutdown")
	send()
	_is_open = false


func kick(peer: int) -> void:
	if not is_server:
		push_error("Prowess: only a server can kick()")
		return
	# It may be between two joins, where the server does not know it.
	if peer in _api.get_peers():
		_barred_until[peer] = INF
	_sim.disconnect_peer(peer, &"kicked")


func report_peers() -> void:
	var event := _sim.poll_peer()
	while event:
		if "reason" in event:
			_report_departure(event)
		else:
			players[event.peer] = true
			_world.peer_joined.emit(event.peer)
		event = _sim.poll_peer()
	# A join may cost the game a spawn, so a peer gets one a second.
	var frame := Engine.get_physics_frames()
	for peer: int in _knocking.keys():
		if _is_open and frame >= _barred_until.get(peer, 0.0):
			_barred_until[peer] = frame + Engine.physics_ticks_per_second
			_knocking.erase(peer)
			_joined[peer] = true
			_sim.connect_peer(peer)


func report_connection() -> void:
	if not is_client:
		return
	var connection := _sim.get_connection()
	if connection.state == _state:
		return
	_state = connection.state
	if _state == "playing":
		_match_tick_rate()
		_world.connected.emit()
	elif _state == "ended":
		_world.disconnected.emit(connection.reason)


func send() -> void:
	if not is_client and not is_server:
		return
	if is_server:
		_match_tick_rate()
	var packets := _sim.take_packets(now)
	if not _is_open or not _is_connected():
		return
	if is_client and not _has_knocked:
		_has_knocked = true
		_knock.rpc_id(SERVER)
	var peers := _api.get_peers()
	for entry: Array in packets:
		if entry[0] in peers:
			_receive.rpc_id(entry[0], entry[1])


@rpc("any_peer", "call_remote", "reliable")
func _knock() -> void:
	if not is_client:
		_knocking[multiplayer.get_remote_sender_id()] = true


@rpc("any_peer", "call_remote", "unreliable")
func _receive(packet: PackedByteArray) -> void:
	var sender := multiplayer.get_remote_sender_id()
	# Godot lets clients call each other.
	if _is_open and (is_server or sender == SERVER):
		_sim.receive(sender, packet, now)


func _open() -> void:
	_is_open = true
	if _api != multiplayer:
		_api = multiplayer
		_api.peer_disconnected.connect(_on_peer_disconnected)
		_api.server_disconnected.connect(_on_peer_disconnected.bind(SERVER))
		_api.connection_failed.connect(_on_peer_disconnected.bind(SERVER))


func _is_connected() -> bool:
	var peer := _api.multiplayer_peer
	if not is_inside_tree() or not peer or peer is OfflineMultiplayerPeer:
		return false
	return peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _on_peer_disconnected(peer: int) -> void:
	_knocking.erase(peer)
	_barred_until.erase(peer)
	if is_server or peer == SERVER:
		_world._exclusively(_sim.disconnect_peer.bind(peer, &"lost"))
	_joined.erase(peer)


func _report_departure(event: Dictionary) -> void:
	players.erase(event.peer)
	if event.is_expelled and event.peer in _joined:
		_barred_until[event.peer] = INF
	var actors: Array[ProwessActor] = []
	for id: int in event.actors:
		var actor := _world._roster.find(id)
		if actor and actor.is_spawned():
			actor.peer_id = 0
			actors.append(actor)
	_world.peer_left.emit(event.peer, actors, event.reason)


# `move_and_slide` takes its step from Godot's physics, so that must be a tick on both sides.
func _match_tick_rate() -> void:
	if Engine.physics_ticks_per_second != _sim.get_tick_rate():
		Engine.physics_ticks_per_second = _sim.get_tick_rate()
