//! The realistic hit: a formula of the attacker's power and the victim's armour, through a meta
//! attribute and a shield, with a cue and a gameplay event.

use anyhow::{Result, ensure};

use super::Plan;
use crate::combat::{arm, damage, expect_drained};
use crate::crowds::{ACTORS, Entrant, Entry, Stat};
use crate::report::{Comparison, Figure, Findings, Unit};

pub fn run(plan: &Plan) -> Result<Findings> {
    let mut entries = plan.enter_all()?;
    entries.iter_mut().try_for_each(|entry| arm(&mut *entry.crowd))?;
    let times = plan.race(&mut entries, |crowd| crowd.slash_all())?;
    for entry in &mut entries {
        expect_drained(entry, |victim| damage(victim) * plan.rounds.laps())?;
        expect_clamp_and_events(entry)?;
    }

    let label = "A hit through armour and a shield, with a cue and a gameplay event";
    let hit = Comparison::new("hit", label, Unit::Nanoseconds, times);
    let pair = hit.value(Entrant::Prowess).zip(hit.value(Entrant::Floor));
    let units = pair.map(|(ours, unit)| Figure::units("units", label, ours / unit).at_most(15.0));
    Ok(Findings { comparisons: vec![hit], figures: units.into_iter().collect() })
}

/// One more hit breaks every shield, and is more than some actors have left.
fn expect_clamp_and_events(entry: &mut Entry) -> Result<()> {
    let (shield, health) = (5.0, 40.0);
    for actor in 0..ACTORS {
        entry.crowd.set(actor, Stat::Shield, shield)?;
        entry.crowd.set(actor, Stat::Health, health)?;
    }
    let heard = entry.crowd.slash_all_and_listen()?;
    let is_right = heard.cues == ACTORS && heard.amounts.into_iter().eq((0..ACTORS).map(damage));
    ensure!(is_right, "{} sent the wrong events", entry.entrant.name());
    entry.expect(Stat::Shield, |_| 0.0)?;
    entry.expect(Stat::Health, |victim| (shield + health - damage(victim)).max(0.0))
}
