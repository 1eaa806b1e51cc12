@tool
class_name ProwessActor
extends Node
## Gives its parent attributes, effects and abilities.
##
## Put it under any 2D or 3D node, which is its [i]body[/i]. Rules follow the body's place, and move
## it. The body's script may have two methods:[br][br]
## [code]_prowess_input()[/code] runs before each new tick, where the actor [method is_local]. Call
## [method set_input] and [method set_aim] there.[br][br]
## [code]_prowess_tick(delta)[/code] moves the body. It runs offline, on the server, on the client
## that controls the actor, and again when that is corrected.[br][br]
## Commands act at once, and are for the server. Input waits for the next tick, and is predicted.
## Signals come after each tick, and at the end of a frame that had commands.

## An attribute's current value has changed.
signal attribute_changed(attribute: StringName, value: float, old_value: float)
## It has gained a tag, or lost it. Each ancestor of the tag is reported too.
signal tag_changed(tag: StringName, is_held: bool)
## An effect was executed, added or restacked. [param source] may be [code]null[/code].
signal effect_applied(effect: StringName, source: ProwessActor)
## A lasting effect has ended.
signal effect_removed(effect: StringName)
## A lasting effect has gained or lost stacks, and still has some.
signal stacks_changed(effect: StringName, stacks: int)
## It has gained an ability.
signal ability_granted(ability: StringName)
## It has lost an ability.
signal ability_revoked(ability: StringName)
## An ability has passed its checks and started.
signal ability_activated(ability: StringName)
## An ability could not start or commit, for a reason such as [code]cooldown[/code] or
## [code]cost[/code].
signal ability_refused(ability: StringName, reason: StringName)
## An ability has stopped running.
signal ability_ended(ability: StringName, was_cancelled: bool)
## It was sent a gameplay event, such as that of an attribute's [code]on_empty[/code].
signal event_received(tag: StringName, magnitude: float, instigator: ProwessActor)
## A cue was [code]executed[/code], [code]added[/code], [code]present[/code] or
## [code]removed[/code]. [param cue] has its [code]tag[/code], [code]actor[/code],
## [code]instigator[/code], [code]magnitude[/code], [code]position[/code] and [code]normal[/code].
signal cue_sent(kind: StringName, cue: Dictionary)
## One of its [code]message[/code] steps has run.
signal message_sent(channel: StringName, magnitude: float, target: ProwessActor)
## It has begun a montage, or with an empty name has ended one.
signal montage_changed(montage: StringName)
## It has left the world. Its body is about to be freed, or if that was placed in the editor, to be
## hidden and disabled.
signal despawned

const _Settings := preload("internal/settings.gd")
const _Body := preload("internal/body.gd")
const _Buttons := preload("internal/buttons.gd")
const _LISTS: Dictionary[StringName, StringName] = {
	&"ability_sets": &"ability_sets",
	&"attribute_sets": &"attribute_sets",
	&"abilities": &"abilities",
	&"tags": &"tags",
}

## The ability sets that it starts with.
@export var ability_sets: Array[StringName] = []
## The attribute sets that it starts with.
@export var attribute_sets: Array[StringName] = []
## The abilities that it starts with. An ability set can also bind them to input tags.
@export var abilities: Array[StringName] = []
## The tags that it starts with.
@export var tags: Array[StringName] = []
## Its team, or -1 for none.
@export_range(-1, 16, 1, "or_greater") var team := -1:
	get:
		return _sim.get_team(_id) if _id else team
	set(value):
		team = value
		if _id:
			_sim.set_team(_id, value)
## The input tag that each input action presses, where the actor [method is_local].
@export var input_actions: Dictionary[StringName, StringName] = {}:
	set(value):
		input_actions = value
		if _id and is_node_ready():
			_world._roster.admit(self)
@export_group("Body")
## In 3D: how far above the body's origin rules see it. Raise it if the origin is at the feet.
@export_range(0, 4, 0.01, "or_greater", "suffix:m") var center_height := 0.0
## The physics layers that it is in, if its body has no collider.
@export_flags_3d_physics var collision_layer := 1
## Plays each montage as the animation of the same name.
@export var animation_player: AnimationPlayer
## Turns the body the way that rules move it, as for an arrow.
@export var faces_motion := false
## Leaves the body as it is when the actor despawns, as for a corpse.
@export var keeps_body := false
@export_group("Multiplayer")
## The body's variables that [code]_prowess_tick[/code] carries from one tick to the next. They are
## saved, and rolled back. Its place, its rotation and a character's velocity always are. Each must
## hold a bool, int, float, String, StringName, Vector2, Vector3 or Quaternion. Any other value is
## an error, and makes [method ProwessWorld.save] fail.
@export var predicted_properties: Array[StringName] = []
## A child of the body, such as its mesh, that eases a correction away instead of jumping.
@export var smoothed_node: Node
## Sends it to every client, however far away.
@export var always_relevant := false:
	set(value):
		always_relevant = value
		if _id and _world._link.is_server:
			_sim.set_always_relevant(_id, value)

## Who gives its input: a client's peer, 1 for the player offline or on the server, or 0 for nobody.
## Only the server sets it.
var peer_id := 1:
	get:
		return _sim.get_origin(_id).get("peer", 0) if _id else peer_id
	set(value):
		if value != 1 and is_local() and _world.is_authority():
			_let_go()
		peer_id = value
		if _id and _sim.set_controller(_id, value):
			_world._roster.add_to_origin(_id, {"peer": value})

var _id := 0
var _sim := ProwessSimulation.new()
var _world: ProwessWorld
var _body: _Body
var _buttons: _Buttons
var _is_placed := false
var _inputs := {}
var _held: Dictionary[StringName, bool] = {}
var _montage := &""


# Unlike `_ready` and its kin, this still runs when a game's script extends the class.
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_READY:
		var world := get_world() if _id else ProwessWorld._nearest_to(self)
		if world:
			world._roster.admit(self)
		else:
			push_error("Prowess: %s finds no ProwessWorld: add one to the scene" % get_path())
	elif what == NOTIFICATION_EXIT_TREE:
		request_ready()
		if _id:
			_world._roster.note_removal(self)


func _validate_property(property: Dictionary) -> void:
	if not Engine.is_editor_hint():
		return
	if property.name in _LISTS:
		property.hint = PROPERTY_HINT_TYPE_STRING
		property.hint_string = _Settings.list_of(_LISTS[property.name])
	elif property.name == "input_actions":
		property.hint = PROPERTY_HINT_TYPE_STRING
		property.hint_string = _Settings.list_of_actions() + ";" + _Settings.list_of(&"tags")
	elif property.name == "collision_layer" and get_parent() is CanvasItem:
		property.hint = PROPERTY_HINT_LAYERS_2D_PHYSICS


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := _Settings.errors()
	for list in _LISTS:
		warnings += _Settings.warn_of_unknown(_LISTS[list], get(list))
	return warnings + _Settings.warn_of_unknown(&"tags", input_actions.values())


## Whether it is in a world. One that is not reads as empty.
func is_spawned() -> bool:
	return _id != 0 and _sim.has_actor(_id)


## Whether this machine gives its input.
func is_local() -> bool:
	return _id != 0 and (peer_id == 1 if _world.is_authority() else _sim.controls(_id))


## Its world, or [code]null[/code].
func get_world() -> ProwessWorld:
	return _world if is_instance_valid(_world) else null


## The actor that summoned it, or [code]null[/code].
func get_summoner() -> ProwessActor:
	return _sim.get_summoner(_id) if _id else null


## The current value of an attribute.
func get_attribute(attribute: StringName) -> float:
	return _sim.get_attribute(_id, attribute)


## Whether it has an attribute, and this machine may see that.
func has_attribute(attribute: StringName) -> bool:
	return _sim.has_attribute(_id, attribute)


## Whether it holds a tag, or a descendant of it.
func has_tag(tag: StringName) -> bool:
	return _sim.has_tag(_id, tag)


## Its stacks of a lasting effect, or 0.
func get_stacks(effect: StringName) -> int:
	return _sim.get_stacks(_id, effect)


## Whether an ability is running.
func is_active(ability: StringName) -> bool:
	return _sim.is_active(_id, ability)


## Whether a dash, push or pull is moving it.
func is_in_motion() -> bool:
	return _sim.is_in_motion(_id)


## The [Vector2] or [Vector3] that it aims along.
func get_aim() -> Variant:
	return _sim.get_aim(_id)


## For a skill bar. Each has the [code]ability[/code], and its [code]name[/code], [code]icon[/code],
## [code]input[/code], [code]level[/code], [code]is_active[/code], [code]is_ready[/code],
## [code]cooldown[/code] in seconds, [code]cooldown_share[/code] from 1 to 0, [code]charges[/code]
## and [code]max_charges[/code].
func get_abilities() -> Array[Dictionary]:
	return Array(_sim.get_abilities(_id), TYPE_DICTIONARY, &"", null)


## For a buff bar, without cooldowns and hidden effects. Each has the [code]effect[/code], and its
## [code]name[/code], [code]icon[/code], [code]stacks[/code], the seconds [code]remaining[/code] or
## [constant @GDScript.INF], and [code]share_left[/code] from 1 to 0.
func get_effects() -> Array[Dictionary]:
	return Array(_sim.get_effects(_id), TYPE_DICTIONARY, &"", null)


## For a cast bar: the [code]ability[/code] and its [code]progress[/code] from 0 to 1, or nothing.
func get_cast() -> Dictionary:
	return _sim.get_cast(_id)


## An ability's [code]name[/code], [code]icon[/code] and [code]text[/code], filled in for this
## actor, with the [code]values[/code] that the text quotes.
func get_ability_tooltip(ability: StringName) -> Dictionary:
	return _sim.get_ability_tooltip(_id, ability)


## Like [method get_ability_tooltip], for an effect.
func get_effect_tooltip(effect: StringName) -> Dictionary:
	return _sim.get_effect_tooltip(_id, effect)


## Like [method get_ability_tooltip], for an attribute.
func get_attribute_tooltip(attribute: StringName) -> Dictionary:
	return _sim.get_attribute_tooltip(_id, attribute)


## Input: presses the button of an input tag.
func press(input: StringName) -> void:
	_held[input] = true
	_sim.set_pressed(_id, input, true)


## Input: releases the button of an input tag.
func release(input: StringName) -> void:
	_held.erase(input)
	_sim.set_pressed(_id, input, false)


## Input: activates an ability on the next tick. A target is an actor, its body or a point.
func request(ability: StringName, target: Variant = null) -> void:
	_sim.request(_id, ability, _target(target))


## Input: chooses the target of the abilities that buttons start, or with [code]null[/code] none.
func choose(target: Variant) -> void:
	_sim.choose(_id, _target(target))


## Input: confirms an ability that waits for that.
func confirm() -> void:
	_sim.answer(_id, true)


## Input: cancels an ability that waits to be confirmed.
func cancel() -> void:
	_sim.answer(_id, false)


## Input: aims along a [Vector2] or [Vector3]. One of zero leaves the aim as it is.
func set_aim(direction: Variant) -> void:
	_sim.set_aim(_id, direction)


## Input: sets a value for [code]_prowess_tick[/code] to read with [method get_input]. It may be a
## bool, a number, a string, a vector or a quaternion. A [code]steered[/code] dash follows the one
## called [code]move[/code].
func set_input(input: StringName, value: Variant) -> void:
	var inputs := _inputs.merged({input: value}, true)
	if _sim.set_inputs(_id, inputs):
		_inputs = inputs


## What [method set_input] has set for this tick, or [param default] if that is absent or of another
## type. A modified client can send any finite value, so clamp it.
func get_input(input: StringName, default: Variant) -> Variant:
	var value: Variant = _sim.get_input(_id, input)
	return value if typeof(value) == typeof(default) else default


## Activates an ability at once, and gives [code]false[/code] if it is refused. A target is an
## actor, its body or a point.
func activate(ability: StringName, target: Variant = null) -> bool:
	return _command(&"activate", [ability, _target(target)])


## Cancels an ability, and gives whether it was running.
func cancel_ability(ability: StringName) -> bool:
	return _command(&"cancel_ability", [ability])


## Applies an effect, with values for any of its parameters. It gives [code]false[/code] if that is
## refused, as by an immunity.
func apply_effect(
	effect: StringName, source: ProwessActor = null, params: Dictionary = {}, level: float = 1.0
) -> bool:
	var source_id := _id_of(source)
	if source and not source_id:
		push_error(
			"Prowess: the source `%s` is no actor of this world: has it despawned?" % source.name
		)
		return false
	return _command(&"apply_effect", [effect, source_id, params, level])


## Removes a lasting effect, and gives whether it had that.
func remove_effect(effect: StringName) -> bool:
	return _command(&"remove_effect", [effect])


## Sets an attribute's base value.
func set_base(attribute: StringName, base: float) -> void:
	_command(&"set_base", [attribute, base])


## Adds to the count of a tag.
func add_tag(tag: StringName) -> void:
	_command(&"add_tag", [tag])


## Takes back one [method add_tag], and gives whether there was any.
func remove_tag(tag: StringName) -> bool:
	return _command(&"remove_tag", [tag])


## Gives it an attribute set.
func grant_attributes(attribute_set: StringName) -> void:
	_command(&"grant_attributes", [attribute_set])


## Gives it all that an ability set lists.
func grant_ability_set(ability_set: StringName) -> void:
	_command(&"grant_ability_set", [ability_set])


## Gives it an ability, which the button of an input tag may start.
func grant_ability(ability: StringName, input: StringName = &"", level: float = 1.0) -> void:
	_command(&"grant_ability", [ability, input, level])


## Takes an ability away, and gives whether it had that.
func revoke_ability(ability: StringName) -> bool:
	return _command(&"revoke_ability", [ability])


## Sends it a gameplay event, which its abilities may wait for or be triggered by.
func send_event(tag: StringName, magnitude: float = 0.0, instigator: ProwessActor = null) -> void:
	_command(&"send_event", [tag, magnitude, _id_of(instigator)])


## Plays a one-off cue on it.
func execute_cue(tag: StringName, magnitude: float = 1.0) -> void:
	_command(&"execute_cue", [tag, magnitude])


## Passes a turn on one of its clocks.
func advance_clock(clock: StringName) -> void:
	_command(&"advance_clock", [clock])


## Takes it out of the world. Freeing its body does that too.
func despawn() -> void:
	_command(&"despawn", [])


func _command(method: StringName, arguments: Array) -> bool:
	if _id and not _sim.is_inside_rule():
		_world._roster.save_moved()
		_world._roster.save_pose(self)
	var result: Variant = _sim.callv(method, [_id] + arguments)
	if _id and not _sim.is_inside_rule():
		_world._after_command()
	return result is bool and result


# Its player can no longer end what they were doing.
func _let_go() -> void:
	if _inputs and _sim.set_inputs(_id, {}):
		_inputs = {}
	for input: StringName in _held.keys():
		release(input)


# An id, a point or null. The simulation reports anything else.
func _target(target: Variant) -> Variant:
	if typeof(target) != TYPE_OBJECT or not is_instance_valid(target) or not _id:
		return target
	var actor: ProwessActor = target if target is ProwessActor else _world._roster.actor_on(target)
	return _id_of(actor) if actor else target


func _id_of(other: ProwessActor) -> int:
	if not other or not other._id or other._world != _world:
		return 0
	_world._roster.save_pose(other)
	return other._id
