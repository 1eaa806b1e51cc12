//! The life of a timed modifier: add it, read the value, remove it, and read again.

use anyhow::{Context, Result, ensure};

use crate::report::{Figure, Unit};
use crate::scene::{ACTORS, Scene};
use crate::timing::{medians, time};

pub fn run() -> Result<Vec<Figure>> {
    let mut scene = Scene::new(ACTORS)?;
    let (haste, speed) = (scene.spec("Haste")?, scene.find("Speed")?);
    let [total] = medians(|| {
        Ok([time(|| {
            scene.world.clear_events();
            for &actor in &scene.actors {
                let mut actor = scene.world.actor_mut(actor)?;
                let handle = actor.apply(&haste)?.handle().context("Haste did not last")?;
                let during = actor.read()?.attribute(speed);
                actor.remove_effect(handle)?;
                let speeds = [during, actor.read()?.attribute(speed)];
                ensure!(speeds == [Some(15.0), Some(10.0)], "Speed was {speeds:?}");
            }
            Ok(())
        })?])
    })?;
    let label = "add, read, remove and read a timed modifier, per actor";
    Ok(vec![Figure::new("cycle", label, total / ACTORS as f64, Unit::Nanoseconds)])
}
