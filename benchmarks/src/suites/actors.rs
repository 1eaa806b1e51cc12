//! The `busy` case with ten times the actors.

use anyhow::Result;

use super::busy;
use super::memory::busy_heap;
use crate::crowds::{ACTORS, Entrant};
use crate::report::Figure;
use crate::timing::Rounds;

const MANY: usize = 10 * ACTORS;

pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let heap = busy_heap(Entrant::Prowess, MANY)? / busy_heap(Entrant::Prowess, ACTORS)?;
    let mut entries = [Entrant::Prowess.enter(ACTORS)?, Entrant::Prowess.enter(MANY)?];
    let seconds = busy::race(rounds, &mut entries)?;
    let (few, many) = (seconds[0].mean, seconds[1].mean);
    Ok(vec![
        Figure::time("many", "Mean step with 100,000 actors, each holding ten effects", many),
        Figure::ratio("time_ratio", "That step over one with 10,000", many / few).at_most(15.0),
        Figure::ratio("heap_ratio", "Their heap over that of 10,000", heap).at_most(11.0),
    ])
}
