//! Reading what timers are about to need, only so that it is then in the cache.
//!
//! In a crowd, a timer spends much of its time waiting for its actor's lists to come from memory.
//! These loops are short enough for the processor to wait for many at once.

use std::hint::black_box;

use super::{Order, Slot};
use crate::actors::{Actor, ActorState, Actors};

#[inline(never)]
pub(super) fn prefetch(actors: &Actors, timers: impl Iterator<Item = (Slot, Order)>) {
    let read = |(slot, order)| match order {
        Order::PeriodicTicks => for_tick(actors, &actors[slot]),
        _ => for_others(&actors[slot].state),
    };
    black_box(timers.map(read).fold(0, usize::wrapping_add));
}

#[inline(always)]
fn first_tag(state: &ActorState) -> usize {
    state.tags.iter().next().map_or(0, |tag| tag.number() as usize & 1)
}

#[inline(always)]
fn for_tick(actors: &Actors, actor: &Actor) -> usize {
    let state = &actor.state;
    let values = state.attributes.values.iter().step_by(2).take(8);
    let cue = state.extras.written().and_then(|it| Some((it.cues.first()?, it.cues_muted)));
    let mut seen = values.filter(|value| value.grants > 0).count() + first_tag(state);
    seen += usize::from(cue.is_some_and(|(cue, is_muted)| (cue.holders > 0) & is_muted));
    for (_, held) in actor.periodic_from(0) {
        seen += usize::from(held.is_inhibited);
        seen += held.spec.data.written().map_or(0, |it| {
            let tags = it.source_tags.len() + it.target_tags.len();
            tags + it.context.data.bytes().len() + usize::from(it.context.causer.is_some())
        });
        // A gameplay event takes its instigator's tags.
        seen += held.spec.source.and_then(|id| actors.state_of(id)).map_or(0, first_tag);
    }
    seen
}

#[inline(always)]
fn for_others(state: &ActorState) -> usize {
    let effect =
        state.effects.list.get(0).map(|it| it.is_inhibited as usize + it.spec.stacks() as usize);
    let abilities = state.abilities.written().map(|it| {
        it.runs.len()
            + usize::from(it.input.holds_any())
            + usize::from(it.montage.playing.is_some())
    });
    effect.unwrap_or(0).wrapping_add(abilities.unwrap_or(0))
}
