#![expect(dead_code, reason = "an example's `main` runs on the real clock")]

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::rig::*;

#[path = "../../examples/custom_step.rs"]
mod custom_step;
#[path = "../../examples/fireball.rs"]
mod fireball;
#[path = "../../examples/ggrs.rs"]
mod ggrs;

fn run_to_exit(app: &mut App) -> Option<AppExit> {
    wait_until(app, |app| app.should_exit().is_some());
    app.should_exit()
}

/// Health and mana, with the healthiest last.
fn vitals(app: &mut App) -> Vec<[f64; 2]> {
    let actors = app.all::<Actor>().into_iter();
    let read = |entity| ["Health", "Mana"].map(|name| app.value(entity, name).unwrap());
    let mut vitals = Vec::from_iter(actors.map(read));
    vitals.sort_by(|a, b| a[0].total_cmp(&b[0]));
    vitals
}

/// One fireball costs 20 mana, and deals 25 and then twice 5.
const TROLL_AND_MAGE: [[f64; 2]; 2] = [[65.0, 50.0], [100.0, 30.0]];

#[test]
fn the_fireball_burns_the_troll() {
    let mut app = fireball::app();
    assert_eq!(run_to_exit(&mut app), Some(AppExit::Success));
    assert_eq!(vitals(&mut app), TROLL_AND_MAGE);
}

#[test]
fn the_manual_shows_the_fireball_example() {
    let manual = include_str!("../../../../docs/bevy.md");
    let (_heading, program) =
        include_str!("../../examples/fireball.rs").split_once("use ").unwrap();
    assert!(manual.contains(program));
    assert!(manual.contains(include_str!("../../assets/fireball.toml")));
}

#[test]
fn the_custom_step_moves_the_rogue_three_metres() {
    let mut app = custom_step::app();
    assert_eq!(run_to_exit(&mut app), Some(AppExit::Success));
    let rogue = app.all::<Actor>()[0];
    assert_eq!(app.world().get::<Transform>(rogue).unwrap().translation, Vec3::X * 3.0);
}

#[test]
fn the_ggrs_sync_test_passes_and_each_impact_plays_once() {
    let mut app = ggrs::app().unwrap();
    assert_eq!(run_to_exit(&mut app), Some(AppExit::Success));
    assert_eq!(vitals(&mut app), [[65.0, 30.0]; 2]);
    assert_eq!(app.world().resource::<ggrs::Impacts>().0, 2);
}

#[test]
fn the_ggrs_sync_test_catches_state_that_is_not_rolled_back() {
    let mut app = ggrs::app().unwrap();
    let drift = |mut runs: Local<f32>, mages: Query<Entity, With<Actor>>, mut actors: Actors| {
        *runs += 1.0;
        for mage in &mages {
            actors.actor_mut(mage).unwrap().set_position(Vec3::X * *runs).unwrap();
        }
    };
    app.add_systems(bevy_ggrs::GgrsSchedule, drift.in_set(ProwessSystems::Last));
    assert_eq!(run_to_exit(&mut app), Some(AppExit::error()));
}
