extends "../case.gd"

const MARKER := preload("../scenes/marker.tscn")


func _markers() -> Array[Node]:
	return get_tree().get_nodes_in_group(&"markers")


func test_a_one_off_cue_plays_its_ancestors_scene_and_reuses_it() -> void:
	add_world().cue_scenes = {&"Cue.Fire": MARKER}
	var actor := add_actor(Vector3(1, 2, 3))
	actor.apply_effect(&"Hurt")
	await ticks(2)
	var marker := _markers()[0]
	expect([marker.global_position, marker.get_node("Sparks").emitting], [Vector3(1, 2, 3), true])
	await ticks(20)
	expect(_markers().size(), 0)
	actor.apply_effect(&"Hurt")
	await ticks(2)
	expect(marker.calls, [&"Cue.Fire.Impact", &"Cue.Fire.Impact"])


func test_a_lasting_cue_rides_on_its_body_until_that_despawns() -> void:
	add_world().cue_scenes = {&"Cue.Fire.Burning": MARKER}
	var actor := add_actor()
	actor.apply_effect(&"Burn")
	actor.apply_effect(&"Burn")
	await ticks(65)
	expect(_markers().size(), 1)
	var marker := _markers()[0]
	expect(marker.get_parent(), actor.get_parent())
	actor.despawn()
	await ticks(2)
	expect(marker.calls, [&"Cue.Fire.Burning", "executed", "stopped"])
	expect(marker.get_node("Sparks").emitting, false)
	await ticks(20)
	expect(_markers().size(), 0)


func test_a_lasting_cue_plays_once_after_a_restore_and_a_reload() -> void:
	var world := add_world()
	world.cue_scenes = {&"Cue.Fire.Burning": MARKER}
	add_actor().apply_effect(&"Burn")
	await ticks(2)
	for action: Callable in [world.restore.bind(world.save()), world.reload_content]:
		action.call()
		await ticks(20)
		expect(_markers().size(), 1)
		expect(_markers()[0].get_parent(), world.get_actors()[0].get_parent())


func test_a_summon_gets_its_scene_which_flies_and_is_freed() -> void:
	var world := add_world()
	world.summon_scenes = {&"Kind.Arrow": MARKER}
	var archer := add_actor()
	await ticks(1)
	var spawned := record(world.actor_spawned)
	archer.activate(&"Shoot")
	await ticks(15)
	expect_near(_markers()[0].position, Vector3(0, 1, -5), 0.4)
	expect(spawned[0][0].get_summoner(), archer)
	await ticks(50)
	expect(_markers().size(), 0)


func test_a_montage_drives_the_animation_player() -> void:
	add_world()
	var actor := add_actor()
	var library := AnimationLibrary.new()
	library.add_animation(&"Slash", Animation.new())
	actor.animation_player = AnimationPlayer.new()
	actor.animation_player.add_animation_library(&"", library)
	actor.add_child(actor.animation_player)
	var montages := record(actor.montage_changed)
	var events := record(actor.event_received)
	actor.activate(&"Swing")
	await ticks(30)
	expect_near(actor.animation_player.current_animation_position, 0.5, 0.04)
	expect(events[0][0], &"Event.Strike")
	actor.cancel_ability(&"Swing")
	await ticks(1)
	expect([actor.animation_player.is_playing(), montages], [false, [[&"Slash"], [&""]]])


func test_cues_and_events_are_also_signals() -> void:
	add_world()
	var actor := add_actor()
	var other := add_actor()
	var cues := record(actor.cue_sent)
	var events := record(actor.event_received)
	actor.execute_cue(&"Cue.Fire", 4.0)
	actor.send_event(&"Event.Strike", 2.0, other)
	await ticks(1)
	expect([cues[0][0], cues[0][1].magnitude, cues[0][1].actor], [&"executed", 4.0, actor])
	expect(events, [[&"Event.Strike", 2.0, other]])


func test_a_summon_has_what_its_scene_lists_and_no_more_after_a_restore() -> void:
	var world := add_world()
	world.summon_scenes = {&"Kind.Arrow": ROGUE}
	var conjurer := add_actor()
	await ticks(1)
	conjurer.grant_ability(&"Conjure")
	conjurer.activate(&"Conjure")
	await ticks(3)
	var summon := actor_named(world, &"Rogue")
	expect(summon.get_attribute(&"Life"), 100.0)
	var count := summon.get_abilities().size()
	world.restore(world.save())
	await ticks(3)
	var summons := world.get_actors().filter(
		func(actor: ProwessActor) -> bool: return actor.has_tag(&"Kind.Arrow")
	)
	expect(summons[0].get_abilities().size(), count)
