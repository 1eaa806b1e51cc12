//! Bringing loaded attributes in line with the content.

use super::sets::initialise;
use super::update::mark_stale;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};

/// Gives first values to attributes that the actor's sets have gained.
pub(crate) fn initialise_all(sim: &mut Sim<'_>, slot: Slot, mut added: Vec<AttributeId>) {
    added.sort_unstable_by_key(|&id| sim.content.attributes[id].rank);
    added.into_iter().for_each(|id| initialise(sim, slot, id, None));
}

pub(crate) fn mark_all_stale(sim: &mut Sim<'_>, slot: Slot) {
    for at in 0..sim.state(slot).attributes.values.len() {
        mark_stale(sim, slot, sim.state(slot).attributes.values[at].id);
    }
}
