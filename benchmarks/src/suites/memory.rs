//! The heap that an actor takes, counting spare capacity and the world's indexes.

use anyhow::Result;

use super::busy::add_effects;
use crate::report::{Figure, Unit};
use crate::scene::{ACTORS, Scene};

pub fn run() -> Result<Vec<Figure>> {
    let mut scene = Scene::new(0)?;
    scene.actors.reserve(ACTORS);
    let bare = growth_per_actor(|| scene.spawn(ACTORS))?;
    let busy = bare + growth_per_actor(|| add_effects(&mut scene))?;
    scene.expect("Armor", 18.0)?;
    Ok(vec![
        Figure::new("bare", "heap per actor, ten attributes", bare, Unit::Bytes),
        Figure::new("busy", "heap per actor, ten attributes and ten effects", busy, Unit::Bytes),
    ])
}

fn growth_per_actor(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let mut result = Ok(());
    let counted = allocation_counter::measure(|| result = work());
    result.map(|()| counted.bytes_current as f64 / ACTORS as f64)
}
