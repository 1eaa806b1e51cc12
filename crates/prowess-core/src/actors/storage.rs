use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::holders::Holders;
use super::{ActorState, Hints, Lookups, Role};
use crate::effects::ActiveEffect;
use crate::ids::{ActorId, Serial};
use crate::store::{Blank, make_room};

/// Where an actor is stored. It differs by machine, so no result may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(u32);

impl Slot {
    #[inline]
    pub(crate) fn at(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A lasting effect on another actor, or a summon, which follows values of this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub(crate) holder: ActorId,
    pub(crate) effect: Serial,
}

/// An actor's state, with what can be worked out from the world's.
pub(crate) struct Actor {
    pub(crate) hints: Hints,
    pub(crate) role: Role,
    /// It is being despawned, so nothing new may start on it.
    pub(crate) is_leaving: bool,
    is_alive: bool,
    /// Someone keeps the list of changed actors, and it is not in that but for private changes.
    is_watched: bool,
    has_private_change: bool,
    /// An aura has looked at it, and has not yet been told of a change since.
    is_seen_by_aura: bool,
    pub(crate) state: ActorState,
    /// Sorted.
    pub(crate) followers: Vec<Link>,
}

impl Actor {
    /// Its effects from the position `at` on, less most of those that have no period.
    #[inline]
    pub(crate) fn periodic_from(
        &self,
        mut at: usize,
    ) -> impl Iterator<Item = (usize, &ActiveEffect)> {
        std::iter::from_fn(move || {
            let found = self.hints.periodic.first_from(at);
            at = found + 1;
            Some((found, self.state.effects.list.get(found)?))
        })
    }

    pub(crate) fn add_follower(&mut self, link: Link) {
        if let Err(place) = self.followers.binary_search(&link) {
            self.followers.insert(place, link);
        }
    }

    pub(crate) fn remove_follower(&mut self, link: Link) {
        if let Ok(place) = self.followers.binary_search(&link) {
            self.followers.remove(place);
        }
    }

    /// Gives back the memory that it keeps for later, its own and that of its slot's earlier actors.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.state = if self.is_alive { &self.state } else { ActorState::blank() }.clone();
        self.followers.shrink_to_fit();
    }

    #[inline(always)]
    pub(crate) fn remove_effect(&mut self, at: usize) {
        self.state.effects.list.remove(at);
        self.hints.periodic.close_up(at, self.state.effects.list.len());
    }
}

#[derive(Default)]
pub(crate) struct Actors {
    slots: Vec<Actor>,
    /// Never iterated.
    by_id: FxHashMap<ActorId, Slot>,
    /// The slot of the newest actor whose id ends in these bits. Ids mostly count up, so this
    /// small table is usually right, and kinder to the cache than `by_id`.
    guesses: Vec<Slot>,
    vacant: Vec<Slot>,
    /// How many of the actors were summoned.
    pub(super) summoned: usize,
    pub(crate) holders: Holders,
    pub(crate) grid: Grid,
    /// The actors written to since the list was last taken, if it ever was.
    changed: Option<Vec<ActorId>>,
    /// Kept only in the partial copy that a preview runs on.
    pub(crate) lookups: Option<Box<Lookups>>,
}

impl Actors {
    #[inline(always)]
    pub(crate) fn find(&self, id: ActorId) -> Option<Slot> {
        self.entry(id).map(|(slot, _)| slot)
    }

    #[inline(always)]
    fn entry(&self, id: ActorId) -> Option<(Slot, &Actor)> {
        if let Some(&slot) = self.guesses.get(self.guess_index(id))
            && let Some(actor) = self.get(slot)
            && actor.is_alive
            && actor.state.id == id
        {
            return Some((slot, actor));
        }
        self.look_up(id).map(|slot| (slot, &self[slot]))
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> Option<&Actor> {
        self.slots.get(slot.index())
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, id: ActorId) -> Option<Slot> {
        self.lookups.iter().for_each(|lookups| lookups.note(|asked| asked.actors.push(id)));
        self.by_id.get(&id).copied()
    }

    #[inline]
    fn guess_index(&self, id: ActorId) -> usize {
        id.to_bits() as usize & self.guesses.len().wrapping_sub(1)
    }

    fn note_guess(&mut self, slot: Slot) {
        let at = self.guess_index(self[slot].state.id);
        self.guesses[at] = slot;
    }

    #[inline(always)]
    pub(crate) fn state_of(&self, id: ActorId) -> Option<&ActorState> {
        self.entry(id).map(|(_, actor)| &actor.state)
    }

    /// Whether `slot` still holds the actor `id`.
    #[inline]
    pub(crate) fn holds(&self, slot: Slot, id: ActorId) -> bool {
        self[slot].is_alive && self[slot].state.id == id
    }

    pub(crate) fn len(&self) -> usize {
        self.by_id.len()
    }

    /// In the order of storage, which no result may depend on.
    pub(crate) fn unordered(&self) -> impl Iterator<Item = (ActorId, Slot)> {
        self.lookups.iter().for_each(|lookups| lookups.note(|asked| asked.everyone = true));
        self.all().map(|slot| (self[slot].state.id, slot))
    }

    /// Those that are here, which a partial copy does not count as asking for the rest.
    pub(crate) fn all(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().zip(0..).filter(|(actor, _)| actor.is_alive).map(|(_, slot)| Slot(slot))
    }

    pub(crate) fn sort_into(&self, order: &mut Vec<(ActorId, Slot)>) {
        order.clear();
        order.extend(self.unordered());
        order.sort_unstable();
    }

    /// Calls `visit` for each actor in the box, in an order that no result may depend on.
    #[inline]
    pub(crate) fn for_each_in(
        &self,
        corners: [glam::Vec3; 2],
        visit: impl FnMut(ActorId, glam::Vec3),
    ) {
        self.lookups.iter().for_each(|lookups| lookups.note(|asked| asked.boxes.push(corners)));
        self.grid.for_each_in(corners, visit);
    }

    /// Adds a blank actor under an id that is not in use.
    pub(crate) fn insert(&mut self, id: ActorId, role: Role) -> Slot {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            make_room(&mut self.slots);
            self.slots.push(Actor {
                state: ActorState::blank().clone(),
                role,
                hints: Hints::default(),
                followers: Vec::new(),
                is_leaving: false,
                is_alive: true,
                is_watched: false,
                has_private_change: false,
                is_seen_by_aura: false,
            });
            Slot(self.slots.len() as u32 - 1)
        });
        self.by_id.insert(id, slot);
        self.summoned += usize::from(id.is_summoned());
        let actor = &mut self[slot];
        (actor.state.id, actor.role, actor.is_alive, actor.is_leaving) = (id, role, true, false);
        actor.is_watched = false;
        self.changed.iter_mut().for_each(|changed| changed.push(id));
        if self.guesses.len() < self.slots.len() {
            self.guesses.resize(self.slots.len().next_power_of_two(), slot);
            (0..self.slots.len() as u32).for_each(|index| self.note_guess(Slot(index)));
        }
        self.note_guess(slot);
        slot
    }

    #[inline]
    pub(crate) fn edit(&mut self, slot: Slot) -> &mut ActorState {
        &mut self.edit_whole(slot).state
    }

    /// For a change that no client but the actor's own can see, so that a server need not encode the
    /// actor for the others to find that out.
    pub(crate) fn edit_privately(&mut self, slot: Slot) -> &mut ActorState {
        let actor = &mut self.slots[slot.index()];
        if actor.is_seen_by_aura {
            self.report_change(slot);
        } else if actor.is_watched && !std::mem::replace(&mut actor.has_private_change, true) {
            self.changed.iter_mut().for_each(|changed| changed.push(actor.state.id));
        }
        &mut self[slot].state
    }

    #[inline]
    pub(crate) fn edit_whole(&mut self, slot: Slot) -> &mut Actor {
        self.note_changed(slot);
        &mut self[slot]
    }

    #[inline(always)]
    fn note_changed(&mut self, slot: Slot) {
        let actor = &self.slots[slot.index()];
        if actor.is_watched | actor.is_seen_by_aura {
            self.report_change(slot);
        }
    }

    #[cold]
    #[inline(never)]
    fn report_change(&mut self, slot: Slot) {
        let actor = &mut self.slots[slot.index()];
        if std::mem::take(&mut actor.is_watched) {
            self.changed.iter_mut().for_each(|changed| changed.push(actor.state.id));
        }
        if std::mem::take(&mut actor.is_seen_by_aura) {
            self.grid.touch(slot);
            self.partner(slot).into_iter().for_each(|partner| self.grid.touch(partner));
        }
    }

    /// Its owner or its separate avatar, with which it counts as one target.
    fn partner(&self, slot: Slot) -> Option<Slot> {
        let state = &self[slot].state;
        self.find(state.extras.written()?.owner.or(state.avatar().filter(|&id| id != state.id))?)
    }

    /// Has the next change to the actor, or to its partner, count as one in their cells of the grid.
    pub(crate) fn watch_for_aura(&mut self, slot: Slot) {
        self[slot].is_seen_by_aura = true;
        self.partner(slot).into_iter().for_each(|partner| self[partner].is_seen_by_aura = true);
    }

    pub(crate) fn set_position(&mut self, slot: Slot, position: Option<glam::Vec3>) {
        if self[slot].state.extras.position != position {
            self.edit(slot).extras.edit().position = position;
            self.note_position(slot);
        }
    }

    /// Follows a write to the whole of an actor's state.
    pub(crate) fn note_position(&mut self, slot: Slot) {
        let state = &self.slots[slot.index()].state;
        self.grid.place(slot, state.id, state.extras.position);
        self.partner(slot).into_iter().for_each(|partner| self.grid.touch(partner));
    }

    /// Replaces `into`, sorted, and calls `shown` for those whose changes were not all private. The
    /// first call starts the list, and gives every actor.
    pub(crate) fn take_changed(&mut self, into: &mut Vec<ActorId>, mut shown: impl FnMut(ActorId)) {
        into.clear();
        match &mut self.changed {
            Some(changed) => into.append(changed),
            None => into.extend(self.unordered().map(|(id, _)| id)),
        }
        self.changed.get_or_insert_default();
        into.sort_unstable();
        into.dedup();
        for &id in into.iter() {
            let is_private = self.find(id).is_some_and(|slot| {
                self[slot].has_private_change = false;
                std::mem::replace(&mut self[slot].is_watched, true)
            });
            if !is_private {
                shown(id);
            }
        }
    }

    pub(crate) fn note_game_state(&mut self, slot: Slot) {
        let state = &self.slots[slot.index()].state;
        state.extras.game.kinds().for_each(|kind| self.holders.add(kind, state.id));
    }

    pub(crate) fn forget_game_state(&mut self, slot: Slot) {
        let state = &self.slots[slot.index()].state;
        state.extras.game.kinds().for_each(|kind| self.holders.remove(kind, state.id));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.iter_mut().for_each(Actor::shrink_to_fit);
    }

    /// Keeps the actor's memory for the next one.
    pub(crate) fn remove(&mut self, slot: Slot) {
        self.forget_game_state(slot);
        self.edit(slot);
        let actor = &mut self.slots[slot.index()];
        let id = actor.state.id;
        actor.state.reset();
        self.grid.place(slot, id, None);

        actor.followers.clear();
        (actor.hints, actor.is_alive) = (Hints::default(), false);
        self.by_id.remove(&id);
        self.summoned -= usize::from(id.is_summoned());
        self.vacant.push(slot);
    }
}

impl Index<Slot> for Actors {
    type Output = Actor;

    #[inline]
    fn index(&self, slot: Slot) -> &Actor {
        &self.slots[slot.index()]
    }
}

impl IndexMut<Slot> for Actors {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Actor {
        &mut self.slots[slot.index()]
    }
}
