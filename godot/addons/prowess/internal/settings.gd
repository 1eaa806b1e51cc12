@tool
extends RefCounted
# The project's settings, and the content that the editor has compiled from them.
# It names no class of the addon's scripts, since the editor loads it before it knows those.

const CONTENT := "prowess/content"
const RULES := "prowess/rules"
const DEFAULT_CONTENT := "res://content"
const EDITED := &"_prowess_content"


static func content_path() -> String:
	return ResourceUID.ensure_path(ProjectSettings.get_setting(CONTENT, DEFAULT_CONTENT))


static func rules() -> GDScript:
	var path: String = ProjectSettings.get_setting(RULES, "")
	return load(path) as GDScript if path else null


static func compile() -> ProwessContent:
	return ProwessContent.compile(content_path(), rules())


static func edited() -> ProwessContent:
	return Engine.get_meta(EDITED) if Engine.has_meta(EDITED) else null


static func errors() -> PackedStringArray:
	return edited().get_errors() if edited() else PackedStringArray()


# The hint that makes the inspector offer the content's names.
static func list_of(kind: StringName) -> String:
	return _hint(edited().get_names(kind) if edited() else PackedStringArray())


static func list_of_actions() -> String:
	var own := PackedStringArray()
	var built_in := PackedStringArray()
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("input/") and not setting.name.contains("."):
			var action: String = setting.name.trim_prefix("input/")
			(built_in if action.begins_with("ui_") else own).append(action)
	return _hint(own + built_in)


static func warn_of_unknown(kind: StringName, names: Array) -> PackedStringArray:
	var warnings := PackedStringArray()
	if edited() and edited().is_valid():
		for name: StringName in names:
			if not edited().has_name(kind, name):
				warnings.append("The content's %s have no `%s`." % [kind.replace("_", " "), name])
	return warnings


static func _hint(names: PackedStringArray) -> String:
	return "%d/%d:%s" % [TYPE_STRING_NAME, PROPERTY_HINT_ENUM_SUGGESTION, ",".join(names)]
