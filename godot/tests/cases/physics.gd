extends "../case.gd"


func _flat_world() -> Node2D:
	var level := Node2D.new()
	add_child(level)
	add_world(level)
	return level


func test_rules_follow_a_body_and_its_parent_and_move_it() -> void:
	add_world()
	var sniper := add_actor()
	var cart := Node3D.new()
	add_child(cart)
	var victim := add_actor(Vector3(5, 1, -5), null, cart)
	await ticks(2)
	for x: float in [-5.0, 0.0, -5.0]:
		cart.position.x = x
		await ticks(1)
		sniper.activate(&"Snipe")
	expect(victim.get_attribute(&"Life"), 80.0)
	victim.activate(&"Blink", Vector3(1, 1, 1))
	expect(victim.get_parent().global_position, Vector3(1, 1, 1))


func test_a_line_hits_colliders_in_the_mask() -> void:
	var world := add_world()
	var sniper := add_actor()
	# Its centre is 4 m from the line.
	var giant := add_actor(Vector3(4, 1, -10), with_box(CharacterBody3D.new(), Vector3(9, 2, 1)))
	var thin := add_actor(Vector3(0.3, 1, -3), with_box(Area3D.new(), Vector3(0.2, 2, 0.2)))
	var wall := add_wall(Vector3(0, 1, -5), Vector3.ONE)
	wall.collision_layer = 2
	await ticks(2)
	sniper.activate(&"Snipe")
	expect(giant.get_attribute(&"Life"), 100.0)
	world.collision_mask = 1
	sniper.activate(&"Snipe")
	expect([giant.get_attribute(&"Life"), thin.get_attribute(&"Life")], [90.0, 100.0])
	# Physics has yet to hear of this move.
	thin.activate(&"Blink", Vector3(0, 1, -3))
	sniper.activate(&"Snipe")
	expect([giant.get_attribute(&"Life"), thin.get_attribute(&"Life")], [90.0, 90.0])


func test_a_plain_body_is_hit_through_its_colliders_and_a_sensor_is_not() -> void:
	add_world()
	var sniper := add_actor()
	var guard := add_actor(Vector3(3, 1, -4), with_box(CharacterBody3D.new(), Vector3.ONE))
	guard.get_parent().add_child(with_box(Area3D.new(), Vector3(7, 2, 2)))
	var door := add_actor(Vector3(1, 1, -8))
	add_wall(Vector3(-1, 0, 0), Vector3.ONE, door.get_parent())
	await ticks(2)
	sniper.activate(&"Snipe")
	expect([guard.get_attribute(&"Life"), door.get_attribute(&"Life")], [100.0, 90.0])


func test_a_dash_takes_the_place_of_walking() -> void:
	add_world()
	add_floor()
	var rogue := add_rogue(Vector3.UP)
	await ticks(5)
	rogue.stick = Vector3.RIGHT
	rogue.actor.activate(&"Roll")
	await ticks(15)
	expect_near(rogue.position, Vector3(0, 1, -3))
	await ticks(30)
	expect_near(rogue.position, Vector3(2, 1, -3))


func test_a_push_into_a_wall_has_its_impact_and_a_glancing_dash_slides() -> void:
	add_world()
	add_floor()
	add_wall(Vector3(0, 1, -4.5), Vector3(40, 2, 1))
	var bully := add_actor()
	var rogue := add_rogue(Vector3(0, 1, -2))
	await ticks(5)
	bully.activate(&"Shove", rogue)
	await ticks(20)
	expect_near(rogue.position, Vector3(0, 1, -3.5))
	expect(rogue.actor.remove_effect(&"Root"), true)
	rogue.actor.set_aim(Vector3(0.8, 0, -0.6))
	rogue.actor.press(&"Input.Roll")
	await ticks(20)
	expect_near(rogue.position, Vector3(2.4, 1, -3.5))
	expect(rogue.actor.has_tag(&"State.Rooted"), false)


func test_a_flat_character_dashes_in_pixels_up_to_a_wall() -> void:
	var level := _flat_world()
	var body := with_box(CharacterBody2D.new(), Vector2(40, 40))
	var actor := add_actor(Vector2(0, 50), body, level)
	add_wall(Vector2(0, 520), Vector2(200, 40), level)
	actor.set_aim(Vector2.DOWN)
	await ticks(2)
	actor.activate(&"Roll")
	await ticks(20)
	expect_near(body.position, Vector2(0, 350), 0.1)
	actor.activate(&"Roll")
	await ticks(20)
	expect_near(body.position, Vector2(0, 480), 1.0)
	expect(actor.has_tag(&"State.Rooted"), true)


func test_a_flat_projectile_is_stopped_by_a_wall_and_hits_a_body() -> void:
	var level := _flat_world()
	var archer := add_actor(Vector2.ZERO, Node2D.new(), level)
	var victim := add_actor(
		Vector2(0, 900), with_box(CharacterBody2D.new(), Vector2(40, 40)), level
	)
	var wall := add_wall(Vector2(300, 0), Vector2(10, 100), level)
	archer.set_aim(Vector2.RIGHT)
	await ticks(2)
	victim.get_parent().position = Vector2(600, 0)
	archer.activate(&"Shoot")
	await ticks(30)
	expect(victim.get_attribute(&"Life"), 100.0)
	wall.free()
	archer.activate(&"Shoot")
	await ticks(30)
	expect(victim.get_attribute(&"Life"), 90.0)


func test_a_body_of_the_other_dimension_is_reported() -> void:
	add_world()
	add_actor(Vector2.ZERO, Node2D.new())
	expect_error("`dimensions`")


func test_a_steered_dash_that_falls_goes_through_a_wall() -> void:
	add_world()
	add_wall(Vector3(1, 9, 0), Vector3(0.2, 9, 9))
	var rogue := add_rogue(Vector3(0, 10, 0))
	rogue.actor.grant_ability(&"Sidestep")
	rogue.stick = Vector3.RIGHT * 0.01
	rogue.actor.request(&"Sidestep")
	await ticks(16)
	expect(rogue.actor.is_in_motion(), true)
	# It has fallen for 16 ticks, at 10 m/s².
	expect_near(rogue.position, Vector3(2, 10.0 - 10.0 * (16 * 17 / 2.0) / 3600, 0))


func test_a_body_with_its_origin_at_its_feet_is_seen_higher_up() -> void:
	add_world()
	add_wall(Vector3(0, 0, -2), Vector3.ONE)
	var victim := add_actor(Vector3(0, 1, -5))
	var body := Node3D.new()
	var sniper := ProwessActor.new()
	sniper.abilities = [&"Snipe", &"Blink"]
	sniper.center_height = 1.0
	sniper.faces_motion = true
	body.add_child(sniper)
	add_child(body)
	await ticks(2)
	sniper.activate(&"Snipe")
	sniper.activate(&"Blink", Vector3(2, 1, 0))
	expect([victim.get_attribute(&"Life"), body.position], [90.0, Vector3(2, 0, 0)])
	expect_near(-body.basis.z, Vector3.RIGHT)
	body.scale = Vector3.ONE * 1e-20
	await ticks(2)


func test_a_leap_that_ends_early_leaves_a_character_to_fall() -> void:
	add_world()
	add_floor()
	var rogue := add_rogue(Vector3.UP)
	rogue.actor.grant_ability(&"Leap")
	await ticks(2)
	rogue.actor.activate(&"Leap")
	await ticks(30)
	expect_near(rogue.position.y, 5.0)
	rogue.actor.cancel_ability(&"Leap")
	await ticks(1)
	expect_near(rogue.position.y, 5.0)
	await ticks(70)
	expect_near(rogue.position.y, 1.0)


func test_an_area_keeps_to_the_mask_and_a_wall_gives_cover() -> void:
	var world := add_world()
	var mage := add_actor()
	mage.grant_ability(&"Nova")
	var ghost := add_actor(Vector3(3, 1, 0), with_box(CharacterBody3D.new(), Vector3.ONE))
	ghost.get_parent().collision_layer = 2
	var behind := add_actor(Vector3(6, 1, 0), with_box(CharacterBody3D.new(), Vector3.ONE))
	var ball := add_actor(Vector3(0, 1, -3))
	var covered := add_actor(Vector3(-6, 1, 0))
	add_wall(Vector3(-3, 1, 0), Vector3.ONE)
	var lives := func() -> Array:
		return [ghost, behind, ball, covered].map(
			func(actor: ProwessActor) -> float: return actor.get_attribute(&"Life")
		)
	await ticks(2)
	mage.activate(&"Nova")
	expect(lives.call(), [90.0, 90.0, 90.0, 100.0])
	world.collision_mask = 2
	mage.activate(&"Nova")
	mage.activate(&"Snipe")
	expect(lives.call(), [80.0, 90.0, 90.0, 100.0])
	ball.collision_layer = 2
	mage.activate(&"Nova")
	mage.activate(&"Snipe")
	expect(lives.call(), [70.0, 90.0, 70.0, 100.0])


func test_a_summoned_character_is_left_to_fall_and_a_plain_body_is_put_down() -> void:
	var world := add_world()
	world.summon_scenes = {&"Kind.Arrow": ROGUE}
	var plain := add_actor()
	for ability: StringName in [&"Conjure", &"Leap"]:
		plain.grant_ability(ability)
	plain.activate(&"Conjure")
	await ticks(1)
	var leapers: Array[ProwessActor] = [plain, actor_named(world, &"Rogue")]
	for actor in leapers:
		actor.activate(&"Leap")
	await ticks(30)
	for actor in leapers:
		actor.cancel_ability(&"Leap")
	await ticks(1)
	expect_near(plain.get_parent().position.y, 1.0)
	expect_near(leapers[1].get_parent().position.y, 5.0, 0.1)


func test_a_line_hits_a_weak_point_and_not_the_body_that_it_is_in() -> void:
	add_world()
	var sniper := add_actor()
	var boss := add_actor(Vector3(1.5, 1, -6))
	var area := with_box(Area3D.new(), Vector3.ONE)
	var eye := add_actor(Vector3(-1.5, 0, 0), area, boss.get_parent())
	await ticks(2)
	sniper.activate(&"Snipe")
	expect([boss.get_attribute(&"Life"), eye.get_attribute(&"Life")], [100.0, 90.0])
	eye.despawn()
	sniper.set_aim(Vector3(1.5, 0, -6))
	await ticks(2)
	sniper.activate(&"Snipe")
	expect(boss.get_attribute(&"Life"), 90.0)
