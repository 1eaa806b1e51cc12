extends SceneTree
# Times a tick of 1,000 actors with ten effects each, with the addon and in plain GDScript.

const PlainActor := preload("plain_actor.gd")
const ACTORS := 1000
const TICKS := 1200
# Of the periodic effects. The actors join over as many ticks, so that each tick has the same work.
const PERIOD := 60

var _heard := 0


func _initialize() -> void:
	await process_frame
	var is_same := await _compare("No listeners", false)
	is_same = await _compare("A listener on every actor", true) and is_same
	for count: int in [0, ACTORS, 10 * ACTORS]:
		var world := _add_world()
		for _number in count:
			_add_actor(world, ["Buff"])
		await process_frame
		print("%d idle actors: %d us" % [count, _medians([_step.bind(world)])[0]])
		world.free()
	quit(int(not is_same))


func _compare(title: String, is_heard: bool) -> bool:
	var world := _add_world()
	var actors: Array[ProwessActor] = []
	var plain: Array[PlainActor] = []
	var ticks: Array[Callable] = [_step.bind(world), _tick_all.bind(plain)]
	for tick in PERIOD:
		while actors.size() * PERIOD < ACTORS * (tick + 1):
			actors.append(_add_actor(world, ["Buff", "Poison"]))
			plain.append(_plain_actor())
		for each in ticks:
			each.call()
	if is_heard:
		for actor: Object in Array(actors) + Array(plain):
			actor.attribute_changed.connect(_hear)
	await process_frame
	var times := _medians(ticks)
	var ratio: float = times[1] / times[0]
	print("%s: addon %d us, GDScript %d us, %.1f times" % [title, times[0], times[1], ratio])
	var is_same := true
	for at in ACTORS:
		for name: StringName in [&"Health", &"Power", &"Speed"]:
			is_same = is_same and actors[at].get_attribute(name) == plain[at].get_attribute(name)
	if not is_same:
		push_error("the two ended with different values")
	world.free()
	return is_same


func _add_world() -> ProwessWorld:
	var world := ProwessWorld.new()
	root.add_child(world)
	world.set_physics_process(false)
	return world


func _add_actor(world: ProwessWorld, kinds: Array[String]) -> ProwessActor:
	var body := Node3D.new()
	var actor := ProwessActor.new()
	actor.attribute_sets = [&"Unit"]
	body.position.x = world.get_child_count()
	body.add_child(actor)
	world.add_child(body)
	for kind in kinds:
		for at in 5:
			actor.apply_effect(kind + str(at + 1))
	return actor


func _plain_actor() -> PlainActor:
	var actor := PlainActor.new()
	for at in 5:
		actor.apply(&"Speed" if at % 2 else &"Power", at + 1, 0)
		actor.apply(&"Health", -at - 1, PERIOD)
	return actor


# Each one's median tick, in microseconds. They take turns, so that none has the caches to itself.
func _medians(ticks: Array[Callable]) -> Array:
	var times := ticks.map(func(_tick: Callable) -> Array: return [])
	for _round in TICKS:
		for at in ticks.size():
			var start := Time.get_ticks_usec()
			ticks[at].call()
			times[at].append(float(Time.get_ticks_usec() - start))
	for own: Array in times:
		own.sort()
	return times.map(func(own: Array) -> float: return own[TICKS >> 1])


func _step(world: ProwessWorld) -> void:
	world.step(1.0 / PERIOD)


func _tick_all(actors: Array[PlainActor]) -> void:
	for actor in actors:
		actor.tick()


func _hear(_attribute: StringName, _value: float, _old_value: float) -> void:
	_heard += 1
