extends SceneTree
# For playing a whole project as a server and its client, in one process.

var _has_failed := false


# It has its own physics, input events and multiplayer.
func start_machine() -> Node:
	var machine := SubViewport.new()
	machine.own_world_3d = true
	root.add_child(machine, true)
	set_multiplayer(SceneMultiplayer.new(), machine.get_path())
	var main: Node = load("res://main.tscn").instantiate()
	machine.add_child(main)
	return main


func free_port() -> int:
	var socket := PacketPeerUDP.new()
	socket.bind(0, "127.0.0.1")
	return socket.get_local_port()


func tap(main: Node, action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	main.get_viewport().push_input(event)


func ticks(count: int) -> void:
	for _tick in count:
		await physics_frame


func check(title: String, holds: bool) -> void:
	print("    ok " if holds else "FAILED ", title)
	_has_failed = _has_failed or not holds


func finish() -> void:
	quit(int(_has_failed))
