//! Copying the actors that changed.
//!
//! A small world is looked at in full on every tick. In one that is too large or busy for that, the
//! actors take turns, and those with events get half of the turns.

use std::collections::VecDeque;
use std::sync::Arc;

use prowess::{ActorId, ActorSnapshot, Events, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Credit;
use super::frame::{Frame, State, Version};
use super::labels::Labels;

/// The state that one frame may look at, changed or not. It bounds the time that a tick takes.
const WORK_BYTES: usize = 48 << 10;
/// Looking at an actor counts as this much more than its state.
const WORK_PER_ACTOR: usize = 64;

#[derive(Default)]
pub(super) struct Sampler {
    pub(super) credit: Credit,
    /// Of the actors that are in the world.
    latest: FxHashMap<ActorId, Arc<Version>>,
    /// Those with events since they were last looked at, as a queue and as a set.
    eventful: (VecDeque<ActorId>, FxHashSet<ActorId>),
    /// Those that this round has yet to look at, last first.
    round: Vec<ActorId>,
    looked_at: FxHashSet<ActorId>,
    snapshot: Option<ActorSnapshot>,
}

impl Sampler {
    pub(super) fn sample(
        &mut self,
        world: &World,
        events: &Events,
        labels: &mut Labels,
        frame: &mut Frame,
    ) {
        let is_new_round = self.round.is_empty();
        if is_new_round {
            let departed = self.latest.keys().copied().filter(|&id| world.actor(id).is_err());
            self.round
                .extend(world.view().actors_and_world().map(|actor| actor.id()).chain(departed));
            self.round.reverse();
        }
        self.queue_eventful(events);
        self.looked_at.clear();
        for id in [frame.focus, frame.player].into_iter().flatten() {
            self.look(world, id, labels, frame);
        }
        let mut work = 0;
        while work < WORK_BYTES && self.credit.is_left() {
            let eventful = self.eventful.0.pop_front().inspect(|id| _ = self.eventful.1.remove(id));
            let next = [eventful, self.round.pop()];
            if next == [None, None] {
                break;
            }
            next.into_iter().flatten().for_each(|id| work += self.look(world, id, labels, frame));
        }
        frame.is_complete = is_new_round && self.round.is_empty();
    }

    fn queue_eventful(&mut self, events: &Events) {
        let ((queue, queued), mut last) = (&mut self.eventful, None);
        // No more can be looked at in a few ticks, and the round finds the rest.
        let most = WORK_BYTES / WORK_PER_ACTOR;
        for actor in events.iter().map(|event| event.actor) {
            if queue.len() >= most {
                break;
            }
            if last.replace(actor) != Some(actor) && queued.insert(actor) {
                queue.push_back(actor);
            }
        }
    }

    /// Returns the work that it took.
    fn look(
        &mut self,
        world: &World,
        id: ActorId,
        labels: &mut Labels,
        frame: &mut Frame,
    ) -> usize {
        if !self.looked_at.insert(id) {
            return 0;
        }
        let (tick, time) = (frame.tick, frame.time);
        let Ok(actor) = world.actor(id) else {
            if let Some(last) = self.latest.remove(&id) {
                let gone = Version { tick, time, name: last.name.clone(), state: None };
                self.credit.spend(gone.size());
                frame.versions.push((id, Arc::new(gone)));
                labels.depart(id, |id| world.actor(id).is_ok());
            }
            return WORK_PER_ACTOR;
        };
        let snapshot = self.snapshot.get_or_insert_with(|| actor.snapshot());
        actor.snapshot_into(snapshot);
        let (bytes, name, role) = (snapshot.to_bytes(), labels.of(actor), actor.role());
        let work = WORK_PER_ACTOR + bytes.len();
        let last = self.latest.get(&id).filter(|last| last.name == name);
        let is_unchanged = last.and_then(|last| last.state.as_ref()).is_some_and(|last| {
            Arc::ptr_eq(&last.content, world.content())
                && last.role == role
                && *last.bytes == *bytes
        });
        if !is_unchanged {
            let (content, options) = (world.content().clone(), world.options());
            let state = Some(State { content, options, role, bytes: bytes.into() });
            let version = Arc::new(Version { tick, time, name, state });
            self.credit.spend(version.size());
            self.latest.insert(id, version.clone());
            frame.versions.push((id, version));
        }
        work
    }
}
