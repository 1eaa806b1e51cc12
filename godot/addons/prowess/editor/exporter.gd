@tool
extends EditorExportPlugin
# Puts the content's files into an exported pack. Godot would leave them out, as no resources.

const Settings := preload("../internal/settings.gd")

var _files := PackedStringArray()


static func has_content() -> bool:
	var path := Settings.content_path()
	return DirAccess.dir_exists_absolute(path) or FileAccess.file_exists(path)


func _get_name() -> String:
	return "Prowess"


func _export_begin(
	_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int
) -> void:
	_files.clear()
	if not has_content():
		return
	var content := Settings.compile()
	for error in content.get_errors():
		get_export_platform().add_message(
			EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Prowess", error
		)
	_files = content.get_files()
	for file in _files:
		add_file(file, FileAccess.get_file_as_bytes(file), false)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path in _files:
		skip()
