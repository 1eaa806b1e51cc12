extends Node
# Turns input actions into presses of input tags. A click that the GUI takes presses nothing.

var _actor: ProwessActor
var _pressed: Array[StringName] = []
var _held: Dictionary[StringName, StringName] = {}


func _init(actor: ProwessActor) -> void:
	_actor = actor
	for action in actor.input_actions:
		if not InputMap.has_action(action):
			push_error("Prowess: the project's input map has no action `%s`" % action)
	actor.add_child(self, false, INTERNAL_MODE_BACK)


func _unhandled_input(event: InputEvent) -> void:
	for action in _actor.input_actions:
		if InputMap.has_action(action) and event.is_action_pressed(action) and _actor.is_local():
			# A trigger reports a press each time that it moves.
			if event is not InputEventJoypadMotion or not (action in _held or action in _pressed):
				_pressed.append(action)


# Presses wait for this, so that they act on the aim of their own tick.
func submit() -> void:
	for action in _pressed:
		_release(action)
		if action in _actor.input_actions:
			_held[action] = _actor.input_actions[action]
			_actor.press(_held[action])
	_pressed.clear()
	# Polled, since the GUI may take the event of a release.
	for action: StringName in _held.keys():
		if not Input.is_action_pressed(action):
			_release(action)


func _release(action: StringName) -> void:
	if action in _held:
		_actor.release(_held[action])
		_held.erase(action)
