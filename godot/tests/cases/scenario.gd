extends "../case.gd"


func test_it_ends_with_the_values_that_the_command_gives() -> void:
	var world := ProwessWorld.new()
	world.random_seed = 7
	world.content = ProwessContent.compile("res://content/coop", null)
	add_child(world)
	var places := {"a": [0, 0], "b": [8, 0], "c": [8, 2], "d": [5.5, 0.9]}
	var actors := {}
	for key: String in places:
		var body := Node3D.new()
		var actor := ProwessActor.new()
		actor.ability_sets = [&"Hero" if key == "a" else &"Monster"]
		actor.team = int(key != "a")
		body.position = Vector3(places[key][0], 1, places[key][1])
		body.add_child(actor)
		add_child(body)
		actors[key] = actor
	var hero: ProwessActor = actors.a
	hero.set_aim(Vector3.RIGHT)
	await ticks(1)
	hero.activate(&"Fireball")
	await ticks(59)
	hero.apply_effect(&"Gem")
	hero.activate(&"Dash")
	await ticks(120)
	hero.activate(&"Slam")
	await ticks(30)
	hero.activate(&"Fireball")
	await ticks(30)
	var run: Variant = JSON.parse_string(FileAccess.get_file_as_string("res://scenario.json"))
	var wanted: Dictionary = run.scenarios[0].actors
	expect(wanted.a.size(), 5)
	for key: String in places:
		expect(is_instance_valid(actors[key]), not wanted[key].is_empty())
		for attribute: String in wanted[key]:
			expect_near(actors[key].get_attribute(attribute), wanted[key][attribute], 1e-9)
