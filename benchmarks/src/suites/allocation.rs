//! Allocations while periodic effects, timed modifiers, held abilities and cues all run.

use anyhow::{Result, ensure};
use prowess::{CueKind, World};

use crate::crowds::{ACTORS, FULL, POISON, TICKS_PER_SECOND};
use crate::report::{Figure, Unit};
use crate::scene::Scene;

const WARM_UP_SECONDS: usize = 2;
const SECONDS: usize = 2;
const SHOTS_PER_SECOND: usize = 4;

pub fn run() -> Result<Vec<Figure>> {
    let mut scene = Scene::new(ACTORS)?;
    let (gunner, fire) = (scene.find("Gunner")?, scene.find("Input.Fire")?);
    scene.apply_to_all("VisiblePoison")?;
    for &actor in &scene.actors {
        let mut actor = scene.world.actor_mut(actor)?;
        actor.grant_set(gunner)?;
        actor.press(fire)?;
    }
    play(&mut scene.world, WARM_UP_SECONDS);
    let mut cues = 0;
    let counted = allocation_counter::measure(|| cues = play(&mut scene.world, SECONDS));

    ensure!(cues == ACTORS * SECONDS * (SHOTS_PER_SECOND + 1), "{cues} cues were executed");
    let seconds = WARM_UP_SECONDS + SECONDS;
    scene.expect("Health", FULL - POISON * seconds as f64)?;
    scene.expect("Mana", FULL - (seconds * SHOTS_PER_SECOND) as f64)?;
    let label = "Allocations in 120 warmed-up steps";
    Ok(vec![Figure::new("steps", label, counted.count_total as f64, Unit::Count).at_most(0.0)])
}

/// Returns how many cues were executed.
fn play(world: &mut World, seconds: usize) -> usize {
    let mut cues = 0;
    for _ in 0..seconds * TICKS_PER_SECOND {
        world.clear_events();
        world.step();
        cues += world.events().cues().iter().filter(|cue| cue.kind == CueKind::Executed).count();
    }
    cues
}
