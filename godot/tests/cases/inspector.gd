extends "../case.gd"


func test_the_page_shows_pauses_and_changes_the_game() -> void:
	var world := add_world()
	var rogue := add_rogue(Vector3.UP)
	rogue.actor.grant_attributes(&"Plate")
	rogue.actor.grant_ability(&"Drain")
	expect(world.get_inspector_url(), "")
	world.inspector = true
	var url := world.get_inspector_url()
	await ticks(2)
	expect((await ask(url + "command", {"do": "pause"}))[0], 200)
	var height := rogue.position.y
	var changes := record(rogue.actor.attribute_changed)
	var change := {"set": {"name": "Life", "value": 7}}
	expect((await ask(url + "command", {"do": "change", "actor": "1", "change": change}))[0], 200)
	await ticks(10)
	expect([changes, rogue.position.y], [[[&"Life", 7.0, 100.0]], height])
	# Its rows use the script's function and check, which that thread must not call.
	var moment := await ask(url + "moment?actor=1")
	expect([moment[0], "Rogue" in moment[1], "Drain" in moment[1]], [200, true, true])
	world.inspector = false
	await ticks(2)
	expect([world.get_inspector_url(), rogue.position.y < height], ["", true])
