//! A step in which nothing is due, in a small world and a large one.

use std::hint::black_box;

use anyhow::{Result, ensure};

use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::{Rounds, Stopwatch};

/// All the rounds together stay within the timers' hour.
const STEPS_PER_ROUND: usize = 2_000;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let (mut small, mut large) = (Scene::new(1_000)?, Scene::new(100_000)?);
    small.apply_to_all("Haste")?;
    large.apply_to_all("Haste")?;
    let [few, many] =
        rounds.medians(|watch| Ok([step(watch, &mut small)?, step(watch, &mut large)?]))?;
    for scene in [small, large] {
        scene.expect("Speed", 15.0)?;
        ensure!(
            scene.world.tick() == (rounds.total() * STEPS_PER_ROUND) as u64,
            "steps were skipped"
        );
        ensure!(scene.world.events().iter().next().is_none(), "something happened");
    }
    Ok(vec![
        Figure::time("few", "A step with 1,000 actors, each holding a far-off timer", few),
        Figure::time("many", "A step with 100,000 such actors", many),
        Figure::ratio("ratio", "100,000 over 1,000", many / few).at_most(1.1),
    ])
}

fn step(watch: Stopwatch, scene: &mut Scene) -> Result<f64> {
    let total = watch.time(|| {
        (0..STEPS_PER_ROUND).for_each(|_| black_box(&mut scene.world).step());
        Ok(())
    })?;
    Ok(total / STEPS_PER_ROUND as f64)
}
