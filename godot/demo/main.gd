extends Node3D
# Fills the level, hosts, joins and saves. The rules are all in the content.

const HERO := preload("hero.tscn")
const MONSTER := preload("monster.tscn")
const MONSTERS := 200
const CHECKPOINT := "user://checkpoint.save"
const CAMERA_OFFSET := Vector3(0, 16, 10)

var port := 7777

@onready var world: ProwessWorld = $ProwessWorld


func _ready() -> void:
	for number in MONSTERS:
		var monster: Node3D = MONSTER.instantiate()
		var place := Vector2.from_angle(number * 2.4) * (11.0 + 17.0 * number / MONSTERS)
		monster.position = Vector3(place.x, 1, place.y)
		add_child(monster)
	if "--server" in OS.get_cmdline_user_args():
		host()
	else:
		_add_hero(1)


func _physics_process(_delta: float) -> void:
	if is_instance_valid($Hud.hero):
		$Camera.position = $Hud.hero.smoothed_node.global_position + CAMERA_OFFSET


# It listens at the address in the box: with `*`, on every network.
func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip($Hud/Menu/Address.text)
	if _use(peer, peer.create_server(port)) and world.host():
		$Hud.say("hosting")


func join() -> void:
	var peer := ENetMultiplayerPeer.new()
	if _use(peer, peer.create_client($Hud/Menu/Address.text, port)) and world.join():
		$Hud.say("a guest")


func save_checkpoint() -> void:
	var bytes := world.save()
	# A crash while it writes leaves the old checkpoint.
	var file := FileAccess.open(CHECKPOINT + ".new", FileAccess.WRITE) if bytes else null
	if file and file.store_buffer(bytes):
		file.close()
		DirAccess.rename_absolute(CHECKPOINT + ".new", CHECKPOINT)


func load_checkpoint() -> void:
	if not FileAccess.file_exists(CHECKPOINT):
		return
	if not world.restore(FileAccess.get_file_as_bytes(CHECKPOINT)):
		return
	# Players have come and gone since it was saved.
	var waiting := world.get_peers()
	if "--server" not in OS.get_cmdline_user_args():
		waiting.append(1)
	for actor in world.get_actors():
		if actor.has_tag(&"Kind.Hero"):
			if actor.peer_id not in waiting:
				actor.despawn()
			waiting.erase(actor.peer_id)
	for peer_id in waiting:
		_add_hero(peer_id)


func _use(peer: MultiplayerPeer, error: Error) -> bool:
	if error:
		$Hud.say(error_string(error))
		return false
	multiplayer.multiplayer_peer = peer
	$Hud/Menu/Host.disabled = true
	$Hud/Menu/Join.disabled = multiplayer.is_server()
	$Hud/Menu/Save.disabled = not multiplayer.is_server()
	$Hud/Menu/Load.disabled = not multiplayer.is_server()
	return true


func _add_hero(peer_id: int) -> void:
	var hero: Node3D = HERO.instantiate()
	hero.position = Vector3(-1 if peer_id == 1 else 1, 1, 0)
	hero.get_node("ProwessActor").peer_id = peer_id
	add_child(hero)


func _on_actor_spawned(actor: ProwessActor) -> void:
	if actor.has_tag(&"Kind.Hero") and actor.is_local():
		$Hud.hero = actor


func _on_peer_left(_peer_id: int, actors: Array[ProwessActor], _reason: String) -> void:
	for actor in actors:
		actor.despawn()
