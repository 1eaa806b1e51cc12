//! Encoded actors (*views*) and events, made once and shared among all clients with the same
//! visibility.

use prowess::replication::{Audience, Circle, Codec};
use prowess::{ActorRef, World};

use super::ServerOptions;
use super::cohort::Cohort;
use super::control::{Control, Ownership, Viewer};
use super::patch_cache::PatchCache;
use crate::protocol::{Bytes, ViewFlags};
use crate::sent::{Slot, SlotMap, Version, Versions};

/// Which of an actor's views a client gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Facet {
    Owner,
    Teammate,
    Stranger,
    Outline,
}

impl From<Circle> for Facet {
    fn from(circle: Circle) -> Self {
        match circle {
            Circle::Owner => Self::Owner,
            Circle::Teammate => Self::Teammate,
            _ => Self::Stranger,
        }
    }
}

/// What is known of a change to an actor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    /// Only its own client can see it.
    Private,
    /// Others may.
    Shown,
    /// Others are taken to, and it is encoded only when one of them is due to get it.
    Moved,
}

/// Whether a client may know the whereabouts of whoever caused an event.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Known,
    Hidden,
}

type ByFacet<T> = [T; 4];

pub(super) struct ActorViews {
    pub(super) ownership: Ownership,
    /// It holds them. A stale one is kept, so that an equal view is the same version.
    versions: ByFacet<Option<Version>>,
    is_current: ByFacet<bool>,
}

impl ActorViews {
    #[inline]
    pub(super) fn current(&self, facet: Facet) -> Option<Version> {
        self.versions[facet as usize].filter(|_| self.is_current[facet as usize])
    }
}

/// What encoding a view takes, besides the actor.
pub(super) struct Encoding<'a> {
    pub(super) control: &'a Control,
    pub(super) options: &'a ServerOptions,
    pub(super) versions: &'a mut Versions,
}

#[derive(Default)]
pub(super) struct Views {
    codec: Codec,
    pub(super) actors: SlotMap<ActorViews>,
    /// By [`Source`] and circle. The outer `None` means not encoded yet, and the inner one hidden.
    events: Vec<[ByFacet<Option<Option<Bytes>>>; 2]>,
    pub(super) actor_patches: PatchCache<(Option<Version>, Version)>,
    /// By the addresses of a template and a cue, which both outlast the checkpoint.
    pub(super) cue_patches: PatchCache<[usize; 2]>,
}

impl Views {
    pub(super) fn begin_checkpoint(&mut self, cohort: &Cohort) {
        self.events.clear();
        self.events.resize_with(cohort.events.len(), Default::default);
        self.actor_patches.clear();
        self.cue_patches.clear();
    }

    pub(super) fn remove(&mut self, slot: Slot, versions: &mut Versions) {
        let held = self.actors.remove(slot).into_iter().flat_map(|views| views.versions);
        held.for_each(|version| versions.release(version));
    }

    /// Follows a change of the actor. Returns whether it may look different to any but its own client.
    pub(super) fn refresh(
        &mut self,
        (slot, actor): (Slot, ActorRef<'_>),
        ownership: Ownership,
        edit: Edit,
        encoding: &mut Encoding<'_>,
    ) -> bool {
        let views = self.actors.entry(slot).get_or_insert(ActorViews {
            ownership,
            versions: [None; 4],
            is_current: [false; 4],
        });
        let is_handed_over = std::mem::replace(&mut views.ownership, ownership) != ownership;
        if edit == Edit::Private && !is_handed_over {
            views.is_current[Facet::Owner as usize] = false;
            return false;
        }
        let shown = [Facet::Stranger, Facet::Teammate, Facet::Outline];
        let [stranger, teammate, outline] = shown.map(|facet| views.current(facet));
        views.is_current = [false; 4];
        // A view that was not current has been reported as changed, and nobody has asked for it since.
        if edit == Edit::Moved || is_handed_over || stranger.or(teammate).or(outline).is_none() {
            return true;
        }
        let mut differs = |facet, old: Option<Version>| {
            old.is_some() && self.encode((slot, actor), facet, encoding) != old
        };
        // An outline is a part of the others.
        let is_covered = stranger.or(teammate).is_some();
        let is_different = differs(Facet::Stranger, stranger)
            || differs(Facet::Teammate, teammate)
            || !is_covered && differs(Facet::Outline, outline);
        if let Some(views) = self.actors.get_mut(slot).filter(|_| !is_different) {
            views.is_current[Facet::Outline as usize] = outline.is_some();
        }
        is_different
    }

    /// The actor's present view, which is encoded unless it has been.
    pub(super) fn encode(
        &mut self,
        (slot, actor): (Slot, ActorRef<'_>),
        facet: Facet,
        Encoding { control, options, versions }: &mut Encoding<'_>,
    ) -> Option<Version> {
        let (id, views) = (actor.id(), self.actors.get_mut(slot)?);
        if let Some(current) = views.current(facet) {
            return Some(current);
        }
        let owner = views.ownership.client.filter(|_| facet == Facet::Owner);
        let flags = owner.map(|client| control.view_flags(client, id)).unwrap_or_default();
        let (audience, facets): (_, &[Facet]) = match facet {
            Facet::Owner => (control.audience(id, Circle::Owner), &[facet]),
            Facet::Outline => (Audience::Outline, &[facet]),
            // The stranger's version comes first, or a new one would tell that a secret has ended.
            _ if !Codec::has_team_secrets(actor) => {
                (control.audience(id, Circle::Stranger), &[Facet::Stranger, Facet::Teammate])
            }
            Facet::Teammate => (control.audience(id, Circle::Teammate), &[facet]),
            Facet::Stranger => (control.audience(id, Circle::Stranger), &[facet]),
        };
        let bytes = self.codec.encode_actor(actor, audience);
        let is_equal = |&old: &Version| ViewFlags::split(versions.view(old)) == (flags, bytes);
        let version = views.versions[facets[0] as usize].filter(is_equal).unwrap_or_else(|| {
            let version = versions.add(flags, bytes);
            if matches!(facet, Facet::Teammate | Facet::Stranger) {
                let is_body = options.rewinds_places && actor.avatar() == Some(id);
                let state = options.rewind.iter().any(|picks| picks(actor)).then_some(actor);
                versions.set_seen(version, is_body.then(|| actor.position()).flatten(), state);
            }
            version
        });
        for &facet in facets {
            versions.replace(&mut views.versions[facet as usize], Some(version));
            views.is_current[facet as usize] = true;
        }
        Some(version)
    }

    pub(super) fn event(
        &mut self,
        world: &World,
        cohort: &Cohort,
        (at, source): (usize, Source),
        viewer: Viewer,
    ) -> Option<&Bytes> {
        let circle = cohort.owners[at].ownership.circle_of(viewer);
        let (known, facet) = (&mut self.events[at][source as usize], Facet::from(circle) as usize);
        if known[facet].is_none() {
            let encode = match source {
                Source::Known => Codec::encode_event,
                Source::Hidden => Codec::encode_event_from_hidden,
            };
            let bytes = encode(&mut self.codec, world.content(), &cohort.events, at, circle);
            known[facet] = Some(bytes.map(|bytes| {
                let equal = known.iter().flatten().flatten().find(|other| ***other == *bytes);
                equal.cloned().unwrap_or_else(|| bytes.into())
            }));
        }
        known[facet].as_ref()?.as_ref()
    }
}
