//! Names for actors that appear while a scenario runs.

use std::sync::Arc;

use prowess_core::{ActorId, ActorRef, Condition, EventKind, Sim};

use crate::script::Part;
use crate::{CastMember, Stage};

/// An entry of `[scenario.summons]`.
pub(crate) struct SummonName {
    pub(crate) name: String,
    pub(crate) of: Option<Part>,
    pub(crate) tags: Condition,
}

/// What the name at position `at` stands for until it is taken. No actor has such an id: those
/// of summons are odd, and the others count up from 1.
fn nobody(at: usize) -> ActorId {
    ActorId::from_bits(u64::MAX - 1 - 2 * at as u64).unwrap_or(ActorId::WORLD)
}

pub(crate) fn unnamed(names: &[SummonName]) -> Arc<[CastMember]> {
    let member = |(at, summon): (usize, &SummonName)| CastMember {
        name: summon.name.clone(),
        id: nobody(at),
        is_player: false,
    };
    names.iter().enumerate().map(member).collect()
}

impl Stage {
    pub(crate) fn has_free_names(&self) -> bool {
        self.summons.iter().enumerate().any(|(at, named)| named.id == nobody(at))
    }

    /// Gives each name that is still free to the oldest summon that fits it and has none. It then
    /// keeps that name, even once it has gone.
    pub(crate) fn name_summons(&mut self, sim: &Sim<'_>) {
        let script = self.scenario.script.clone();
        for (at, wanted) in script.summons.iter().enumerate() {
            if self.summons[at].id != nobody(at) {
                continue;
            }
            let fits = |actor: &ActorRef<'_>| {
                actor.summoner().is_some_and(|by| wanted.of.is_none_or(|of| self.id(of) == by))
                    && wanted.tags.allows(actor.tags())
                    && self.summons.iter().all(|named| named.id != actor.id())
            };
            let arrival = |actor: &ActorRef<'_>| {
                let mut events = sim.events().iter();
                events
                    .position(|event| event.kind == EventKind::Spawned && event.actor == actor.id())
            };
            if let Some(summon) = sim.view().actors().filter(fits).min_by_key(arrival) {
                Arc::make_mut(&mut self.summons)[at].id = summon.id();
            }
        }
    }
}
