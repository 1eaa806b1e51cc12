extends "../case.gd"

const LEVEL := preload("../scenes/level.tscn")


func test_a_new_level_goes_on_from_the_middle_of_a_cast() -> void:
	add_floor()
	var level := LEVEL.instantiate()
	add_child(level)
	var rogue := add_rogue(Vector3(2, 1, 0), level)
	rogue.rotation.y = 1.0
	rogue.jumps = 7
	rogue.actor.activate(&"Scorch", level.get_node("Dummy"))
	await ticks(10)
	var file := var_to_bytes({"prowess": level.get_node("World").save()})
	level.free()

	level = LEVEL.instantiate()
	add_child(level)
	var world: ProwessWorld = level.get_node("World")
	var dummy: ProwessActor = level.get_node("Dummy/Actor")
	expect(world.restore(bytes_to_var(file).prowess), true)
	expect(world.get_actors().size(), 2)
	rogue = world.get_node("Rogue")
	expect_near(rogue.position, Vector3(2, 1, 0))
	expect_near(rogue.rotation.y, 1.0)
	expect([rogue.jumps, rogue.actor.is_local(), dummy.get_attribute(&"Life")], [7, true, 100.0])
	await ticks(21)
	expect([dummy.get_attribute(&"Life"), rogue.actor.get_attribute(&"Energy")], [75.0, 30.0])


func test_a_placed_actor_sleeps_and_comes_back_when_a_signal_restores() -> void:
	var level := LEVEL.instantiate()
	add_child(level)
	var world: ProwessWorld = level.get_node("World")
	var dummy: ProwessActor = level.get_node("Dummy/Actor")
	var alive := world.save()
	dummy.despawn()
	await ticks(1)
	expect([dummy.is_spawned(), dummy.get_parent().visible], [false, false])
	var other := add_actor(Vector3.ZERO, null, level)
	other.despawned.connect(world.restore.bind(alive))
	other.despawn()
	await ticks(1)
	expect([dummy.get_attribute(&"Life"), dummy.get_parent().visible], [100.0, true])


func test_a_damaged_save_changes_nothing() -> void:
	var world := add_world()
	var actor := add_actor()
	var bytes := world.save()
	actor.apply_effect(&"Hurt")
	for bad: PackedByteArray in [bytes.slice(0, -5), PackedByteArray()]:
		expect(world.restore(bad), false)
		expect_error("save")
	await ticks(1)
	expect(actor.get_attribute(&"Life"), 90.0)


func test_a_flipped_flat_body_comes_back_upright() -> void:
	var level := Node2D.new()
	add_child(level)
	var world := add_world(level)
	var body := Node2D.new()
	body.scale.x = -1.0
	add_actor(Vector2(30, 40), body, level)
	world.restore(world.save())
	var restored: Transform2D = world.get_actors()[0].get_parent().global_transform
	expect_near(restored.origin, Vector2(30, 40))
	expect_near(restored.y, Vector2.DOWN)


func _add_level() -> Node:
	var level := LEVEL.instantiate()
	add_child(level)
	return level


func test_a_save_holds_the_whole_game_while_its_level_leaves() -> void:
	var level := _add_level()
	var world: ProwessWorld = level.get_node("World")
	var rogue := add_rogue(Vector3.UP, level)
	var dropped := add_rogue(Vector3.ZERO, level)
	await ticks(2)
	rogue.position = Vector3(5, 6, 7)
	rogue.jumps = 7
	level.remove_child(dropped)
	var saves := []
	var autosave := func() -> void:
		rogue.actor.set_base(&"Life", 42.0)
		saves.append(world.save())
	for moment: Signal in [rogue.tree_exiting, level.tree_exiting, level.tree_exited]:
		moment.connect(autosave)
	level.free()
	dropped.free()
	expect(saves.size(), 3)
	for bytes: PackedByteArray in saves:
		level = _add_level()
		world = level.get_node("World")
		world.restore(bytes)
		expect(world.get_actors().size(), 2)
		rogue = world.get_node("Rogue")
		expect_near(rogue.position, Vector3(5, 6, 7))
		expect([rogue.jumps, rogue.actor.get_attribute(&"Life")], [7, 42.0])
		level.free()


func test_the_actors_inside_a_scene_come_back_once_and_in_their_places() -> void:
	var world := add_world()
	var boss: Node3D = BOSS.instantiate()
	add_child(boss)
	boss.position.x = 4.0
	boss.rotation.y = 1.0
	boss.get_node("Eye/Actor").apply_effect(&"Hurt")
	boss.get_node("Tail/Actor").despawn()
	for _load in 3:
		world.restore(world.save())
		await ticks(2)
		var eye := actor_named(world, &"Eye")
		expect([world.get_actors().size(), eye.get_attribute(&"Life")], [2, 90.0])
		expect_near(eye.get_parent().position, Vector3(0, 2, -1))
		expect_near(eye.owner.position, Vector3(4, 0, 0))
		expect([eye.get_parent().visible, eye.owner.get_node("Tail").visible], [true, false])
	actor_named(world, &"Eye").owner.get_node("Actor").despawn()
	world.restore(world.save())
	await ticks(2)
	expect(world.get_actors().size(), 0)


func test_the_actors_inside_a_summon_are_spawned_once() -> void:
	var world := add_world()
	world.summon_scenes = {&"Kind.Arrow": BOSS}
	add_rogue(Vector3(0, 50, 0)).actor.activate(&"Shoot")
	await ticks(2)
	expect(world.get_actors().size(), 4)
	world.restore(world.save())
	await ticks(2)
	expect(world.get_actors().size(), 4)


func test_a_property_that_cannot_be_kept_is_named_and_fails_the_save() -> void:
	var world := add_world()
	var rogue := add_rogue(Vector3.UP)
	rogue.actor.predicted_properties = [&"jumps", &"loot"] as Array[StringName]
	rogue.loot = ["gem"]
	expect(world.save().size(), 0)
	expect_error("property `loot`: expected a bool")
	rogue.loot = "gem"
	expect(world.save().is_empty(), false)


func test_a_body_that_cannot_be_rebuilt_is_reported_and_keeps_its_actor() -> void:
	var level := LEVEL.instantiate()
	level.get_node("Dummy").add_child(MeshInstance3D.new())
	add_child(level)
	var world: ProwessWorld = level.get_node("World")
	add_actor(Vector3.UP, CharacterBody3D.new(), level)
	var moved := Node3D.new()
	moved.scene_file_path = "res://gone.tscn"
	add_actor(Vector3.UP, moved, level)
	var bytes := world.save()
	level.get_node("Dummy").free()
	world.restore(bytes)
	for cause: String in ["built in code", "no scene `res://gone.tscn`", "no `../Dummy/Actor`"]:
		expect_error(cause)
	expect(world.get_actors().size(), 3)


func test_an_actor_that_a_summons_script_adds_is_spawned_once() -> void:
	var world := add_world()
	world.summon_scenes = {&"Kind.Arrow": preload("../scenes/nest.tscn")}
	add_rogue(Vector3(0, 50, 0)).actor.activate(&"Shoot")
	for _load in 3:
		await ticks(2)
		expect(world.get_actors().size(), 3)
		world.restore(world.save())
