extends "machines.gd"


func _initialize() -> void:
	await ticks(1)
	var host := start_machine()
	await ticks(5)
	var hero: ProwessActor = host.get_node("Hud").hero
	check("demo: 200 monsters and a hero", host.world.get_actors().size() == 201)
	var victim: ProwessActor = get_first_node_in_group(&"monsters").actor
	victim.get_parent().position = hero.get_parent().position + Vector3(2, 0, 0)
	await ticks(2)
	tap(host, &"slam")
	await ticks(5)
	check("demo: a slam deals the hero's power", victim.get_attribute(&"Health") == 70.0)
	host.save_checkpoint()
	await ticks(60)
	host.load_checkpoint()
	await ticks(1)
	hero = host.get_node("Hud").hero
	check("demo: a checkpoint has the cooldown", hero.get_abilities()[2].cooldown > 3.8)

	var guest := start_machine()
	host.port = free_port()
	guest.port = host.port
	host.host()
	guest.join()
	await ticks(180)
	check("demo: a guest is sent the level", guest.world.get_actors().size() == 202)
	tap(guest, &"dash")
	await ticks(60)
	var dashes: Array = host.world.get_actors().filter(
		func(actor: ProwessActor) -> bool: return actor.peer_id > 1
	)
	check("demo: its dash reaches the host", dashes[0].get_abilities()[3].charges == 1)

	host.load_checkpoint()
	await ticks(90)
	hero = guest.get_node("Hud").hero if is_instance_valid(guest.get_node("Hud").hero) else null
	check("demo: a guest who is newer than the checkpoint has a hero", hero and hero.is_local())
	host.save_checkpoint()
	guest.world.leave()
	await ticks(30)
	host.load_checkpoint()
	await ticks(2)
	var heroes: Array = host.world.get_actors().filter(
		func(actor: ProwessActor) -> bool: return actor.has_tag(&"Kind.Hero")
	)
	check("demo: the hero of a guest who has left stays away", heroes.size() == 1)
	finish()
