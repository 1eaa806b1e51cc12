//! Decides under which heading each actor is shown.

use std::collections::BTreeMap;

use prowess::{ActorId, ActorRef, View};
use prowess_shooter::game::MatchState;
use prowess_shooter::pawns::Player;

/// A position among the cast's parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PartId(pub(super) usize);

/// One heading. A player's bodies share its own, and its projectiles share another.
pub(super) struct Part {
    pub(super) name: String,
    /// The part that the filter shows it with: its first summoner's, or its own.
    pub(super) leader: PartId,
}

#[derive(Default)]
pub(super) struct Cast {
    pub(super) parts: Vec<Part>,
    of_actor: BTreeMap<ActorId, PartId>,
    /// By leader, for the summons that have no attributes to tell apart.
    crowds: BTreeMap<PartId, PartId>,
    numbers: BTreeMap<String, u32>,
}

impl Cast {
    pub(super) fn name(&mut self, actor: ActorId, name: String) {
        let part = self.add(name, None);
        self.of_actor.insert(actor, part);
    }

    pub(super) fn known(&self, actor: ActorId) -> Option<PartId> {
        self.of_actor.get(&actor).copied()
    }

    /// Nothing is known of an actor that came and went within one tick.
    pub(super) fn part(&mut self, world: View<'_>, id: ActorId) -> Option<PartId> {
        if let Some(known) = self.known(id) {
            return Some(known);
        }
        let part = self.introduce(world.actor(id).ok()?);
        self.of_actor.insert(id, part);
        Some(part)
    }

    fn introduce(&mut self, actor: ActorRef<'_>) -> PartId {
        let known = |id: Option<ActorId>| self.known(id?);
        let (owner, summoner) = (known(actor.owner()), known(actor.summoner()));
        let has_attributes = actor.attributes().next().is_some();
        match (owner, summoner.map(|PartId(at)| self.parts[at].leader)) {
            (Some(owner), _) if !has_attributes => owner,
            (_, Some(leader)) if has_attributes => {
                self.add_numbered(format!("{}: summon", self.parts[leader.0].name), Some(leader))
            }
            (_, Some(leader)) => self.crowds.get(&leader).copied().unwrap_or_else(|| {
                let crowd =
                    self.add(format!("{}: summons", self.parts[leader.0].name), Some(leader));
                *self.crowds.entry(leader).or_insert(crowd)
            }),
            _ if actor.get::<Player>().is_some() => self.add_numbered("Player".into(), None),
            _ if actor.get::<MatchState>().is_some() => self.add("Match".into(), None),
            _ => self.add_numbered("Actor".into(), None),
        }
    }

    fn add_numbered(&mut self, noun: String, leader: Option<PartId>) -> PartId {
        let number = self.numbers.entry(noun.clone()).or_default();
        *number += 1;
        let name = format!("{noun} {number}");
        self.add(name, leader)
    }

    fn add(&mut self, name: String, leader: Option<PartId>) -> PartId {
        let id = PartId(self.parts.len());
        self.parts.push(Part { name, leader: leader.unwrap_or(id) });
        id
    }
}
