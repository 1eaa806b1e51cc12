//! A summon's line of summoners, which lends it attributes and gets the credit for what it does.

use serde::{Deserialize, Serialize};

use super::{ActorState, Link};
use crate::ids::{ActorId, AttributeId, Serial};
use crate::sim::{Sim, Slot};
use crate::{ActorRef, View};

/// An attribute that a summon was reading from a summoner when that was despawned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inherited {
    pub(crate) id: AttributeId,
    pub(crate) base: f64,
    pub(crate) current: f64,
}

impl ActorState {
    /// Its summoner or, once that has gone, the summoner's own.
    #[inline]
    pub(crate) fn next_in_line(&self) -> Option<ActorId> {
        let extras = self.extras.written()?;
        extras.next_in_line.or(extras.summoner)
    }

    /// The base and current value of an attribute that it has or has inherited.
    #[inline]
    pub(crate) fn values_of(&self, id: AttributeId) -> Option<(f64, f64)> {
        let inherited = || self.extras.inherited.iter().find(|value| value.id == id);
        let own = self.attributes.get(id).map(|value| (value.base, value.current));
        own.or_else(|| inherited().map(|value| (value.base, value.current)))
    }
}

impl<'w> View<'w> {
    /// The actor, and then its summoners from the nearest on.
    pub(crate) fn line(self, actor: &'w ActorState) -> impl Iterator<Item = &'w ActorState> {
        let next = move |own: &&ActorState| self.rt.actors.state_of(own.next_in_line()?);
        // `set_summoner` can close a ring.
        std::iter::successors(Some(actor), next).take(self.rt.actors.len())
    }

    /// Whose value of the attribute a formula gets when it asks `actor`.
    #[inline]
    pub(crate) fn provider(self, actor: &'w ActorState, id: AttributeId) -> &'w ActorState {
        if actor.next_in_line().is_none() {
            return actor;
        }
        self.line(actor).find(|own| own.values_of(id).is_some()).unwrap_or(actor)
    }

    /// The first in the actor's line, if it is a summon.
    #[inline(always)]
    pub(crate) fn credited_for(self, actor: &'w ActorState) -> Option<ActorId> {
        actor.next_in_line().and_then(|_| self.first_in_line(actor))
    }

    #[inline(never)]
    fn first_in_line(self, actor: &'w ActorState) -> Option<ActorId> {
        self.line(actor).last().map(|first| first.next_in_line().unwrap_or(first.id))
    }
}

/// # Summons
impl ActorRef<'_> {
    /// Who gets the credit for what this actor does: itself, or the first in its line of summoners.
    #[inline]
    pub fn credited(self) -> ActorId {
        self.view.credited_for(self.state()).unwrap_or(self.id())
    }
}

impl Link {
    /// A summon follows its summoner as a whole, so its link names no effect.
    pub(crate) fn summon(self) -> Option<ActorId> {
        (self.effect == Serial::default()).then_some(self.holder)
    }
}

fn link_of(sim: &Sim<'_>, slot: Slot) -> Option<(Slot, Link)> {
    let summoner = sim.rt.actors.find(sim.state(slot).next_in_line()?)?;
    Some((summoner, Link { holder: sim.id(slot), effect: Serial::default() }))
}

pub(crate) fn link(sim: &mut Sim<'_>, slot: Slot) {
    link_of(sim, slot).into_iter().for_each(|(to, link)| sim.rt.actors[to].add_follower(link));
}

pub(crate) fn unlink(sim: &mut Sim<'_>, slot: Slot) {
    link_of(sim, slot).into_iter().for_each(|(to, link)| sim.rt.actors[to].remove_follower(link));
}

/// Leaves a departing actor's summons the values that they read from it, and closes the line up.
pub(super) fn pass_down(sim: &mut Sim<'_>, slot: Slot) {
    let next = sim.state(slot).next_in_line().filter(|&next| next != sim.id(slot));
    for place in (0..sim.rt.actors[slot].followers.len()).rev() {
        let summon = sim.rt.actors[slot].followers[place].summon();
        let Some(summon) = summon.and_then(|id| sim.simulated(id)).filter(|&it| it != slot) else {
            continue;
        };
        let mut values = std::mem::take(&mut sim.edit(summon).extras.edit().inherited);
        let (leaving, heir) = (sim.state(slot), sim.state(summon));
        let own = leaving.attributes.values.iter();
        let own = own.map(|own| Inherited { id: own.id, base: own.base, current: own.current });
        for value in own.chain(leaving.extras.inherited.iter().copied()) {
            if let Err(at) = values.binary_search_by_key(&value.id, |known| known.id)
                && heir.attributes.get(value.id).is_none()
            {
                values.insert(at, value);
            }
        }
        sim.edit(summon).extras.edit().inherited = values;
        if next.is_some() {
            unlink(sim, summon);
            sim.edit(summon).extras.edit().next_in_line = next;
            link(sim, summon);
        }
    }
}

pub(super) fn set_summoner(sim: &mut Sim<'_>, slot: Slot, summoner: Option<ActorId>) {
    unlink(sim, slot);
    let extras = sim.edit(slot).extras.edit();
    (extras.summoner, extras.next_in_line) = (summoner, None);
    extras.inherited.clear();
    link(sim, slot);
}
