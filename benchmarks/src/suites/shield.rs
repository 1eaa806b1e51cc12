//! A hit that takes the full path: through a meta attribute and a shield, with a cue and an event.

use anyhow::Result;

use crate::crowds::{ACTORS, FULL, USUAL, strike_damage};
use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::Rounds;

const SHIELD: f64 = 100.0;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut scene = Scene::new(ACTORS)?;
    let defences = scene.find("Defences")?;
    for &actor in &scene.actors {
        scene.world.actor_mut(actor)?.grant_attributes(defences)?;
    }
    let [total] = rounds.medians(|watch| Ok([watch.time_warm(|| scene.attack_all("Blow"))?]))?;
    scene.expect("Shield", 0.0)?;
    scene.expect("Health", FULL + SHIELD - strike_damage(USUAL) * 2.0 * rounds.total() as f64)?;
    let label = "Damage through a shield, with a cue and a gameplay event";
    Ok(vec![Figure::time("blow", label, total / ACTORS as f64)])
}
