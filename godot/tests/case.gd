extends Node
# What the tests share. Each test gets a new one.

const ROGUE := preload("scenes/rogue.tscn")
const BOSS := preload("scenes/boss.tscn")

var errors: Array[String]


func ticks(count: int) -> void:
	for _tick in count:
		await get_tree().physics_frame


func expect(actual: Variant, wanted: Variant) -> void:
	if typeof(actual) != typeof(wanted) or actual != wanted:
		push_error("expected %s, but got %s" % [wanted, actual])


func expect_near(actual: Variant, wanted: Variant, within: float = 0.02) -> void:
	var gap: Variant = actual - wanted
	if not (absf(gap) if gap is float else gap.length()) <= within:
		push_error("expected %s within %s, but got %s" % [wanted, within, actual])


func expect_error(text: String) -> void:
	var at := errors.find_custom(func(error: String) -> bool: return text in error)
	if at < 0:
		push_error("expected an error with `%s`" % text)
	else:
		errors.remove_at(at)


func add_world(parent: Node = self) -> ProwessWorld:
	var world := ProwessWorld.new()
	world.name = "World"
	parent.add_child(world)
	return world


# An actor with the set `Rogue`, under a body that has no script.
func add_actor(place: Variant = Vector3.UP, body: Node = null, parent: Node = self) -> ProwessActor:
	body = body if body else Node3D.new()
	body.position = place
	var actor := ProwessActor.new()
	actor.ability_sets = [&"Rogue"]
	body.add_child(actor)
	parent.add_child(body)
	return actor


# A character that walks, jumps and falls in `_prowess_tick`.
func add_rogue(place: Vector3, parent: Node = self, peer_id: int = 1) -> CharacterBody3D:
	var rogue: CharacterBody3D = ROGUE.instantiate()
	rogue.position = place
	rogue.get_node("Actor").peer_id = peer_id
	parent.add_child(rogue)
	return rogue


# The one actor among those of a world whose body has this name.
func actor_named(world: ProwessWorld, title: StringName) -> ProwessActor:
	var found := world.get_actors().filter(
		func(actor: ProwessActor) -> bool: return actor.get_parent().name == title
	)
	expect(found.size(), 1)
	return found[0]


func with_box(body: Node, size: Variant) -> Node:
	var collider: Node = (
		CollisionShape2D.new() as Node if size is Vector2 else CollisionShape3D.new()
	)
	collider.shape = RectangleShape2D.new() as Resource if size is Vector2 else BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	return body


func add_wall(place: Variant, size: Variant, parent: Node = self) -> Node:
	var wall := with_box(
		StaticBody2D.new() as Node if size is Vector2 else StaticBody3D.new(), size
	)
	wall.position = place
	parent.add_child(wall)
	return wall


func add_floor(parent: Node = self) -> void:
	add_wall(Vector3(0, -0.5, 0), Vector3(400, 1, 400), parent)


# The arguments of each emission, as they come.
func record(watched: Signal) -> Array:
	var emissions := []
	watched.connect(func(...arguments: Array) -> void: emissions.append(arguments))
	return emissions


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


# The inspector's page answers on another thread, and a command waits for the game's next frame.
func ask(url: String, command: Dictionary = {}) -> Array:
	var request := HTTPRequest.new()
	add_child(request)
	var method := HTTPClient.METHOD_POST if command else HTTPClient.METHOD_GET
	request.request(url, [], method, JSON.stringify(command) if command else "")
	var answer: Array = await request.request_completed
	return [answer[1], answer[3].get_string_from_utf8()]
