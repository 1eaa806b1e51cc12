use bevy::ecs::schedule::{InternedScheduleLabel, LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::{TickRate, WorldOptions};

use crate::rig::*;

#[test]
fn the_world_takes_the_rate_of_fixed_time() {
    let mut app = app();
    [0, 1, 3].into_iter().for_each(|ticks| app.frame(ticks));
    assert_eq!(app.simulation().world().now().seconds(), 4.0 / 64.0);
}

#[test]
fn fixed_time_takes_the_rate_of_a_world_that_the_game_made() {
    let options = WorldOptions::new().with_tick_rate(TickRate::new(32).unwrap());
    let start = move |content| Simulation::offline(prowess::World::with_options(content, options));
    let mut app = app_with(ProwessPlugin::new().with_content(content()).with_start(start));
    app.run_ticks(8);
    assert_eq!(app.simulation().world().tick(), 4);
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn;

#[test]
fn a_game_can_choose_when_ticks_run_and_order_systems_around_them() {
    let mut app = app_with(ProwessPlugin::new().with_content(content()).in_schedule(Turn));
    let knight = app.add(hero());
    let log = Log::new();
    let [first, last] = [log.clone(), log.clone()].map(|log| {
        move |mirror: Single<&Attributes>, game: Res<Simulation>| {
            log.push((game.world().tick(), mirror.get("Ammo")));
        }
    });
    app.add_systems(Turn, (first.in_set(ProwessSystems::First), last.in_set(ProwessSystems::Last)));
    app.act(|actors| actors.press(knight, "Input.Fire")).unwrap();
    app.run_ticks(3);
    app.world_mut().run_schedule(Turn);
    assert_eq!(log.take(), [(0, Some(100.0)), (1, Some(99.0))]);
}

/// Bevy's own systems in these schedules are left out, or are ordered against the plugin's.
#[test]
fn no_two_systems_of_the_plugins_have_an_ambiguous_order() {
    let mut app = App::empty();
    app.init_resource::<AppTypeRegistry>().add_plugins(TaskPoolPlugin::default());
    app.add_plugins(AssetPlugin { watch_for_changes_override: Some(true), ..default() });
    app.insert_resource(Schedules::new());
    {
        use RunFixedMainLoopSystems::*;
        app.configure_sets(RunFixedMainLoop, (BeforeFixedMainLoop, AfterFixedMainLoop).chain());
    }
    app.add_plugins((
        ProwessPlugin::new().with_asset("fireball.toml"),
        ServerPlugin::new(),
        ClientPlugin::new(),
    ));

    let mut schedules = app.world_mut().remove_resource::<Schedules>().unwrap();
    let settings = ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() };
    let mut checked = Vec::<InternedScheduleLabel>::new();
    for (label, schedule) in schedules.iter_mut() {
        schedule.set_build_settings(settings.clone());
        if let Err(error) = schedule.initialize(app.world_mut()) {
            panic!("{label:?}: {}", error.to_string(schedule.graph(), app.world()));
        }
        checked.push(schedule.label());
    }
    assert!(checked.contains(&FixedUpdate.intern()) && checked.contains(&PreUpdate.intern()));
}
