//! Bringing loaded cues in line with what holds them now.

use std::collections::BTreeMap;

use super::{CueParams, send};
use crate::Tag;
use crate::sim::{Sim, Slot};

/// Starts and stops lasting cues, so that they are those in `held` and those added by hand.
/// `held` has an entry for each holder.
pub(crate) fn recount(sim: &mut Sim<'_>, slot: Slot, held: Vec<(Tag, CueParams)>) {
    let playing = sim.state(slot).extras.cues.clone();
    let mut counts: BTreeMap<_, _> = playing.iter().map(|cue| (cue.tag, cue.by_hand)).collect();
    for (tag, params) in held {
        if !counts.contains_key(&tag) {
            send::add(sim, slot, tag, &params);
        }
        let count = counts.entry(tag).or_default();
        *count = count.saturating_add(1);
    }
    for (at, count) in counts.values().enumerate() {
        sim.edit(slot).extras.edit().cues[at].holders = *count;
    }
    for cue in playing.into_iter().filter(|cue| counts[&cue.tag] == 0) {
        send::remove(sim, slot, cue.tag, &cue.params());
    }
}
