//! Encoded actors (*views*) and events, made once and shared among all clients with the same
//! visibility.

use prowess::replication::{Circle, Codec, Reach};
use prowess::{ActorId, ActorRef, Events, World};
use rustc_hash::FxHashMap;

use super::control::{Control, Ownership, Viewer};
use super::patch_cache::PatchCache;
use crate::ClientId;
use crate::protocol::{Bytes, Checkpoint, ViewFlags};

/// One value for each [`Circle`]: owner, teammate and stranger.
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
    ownership: Option<(Checkpoint, Ownership)>,
    /// A stale view is kept, so that an equal one can share its memory, and so its patches.
    bytes: ByCircle<Option<Bytes>>,
    is_current: ByCircle<bool>,
}

/// The clients that own or predict an event's actor and its cause.
#[derive(Clone, Copy)]
pub(super) struct EventOwners {
    pub(super) reach: Reach,
    /// Of the event's actor.
    pub(super) ownership: Ownership,
    /// The client that predicts the event's actor.
    pub(super) actor_predictor: Option<ClientId>,
    /// The client that predicts what caused the event.
    pub(super) cause_predictor: Option<ClientId>,
}

#[derive(Default)]
pub(super) struct Views {
    codec: Codec,
    checkpoint: Checkpoint,
    actors: FxHashMap<ActorId, ActorViews>,
    /// For each event since the checkpoint before.
    pub(super) owners: Vec<EventOwners>,
    /// The outer `None` means not encoded yet, and the inner one means hidden from that circle.
    events: Vec<ByCircle<Option<Option<Bytes>>>>,
    pub(super) patches: PatchCache,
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
        self.owners.clear();
        self.owners.extend(events.iter().map(|event| EventOwners {
            reach: event.kind.reach(),
            ownership: control.ownership(event.actor, world),
            actor_predictor: control.predictor_of(event.actor),
            cause_predictor: event.predictor.and_then(|actor| control.predictor_of(actor)),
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
        views.ownership.take_if(|(known_at, _)| *known_at != self.checkpoint);
        let (_, ownership) = views
            .ownership
            .get_or_insert_with(|| (self.checkpoint, control.ownership(actor.id(), world)));
        let circle = ownership.circle_of(viewer);
        if !views.is_current[index_of(circle)] {
            let view_flags = control.view_flags(viewer.client, actor.id());
            let bytes = self.codec.encode_actor(actor, control.audience(actor.id(), circle));
            views.store(circle, view_flags, bytes, Codec::has_team_secrets(actor));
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
        let (circle, known) = (self.owners[at].ownership.circle_of(viewer), &mut self.events[at]);
        if let Some(bytes) = &known[index_of(circle)] {
            return bytes.clone();
        }
        let bytes = self.codec.encode_event(world.content(), events, at, circle).map(|bytes| {
            let equal = known.iter().flatten().flatten().find(|other| ***other == *bytes);
            equal.cloned().unwrap_or_else(|| bytes.into())
        });
        known[index_of(circle)].insert(bytes).clone()
    }
}

impl ActorViews {
    fn store(
        &mut self,
        circle: Circle,
        view_flags: ViewFlags,
        bytes: &[u8],
        has_team_secrets: bool,
    ) {
        let equal =
            self.bytes.iter().flatten().find(|old| ViewFlags::split(old) == (view_flags, bytes));
        let view = equal.cloned().unwrap_or_else(|| view_flags.label(bytes));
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
