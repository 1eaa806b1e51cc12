//! Encoded actors and events, made once and shared among all the clients that see them alike.

use prowess::replication::{Circle, Codec, Reach};
use prowess::{ActorId, ActorRef, Events, World};
use rustc_hash::FxHashMap;

use super::control::{Control, Standing, Viewer};
use super::patches::Patches;
use crate::ClientId;
use crate::protocol::{Bytes, Checkpoint, Rights};

/// One of something for each circle.
type ByCircle<T> = [T; 3];

fn index_of(circle: Circle) -> usize {
    match circle {
        Circle::Owner => 0,
        Circle::Teammate => 1,
        _ => 2,
    }
}

#[derive(Default)]
struct ActorViews {
    /// As of this checkpoint.
    standing: Option<(Checkpoint, Standing)>,
    /// A stale view is kept, so that an equal one can share its memory, and so its patches.
    bytes: ByCircle<Option<Bytes>>,
    is_current: ByCircle<bool>,
}

/// Whom an event concerns.
#[derive(Clone, Copy)]
pub(super) struct Parties {
    pub(super) reach: Reach,
    /// Of the event's actor.
    pub(super) standing: Standing,
    /// The client that predicts the event's actor.
    pub(super) follower: Option<ClientId>,
    /// The client that predicts what caused the event.
    pub(super) doer: Option<ClientId>,
}

#[derive(Default)]
pub(super) struct Views {
    codec: Codec,
    checkpoint: Checkpoint,
    actors: FxHashMap<ActorId, ActorViews>,
    /// For each event since the checkpoint before.
    pub(super) parties: Vec<Parties>,
    /// The outer `None` has yet to be encoded, and the inner one may not be seen.
    events: Vec<ByCircle<Option<Option<Bytes>>>>,
    pub(super) patches: Patches,
}

impl Views {
    pub(super) fn begin_checkpoint(
        &mut self,
        checkpoint: Checkpoint,
        world: &World,
        control: &Control,
        changed: &[ActorId],
        events: &Events,
    ) {
        self.checkpoint = checkpoint;
        for actor in changed {
            if world.actor(*actor).is_err() {
                self.actors.remove(actor);
            } else if let Some(views) = self.actors.get_mut(actor) {
                views.is_current.fill(false);
            }
        }
        self.parties.clear();
        self.parties.extend(events.iter().map(|event| Parties {
            reach: event.kind.reach(),
            standing: control.standing(event.actor, world),
            follower: control.predictor_of(event.actor),
            doer: event.predictor.and_then(|actor| control.predictor_of(actor)),
        }));
        self.events.clear();
        self.events.resize_with(events.len(), ByCircle::default);
        self.patches.clear();
    }

    pub(super) fn actor(
        &mut self,
        actor: ActorRef<'_>,
        viewer: Viewer,
        control: &Control,
        world: &World,
    ) -> Option<&Bytes> {
        let views = self.actors.entry(actor.id()).or_default();
        views.standing.take_if(|(known_at, _)| *known_at != self.checkpoint);
        let (_, standing) = views
            .standing
            .get_or_insert_with(|| (self.checkpoint, control.standing(actor.id(), world)));
        let circle = standing.circle_of(viewer);
        if !views.is_current[index_of(circle)] {
            let rights = control.rights(viewer.client, actor.id());
            let bytes = self.codec.encode_actor(actor, control.audience(actor.id(), circle));
            views.store(circle, rights, bytes, Codec::has_team_secrets(actor));
        }
        views.bytes[index_of(circle)].as_ref()
    }

    pub(super) fn event(
        &mut self,
        world: &World,
        events: &Events,
        at: usize,
        viewer: Viewer,
    ) -> Option<Bytes> {
        let (circle, known) = (self.parties[at].standing.circle_of(viewer), &mut self.events[at]);
        if let Some(bytes) = &known[index_of(circle)] {
            return bytes.clone();
        }
        let bytes = self.codec.encode_event(world.content(), events, at, circle).map(|bytes| {
            let twin = known.iter().flatten().flatten().find(|other| ***other == *bytes);
            twin.cloned().unwrap_or_else(|| bytes.into())
        });
        known[index_of(circle)].insert(bytes).clone()
    }
}

impl ActorViews {
    fn store(&mut self, circle: Circle, rights: Rights, bytes: &[u8], has_team_secrets: bool) {
        let twin = self.bytes.iter().flatten().find(|old| Rights::split(old) == (rights, bytes));
        let view = twin.cloned().unwrap_or_else(|| rights.label(bytes));
        let alike: &[_] = if circle == Circle::Owner || has_team_secrets {
            &[circle]
        } else {
            &[Circle::Teammate, Circle::Stranger]
        };
        for at in alike.iter().copied().map(index_of) {
            (self.bytes[at], self.is_current[at]) = (Some(view.clone()), true);
        }
    }
}
