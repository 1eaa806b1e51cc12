//! Which actors one client may know of.

use prowess::{ActorId, Team, Vec3};
use smallvec::SmallVec;

use super::checkpoint::FrameContext;
use super::index::{Group, Listing};
use super::sent_views::{NEAR, SentViews};
use super::sightings::Sightings;
use crate::protocol::Checkpoint;
use crate::sent::Slot;

/// All that is around a client is looked at again once it has moved this share of the range, or a
/// second after it has moved at all.
const RESCAN_SHARE: f32 = 1.0 / 16.0;
const RESCAN_MILLIS: u64 = 1000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Interest {
    #[default]
    Hidden,
    /// It is always relevant, but its body is concealed.
    Outline,
    /// It is not perceived, and the client keeps what it was last sent.
    LastSeen,
    Shown,
}

/// Where a client's actors are, or last were. With none, it is near everything.
#[derive(Clone, Default)]
struct Places(SmallVec<[Vec3; 1]>);

impl Places {
    #[inline]
    fn distance(&self, listing: &Listing) -> f32 {
        let each = self.0.iter().filter_map(|own| Some(own.distance_squared(listing.place?)));
        each.reduce(f32::min).map_or(NEAR, f32::sqrt)
    }

    #[inline]
    fn is_near(&self, context: &FrameContext<'_>, listing: &Listing, distance: f32) -> bool {
        distance <= context.index.range || listing.place.is_none() || self.0.is_empty()
    }

    fn reach(&self, context: &FrameContext<'_>, listing: &Listing) -> bool {
        self.is_near(context, listing, self.distance(listing))
    }
}

#[derive(Default)]
pub(super) struct InterestSet {
    places: Places,
    /// The places and the team that `groups` were found for, and when.
    scanned: Option<(Places, Option<Team>, Checkpoint)>,
    groups: Vec<Group>,
    pub(super) sightings: Sightings,
}

impl InterestSet {
    /// Tells `sent` of each actor that has come, gone or changed for the client.
    pub(super) fn update(&mut self, context: &FrameContext<'_>, sent: &mut SentViews) {
        let mut actors = Vec::new();
        self.follow_actors(context);
        // On another team, it may see more or less of anyone.
        let is_changed = self.scanned.as_ref().is_some_and(|(_, team, _)| *team != context.team);
        if self.needs_scan(context) {
            self.scanned = Some((self.places.clone(), context.team, context.checkpoint));
            self.groups = context.index.groups_near(&self.places.0, context.team);
            actors.extend(sent.tracked());
            let is_new = |&slot: &Slot| !sent.tracks(slot);
            let near = self.groups.iter().flat_map(|&it| context.index.members(it));
            match self.places.0[..] {
                [] => actors.extend(context.index.listings().map(|it| it.0).filter(is_new)),
                _ => actors.extend(near.filter(is_new)),
            }
        }
        let is_near =
            |body| context.index.get(body).is_some_and(|it| self.places.reach(context, it));
        self.sightings.ask_again(context, is_near, &mut actors);
        actors.extend(sent.former(context.peer.actors));
        actors.into_iter().for_each(|slot| self.review(context, sent, slot, is_changed));

        let groups = (!self.places.0.is_empty()).then_some(&self.groups[..]);
        for change in context.cohort.changes_in(groups) {
            self.review(context, sent, change.slot, change.looks_different);
        }
    }

    pub(super) fn reaches(&self, place: Vec3, range: f32) -> bool {
        let Some((Places(own), ..)) = &self.scanned else { return false };
        own.is_empty() || own.iter().any(|own| own.distance(place) <= range)
    }

    fn follow_actors(&mut self, context: &FrameContext<'_>) {
        let is_controlled =
            |&&id: &&ActorId| context.control.view_flags(context.peer.id, id).controls;
        let controlled = context.peer.actors.iter().filter(is_controlled);
        let mut places = controlled.filter_map(|&id| context.world.actor(id).ok()?.position());
        if let Some(first) = places.next() {
            self.places.0.clear();
            self.places.0.extend([first].into_iter().chain(places));
        }
    }

    fn needs_scan(&self, context: &FrameContext<'_>) -> bool {
        let Some((Places(places), team, since)) = &self.scanned else { return true };
        let is_old = context.checkpoint.0 >= since.0 + context.checkpoints_in(RESCAN_MILLIS);
        let slack = if is_old { 0.0 } else { RESCAN_SHARE * context.index.range };
        // From another cell it may reach actors whose changes it does not follow.
        let has_moved = |(&old, &new): (&Vec3, &Vec3)| {
            old.distance(new) > slack || context.index.cell_of(old) != context.index.cell_of(new)
        };
        context.options.relevance.is_some()
            || (*team, places.len()) != (context.team, self.places.0.len())
            || places.iter().zip(&self.places.0).any(has_moved)
    }

    #[inline]
    fn review(
        &mut self,
        context: &FrameContext<'_>,
        sent: &mut SentViews,
        slot: Slot,
        is_changed: bool,
    ) {
        let verdict = context.index.get(slot).map_or((Interest::Hidden, 0.0), |listing| {
            let distance = self.places.distance(listing);
            match self.judge(context, sent, slot, listing, distance) {
                // The order and the rate of records would tell how far off it is.
                Interest::Outline => (Interest::Outline, NEAR),
                interest => (interest, distance),
            }
        });
        let is_new = sent.set_interest(context.checkpoint, slot, verdict, is_changed);
        if context.options.perception.is_some() && (is_new || context.index.get(slot).is_none()) {
            self.review_carried(context, sent, slot);
        }
    }

    #[cold]
    fn review_carried(&mut self, context: &FrameContext<'_>, sent: &mut SentViews, carrier: Slot) {
        let group = context.slots.actor(carrier).map(Group::CarriedBy);
        let carried = group.into_iter().flat_map(|group| context.index.members(group));
        carried.for_each(|slot| self.review(context, sent, slot, false));
    }

    #[inline]
    fn judge(
        &mut self,
        context: &FrameContext<'_>,
        sent: &SentViews,
        slot: Slot,
        listing: &Listing,
        distance: f32,
    ) -> Interest {
        let (options, peer, id) = (context.options, context.peer, listing.actor);
        if id == ActorId::WORLD || listing.client == Some(peer.id) {
            return Interest::Shown;
        }
        if let Some(is_relevant) = &options.relevance
            && !context.world.actor(id).is_ok_and(|actor| is_relevant(peer, actor))
        {
            return Interest::Hidden;
        }
        let is_friend = context.team.is_some() && listing.team == context.team;
        let is_beacon = listing.is_always_relevant && listing.body == slot;
        if is_friend || is_beacon {
            return Interest::Shown;
        }
        if listing.place.is_none() && !listing.is_kept_as_last_seen {
            let carrier = listing.carrier.and_then(|carrier| context.slots.get(carrier));
            let is_concealed = carrier.is_some_and(|slot| sent.withholds(context, slot));
            return if is_concealed { Interest::Hidden } else { Interest::Shown };
        }
        let is_near = self.places.is_near(context, listing, distance);
        let is_perceived = match options.perception {
            None => is_near || listing.is_always_relevant,
            Some(_) => is_near && self.sightings.is_perceived(context, listing.body),
        };
        match (is_perceived, listing.is_always_relevant) {
            (true, _) => Interest::Shown,
            (false, true) => Interest::Outline,
            (false, false) if is_near && listing.is_kept_as_last_seen => Interest::LastSeen,
            (false, false) => Interest::Hidden,
        }
    }

    /// Whether the client may hear the cues of an actor that came and went between two of its frames.
    pub(super) fn could_glimpse(&self, context: &FrameContext<'_>, slot: Option<Slot>) -> bool {
        let last = || slot.and_then(|slot| context.cohort.despawned.get(&slot));
        !context.options.withholds()
            && slot.is_none_or(|slot| context.index.get(slot).is_none())
            && last().is_none_or(|listing| self.places.reach(context, listing))
    }
}
