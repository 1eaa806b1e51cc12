//! Bringing loaded actors in line with content that has changed, or a world that is new to them.
//!
//! They start with the values that they were saved with, so that what the content changes is
//! reported, and reacted to, like any other change.

use std::collections::BTreeSet;

use super::tags;
use crate::cues::CueParams;
use crate::save::Repair;
use crate::sim::{Sim, Slot, Upkeep, step};
use crate::{abilities, attributes, auras, clocks, cues, effects, grants};

pub(crate) fn migrate(sim: &mut Sim<'_>, actors: &[(Slot, Vec<Repair>)], are_newcomers: bool) {
    sim.settled(|sim| {
        actors.iter().for_each(|(slot, repairs)| complete(sim, *slot, repairs));
        actors.iter().for_each(|(slot, repairs)| migrate_actor(sim, *slot, repairs));
        attributes::recompute_stale(sim);
        actors.iter().for_each(|(slot, repairs)| review(sim, *slot, repairs, are_newcomers));
    });
    step::run_systems(sim, &sim.content.rules.migrations);
}

/// Gives the actor all that the formulas of others may read.
fn complete(sim: &mut Sim<'_>, slot: Slot, repairs: &[Repair]) {
    let mut held_cues = effects::migrate::held_cues(sim.content, sim.state(slot));
    for (_, cues) in abilities::migrate::holdings(sim.content, sim.state(slot)) {
        held_cues.extend(cues.iter().map(|&cue| (cue, CueParams::default())));
    }
    cues::migrate::recount(sim, slot, held_cues);
    recount_tags(sim, slot);
    let added = repairs.iter().filter_map(|repair| match repair {
        Repair::Initialise(attribute) => Some(*attribute),
        _ => None,
    });
    attributes::migrate::initialise_all(sim, slot, added.collect());
}

fn recount_tags(sim: &mut Sim<'_>, slot: Slot) {
    let (content, state) = (sim.content, sim.state(slot));
    let mut wanted = state.extras.loose_tags.clone();
    for cue in &state.extras.cues {
        wanted.set(cue.tag, wanted.exact_count(cue.tag).saturating_add(cue.holders));
    }
    let by_effects = state.effects.list.iter().flat_map(|effect| effect.granted_now(content));
    let by_runs = abilities::migrate::holdings(content, state).flat_map(|(tags, _)| tags).copied();
    by_effects.chain(by_runs).for_each(|tag| wanted.add(tag));
    for tag in BTreeSet::from_iter(wanted.iter().chain(state.tags.iter())) {
        let (old, new) = (sim.state(slot).tags.exact_count(tag), wanted.exact_count(tag));
        if old != new {
            sim.edit(slot).tags.set(tag, new);
            tags::announce(sim, slot, tag, old.wrapping_sub(new) as i32);
        }
    }
}

fn migrate_actor(sim: &mut Sim<'_>, slot: Slot, repairs: &[Repair]) {
    for repair in repairs {
        if let Repair::Capture(effect, positions) = repair {
            effects::migrate::capture(sim, slot, *effect, positions);
        }
    }
    effects::migrate::migrate_held(sim, slot);
    attributes::migrate::mark_all_stale(sim, slot);
    step::reschedule(sim, slot);
}

/// All that may run a game's rules, and so needs the whole world to be consistent.
fn review(sim: &mut Sim<'_>, slot: Slot, repairs: &[Repair], is_newcomer: bool) {
    let (mut changed, mut relisted) = (Vec::new(), Vec::new());
    for repair in repairs {
        match *repair {
            Repair::Cancel(run) => changed.push(run),
            Repair::TakeBack(effect, stacks) => abilities::take_back(sim, (effect, stacks)),
            Repair::Relist(ref change) => relisted.push(&**change),
            Repair::Initialise(_) | Repair::Capture(..) => {}
        }
    }
    clocks::rescale(sim, slot);
    auras::leave_changed(sim, slot);
    abilities::migrate::release_montage(sim, slot);
    abilities::migrate::restart(sim, slot, &changed);
    grants::relist(sim, slot, &relisted);
    grants::migrate::review(sim, slot, is_newcomer);
    sim.queue_upkeep(slot, Upkeep::ReviewTags(None));
}
