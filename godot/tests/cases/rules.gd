extends "../case.gd"

const Rules := preload("../rules.gd")


func _actor_with(ability: StringName, place: Vector3 = Vector3.UP) -> ProwessActor:
	var actor := add_actor(place)
	actor.grant_ability(ability)
	return actor


func test_a_function_stays_live() -> void:
	add_world()
	var actor := add_actor()
	actor.grant_attributes(&"Plate")
	expect(actor.get_attribute(&"Mitigation"), 0.2)
	actor.set_base(&"Armor", 100.0)
	expect(actor.get_attribute(&"Mitigation"), 0.5)


func test_a_check_refuses() -> void:
	add_world()
	expect(_actor_with(&"Drain", Vector3(0, 3, 0)).activate(&"Drain", add_actor()), false)


func test_a_step_keeps_its_state_across_waits_and_a_save() -> void:
	var world := add_world()
	var vampire := _actor_with(&"Drain")
	vampire.activate(&"Drain", add_actor())
	await ticks(8)
	world.restore(world.save())
	await ticks(8)
	# Three times a tenth: 10, 9 and 8.1.
	expect_near(world.get_actors()[0].get_attribute(&"Life"), 127.1, 1e-9)
	expect_near(world.get_actors()[1].get_attribute(&"Life"), 72.9, 1e-9)


func test_the_sync_test_passes_rolls_and_finds_hidden_state() -> void:
	add_world().sync_test = true
	var gambler := _actor_with(&"Gamble")
	gambler.request(&"Gamble")
	await ticks(2)
	expect_near(gambler.get_attribute(&"Life"), 99.0, 0.99999)
	expect(errors.size(), 0)
	_actor_with(&"Count").request(&"Count")
	await ticks(2)
	expect_error("went differently")


func test_a_step_that_uses_a_node_and_fails_is_cancelled() -> void:
	add_world()
	var actor := _actor_with(&"Meddle")
	Rules.meddled_with = actor
	actor.activate(&"Meddle")
	await ticks(1)
	expect_error("may use only its arguments")
	expect_error("a fault in Meddle")
	expect(actor.get_attribute(&"Life"), 100.0)


func test_a_steps_keys_are_checked_with_the_content() -> void:
	write("user://keys.toml", "abilities.A.steps = [\n{ do = 'game.drain', share = 1, tiems = 2 }]")
	expect(ProwessContent.compile("user://keys.toml", Rules).is_valid(), false)
	expect_error("did you mean `times`")
