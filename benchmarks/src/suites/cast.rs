//! A cast: a requirement, a cost, a cooldown, a cue and the realistic hit, and the cooldown's expiry.

use anyhow::{Result, ensure};
use prowess::{AbilityId, CueKind, Target};

use crate::combat::{armed_scene, damage, expect_drained, measure};
use crate::crowds::{FULL, TICKS_PER_SECOND};
use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::Rounds;

const COST: f64 = 5.0;
const COOLDOWN_TICKS: usize = TICKS_PER_SECOND / 2;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut scene = armed_scene()?;
    let bolt: AbilityId = scene.find("Bolt")?;
    for &actor in &scene.actors {
        scene.world.actor_mut(actor)?.grant(bolt)?;
    }
    let label = "A cast with a cost, a cue and a hit, and its cooldown's expiry";
    // A cooldown that had not expired would refuse the next lap.
    let figures = measure(rounds, label, 80.0, || {
        cast_all(&mut scene, bolt)?;
        (0..COOLDOWN_TICKS).for_each(|_| scene.world.step());
        Ok(())
    })?;
    scene.expect_cue("Cue.Cast", CueKind::Executed)?;
    scene.expect_cue("Cue.Hit", CueKind::Executed)?;
    scene.expect_gameplay_event("Event.Hurt")?;
    scene.expect("Mana", FULL - COST * rounds.laps())?;

    cast_all(&mut scene, bolt)?;
    ensure!(cast_all(&mut scene, bolt).is_err(), "Bolt has no cooldown");
    expect_drained(&scene.into(), |victim| damage(victim) * (rounds.laps() + 1.0))?;
    Ok(figures)
}

fn cast_all(scene: &mut Scene, ability: AbilityId) -> Result<()> {
    scene.world.clear_events();
    for (&caster, &victim) in scene.actors.iter().rev().zip(&scene.actors) {
        scene.world.actor_mut(caster)?.activate_on(ability, &[Target::Actor(victim)])?;
    }
    Ok(())
}
