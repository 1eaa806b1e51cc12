//! A crowd that is set up for the realistic hit, and the unit that realistic work is measured in.

use anyhow::Result;

use crate::crowds::{ACTORS, Crowd, Entrant, Entry, FULL, Library, Stat, slash_damage};
use crate::report::Figure;
use crate::scene::Scene;
use crate::timing::{Rounds, Stopwatch};

// Actors differ, so that reading the wrong one's value would show. Every hit comes to a whole
// number, which each entrant's number type holds exactly.
fn power(actor: usize) -> f64 {
    [30.0, 60.0, 90.0, 120.0][actor % 4]
}

fn armor(actor: usize) -> f64 {
    [25.0, 50.0, 100.0][actor % 3]
}

/// Half of the shields outlast the run, and the rest break while it warms up.
fn shield(actor: usize) -> f64 {
    [FULL, 25.0][actor % 2]
}

/// What one hit takes from this actor.
pub fn damage(victim: usize) -> f64 {
    slash_damage(power(ACTORS - 1 - victim), armor(victim))
}

pub fn arm(crowd: &mut dyn Crowd) -> Result<()> {
    crowd.add_shields()?;
    for actor in 0..ACTORS {
        crowd.set(actor, Stat::Power, power(actor))?;
        crowd.set(actor, Stat::Armor, armor(actor))?;
        crowd.set(actor, Stat::Shield, shield(actor))?;
    }
    Ok(())
}

pub fn armed_scene() -> Result<Scene> {
    let mut library = Library::new(ACTORS)?;
    arm(&mut library)?;
    Ok(library.0)
}

/// Fails unless each actor has lost what `total` gives for its number, from its shield first.
pub fn expect_drained(entry: &Entry, total: impl Fn(usize) -> f64) -> Result<()> {
    entry.expect(Stat::Shield, |actor| (shield(actor) - total(actor)).max(0.0))?;
    entry.expect(Stat::Health, |actor| FULL - (total(actor) - shield(actor)).max(0.0))
}

/// The unit: the hand-written entrant's realistic hit.
pub struct UnitLoop(Entry);

impl UnitLoop {
    pub fn new() -> Result<Self> {
        let mut entry = Entrant::Floor.enter(ACTORS)?;
        arm(&mut *entry.crowd)?;
        Ok(Self(entry))
    }

    /// The time of one hit. Call it once in each round.
    pub fn time(&mut self, watch: Stopwatch) -> Result<f64> {
        Ok(watch.time_warm(|| self.0.crowd.slash_all())? / ACTORS as f64)
    }

    pub fn check(self, rounds: Rounds) -> Result<()> {
        expect_drained(&self.0, |victim| damage(victim) * rounds.laps())
    }
}

/// Times `lap`, which does the work once for each actor, in turn with the unit.
pub fn measure(
    rounds: Rounds,
    label: &str,
    most_units: f64,
    mut lap: impl FnMut() -> Result<()>,
) -> Result<Vec<Figure>> {
    let mut unit_loop = UnitLoop::new()?;
    let [unit, time] = rounds.medians(|watch| {
        Ok([unit_loop.time(watch)?, watch.time_warm(&mut lap)? / ACTORS as f64])
    })?;
    unit_loop.check(rounds)?;
    Ok(vec![
        Figure::time("time", label, time),
        Figure::units("units", "The same, in units", time / unit).at_most(most_units),
    ])
}
