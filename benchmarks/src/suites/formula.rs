//! Damage from a formula on the attacker's attribute.

use anyhow::Result;

use super::Plan;
use crate::crowds::{ACTORS, FULL, Stat, USUAL, strike_damage};
use crate::report::{Comparison, Unit};

pub fn run(plan: &Plan) -> Result<Vec<Comparison>> {
    // Powers differ, so that reading the wrong actor's would show.
    let power = |actor: usize| USUAL + (actor % 4) as f64;
    let mut entries = plan.enter_all()?;
    for entry in &mut entries {
        (0..ACTORS).try_for_each(|actor| entry.crowd.set(actor, Stat::Power, power(actor)))?;
    }
    let times = plan.race(&mut entries, |crowd| crowd.strike_all())?;
    let health = |victim| FULL - strike_damage(power(ACTORS - 1 - victim)) * plan.rounds.laps();
    entries.iter().try_for_each(|entry| entry.expect(Stat::Health, health))?;

    let label = "Damage from the attacker's attribute, per actor";
    let strike = Comparison::new("strike", label, Unit::Nanoseconds, times);
    Ok(vec![strike.core_ahead(30.0).plugin_ahead(5.0)])
}
