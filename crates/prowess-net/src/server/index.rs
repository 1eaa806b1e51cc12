//! Where actors are and whose they are, so that a client's interest is found without asking about each.

use prowess::{ActorId, Team, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::control::Ownership;
use crate::ClientId;
use crate::sent::{Slot, SlotMap};

/// An actor with a separate body is listed anew once that has moved this many metres.
const OWNER_SLACK: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Listing {
    pub(super) actor: ActorId,
    pub(super) place: Option<Vec3>,
    pub(super) team: Option<Team>,
    pub(super) client: Option<ClientId>,
    /// The actor itself, unless it has a separate one.
    pub(super) body: Slot,
    /// For a summon with no place of its own, the actor that it is concealed with.
    pub(super) carrier: Option<ActorId>,
    pub(super) is_always_relevant: bool,
    pub(super) is_kept_as_last_seen: bool,
}

impl Listing {
    pub(super) fn ownership(&self) -> Ownership {
        Ownership { client: self.client, team: self.team }
    }
}

/// A set of actors that a client may be interested in as a whole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Group {
    Everywhere,
    Team(Team),
    /// A column over a square of the ground.
    Cell([i32; 2]),
    CarriedBy(ActorId),
}

/// The groups that one actor is in.
pub(super) type Groups = [Option<Group>; 2];

pub(super) struct Index {
    /// In metres. It may be infinite.
    pub(super) range: f32,
    listings: SlotMap<Listing>,
    members: FxHashMap<Group, FxHashSet<Slot>>,
}

impl Index {
    pub(super) fn new(range: f32) -> Self {
        Self { range, listings: SlotMap::default(), members: FxHashMap::default() }
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<&Listing> {
        self.listings.get(slot)
    }

    /// Lists the actor, or takes it out. If anything has changed, returns the groups that it was in
    /// and those that it is in.
    pub(super) fn put(&mut self, slot: Slot, new: Option<Listing>) -> Option<[Groups; 2]> {
        let old = self.get(slot).copied();
        let is_close = |(old, new): (Listing, Listing)| {
            new.body != slot
                && old == Listing { place: old.place, ..new }
                && old.place.zip(new.place).is_some_and(|(a, b)| a.distance(b) < OWNER_SLACK)
        };
        if old == new || old.zip(new).is_some_and(is_close) {
            return None;
        }
        let (before, after) = (self.groups_of(old.as_ref()), self.groups_of(new.as_ref()));
        for (left, joined) in before.into_iter().zip(after).filter(|(a, b)| a != b) {
            if let Some(group) = left
                && self.members.get_mut(&group).is_some_and(|it| it.remove(&slot) && it.is_empty())
            {
                self.members.remove(&group);
            }
            joined.map(|group| self.members.entry(group).or_default().insert(slot));
        }
        match new {
            Some(_) => *self.listings.entry(slot) = new,
            None => _ = self.listings.remove(slot),
        }
        Some([before, after])
    }

    pub(super) fn cell_of(&self, place: Vec3) -> [i32; 2] {
        [place.x, place.z].map(|metres| (metres / self.range * 2.0).floor() as i32)
    }

    pub(super) fn groups_of(&self, listing: Option<&Listing>) -> Groups {
        let Some(listing) = listing else { return [None; 2] };
        let place = listing.place.filter(|_| !listing.is_always_relevant && self.range.is_finite());
        match place {
            Some(place) => [Some(Group::Cell(self.cell_of(place))), listing.team.map(Group::Team)],
            None => [Some(Group::Everywhere), listing.carrier.map(Group::CarriedBy)],
        }
    }

    /// The groups that hold all that is of `team` or within range of one of `places`, each once.
    pub(super) fn groups_near(&self, places: &[Vec3], team: Option<Team>) -> Vec<Group> {
        let mut cells = Vec::new();
        for &place in places.iter().filter(|_| self.range.is_finite()) {
            let [x, z] = self.cell_of(place);
            let around = |own: i32| own.saturating_sub(2)..=own.saturating_add(2);
            cells.extend(around(x).flat_map(|x| around(z).map(move |z| [x, z])));
        }
        cells.sort_unstable();
        cells.dedup();
        let others = [Group::Everywhere].into_iter().chain(team.map(Group::Team));
        cells.into_iter().map(Group::Cell).chain(others).collect()
    }

    pub(super) fn members(&self, group: Group) -> impl Iterator<Item = Slot> {
        self.members.get(&group).into_iter().flatten().copied()
    }

    pub(super) fn listings(&self) -> impl Iterator<Item = (Slot, &Listing)> {
        self.listings.iter()
    }
}
