//! What the page calls actors.

use std::collections::VecDeque;
use std::sync::Arc;

use prowess::scenario::actor_label;
use prowess::{ActorId, ActorRef};
use rustc_hash::FxHashMap;

use crate::options::KindOf;

/// The effects of an actor that has left may still name it.
const MAX_DEPARTED: usize = 4096;

pub(super) struct Labels {
    nouns: KindOf,
    /// Those that the game gave, and those that were made up.
    names: FxHashMap<ActorId, Arc<str>>,
    departed: VecDeque<ActorId>,
}

impl Labels {
    pub(super) fn new(nouns: KindOf) -> Self {
        Self { nouns, names: FxHashMap::default(), departed: VecDeque::new() }
    }

    pub(super) fn give(&mut self, actor: ActorId, name: &str) {
        self.names.insert(actor, name.into());
    }

    pub(super) fn text(&self, id: ActorId) -> String {
        self.names.get(&id).map_or_else(|| number(id), |name| name.to_string())
    }

    pub(super) fn of(&mut self, actor: ActorRef<'_>) -> Arc<str> {
        if let Some(name) = self.names.get(&actor.id()) {
            return name.clone();
        }
        let noun = |actor| (self.nouns)(actor).unwrap_or("Actor");
        // One level up is enough, and keeps a long line of summons from making long names.
        let other = |id: ActorId| match (self.names.get(&id), actor.world().actor(id)) {
            _ if id.is_summoned() => format!("Summon {}", number(id)),
            (Some(name), _) => name.to_string(),
            (None, Ok(other)) => format!("{} {}", noun(other), number(id)),
            (None, Err(_)) => number(id),
        };
        let own = number(actor.id());
        let name = match (actor.owner().filter(|&id| id != actor.id()), actor.summoner()) {
            _ if actor.id() == ActorId::WORLD => own,
            (Some(owner), _) => format!("{}: avatar {own}", other(owner)),
            (_, Some(summoner)) => format!("{}: summon {own}", other(summoner)),
            _ => format!("{} {own}", noun(actor)),
        };
        self.names.entry(actor.id()).or_insert(name.into()).clone()
    }

    /// The ids of the others may now go to new actors.
    pub(super) fn keep(&mut self, is_present: impl Fn(ActorId) -> bool) {
        self.names.retain(|&id, _| is_present(id));
    }

    /// `is_back` tells of an actor that has returned, as after a rollback.
    pub(super) fn depart(&mut self, actor: ActorId, is_back: impl Fn(ActorId) -> bool) {
        self.departed.push_back(actor);
        if self.departed.len() > MAX_DEPARTED
            && let Some(oldest) = self.departed.pop_front().filter(|&id| !is_back(id))
        {
            self.names.remove(&oldest);
        }
    }
}

fn number(id: ActorId) -> String {
    if id.is_summoned() { actor_label([], id) } else { id.to_string() }
}
