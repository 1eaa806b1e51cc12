//! Steps at 60 Hz, with eight timed modifiers and two periodic effects on every actor.

use anyhow::Result;

use crate::report::{Figure, Unit};
use crate::scene::{ACTORS, FULL, Scene, TICKS_PER_SECOND};
use crate::timing::{ROUNDS, medians, time};

/// Every period starts at the same instant, so one step in each second does all the work.
pub fn run() -> Result<Vec<Figure>> {
    let mut scene = Scene::new(ACTORS)?;
    add_effects(&mut scene)?;
    let [mean, worst] = medians(|| {
        let (mut total, mut worst) = (0.0, 0.0_f64);
        for _ in 0..TICKS_PER_SECOND {
            let step = time(|| {
                scene.world.clear_events();
                scene.world.step();
                Ok(())
            })?;
            (total, worst) = (total + step, worst.max(step));
        }
        Ok([total / TICKS_PER_SECOND as f64, worst])
    })?;
    scene.expect("Health", FULL - 3.0 * ROUNDS as f64)?;
    scene.expect("Mana", FULL + 2.0 * ROUNDS as f64)?;
    scene.expect("Armor", 18.0)?;
    let label = "worst step, with 20,000 periodic ticks at once";
    Ok(vec![
        Figure::new("mean", "mean step, ten effects per actor", mean / 1e3, Unit::Microseconds),
        Figure::new("worst", label, worst / 1e3, Unit::Microseconds),
    ])
}

pub fn add_effects(scene: &mut Scene) -> Result<()> {
    let mut effects = ["Blessing"; 8].into_iter().chain(["Poison", "Meditation"]);
    effects.try_for_each(|effect| scene.apply_to_all(effect))
}
