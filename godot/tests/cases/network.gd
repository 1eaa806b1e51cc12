extends "../case.gd"
# A server and two clients, each with its own ENet socket and physics.

const LEVEL := preload("../scenes/level.tscn")
const CONDITIONS := "rtt=150,jitter=20,loss=5,seed=%d"

var server: ProwessWorld
var clients: Array[ProwessWorld] = []
var _port := 0
var _machines: Array[NodePath] = []


func _exit_tree() -> void:
	for path in _machines:
		get_tree().get_multiplayer(path).multiplayer_peer.close()
		get_tree().set_multiplayer(null, path)


func _machine(peer: MultiplayerPeer) -> ProwessWorld:
	var machine := SubViewport.new()
	machine.own_world_3d = true
	add_child(machine, true)
	_machines.append(machine.get_path())
	get_tree().set_multiplayer(SceneMultiplayer.new(), machine.get_path())
	machine.multiplayer.multiplayer_peer = peer
	machine.add_child(LEVEL.instantiate())
	add_floor(machine)
	return machine.get_node("Level/World")


func _host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	_port = peer.host.get_local_port()
	peer.peer_connected.connect(func(id: int) -> void: _unthrottle(peer, id))
	server = _machine(peer)
	server.peer_joined.connect(_give_rogue)
	server.host()


# ENet drops packets when its real clock stalls, as on a busy machine. These tests keep their own.
func _unthrottle(peer: ENetMultiplayerPeer, id: int) -> void:
	peer.get_peer(id).throttle_configure(5000, ENetPacketPeer.PACKET_THROTTLE_SCALE, 0)


func _give_rogue(peer_id: int) -> void:
	add_rogue(Vector3(10 * server.get_actors().size(), 1, 0), server.get_parent(), peer_id)


func _client() -> ProwessWorld:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", _port)
	var client := _machine(peer)
	client.simulated_conditions = CONDITIONS % clients.size()
	clients.append(client)
	return client


func _start() -> void:
	_host()
	for _player in 2:
		_client().join()
		await ticks(120)
	await ticks(120)


func _rogue_of(player: int, seen_by: ProwessWorld) -> CharacterBody3D:
	for actor in seen_by.get_actors():
		if actor.peer_id == clients[player].multiplayer.get_unique_id():
			return actor.get_parent()
	return null


func _corrections() -> int:
	return clients[0].get_stats().corrections


func test_a_predicted_walk_jump_and_dash_cause_no_correction() -> void:
	await _start()
	var mine := _rogue_of(0, clients[0])
	expect([mine.actor.is_local(), _rogue_of(1, clients[0]).actor.is_local()], [true, false])
	expect_near(clients[0].get_stats().round_trip, 0.18, 0.05)
	var before := _corrections()
	var start := mine.position
	mine.actor.press(&"Input.Roll")
	await ticks(4)
	expect([mine.position.z < -0.3, mine.actor.get_attribute(&"Energy")], [true, 40.0])
	expect_near(_rogue_of(0, server).position, start)
	await ticks(20)
	mine.stick = Vector3.RIGHT
	mine.wants_to_jump = true
	await ticks(30)
	expect_near(_rogue_of(0, clients[1]).velocity.x, 4.0, 1.0)
	mine.stick = Vector3.ZERO
	mine.wants_to_jump = false
	await ticks(90)
	expect_near(mine.position, start + Vector3(2, 0, -3), 0.15)
	for world: ProwessWorld in [server, clients[1]]:
		expect_near(_rogue_of(0, world).position, mine.position)
		expect_near(_rogue_of(0, world).velocity, Vector3.ZERO, 0.1)
	expect([_rogue_of(0, server).jumps, _corrections() - before], [1, 0])


func test_a_dash_that_the_server_refuses_is_undone() -> void:
	await _start()
	var mine := _rogue_of(0, clients[0])
	var before := _corrections()
	var start := mine.position
	_rogue_of(0, server).actor.apply_effect(&"Root")
	mine.actor.press(&"Input.Roll")
	var farthest := 0.0
	var most_eased := 0.0
	for _tick in 120:
		await ticks(1)
		farthest = maxf(farthest, mine.position.distance_to(start))
		most_eased = maxf(most_eased, mine.get_node("Mesh").position.length())
	expect([farthest > 0.5, most_eased > 0.3, _corrections() > before], [true, true, true])
	expect_near(mine.position, start)
	expect_near(mine.get_node("Mesh").position, Vector3.ZERO)
	expect(mine.actor.get_attribute(&"Energy"), 50.0)


func test_a_replay_in_the_middle_of_jumps_keeps_them() -> void:
	await _start()
	var mine := _rogue_of(0, clients[0])
	var before := _corrections()
	mine.wants_to_jump = true
	var heights := []
	for _hit in 5:
		_rogue_of(0, server).actor.apply_effect(&"Hurt")
		for _tick in 43:
			await ticks(1)
			heights.append(mine.get_node("Mesh").position.length())
	expect([_corrections() - before, mine.actor.get_attribute(&"Life")], [5, 50.0])
	expect_near(heights.max(), 0.0)


func test_a_projectile_and_a_placed_actor_are_the_same_everywhere() -> void:
	await _start()
	var dummy: ProwessActor = clients[1].get_node("../Dummy/Actor")
	var changes := record(dummy.attribute_changed)
	var arrows := [record(clients[0].actor_spawned), record(clients[1].actor_spawned)]
	var mine := _rogue_of(0, clients[0])
	mine.actor.set_aim(dummy.get_parent().position - mine.position)
	mine.actor.request(&"Shoot")
	await ticks(3)
	expect([arrows[0].size(), arrows[1].size()], [1, 0])
	await ticks(90)
	expect([arrows[0].size(), arrows[1].size(), changes], [1, 1, [[&"Life", 90.0, 100.0]]])
	expect(clients[0].get_actors().size(), 3)


func test_a_shot_hits_a_runner_where_its_client_saw_that() -> void:
	await _start()
	var mine := _rogue_of(0, clients[0])
	_rogue_of(1, clients[1]).stick = Vector3.FORWARD
	await ticks(60)
	var seen := _rogue_of(1, clients[0]).position
	expect(seen.distance_to(_rogue_of(1, server).position) > 0.6, true)
	mine.actor.set_aim(seen - mine.position)
	mine.actor.request(&"Snipe")
	await ticks(40)
	expect(_rogue_of(1, server).actor.get_attribute(&"Life"), 90.0)


func test_a_step_in_gdscript_is_predicted_with_its_rolls() -> void:
	await _start()
	_rogue_of(0, server).actor.grant_ability(&"Gamble")
	await ticks(60)
	var mine: ProwessActor = _rogue_of(0, clients[0]).actor
	var before := _corrections()
	mine.request(&"Gamble")
	await ticks(3)
	var predicted := mine.get_attribute(&"Life")
	await ticks(60)
	expect([predicted < 100.0, _corrections() - before], [true, 0])
	expect(_rogue_of(0, server).actor.get_attribute(&"Life"), predicted)


func test_a_client_can_only_send_input_for_its_own_actor() -> void:
	await _start()
	var mine := _rogue_of(0, clients[0])
	var start := mine.position
	mine.actor.set_base(&"Life", 999.0)
	expect_error("only the server")
	_rogue_of(1, clients[0]).actor.press(&"Input.Roll")
	expect_error("does not control")
	add_rogue(Vector3.ZERO, clients[0])
	expect_error("only the server spawns")
	mine.position.x += 50.0
	await ticks(60)
	expect_near(mine.position, start)
	expect_near(_rogue_of(0, server).position, start)


func test_leaving_and_kicking_are_reported_on_both_sides() -> void:
	await _start()
	var left := record(server.peer_left)
	var ended := [record(clients[0].disconnected), record(clients[1].disconnected)]
	var abandoned: ProwessActor = _rogue_of(0, server).actor
	clients[0].leave()
	await ticks(30)
	server.kick(clients[1].multiplayer.get_unique_id())
	await ticks(30)
	expect([left[0][1][0], left[0][2], abandoned.peer_id], [abandoned, "the client left", 0])
	expect(ended, [[["the client left"]], [["the server removed the client"]]])
	expect([clients[1].get_actors().size(), clients[1].get_node("../Dummy").visible], [0, false])
	for client in clients:
		client.join()
	await ticks(180)
	expect([clients[0].get_actors().size(), clients[1].get_actors().size()], [4, 0])


func test_clients_follow_a_restore_on_the_server() -> void:
	await _start()
	var checkpoint := server.save()
	_rogue_of(0, server).actor.apply_effect(&"Hurt")
	await ticks(30)
	server.restore(checkpoint)
	await ticks(120)
	var mine: ProwessActor = _rogue_of(0, clients[0]).actor
	expect([mine.is_local(), mine.get_attribute(&"Life")], [true, 100.0])
	expect(clients[0].get_actors().size(), 3)


func test_a_client_with_other_content_is_told_why() -> void:
	_host()
	var client := _client()
	client.content = ProwessContent.compile("res://content/coop", null)
	var ended := record(client.disconnected)
	client.join()
	await ticks(120)
	expect("different content" in ended[0][0], true)


func test_hosting_without_a_peer_is_refused() -> void:
	expect(add_world().host(), false)
	expect_error("multiplayer_peer")


func test_a_distant_actor_is_sent_only_if_it_is_always_relevant() -> void:
	await _start()
	var dummy: ProwessActor = server.get_node("../Dummy/Actor")
	var shown: Node3D = clients[0].get_node("../Dummy")
	dummy.get_parent().position.x = 500.0
	await ticks(90)
	expect(shown.visible, false)
	dummy.always_relevant = true
	await ticks(90)
	expect([shown.visible, shown.position.x], [true, 500.0])


func test_others_see_a_montage_and_a_lasting_cue() -> void:
	await _start()
	clients[1].cue_scenes = {&"Cue.Fire": preload("../scenes/marker.tscn")}
	var seen := _rogue_of(0, clients[1])
	var montages := record(seen.actor.montage_changed)
	_rogue_of(0, clients[0]).actor.request(&"Swing")
	_rogue_of(0, server).actor.apply_effect(&"Burn")
	await ticks(100)
	expect([montages, seen.has_node("Marker")], [[[&"Slash"], [&""]], true])


func test_a_server_and_a_client_each_have_an_inspector() -> void:
	_host()
	server.inspector = true
	var client := _client()
	client.inspector = true
	client.join()
	await ticks(180)
	for world: ProwessWorld in [server, client]:
		var moment := await ask(world.get_inspector_url() + "moment?actor=2")
		expect([moment[0], "Energy" in moment[1]], [200, true])


func test_a_peer_that_closes_is_reported_as_lost() -> void:
	await _start()
	var left := record(server.peer_left)
	var ended := record(clients[1].disconnected)
	clients[0].multiplayer.multiplayer_peer.close()
	await ticks(10)
	expect(left[0][2], "the connection was lost")
	server.multiplayer.multiplayer_peer.close()
	await ticks(10)
	expect(ended, [["the connection was lost"]])


func test_a_handler_of_a_join_may_free_the_level() -> void:
	_host()
	var level: Variant = server.get_parent()
	server.peer_joined.connect(level.free.unbind(1))
	# Godot would log each packet that still comes for the freed node.
	server.peer_joined.connect(server.multiplayer.multiplayer_peer.close.unbind(1))
	_client().join()
	await ticks(120)
	expect(is_instance_valid(level), false)


func test_a_client_finds_the_actors_inside_a_scene() -> void:
	await _start()
	var boss := BOSS.instantiate()
	server.get_parent().add_child(boss)
	boss.get_node("Eye/Actor").apply_effect(&"Hurt")
	for x: float in [0.0, 500.0, 5.0]:
		boss.position.x = x
		await ticks(90)
		expect(clients[0].get_actors().size(), 3 if x > 150.0 else 6)
	var eye := actor_named(clients[0], &"Eye")
	expect([eye.get_attribute(&"Life"), eye.get_parent().visible], [90.0, true])
	expect_near(eye.get_parent().global_position, Vector3(5, 2, -1))


func test_input_that_a_tick_gives_acts_once() -> void:
	await _start()
	var mine := _rogue_of(0, clients[0])
	var started := record(_rogue_of(0, server).actor.ability_activated)
	mine.on_jump = &"Snipe"
	_rogue_of(0, server).on_jump = &"Snipe"
	mine.wants_to_jump = true
	await ticks(5)
	mine.wants_to_jump = false
	await ticks(60)
	expect(started, [[&"Snipe"]])


func test_the_host_cannot_give_a_guests_input() -> void:
	await _start()
	var guest: ProwessActor = _rogue_of(0, server).actor
	guest.press(&"Input.Roll")
	expect_error("a client gives that actor's input")
	var handed: ProwessActor = add_rogue(Vector3(0, 1, 5), server).actor
	handed.press(&"Input.Roll")
	handed.peer_id = guest.peer_id
	await ticks(30)
	expect([guest.get_attribute(&"Energy"), handed.get_attribute(&"Energy")], [50.0, 50.0])


func test_a_peer_that_is_kicked_between_joins_stays_out() -> void:
	await _start()
	clients[0].leave()
	await ticks(30)
	var joined := record(server.peer_joined)
	server.kick(clients[0].multiplayer.get_unique_id())
	clients[0].join()
	await ticks(180)
	expect([joined, clients[0].get_actors().size()], [[], 0])


func test_a_client_takes_no_packet_from_another_client() -> void:
	await _start()
	var ended := record(clients[1].disconnected)
	var victim := clients[1].multiplayer.get_unique_id()
	# The server's own farewell, which goes out through the other client.
	server._sim.disconnect_peer(victim, &"kicked")
	var packets := server._sim.take_packets(0.0)
	expect(packets.is_empty(), false)
	for entry: Array in packets:
		clients[0]._link._receive.rpc_id(victim, entry[1])
	await ticks(30)
	expect(ended, [])
	for entry: Array in packets:
		server._link._receive.rpc_id(victim, entry[1])
	await ticks(30)
	expect(ended, [["the server removed the client"]])


func test_malformed_packets_expel_only_their_sender() -> void:
	await _start()
	var left := record(server.peer_left)
	for size in range(1, 40):
		var packet := PackedByteArray()
		packet.resize(size)
		packet.fill(255)
		clients[0]._link._receive.rpc_id(1, packet)
		await ticks(1)
	await ticks(30)
	clients[0].join()
	await ticks(180)
	expect([left.size(), left[0][0]], [1, clients[0].multiplayer.get_unique_id()])
	expect([clients[0].get_actors().size(), clients[1].get_actors().size()], [0, 3])


func test_a_restore_gives_a_guest_the_actor_that_it_had() -> void:
	await _start()
	var checkpoint := server.save()
	var peer := clients[0].multiplayer.get_unique_id()
	_rogue_of(0, server).actor.despawn()
	server.get_node("../Dummy/Actor").peer_id = peer
	await ticks(30)
	server.restore(checkpoint)
	await ticks(120)
	expect([server.get_peers().size(), server.get_node("../Dummy/Actor").peer_id], [2, 1])
	expect(_rogue_of(0, clients[0]).actor.is_local(), true)


func test_guests_wait_while_the_inspector_pauses_the_host() -> void:
	await _start()
	server.inspector = true
	var ended := record(clients[0].disconnected)
	expect((await ask(server.get_inspector_url() + "command", {"do": "pause"}))[0], 200)
	await ticks(60 * 20)
	server.inspector = false
	await ticks(120)
	_rogue_of(0, clients[0]).actor.press(&"Input.Roll")
	# The client has run ahead, and takes a while to fall back.
	await ticks(300)
	expect([ended, _rogue_of(0, server).actor.get_attribute(&"Energy")], [[], 40.0])


func test_a_pause_of_the_host_or_of_a_guest_ends_no_connection() -> void:
	await _start()
	var ended := record(clients[0].disconnected)
	for world: ProwessWorld in [server, clients[0]]:
		world.process_mode = PROCESS_MODE_DISABLED
		await ticks(60 * 15)
		world.process_mode = PROCESS_MODE_INHERIT
		await ticks(120)
	_rogue_of(0, clients[0]).actor.press(&"Input.Roll")
	await ticks(60)
	expect([ended, _rogue_of(0, server).actor.get_attribute(&"Energy")], [[], 40.0])


func test_a_guest_that_pauses_stops_walking_on_the_server() -> void:
	await _start()
	_rogue_of(0, clients[0]).stick = Vector3.RIGHT
	await ticks(30)
	clients[0].get_parent().process_mode = PROCESS_MODE_DISABLED
	await ticks(30)
	var place := _rogue_of(0, server).position
	await ticks(60)
	expect_near(_rogue_of(0, server).position, place)
	clients[0].get_parent().process_mode = PROCESS_MODE_INHERIT
	await ticks(60)
	expect(_rogue_of(0, server).position.x > place.x + 2.0, true)
