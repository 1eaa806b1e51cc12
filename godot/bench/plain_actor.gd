extends RefCounted
# The same work in plain, typed GDScript, in which each effect counts its own time.

signal attribute_changed(attribute: StringName, value: float, old_value: float)

var _bases: Dictionary[StringName, float] = {&"Health": 1000.0, &"Power": 10.0, &"Speed": 5.0}
var _values := _bases.duplicate()
var _effects: Array[Effect] = []


class Effect:
	var attribute: StringName
	var amount: float
	var ticks_left := 3600
	# Or 0, for one that holds a modifier.
	var period: int
	var ticks_to_execute: int


func get_attribute(attribute: StringName) -> float:
	return _values[attribute]


func apply(attribute: StringName, amount: float, period: int) -> void:
	var effect := Effect.new()
	effect.attribute = attribute
	effect.amount = amount
	effect.period = period
	effect.ticks_to_execute = period
	_effects.append(effect)
	_recompute(attribute)


func tick() -> void:
	for at in range(_effects.size() - 1, -1, -1):
		var effect := _effects[at]
		if effect.period:
			effect.ticks_to_execute -= 1
			if effect.ticks_to_execute == 0:
				effect.ticks_to_execute = effect.period
				_bases[effect.attribute] = maxf(_bases[effect.attribute] + effect.amount, 0.0)
				_recompute(effect.attribute)
		effect.ticks_left -= 1
		if effect.ticks_left == 0:
			_effects.remove_at(at)
			_recompute(effect.attribute)


func _recompute(attribute: StringName) -> void:
	var old: float = _values[attribute]
	var value := _bases[attribute]
	for effect in _effects:
		if not effect.period and effect.attribute == attribute:
			value += effect.amount
	if value != old:
		_values[attribute] = value
		attribute_changed.emit(attribute, value, old)
