extends "machines.gd"


func _initialize() -> void:
	await ticks(1)
	var host := start_machine()
	await ticks(2)
	var actors: Array[ProwessActor] = host.world.get_actors()
	actors[0].set_aim(Vector2.RIGHT)
	tap(host, &"cast")
	await ticks(60)
	check("manual: the target burns", get_node_count_in_group(&"flames") == 1)
	await ticks(180)
	check("manual: it ends with 65 health", actors[1].get_parent().get_node("Label").text == "65")

	var guest := start_machine()
	host.port = free_port()
	guest.port = host.port
	_press(host, KEY_H)
	_press(guest, KEY_J)
	await ticks(240)
	var mine: ProwessActor = guest.world.get_actors().filter(_is_local)[0]
	mine.set_aim(Vector2.RIGHT)
	tap(guest, &"cast")
	await ticks(3)
	check("manual: a guest's fireball starts at once", guest.world.get_actors().size() == 4)
	await ticks(240)
	var labels := guest.find_children("Label", "", true, false)
	var has_burnt := func(label: Label) -> bool: return label.text == "30"
	check("manual: and burns the target", labels.any(has_burnt))

	var rules: GDScript = load("res://rules.gd")
	check("manual: its rules compile", ProwessContent.compile("res://rules.toml", rules).is_valid())
	finish()


func _is_local(actor: ProwessActor) -> bool:
	return actor.is_local()


func _press(main: Node, key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	main.get_viewport().push_input(event)
