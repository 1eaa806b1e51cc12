extends "../case.gd"


func test_an_ability_pays_waits_and_hits_with_signals() -> void:
	add_world()
	var mage := add_actor()
	var troll := add_actor(Vector3(3, 1, 0))
	await ticks(1)
	var changes := record(troll.attribute_changed)
	var applied := record(troll.effect_applied)
	var started := record(mage.ability_activated)
	var refused := record(mage.ability_refused)
	var ended := record(mage.ability_ended)
	expect(mage.activate(&"Scorch", troll.get_parent()), true)
	expect(mage.get_attribute(&"Energy"), 30.0)
	await ticks(29)
	expect(changes, [])
	await ticks(2)
	expect(mage.activate(&"Scorch", troll), false)
	await ticks(1)
	expect(changes, [[&"Life", 75.0, 100.0]])
	expect(applied, [[&"Hurt", mage]])
	expect([started, ended], [[[&"Scorch"]], [[&"Scorch", false]]])
	expect(refused, [[&"Scorch", &"cooldown"]])


func test_a_lasting_effect_reports_its_tags_stacks_and_end() -> void:
	add_world()
	var actor := add_actor()
	var tags := record(actor.tag_changed)
	var stacks := record(actor.stacks_changed)
	var removed := record(actor.effect_removed)
	actor.apply_effect(&"Burn")
	actor.apply_effect(&"Burn")
	expect([actor.has_tag(&"State"), actor.get_stacks(&"Burn")], [true, 2])
	await ticks(125)
	expect(actor.get_attribute(&"Life"), 80.0)
	var burning := tags.filter(func(it: Array) -> bool: return it[0] == &"State.Burning")
	expect(burning, [[&"State.Burning", true], [&"State.Burning", false]])
	expect([stacks, removed], [[[&"Burn", 2]], [[&"Burn"]]])
	actor.apply_effect(&"Fireproof")
	expect(actor.apply_effect(&"Burn"), false)


func test_the_hud_and_tooltips_are_filled_in() -> void:
	var world := add_world()
	var actor := add_actor()
	actor.apply_effect(&"Fireproof")
	actor.apply_effect(&"Root")
	actor.activate(&"Scorch", actor)
	await ticks(15)
	var slot := actor.get_abilities()[0]
	expect([slot.ability, slot.input, slot.icon], [&"Scorch", &"Input.Cast", "flame"])
	expect([slot.is_active, slot.is_ready, slot.charges, slot.cooldown], [true, false, 0, 0.75])
	expect(actor.get_cast(), {"ability": &"Scorch", "progress": 0.5})
	expect(actor.get_effects().size(), 1)
	expect([actor.get_effects()[0].name, actor.get_effects()[0].remaining], ["Root", 0.75])
	expect(actor.get_ability_tooltip(&"Scorch").text, "Deals 25 damage for 20 energy.")
	expect(actor.get_ability_tooltip(&"Scorch").values.amount, 25.0)
	expect(actor.get_effect_tooltip(&"Burn").text, "Lasts 2 s.")
	expect(actor.get_attribute_tooltip(&"Life").text, "You have 100.")
	expect(world.content.get_data(&"abilities", &"Scorch", &"school"), "fire")


func test_a_tap_of_an_input_action_presses_its_tag_once() -> void:
	InputMap.add_action(&"roll")
	add_world()
	var actor := add_actor()
	actor.input_actions = {&"roll": &"Input.Roll"}
	for is_pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = &"roll"
		event.pressed = is_pressed
		get_viewport().push_input(event)
	await ticks(40)
	expect(actor.get_attribute(&"Energy"), 40.0)
	InputMap.erase_action(&"roll")


func test_slow_motion_slows_the_rules() -> void:
	add_world()
	var actor := add_actor()
	Engine.time_scale = 0.5
	await ticks(2)
	actor.apply_effect(&"Root")
	await ticks(60)
	Engine.time_scale = 1.0
	expect_near(actor.get_effects()[0].remaining, 0.5)


func test_wrong_calls_give_clear_errors() -> void:
	add_world()
	var actor := add_actor()
	actor.activate(&"Scorhc")
	expect_error("Scorch")
	actor.get_attribute(&"Mana")
	expect_error("lacks the attribute `Mana`")
	actor.apply_effect(&"Hurt", null, {"amuont": 1})
	expect_error("amount")
	actor.activate(&"Scorch", Vector2.ONE)
	expect_error("expected a Vector3")
	actor.activate(&"Scorch", self)
	expect_error("expected an actor, its body or a point")
	actor.set_base(&"Life", NAN)
	expect_error("not finite")
	actor.set_input(&"move", self)
	expect_error("expected a bool")
	expect([actor.get_attribute(&"Life"), actor.get_attribute(&"Energy")], [100.0, 50.0])


func test_an_actor_without_a_world_says_so() -> void:
	var actor := add_actor()
	expect_error("finds no ProwessWorld")
	expect([actor.is_spawned(), actor.get_attribute(&"Life")], [false, 0.0])
	expect(actor.activate(&"Scorch"), false)
	expect_error("has yet to spawn")


func test_a_freed_node_leaves_the_world() -> void:
	var world := add_world()
	var mage := add_actor()
	var troll: Variant = add_actor(Vector3(0, 1, -3))
	var behind := add_actor(Vector3(0, 1, -6))
	mage.activate(&"Scorch", troll)
	troll.get_parent().free()
	mage.request(&"Scorch", troll)
	expect_error("a freed object")
	mage.activate(&"Snipe")
	await ticks(40)
	expect(behind.get_attribute(&"Life"), 90.0)
	expect(world.get_actors().size(), 2)
	world.free()
	expect(mage.is_spawned(), false)


func test_a_body_that_is_reparented_keeps_its_actor() -> void:
	add_world()
	var actor := add_actor()
	actor.apply_effect(&"Hurt")
	actor.get_parent().reparent(add_wall(Vector3(9, 9, 9), Vector3.ONE))
	await ticks(2)
	expect(actor.get_attribute(&"Life"), 90.0)


func test_a_signal_may_command_and_free() -> void:
	var world := add_world()
	var first := add_actor()
	var second := add_actor()
	var third := add_actor()
	await ticks(1)
	var on_change := func(_name: StringName, _value: float, _old: float) -> void:
		second.apply_effect(&"Hurt")
		third.get_parent().free()
		world.step(0.1)
	first.attribute_changed.connect(on_change)
	var seen := record(second.attribute_changed)
	record(third.attribute_changed)
	first.apply_effect(&"Hurt")
	third.apply_effect(&"Hurt")
	await ticks(3)
	expect_error("step() cannot be called from a signal")
	expect(seen, [[&"Life", 90.0, 100.0]])


func test_a_signal_that_causes_itself_does_not_hang() -> void:
	add_world()
	var actor := add_actor()
	var again := func(_effect: StringName, _source: ProwessActor) -> void:
		actor.apply_effect(&"Hurt")
	actor.effect_applied.connect(again)
	actor.apply_effect(&"Hurt")
	await ticks(12)
	expect(actor.get_attribute(&"Life"), 0.0)


func test_grants_and_tags_can_be_taken_back() -> void:
	add_world()
	var actor := add_actor()
	await ticks(1)
	var grants := [record(actor.ability_granted), record(actor.ability_revoked)]
	actor.grant_ability(&"Taunt", &"Input.Cast", 2.0)
	actor.add_tag(&"State.Rooted")
	actor.team = 3
	expect([actor.get_abilities()[-1].level, actor.has_tag(&"State"), actor.team], [2.0, true, 3])
	expect([actor.revoke_ability(&"Taunt"), actor.revoke_ability(&"Taunt")], [true, false])
	expect([actor.remove_tag(&"State.Rooted"), actor.has_tag(&"State")], [true, false])
	await ticks(1)
	expect(grants, [[[&"Taunt"]], [[&"Taunt"]]])


func test_a_chosen_target_waits_to_be_confirmed() -> void:
	add_world()
	var actor := add_actor()
	var victim := add_actor()
	actor.grant_ability(&"Taunt")
	var messages := record(actor.message_sent)
	actor.choose(victim)
	for answer: Callable in [actor.cancel, actor.confirm]:
		actor.request(&"Taunt")
		await ticks(2)
		expect([actor.is_active(&"Taunt"), messages], [true, []])
		answer.call()
		await ticks(1)
	expect(messages, [[&"Message.Taunt", 3.0, victim]])


func test_turns_pass_on_an_actors_clock_and_on_the_worlds() -> void:
	var world := add_world()
	var actor := add_actor()
	actor.apply_effect(&"Dizzy")
	actor.apply_effect(&"Eclipse")
	actor.advance_clock(&"Turn")
	expect([actor.get_stacks(&"Dizzy"), actor.get_stacks(&"Eclipse")], [0, 1])
	world.advance_clock(&"Round")
	await ticks(1)
	expect([actor.get_stacks(&"Eclipse"), world.get_actors().size()], [0, 1])


func test_a_body_may_be_kept_as_a_corpse() -> void:
	add_world()
	var actor := add_actor()
	actor.keeps_body = true
	var ends := record(actor.despawned)
	actor.despawn()
	await ticks(2)
	expect([ends.size(), actor.is_spawned(), actor.get_parent().visible], [1, false, true])


func test_a_signal_may_take_the_whole_level_out_of_the_tree() -> void:
	var level := Node3D.new()
	add_child(level)
	var world := add_world(level)
	world.cue_scenes = {&"Cue": preload("../scenes/marker.tscn")}
	var actor := add_actor(Vector3.UP, null, level)
	actor.apply_effect(&"Burn")
	await ticks(1)
	actor.attribute_changed.connect(remove_child.bind(level).unbind(3))
	actor.apply_effect(&"Hurt")
	actor.activate(&"Shoot")
	actor.remove_effect(&"Burn")
	await ticks(2)
	add_child(level)
	await ticks(2)
	expect([actor.get_attribute(&"Life"), world.get_actors().size()], [90.0, 2])


func test_a_duplicate_is_an_actor_of_its_own() -> void:
	add_world()
	var actor := add_actor()
	actor.apply_effect(&"Hurt")
	await ticks(1)
	var copy := actor.get_parent().duplicate()
	add_child(copy)
	await ticks(1)
	copy.position = Vector3(0, 1, -4)
	await ticks(1)
	actor.activate(&"Snipe")
	actor.activate(&"Snipe")
	expect([actor.get_attribute(&"Life"), copy.get_child(0).get_attribute(&"Life")], [90.0, 80.0])


func test_a_source_that_an_earlier_handler_freed_is_null() -> void:
	add_world()
	var actor := add_actor()
	var source := add_actor()
	await ticks(1)
	var sources := []
	actor.attribute_changed.connect(source.get_parent().free.unbind(3))
	actor.effect_applied.connect(
		func(_name: StringName, by: ProwessActor) -> void: sources.append(by)
	)
	actor.set_base(&"Energy", 1.0)
	actor.apply_effect(&"Root", source)
	await ticks(2)
	expect(sources, [null])


func test_a_handler_may_queue_its_own_level_to_be_freed() -> void:
	var level: Variant = Node3D.new()
	add_child(level)
	add_world(level)
	var actor := add_actor(Vector3.UP, null, level)
	actor.attribute_changed.connect(level.queue_free.unbind(3))
	actor.apply_effect(&"Hurt")
	await ticks(2)
	expect(is_instance_valid(level), false)


func test_a_handler_that_frees_its_own_body_gets_godots_usual_error() -> void:
	var world := add_world()
	var actor := add_actor()
	actor.attribute_changed.connect(actor.get_parent().free.unbind(3))
	actor.apply_effect(&"Hurt")
	await ticks(2)
	expect_error("use queue_free()")
	expect(world.get_actors().size(), 0)


func test_a_handler_may_free_its_own_level_at_once() -> void:
	for moment: StringName in [&"attribute_changed", &"despawned", &"actor_spawned", &"restore"]:
		var level: Variant = Node3D.new()
		add_child(level)
		var world: Variant = add_world(level)
		# It is outside the level, since Godot lets nothing be freed while it emits a signal.
		var actor := add_actor()
		var other := add_actor(Vector3.UP, null, level)
		await ticks(1)
		var calls := []
		var end := func(..._arguments: Array) -> void:
			calls.append(moment)
			level.free()
		var source: Object = world if moment == &"actor_spawned" else actor
		source.connect(&"despawned" if moment == &"restore" else moment, end, CONNECT_ONE_SHOT)
		if moment == &"restore":
			world.restore(world.save())
		else:
			actor.apply_effect(&"Hurt")
			other.apply_effect(&"Hurt")
			other.activate(&"Shoot")
			other.activate(&"Shoot")
			actor.despawn()
		await ticks(3)
		expect(
			[calls, is_instance_valid(level), is_instance_valid(world)], [[moment], false, false]
		)


func test_an_actor_that_is_taken_from_its_player_stops_walking() -> void:
	add_world()
	add_floor()
	var rogue := add_rogue(Vector3.UP)
	rogue.stick = Vector3.RIGHT
	await ticks(30)
	rogue.actor.peer_id = 0
	await ticks(60)
	expect_near(rogue.position.x, 2.0, 0.15)


func test_an_effect_from_a_source_that_has_despawned_is_an_error() -> void:
	add_world()
	var hero := add_actor()
	var enemy := add_actor()
	enemy.keeps_body = true
	await ticks(1)
	enemy.despawn()
	await ticks(1)
	expect([hero.apply_effect(&"Hurt", enemy), hero.get_attribute(&"Life")], [false, 100.0])
	expect_error("has it despawned")
