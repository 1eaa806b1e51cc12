//! A periodic tick through a meta attribute and a shield, of an effect with a granted tag and a cue.

use anyhow::Result;
use prowess::CueKind;

use crate::combat::{armed_scene, expect_drained, measure};
use crate::crowds::TICKS_PER_SECOND;
use crate::report::Figure;
use crate::timing::Rounds;

/// Damage each second.
const BURN: f64 = 12.0;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut scene = armed_scene()?;
    scene.attack_all("Burn")?;
    let burning = Some((scene.find("State.Burning")?, true));
    scene.expect_event("State.Burning", |kind| kind.tag_toggled() == burning)?;

    let label = "A periodic tick through a shield, with a granted tag and a cue";
    let figures = measure(rounds, label, 15.0, || {
        scene.world.clear_events();
        (0..TICKS_PER_SECOND).for_each(|_| scene.world.step());
        Ok(())
    })?;
    scene.expect_cue("Cue.Burn", CueKind::Executed)?;
    scene.expect_gameplay_event("Event.Hurt")?;
    expect_drained(&scene.into(), |_| BURN * rounds.laps())?;
    Ok(figures)
}
