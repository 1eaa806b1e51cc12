//! A hit with one feature added at a time, to show any that costs more than its own work.

mod cases;

use anyhow::{Context, Result};
use prowess::{Content, Registry};

use crate::combat::UnitLoop;
use crate::crowds::{ACTORS, FULL};
use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::Rounds;
use cases::{CUE, Case, OTHERS, PLAIN, SHARED_CONTENT};

/// Twice what a plain hit takes in version 0.1.0.
const MOST_PLAIN_UNITS: f64 = 6.5;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let cases = Vec::from_iter([&PLAIN, &CUE].into_iter().chain(OTHERS));
    let scenes = cases.iter().map(|case| set_up(case).context(case.key));
    let (mut scenes, mut unit_loop) = (scenes.collect::<Result<Vec<_>>>()?, UnitLoop::new()?);
    let times = rounds.medians(|watch| {
        let mut times = vec![unit_loop.time(watch)?];
        for (case, scene) in cases.iter().zip(&mut scenes) {
            times.push(watch.time_warm(|| (case.hit_all)(scene, "Hit"))? / ACTORS as f64);
        }
        Ok(times)
    })?;
    unit_loop.check(rounds)?;
    for (case, scene) in cases.iter().zip(&mut scenes) {
        scene.expect("Health", FULL - case.health_lost * rounds.laps()).context(case.key)?;
        (case.check)(scene).context(case.key)?;
    }

    let (unit, plain, cue) = (times[0], times[1], times[2]);
    let in_units = |case: &Case, time: f64| Figure::units(case.key, case.label, time / unit);
    let mut figures = vec![
        Figure::time("unit", "The unit: a hand-written hit with four events", unit),
        Figure::ratio("cue_ratio", "A plain hit with a cue, over one without", cue / plain)
            .at_most(2.0),
        in_units(&PLAIN, plain).at_most(MOST_PLAIN_UNITS),
    ];
    figures.extend(cases[1..].iter().zip(&times[2..]).map(|(case, &time)| in_units(case, time)));
    Ok(figures)
}

/// Each case has its own content, so that none pays for another's feature.
fn set_up(case: &Case) -> Result<Scene> {
    let mut registry = Registry::new();
    (case.register)(&mut registry);
    let text = [SHARED_CONTENT, case.hit, case.feature].join("\n");
    let content =
        Content::builder().register(&registry).load_str("features.toml", &text).build()?;
    let mut scene = Scene::with_content(content, ACTORS)?;
    (case.prepare)(&mut scene)?;
    Ok(scene)
}
