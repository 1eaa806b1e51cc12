extends SceneTree
# Runs each `test_` method of the scripts in `cases`, or those that the texts after `--` name.
# An error in Godot's log fails its test, unless that expects it.

const Case := preload("case.gd")


class Log:
	extends Logger
	var errors: Array[String] = []

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		backtraces: Array[ScriptBacktrace]
	) -> void:
		var trace := "".join(
			backtraces.map(func(it: ScriptBacktrace) -> String: return it.format(9))
		)
		errors.append("%s %s (%s:%d)\n%s" % [code, rationale, file, line, trace])


func _initialize() -> void:
	var errors := Log.new()
	OS.add_logger(errors)
	var filter := Array(OS.get_cmdline_user_args())
	var passed := 0
	var failed := 0
	for file in ResourceLoader.list_directory("res://cases"):
		var script: GDScript = load("res://cases/" + file)
		failed += int(not script.can_instantiate())
		for method in script.get_script_method_list():
			var title: String = "%s: %s" % [file, method.name]
			if not method.name.begins_with("test_") or (filter and not filter.any(title.contains)):
				continue
			await physics_frame
			var case: Case = script.new()
			case.errors = errors.errors
			root.add_child(case)
			await case.call(method.name)
			await physics_frame
			case.free()
			await physics_frame
			print("FAILED " if errors.errors else "    ok ", title)
			for error in errors.errors:
				print("       ", error)
			failed += int(not errors.errors.is_empty())
			passed += int(errors.errors.is_empty())
			errors.errors.clear()
	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(errors)
	quit(int(failed > 0 or passed == 0))
