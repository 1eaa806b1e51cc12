extends "../case.gd"

const FILE := "user://content/game.toml"


func _world_of(text: String) -> ProwessWorld:
	write(FILE, text)
	var world := ProwessWorld.new()
	world.content = ProwessContent.compile(FILE, null)
	add_child(world)
	return world


func test_a_saved_edit_is_reloaded_and_a_broken_one_names_its_line() -> void:
	var text := "ability_sets.Rogue.attribute_sets = ['A']\nattribute_sets.A.Power.formula = '%s'"
	var world := _world_of(text % "1")
	var actor := add_actor()
	var reloads := record(world.content_reloaded)
	write(FILE, text % "2")
	await ticks(35)
	expect(actor.get_attribute(&"Power"), 2.0)
	write(FILE, text % "3 +")
	await ticks(70)
	expect_error("(user://content/game.toml:2)")
	expect([actor.get_attribute(&"Power"), reloads.size()], [2.0, 1])


func test_actors_wait_until_broken_content_is_mended() -> void:
	_world_of("ability_sets.Rogue.attribute_sets = ['A']")
	expect_error("game.toml:1")
	var actor := add_actor()
	expect(actor.is_spawned(), false)
	write(FILE, "ability_sets.Rogue.attribute_sets = ['A']\nattribute_sets.A.Power = 4")
	await ticks(35)
	expect(actor.get_attribute(&"Power"), 4.0)


func test_an_include_may_climb_out_of_its_folder() -> void:
	write("user://other é.toml", "tags = ['Far']")
	var content := _world_of("include = ['../other é.toml']").content
	expect(content.get_files(), PackedStringArray([FILE, "user://other é.toml"]))
	expect(content.has_name(&"tags", &"Far"), true)


func test_a_missing_folder_is_one_error() -> void:
	ProwessContent.compile("res://absent", null)
	expect_error("no such file or folder")
