//! One instant effect on each actor, with a clamp and an event.

use anyhow::{Result, ensure};

use super::Plan;
use crate::crowds::{Change, Crowd, DAMAGE, Entrant, Entry, FULL, Stat};
use crate::report::{Comparison, Figure, Findings, Unit};

pub fn run(plan: &Plan) -> Result<Findings> {
    let mut entries = plan.enter_all()?;
    let times = plan.race(&mut entries, |crowd: &mut dyn Crowd| crowd.hit_all())?;
    for entry in &mut entries {
        entry.expect(Stat::Health, |_| FULL - DAMAGE * plan.rounds.laps())?;
        expect_clamp_and_events(entry)?;
    }

    let label = "Instant damage effect, per actor";
    let hit = Comparison::new("hit", label, Unit::Nanoseconds, times);
    let pair = hit.value(Entrant::Prowess).zip(hit.value(Entrant::Floor));
    let over_floor = pair.map(|(ours, floor)| {
        Figure::ratio("over_floor", "Prowess over the hand-written loop", ours / floor)
            .at_most(10.0)
    });
    let comparisons = vec![hit.core_ahead(15.0).plugin_ahead(5.0)];
    Ok(Findings { comparisons, figures: over_floor.into_iter().collect() })
}

/// The first few actors have less Health than the hit takes.
fn expect_clamp_and_events(entry: &mut Entry) -> Result<()> {
    let before = |actor| (actor + 1) as f64;
    let after = |actor| (before(actor) - DAMAGE).max(0.0);
    (0..entry.actors).try_for_each(|actor| entry.crowd.set(actor, Stat::Health, before(actor)))?;
    let heard = entry.crowd.hit_all_and_listen()?;
    let expected = (0..entry.actors).map(|actor| Change { old: before(actor), new: after(actor) });
    ensure!(heard.into_iter().eq(expected), "{} sent the wrong events", entry.entrant.name());
    entry.expect(Stat::Health, after)
}
