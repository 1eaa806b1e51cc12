extends RefCounted

static var meddled_with: ProwessActor

var _count := 0


func function_diminish(value: float, half: float) -> float:
	return value / (value + half)


func check_is_below(actor: ProwessSubject, height: float) -> bool:
	return actor.get_position().y < height


func step_drain(step: ProwessStep, times: int, share: float, effect: StringName = &"Hurt") -> int:
	for victim in step.get_targets():
		var amount := share * victim.get_attribute(&"Life")
		step.apply_effect(victim, effect, {"amount": amount})
		step.state.taken = step.state.get("taken", 0.0) + amount
	step.state.done = step.state.get("done", 0) + 1
	if step.state.done < times:
		return step.wait(0.1)
	step.set_result(step.state.taken)
	return ProwessStep.NEXT


func step_gamble(step: ProwessStep) -> int:
	step.apply_effect(step.get_owner(), &"Hurt", {"amount": step.random() + step.random()})
	return ProwessStep.NEXT


# It keeps state where no snapshot finds it.
func step_count(step: ProwessStep) -> int:
	_count += 1
	step.apply_effect(step.get_owner(), &"Hurt", {"amount": _count})
	return ProwessStep.NEXT


func step_meddle(_step: ProwessStep) -> int:
	meddled_with.despawn()
	return 0
