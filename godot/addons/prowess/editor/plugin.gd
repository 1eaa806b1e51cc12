@tool
extends Node
# Keeps the editor's copy of the content compiled, for the inspector's lists and for its errors.

const Settings := preload("../internal/settings.gd")
const Exporter := preload("exporter.gd")
const SECONDS_BETWEEN_CHECKS := 1.0

var _exporter := Exporter.new()
# What the content was compiled from, apart from its files.
var _sources := []


func _ready() -> void:
	_add_setting(Settings.CONTENT, Settings.DEFAULT_CONTENT, PROPERTY_HINT_DIR, "")
	_add_setting(Settings.RULES, "", PROPERTY_HINT_FILE, "*.gd")
	get_parent().add_export_plugin(_exporter)
	var timer := Timer.new()
	timer.timeout.connect(_refresh)
	add_child(timer)
	timer.start(SECONDS_BETWEEN_CHECKS)


func _exit_tree() -> void:
	get_parent().remove_export_plugin(_exporter)
	Engine.remove_meta(Settings.EDITED)


func _add_setting(setting: String, default: String, hint: PropertyHint, filter: String) -> void:
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, default)
	ProjectSettings.set_initial_value(setting, default)
	ProjectSettings.set_as_basic(setting, true)
	var info := {"name": setting, "type": TYPE_STRING, "hint": hint, "hint_string": filter}
	ProjectSettings.add_property_info(info)


func _refresh() -> void:
	if EditorInterface.get_resource_filesystem().is_scanning() or not Exporter.has_content():
		return
	var rules := Settings.rules()
	var sources := [Settings.content_path(), rules.get_script_method_list() if rules else []]
	if sources != _sources:
		_sources = sources
		Engine.set_meta(Settings.EDITED, Settings.compile())
	elif Settings.edited().is_stale():
		Settings.edited().recompile()
	else:
		return
	var scene := EditorInterface.get_edited_scene_root()
	if scene:
		scene.propagate_call(&"update_configuration_warnings")
	var inspected := EditorInterface.get_inspector().get_edited_object()
	if inspected:
		inspected.notify_property_list_changed()
