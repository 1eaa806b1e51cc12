extends CanvasLayer
# Vitals, buffs, and a skill bar with tooltips.

# In the order of the hero's abilities.
const KEYS: Array[String] = ["Left click", "Right click", "Q", "Space"]

var hero: ProwessActor

var _notice := "offline"


func _ready() -> void:
	for _key in KEYS:
		var button := Button.new()
		button.custom_minimum_size = Vector2(150, 60)
		button.focus_mode = Control.FOCUS_NONE
		$Skills.add_child(button)


func _process(_delta: float) -> void:
	var monsters := get_tree().get_node_count_in_group(&"monsters")
	var lines := PackedStringArray(["%d monsters, %s" % [monsters, _notice]])
	$Skills.visible = is_instance_valid(hero) and hero.is_spawned()
	if $Skills.visible:
		for attribute: StringName in [&"Health", &"Mana", &"Power"]:
			lines.append("%s %d" % [attribute, hero.get_attribute(attribute)])
		for buff in hero.get_effects():
			lines.append(
				buff.name if is_inf(buff.remaining) else "%s %.1f s" % [buff.name, buff.remaining]
			)
		var skills := hero.get_abilities()
		for at in KEYS.size():
			_show_skill($Skills.get_child(at), skills[at], KEYS[at])
	$Status.text = "\n".join(lines)


func say(notice: String) -> void:
	_notice = notice


func _show_skill(button: Button, skill: Dictionary, key: String) -> void:
	var charges := " x%d" % skill.charges if skill.max_charges > 1 else ""
	var hint := "%.1f s" % skill.cooldown if skill.cooldown > 0.0 else key
	button.text = "%s%s\n%s" % [skill.name, charges, hint]
	button.disabled = not skill.is_ready
	button.tooltip_text = hero.get_ability_tooltip(skill.ability).text
