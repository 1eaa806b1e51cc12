//! The heap that actors take, counting spare capacity, indexes and event buffers.

use anyhow::{Context, Result};

use super::Plan;
use super::busy::expect_played;
use crate::crowds::{ACTORS, Entrant, Entry, TICKS_PER_SECOND};
use crate::report::{Comparison, Figure, Findings, Unit};

/// Enough for both halves of a double buffer to have grown.
const SECONDS: usize = 2;

pub fn run(plan: &Plan) -> Result<Findings> {
    let compare = |key, label, heap: fn(Entrant, usize) -> Result<f64>| {
        let each = |&entrant| Ok((entrant, heap(entrant, ACTORS)? / ACTORS as f64));
        let bytes = plan.entrants.iter().map(each).collect::<Result<Vec<_>>>()?;
        anyhow::Ok(Comparison::new(key, label, Unit::Bytes, bytes))
    };
    let label = "Heap per actor, stepping with ten effects";
    let busy = compare("busy", label, busy_heap)?.core_ahead(3.0);
    let ours = busy.value(Entrant::Prowess);
    let ours = ours.map(|bytes| Figure::new("heap", label, bytes, Unit::Bytes).at_most(1_100.0));
    let bare = compare("bare", "Heap per actor, with no effects", bare_heap)?;
    Ok(Findings { comparisons: vec![busy, bare], figures: ours.into_iter().collect() })
}

fn bare_heap(entrant: Entrant, actors: usize) -> Result<f64> {
    Ok(heap_beyond_empty(actors, |actors| entrant.enter(actors))?.0)
}

pub fn busy_heap(entrant: Entrant, actors: usize) -> Result<f64> {
    let (bytes, entry) = heap_beyond_empty(actors, |actors| {
        let mut entry = entrant.enter(actors)?;
        entry.crowd.add_effects()?;
        (0..SECONDS * TICKS_PER_SECOND).for_each(|_| entry.crowd.step());
        Ok(entry)
    })?;
    expect_played(&entry, SECONDS).map(|()| bytes)
}

/// Leaves out what an entrant takes with no actors, such as its content or its schedules.
fn heap_beyond_empty(actors: usize, make: impl Fn(usize) -> Result<Entry>) -> Result<(f64, Entry)> {
    // What a library sets up once for the whole process belongs to neither count.
    make(0)?;
    let (empty, _) = held_by(|| make(0))?;
    let (full, entry) = held_by(|| make(actors))?;
    Ok((full - empty, entry))
}

fn held_by(make: impl FnOnce() -> Result<Entry>) -> Result<(f64, Entry)> {
    let mut made = None;
    let bytes = allocation_counter::measure(|| made = Some(make())).bytes_current;
    Ok((bytes as f64, made.context("nothing was measured")??))
}
