//! Applying and removing a stacking slow, with a granted tag and a lasting cue.

use anyhow::{Context, Result};
use prowess::{CueKind, EventKind, Spec};

use crate::combat::{armed_scene, measure};
use crate::crowds::USUAL;
use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::Rounds;

/// The share of Speed that each stack takes.
const SLOW: f64 = 0.25;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut scene = armed_scene()?;
    let label = "Apply and remove a stacking slow, with a tag and a lasting cue";
    let figures = measure(rounds, label, 25.0, || apply_and_remove(&mut scene))?;

    scene.expect_event("the slowed Speed", |kind| {
        matches!(kind, EventKind::AttributeChanged { new, .. } if new == USUAL * (1.0 - SLOW))
    })?;
    let slowed = scene.find("State.Slowed")?;
    for (is_held, cue) in [(true, CueKind::Added), (false, CueKind::Removed)] {
        scene.expect_event("State.Slowed", |kind| kind.tag_toggled() == Some((slowed, is_held)))?;
        scene.expect_cue("Cue.Frost", cue)?;
    }
    scene.expect("Speed", USUAL)?;
    // It stacks, and the fourth is over the limit.
    (0..4).try_for_each(|_| scene.attack_all("Slow"))?;
    scene.expect("Speed", USUAL * (1.0 - 3.0 * SLOW))?;
    Ok(figures)
}

fn apply_and_remove(scene: &mut Scene) -> Result<()> {
    let slow = scene.find("Slow")?;
    scene.world.clear_events();
    for (&attacker, &victim) in scene.actors.iter().rev().zip(&scene.actors) {
        let mut victim = scene.world.actor_mut(victim)?;
        let applied = victim.apply(&Spec::new(slow).with_source(attacker))?;
        victim.remove_effect(applied.handle().context("Slow did not last")?)?;
    }
    Ok(())
}
