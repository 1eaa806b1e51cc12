//! Which actors one client may know of.

use prowess::{ActorId, Team, Vec3};
use rustc_hash::FxHashMap;

use super::checkpoint::FrameContext;
use super::index::{Group, Listing};
use super::sent_views::{NEAR, SentViews};
use crate::protocol::Checkpoint;

/// All that is around a client is looked at again once it has moved this share of the range, or a
/// second after it has moved at all.
const RESCAN_SHARE: f32 = 1.0 / 16.0;
const RESCAN_MILLIS: u64 = 1000;
/// How long an answer of the game's `is_perceived` stands. A yes lingers, so that nothing flickers.
const PERCEIVED_MILLIS: u64 = 500;
const CONCEALED_MILLIS: u64 = 150;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Interest {
    #[default]
    Hidden,
    /// It is always relevant, but its body is concealed.
    Outline,
    Shown,
}

#[derive(Default)]
pub(super) struct InterestSet {
    /// Where its actors are, or last were. With none, it is near everything.
    places: Vec<Vec3>,
    /// The places and the team that `groups` were found for, and when.
    scanned: Option<(Vec<Vec3>, Option<Team>, Checkpoint)>,
    groups: Vec<Group>,
    /// Whether it perceives each body in range, and when to ask again.
    sightings: FxHashMap<ActorId, (bool, Checkpoint)>,
    to_review: Vec<ActorId>,
    is_listed: Vec<bool>,
}

impl InterestSet {
    /// Tells `sent` of each actor that has come, gone or changed for the client.
    pub(super) fn update(&mut self, context: &FrameContext<'_>, sent: &mut SentViews) {
        let (mut actors, cohort) = (std::mem::take(&mut self.to_review), context.cohort);
        self.follow_actors(context);
        // On another team, it may see more or less of anyone.
        let is_changed = self.scanned.as_ref().is_some_and(|(_, team, _)| *team != context.team);
        if self.needs_scan(context) {
            self.scanned = Some((self.places.clone(), context.team, context.checkpoint));
            self.groups = context.index.groups_near(&self.places, context.team);
            actors.extend(sent.actors());
            match self.places[..] {
                [] => actors.extend(context.index.actors()),
                _ => actors.extend(self.groups.iter().flat_map(|&it| context.index.members(it))),
            }
        }
        self.ask_again(context, &mut actors);
        actors.extend(sent.former(context.peer.actors));
        actors.drain(..).for_each(|actor| self.review(context, sent, actor, is_changed));

        match self.places[..] {
            [] => actors.extend(&cohort.changed),
            _ => {
                // An actor may be in several of the groups.
                self.is_listed.clear();
                self.is_listed.resize(cohort.changed.len(), false);
                let all = self.groups.iter().filter_map(|it| cohort.changed_in.get(it)).flatten();
                let new = all.filter(|&&at| !std::mem::replace(&mut self.is_listed[at], true));
                actors.extend(new.map(|&at| cohort.changed[at]));
            }
        }

        actors.drain(..).for_each(|actor| self.review(context, sent, actor, true));
        self.to_review = actors;
    }

    fn follow_actors(&mut self, context: &FrameContext<'_>) {
        let is_controlled =
            |&&id: &&ActorId| context.control.view_flags(context.peer.id, id).controls;
        let controlled = context.peer.actors.iter().filter(is_controlled);
        let mut places = controlled.filter_map(|&id| context.world.actor(id).ok()?.position());
        if let Some(first) = places.next() {
            self.places.clear();
            self.places.extend([first].into_iter().chain(places));
        }
    }

    fn needs_scan(&self, context: &FrameContext<'_>) -> bool {
        let Some((places, team, since)) = &self.scanned else { return true };
        let is_old = context.checkpoint.0 >= since.0 + context.checkpoints_in(RESCAN_MILLIS);
        let slack = if is_old { 0.0 } else { RESCAN_SHARE * context.index.range };
        context.options.relevance.is_some()
            || (*team, places.len()) != (context.team, self.places.len())
            || places.iter().zip(&self.places).any(|(old, new)| old.distance(*new) > slack)
    }

    /// Adds the bodies that have come into sight or left it to `flipped`, with their owners.
    fn ask_again(&mut self, context: &FrameContext<'_>, flipped: &mut Vec<ActorId>) {
        self.sightings.retain(|&id, sighting| {
            if sighting.1 > context.checkpoint {
                return true;
            }
            let Ok(body) = context.world.actor(id) else { return false };
            let was_perceived = std::mem::replace(sighting, ask(context, id)).0;
            if was_perceived != sighting.0 {
                flipped.extend([id, body.owner_or_self().id()]);
            }
            true
        });
    }

    fn review(
        &mut self,
        context: &FrameContext<'_>,
        sent: &mut SentViews,
        id: ActorId,
        is_changed: bool,
    ) {
        let listing = context.index.get(id);
        let distance = listing.map_or(0.0, |listing| self.distance(listing));
        let interest = listing.map_or(Interest::Hidden, |it| self.judge(context, id, it, distance));
        sent.set_interest(context.checkpoint, id, (interest, distance), is_changed);
    }

    fn distance(&self, listing: &Listing) -> f32 {
        let each = self.places.iter().filter_map(|own| Some(own.distance_squared(listing.place?)));
        each.reduce(f32::min).map_or(NEAR, f32::sqrt)
    }

    fn is_near(&self, context: &FrameContext<'_>, listing: &Listing, distance: f32) -> bool {
        distance <= context.index.range || listing.place.is_none() || self.places.is_empty()
    }

    fn judge(
        &mut self,
        context: &FrameContext<'_>,
        id: ActorId,
        listing: &Listing,
        distance: f32,
    ) -> Interest {
        let (options, peer) = (context.options, context.peer);
        if id == ActorId::WORLD || peer.actors.binary_search(&id).is_ok() {
            return Interest::Shown;
        }
        if let Some(is_relevant) = &options.relevance
            && !context.world.actor(id).is_ok_and(|actor| is_relevant(peer, actor))
        {
            return Interest::Hidden;
        }
        let is_friend = context.team.is_some() && listing.team == context.team;
        if is_friend || listing.place.is_none() || listing.is_always_relevant && listing.body == id
        {
            return Interest::Shown;
        }
        let is_perceived = match (self.is_near(context, listing, distance), &options.perception) {
            (is_near, None) => is_near || listing.is_always_relevant,
            (true, _) => {
                self.sightings.entry(listing.body).or_insert_with(|| ask(context, listing.body)).0
            }
            (false, _) => {
                self.sightings.remove(&id);
                false
            }
        };
        match (is_perceived, listing.is_always_relevant) {
            (true, _) => Interest::Shown,
            (false, true) => Interest::Outline,
            (false, false) => Interest::Hidden,
        }
    }

    /// Whether the client may hear the cues of an actor that came and went between two of its frames.
    pub(super) fn could_glimpse(&self, context: &FrameContext<'_>, id: ActorId) -> bool {
        let (options, last) = (context.options, context.cohort.despawned.get(&id));
        options.relevance.is_none()
            && options.perception.is_none()
            && context.index.get(id).is_none()
            && last.is_none_or(|listing| self.is_near(context, listing, self.distance(listing)))
    }
}

fn ask(context: &FrameContext<'_>, body: ActorId) -> (bool, Checkpoint) {
    let asked = context.options.perception.as_ref().zip(context.world.actor(body).ok());
    let is_perceived = asked.is_some_and(|(is_perceived, body)| is_perceived(context.peer, body));
    let lasts =
        context.checkpoints_in(if is_perceived { PERCEIVED_MILLIS } else { CONCEALED_MILLIS });
    // Each body has its own turn, so that a crowd is not all asked about at once.
    let turn = (context.checkpoint.0 + body.to_bits() % lasts) % lasts;
    let wait = if is_perceived { lasts + lasts - turn } else { lasts - turn };
    (is_perceived, Checkpoint(context.checkpoint.0 + wait))
}
