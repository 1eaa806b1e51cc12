//! Encoded actors (*views*) and events, made once and shared among all clients with the same
//! visibility.

use std::sync::Arc;

use prowess::replication::{Audience, Circle, Codec};
use prowess::{ActorId, ActorRef, World};
use rustc_hash::FxHashMap;

use super::ServerOptions;
use super::cohort::Cohort;
use super::control::{Control, Ownership, Viewer};
use super::patch_cache::PatchCache;
use crate::history::Seen;
use crate::protocol::{Bytes, ViewFlags};

/// One value for each [`Circle`]: owner, teammate and stranger. The last is for an outline.
type ByCircle<T> = [T; 4];
const OUTLINE: usize = 3;

fn index_of(circle: Circle) -> usize {
    match circle {
        Circle::Owner => 0,
        Circle::Teammate => 1,
        _ => 2,
    }
}

#[derive(Default)]
struct ActorViews {
    ownership: Option<Ownership>,
    /// A stale view is kept, so that an equal one can share its memory, and so its patches.
    bytes: ByCircle<Option<Bytes>>,
    is_current: ByCircle<bool>,
    seen: Option<Seen>,
}

#[derive(Default)]
pub(super) struct Views {
    codec: Codec,
    actors: FxHashMap<ActorId, ActorViews>,
    /// The outer `None` means not encoded yet, and the inner one means hidden from that circle.
    events: Vec<ByCircle<Option<Option<Bytes>>>>,
    pub(super) patches: PatchCache,
}

impl Views {
    pub(super) fn begin_checkpoint(&mut self, cohort: &Cohort) {
        self.events.clear();
        self.events.resize_with(cohort.events.len(), ByCircle::default);
        self.patches.clear();
    }

    /// Follows a change of the actor. Returns whether it may look different to any but its own client.
    pub(super) fn refresh(&mut self, id: ActorId, world: &World, control: &Control) -> bool {
        let Ok(actor) = world.actor(id) else {
            self.actors.remove(&id);
            return true;
        };
        let Some(views) = self.actors.get_mut(&id) else { return true };
        let (was_current, ownership) =
            (std::mem::take(&mut views.is_current), control.ownership(id, world));
        views.seen = None;
        let is_handed_over = views.ownership.replace(ownership) != Some(ownership);
        // A view that was not current has been reported as changed, and nobody has asked for it since.
        let mut is_different = is_handed_over || !was_current[1..].contains(&true);
        // Only addresses are compared, and a view's replacement is made while it is still held.
        let address = |view: Option<&Bytes>| view.map(|view| view.as_ptr().addr());
        let before = views.bytes.each_ref().map(|view| address(view.as_ref()));
        for (at, circle) in
            [(1, Some(Circle::Teammate)), (2, Some(Circle::Stranger)), (OUTLINE, None)]
        {
            if was_current[at] && !is_different {
                let audience =
                    circle.map_or(Audience::Outline, |circle| control.audience(id, circle));
                let now = views.get(at, &mut self.codec, actor, audience, ViewFlags::default());
                is_different = address(now) != before[at];
            }
        }
        is_different
    }

    pub(super) fn actor(
        &mut self,
        actor: ActorRef<'_>,
        viewer: Viewer,
        control: &Control,
        world: &World,
    ) -> Option<&Bytes> {
        let (id, views) = (actor.id(), self.actors.entry(actor.id()).or_default());
        let circle =
            views.ownership.get_or_insert_with(|| control.ownership(id, world)).circle_of(viewer);
        if views.is_current[index_of(circle)] {
            return views.bytes[index_of(circle)].as_ref();
        }
        let (audience, flags) =
            (control.audience(id, circle), control.view_flags(viewer.client, id));
        views.get(index_of(circle), &mut self.codec, actor, audience, flags)
    }

    pub(super) fn outline(&mut self, actor: ActorRef<'_>) -> Option<&Bytes> {
        let views = self.actors.entry(actor.id()).or_default();
        views.get(OUTLINE, &mut self.codec, actor, Audience::Outline, ViewFlags::default())
    }

    /// What lag compensation keeps of an actor that is being sent, if anything.
    pub(super) fn seen(
        &mut self,
        world: &World,
        id: ActorId,
        options: &ServerOptions,
    ) -> Option<Seen> {
        let (actor, views) = (world.actor(id).ok()?, self.actors.get_mut(&id)?);
        let seen = views.seen.get_or_insert_with(|| Seen {
            place: actor
                .position()
                .filter(|_| options.rewinds_places && actor.avatar() == Some(id)),
            state: options
                .rewind
                .iter()
                .any(|picks| picks(actor))
                .then(|| Arc::new(actor.snapshot())),
        });
        (seen.place.is_some() || seen.state.is_some()).then(|| seen.clone())
    }

    pub(super) fn event(
        &mut self,
        world: &World,
        cohort: &Cohort,
        at: usize,
        viewer: Viewer,
    ) -> Option<Bytes> {
        let (circle, known) = (cohort.owners[at].ownership.circle_of(viewer), &mut self.events[at]);
        if let Some(bytes) = &known[index_of(circle)] {
            return bytes.clone();
        }
        let bytes =
            self.codec.encode_event(world.content(), &cohort.events, at, circle).map(|bytes| {
                let equal = known.iter().flatten().flatten().find(|other| ***other == *bytes);
                equal.cloned().unwrap_or_else(|| bytes.into())
            });
        known[index_of(circle)].insert(bytes).clone()
    }
}

impl ActorViews {
    fn get(
        &mut self,
        at: usize,
        codec: &mut Codec,
        actor: ActorRef<'_>,
        audience: Audience,
        flags: ViewFlags,
    ) -> Option<&Bytes> {
        if !self.is_current[at] {
            let bytes = codec.encode_actor(actor, audience);
            let is_equal = |old: &&Bytes| ViewFlags::split(old) == (flags, bytes);
            let equal = self.bytes[at].iter().chain(self.bytes.iter().flatten()).find(is_equal);
            let view = equal.cloned().unwrap_or_else(|| flags.label(bytes));
            let is_shared = matches!(at, 1 | 2) && !Codec::has_team_secrets(actor);
            for at in if is_shared { 1..=2 } else { at..=at } {
                (self.bytes[at], self.is_current[at]) = (Some(view.clone()), true);
            }
        }
        self.bytes[at].as_ref()
    }
}
