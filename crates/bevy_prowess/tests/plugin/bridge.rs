//! `Transform`s, a game's space and the HUD, on one machine.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{ActorId, Hit, OpenSpace, Space, View};

use crate::rig::{Rig, app_with};
use crate::walker::*;

fn app(game: impl FnOnce(&mut App)) -> App {
    let mut app = app_with(ProwessPlugin::new().with_content(content()));
    game(&mut app);
    app.frame(0);
    app
}

fn at(x: f32, y: f32, z: f32) -> impl Bundle {
    (Actor::new().with_set("Hero"), Transform::from_xyz(x, y, z))
}

/// Of 5 ms each.
fn run_fast_frames(app: &mut App, frames: u32) {
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(seconds(0.005)));
    (0..frames).for_each(|_| app.update());
}

fn position(app: &App, entity: Entity) -> Vec3 {
    app.simulation().actor(entity).unwrap().position().unwrap()
}

#[test]
fn an_actor_is_placed_before_its_first_ability_runs() {
    let mut app = app(game);
    let [near, far] = [5.0, 0.0].map(|x| app.add(at(x, 1.0, 0.0)));
    app.add((Actor::new().with_ability("Nova"), Transform::from_xyz(6.0, 1.0, 0.0)));
    app.run_ticks(1);
    assert_eq!([near, far].map(|it| app.value(it, "Health")), [Some(90.0), Some(100.0)]);
}

#[test]
fn with_no_movement_of_the_games_a_dash_moves_the_transform_in_pixels_and_keeps_its_layer() {
    let mut app = app(|app| _ = app.add_plugins(TransformBridge::new_2d(32.0)));
    let hero = app.add(at(64.0, 32.0, 7.0));
    assert_eq!(position(&app, hero), Vec3::new(2.0, 0.0, -1.0));
    app.act(|actors| actors.set_aim(hero, Vec3::NEG_Z).and(actors.request(hero, "Dash", None)))
        .unwrap();
    app.run_ticks(32);
    assert!(place(app.world(), hero).abs_diff_eq(Vec3::new(64.0, 128.0, 7.0), 0.01));
}

#[test]
fn a_teleport_reaches_a_body_that_moves_itself() {
    let mut app = app(game);
    let (hero, beacon) = (app.add(hero()), app.add(at(-6.0, 1.0, 2.0)));
    app.act(|actors| actors.activate(hero, "Dash", None)).unwrap();
    app.run_ticks(4);
    app.act(|actors| actors.request(hero, "Blink", beacon)).unwrap();
    app.run_ticks(1);
    assert_eq!(place(app.world(), hero), Vec3::new(-6.0, 1.0, 2.0));
}

#[test]
fn what_a_game_moves_in_any_schedule_keeps_its_speed() {
    let slide =
        |time: Res<Time>, mut body: Single<&mut Transform>| body.translation.x += time.delta_secs();
    for schedule in 0..4 {
        let mut app = app(|app| {
            match schedule {
                0 => app.add_systems(Update, slide),
                1 => app.add_systems(FixedPreUpdate, slide),
                2 => app.add_systems(FixedPostUpdate, slide),
                _ => app.add_systems(ProwessTick, slide),
            }
            .add_plugins(TransformBridge::new_3d());
        });
        let body = app.add(at(0.0, 1.0, 0.0));
        for frame in 0..200 {
            let before = place(app.world(), body).x;
            run_fast_frames(&mut app, 1);
            let step = place(app.world(), body).x - before;
            assert!(frame < 8 || (step - 0.005).abs() < 1e-4, "{step} m in schedule {schedule}");
        }
        assert!((position(&app, body).x - 1.0).abs() < 0.02);
    }
}

#[test]
fn a_child_is_where_its_parent_carries_it() {
    let mut app = app(game);
    let raft = app.add(Transform::from_xyz(10.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    let rider = app.add((at(1.0, 1.0, 0.0), ChildOf(raft)));
    app.run_ticks(2);
    app.world_mut().get_mut::<Transform>(raft).unwrap().translation.z = 5.0;
    app.run_ticks(2);
    assert_eq!(
        (position(&app, rider), place(app.world(), rider)),
        (Vec3::new(12.0, 2.0, 5.0), Vec3::new(1.0, 1.0, 0.0))
    );
}

#[test]
fn a_rider_stays_on_its_mount_through_a_dash() {
    let mut app = app(game);
    let rider = app.add(at(0.0, 1.0, 0.0));
    let mount = app.add(at(0.0, 1.0, 0.0));
    app.world_mut().entity_mut(rider).insert(ChildOf(mount));
    app.act(|actors| actors.set_aim(mount, Vec3::X).and(actors.request(mount, "Dash", None)))
        .unwrap();
    run_fast_frames(&mut app, 100);
    assert_eq!(place(app.world(), rider), Vec3::Y);
    assert!(position(&app, rider).abs_diff_eq(Vec3::new(3.0, 2.0, 0.0), 1e-3));
}

#[test]
fn walking_in_update_takes_nothing_from_a_dash() {
    let slide =
        |time: Res<Time>, mut body: Single<&mut Transform>| body.translation.z += time.delta_secs();
    let mut app =
        app(|app| _ = app.add_plugins(TransformBridge::new_3d()).add_systems(Update, slide));
    let hero = app.add(at(0.0, 1.0, 0.0));
    app.act(|actors| actors.set_aim(hero, Vec3::X).and(actors.request(hero, "Dash", None)))
        .unwrap();
    run_fast_frames(&mut app, 100);
    assert!(place(app.world(), hero).abs_diff_eq(Vec3::new(3.0, 1.0, 0.5), 1e-3));
}

#[test]
fn a_corpse_lies_still_and_rises_with_its_components() {
    let mut app = app(game);
    let hero = app.add(hero());
    app.act(|actors| {
        actors.set_input(hero, &Walk(Vec2::X)).and(actors.request(hero, "Dash", None))
    })
    .unwrap();
    app.run_ticks(8);
    app.world_mut().entity_mut(hero).remove::<Actor>();
    let (fell_at, walked) = (place(app.world(), hero), *app.world().get::<Odometer>(hero).unwrap());
    app.run_ticks(8);
    assert_eq!(place(app.world(), hero), fell_at);

    app.world_mut().entity_mut(hero).insert((Actor::new(), Velocity::default()));
    app.run_ticks(8);
    assert_eq!((position(&app, hero), app.world().get(hero)), (fell_at, Some(&walked)));
}

#[test]
fn an_impact_on_the_last_tick_of_a_motion_counts() {
    let mut app = app(game);
    let hero = app.add(hero());
    app.world_mut().get_mut::<Transform>(hero).unwrap().translation.x = YARD;
    app.act(|actors| actors.set_aim(hero, Vec3::X).and(actors.request(hero, "Nudge", None)))
        .unwrap();
    app.run_ticks(4);
    assert!(app.has_tag(hero, "State.Stunned"));
}

#[test]
fn a_tick_system_is_not_given_an_actor_that_the_rules_have_just_despawned() {
    let touch = |all: Query<Entity, With<Simulated>>, mut actors: Actors| {
        all.iter().for_each(|entity| assert!(actors.predicted_mut(entity).is_ok()));
    };
    let mut app = app(|app| _ = app.add_systems(ProwessTick, touch));
    let ghost = app.add(Actor::new().with_ability("Vanish"));
    app.act(|actors| actors.request(ghost, "Vanish", None)).unwrap();
    app.run_ticks(2);
    assert!(app.world().get_entity(ghost).is_err());
}

#[test]
fn a_save_brings_back_places_rotations_and_predicted_components() {
    let mut app = app(game);
    let (hero, turned) = (app.add(hero()), Quat::from_rotation_y(1.0));
    app.world_mut()
        .entity_mut(hero)
        .insert((Odometer(12.5), Transform::from_xyz(2.0, 1.0, 3.0).with_rotation(turned)));
    app.run_ticks(2);
    let text = app.simulation().world().save().unwrap().to_bytes();
    let mut world = prowess::World::new(content());
    assert!(
        world.load(&prowess::save::Save::from_bytes(&text).unwrap()).unwrap().losses().is_empty()
    );
    app.insert_resource(Simulation::offline(world)).run_ticks(2);
    let loaded = app.all::<Displacement>()[0];
    assert_eq!(
        app.world().get(loaded),
        Some(&Transform::from_xyz(2.0, 1.0, 3.0).with_rotation(turned))
    );
    assert_eq!(app.world().get(loaded), Some(&Odometer(12.5)));
}

#[derive(Component)]
struct Gate;

/// Walls across the X axis.
struct Gates(Vec<f32>);

impl Space for Gates {
    fn trace(&self, world: View<'_>, from: Vec3, to: Vec3, ignore: &[ActorId]) -> Option<Hit> {
        let gate = self.0.iter().find(|&&x| from.x < x && x < to.x);
        let end = gate.map(|&x| from.lerp(to, (x - from.x) / (to.x - from.x)));
        OpenSpace
            .trace(world, from, end.unwrap_or(to), ignore)
            .or(end.map(|at| Hit::new(None, at, Vec3::NEG_X)))
    }

    fn within(&self, world: View<'_>, center: Vec3, radius: f32, found: &mut Vec<ActorId>) {
        OpenSpace.within(world, center, radius, found);
    }
}

#[test]
fn a_space_made_from_a_query_follows_its_entities_and_answers_between_ticks() {
    let gates = |gates: Query<&Transform, With<Gate>>| {
        Some(Gates(gates.iter().map(|it| it.translation.x).collect()))
    };
    let mut app = app(|app| game(app.add_space(gates)));
    let [mage, troll] = [0.0, 6.0].map(|x| app.add(at(x, 1.0, 0.0)));
    let gate = app.add((Gate, Transform::default()));
    app.act(|actors| actors.set_aim(mage, Vec3::X)).unwrap();
    for (x, health) in [(3.0, 100.0), (9.0, 90.0)] {
        app.world_mut().get_mut::<Transform>(gate).unwrap().translation.x = x;
        app.run_ticks(1);
        app.act(|actors| actors.activate(mage, "Zap", None)).unwrap();
        assert_eq!(app.act(|actors| actors.attribute(troll, "Health")), Ok(health));
    }
}

#[test]
fn the_bars_show_cooldowns_buffs_and_casts_and_change_only_with_them() {
    let mut app = app(game);
    let hero = app.add((hero(), AbilityBar::default(), BuffBar::default(), CastBar::default()));
    app.act(|actors| actors.activate(hero, "Dash", None).and(actors.activate(hero, "Pray", None)))
        .unwrap();
    app.act(|actors| actors.apply(hero, "Glow", None)).unwrap();
    app.run_ticks(32);
    let bars = app.world().entity(hero);
    let (dash, buffs) = (bars.get::<AbilityBar>().unwrap()[0], bars.get::<BuffBar>().unwrap());
    assert_eq!((dash.cooldown, dash.cooldown_share, dash.is_ready), (0.5, 0.5, false));
    assert_eq!((dash.charges, dash.max_charges), (Some(0), Some(1)));
    assert_eq!((buffs.len(), buffs[0].remaining, buffs[0].share_left), (1, Some(3.5), 0.875));
    assert_eq!(bars.get::<CastBar>().unwrap().map(|(_, share)| share), Some(0.25));

    app.run_ticks(256);
    let changed =
        |app: &App| app.world().entity(hero).get_ref::<AbilityBar>().unwrap().last_changed();
    let before = changed(&app);
    app.run_ticks(4);
    assert!(changed(&app) == before && app.world().get::<BuffBar>(hero).unwrap().is_empty());
}
