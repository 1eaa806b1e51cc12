@tool
extends EditorPlugin

const FILE := "res://content/edited.toml"


# The first scan of a project reloads its scripts, which would cancel an `await`.
func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.filesystem_changed.connect(_on_scanned, CONNECT_ONE_SHOT)


func _on_scanned() -> void:
	get_tree().create_timer(2.0).timeout.connect(_check)


func _check() -> void:
	var actor: ProwessActor = preload("../scenes/rogue.tscn").instantiate().get_node("Actor")
	var offers := func(list: String, text: String) -> bool:
		for property in actor.get_property_list():
			if property.name == list:
				return text in property.hint_string
		return false
	var warns := func(text: String) -> bool:
		return text in "".join(actor._get_configuration_warnings())

	await _until("the inspector lists sets", offers.bind("ability_sets", "Hero,Monster,Rogue"))
	await _until("and input tags", offers.bind("input_actions", "Input.Cast"))
	actor.abilities = [&"Zap"]
	await _until("an unknown name is a warning", warns.bind("no `Zap`"))
	FileAccess.open(FILE, FileAccess.WRITE).store_string("\nabilities.Zap.cooldwn = 1")
	await _until("an error has its file and line", warns.bind(FILE + ":2:"))
	FileAccess.open(FILE, FileAccess.WRITE).store_string("abilities.Zap.steps = []")
	await _until("a saved file is reloaded", offers.bind("abilities", "Zap"))
	await _until("and the warnings go", func() -> bool: return not warns.call("`"))
	var world := ProwessWorld.new()
	world.cue_scenes = {&"Cue.Fyre": null}
	add_child(world)
	var warnings := world._get_configuration_warnings()
	await _until(
		"a world checks its tags", warnings.has.bind("The content's tags have no `Cue.Fyre`.")
	)
	actor.get_parent().free()
	get_tree().quit()


func _until(title: String, holds: Callable) -> void:
	for _try in 240:
		if holds.call():
			print("    ok editor: ", title)
			return
		await get_tree().create_timer(0.25).timeout
	push_error("FAILED editor: " + title)
