//! Dense numbers for actors, and arrays that are indexed by them.

use prowess::ActorId;
use rustc_hash::FxHashMap;

/// It is given to another actor only when no client has anything of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(pub(crate) u32);

#[derive(Clone, Default)]
pub(crate) struct Slots {
    by_actor: FxHashMap<ActorId, Slot>,
    actors: Vec<ActorId>,
    vacant: Vec<Slot>,
}

impl Slots {
    pub(crate) fn get(&self, actor: ActorId) -> Option<Slot> {
        self.by_actor.get(&actor).copied()
    }

    pub(crate) fn actor(&self, slot: Slot) -> Option<ActorId> {
        self.actors.get(slot.0 as usize).copied()
    }

    pub(crate) fn get_or_insert(&mut self, actor: ActorId) -> Slot {
        *self.by_actor.entry(actor).or_insert_with(|| {
            let slot = self.vacant.pop().unwrap_or_else(|| {
                self.actors.push(actor);
                Slot(self.actors.len() as u32 - 1)
            });
            self.actors[slot.0 as usize] = actor;
            slot
        })
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        self.vacant.extend(self.by_actor.remove(&actor));
    }
}

const PAGE: usize = 32;

/// An array in pages, which exist only while they hold something. One client's part of a large world
/// then takes little memory.
#[derive(Clone)]
pub(crate) struct SlotMap<T>(Vec<Option<Box<[Option<T>; PAGE]>>>);

impl<T> Default for SlotMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

fn split(slot: Slot) -> (usize, usize) {
    (slot.0 as usize / PAGE, slot.0 as usize % PAGE)
}

impl<T> SlotMap<T> {
    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> Option<&T> {
        let (page, at) = split(slot);
        self.0.get(page)?.as_ref()?[at].as_ref()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: Slot) -> Option<&mut T> {
        let (page, at) = split(slot);
        self.0.get_mut(page)?.as_mut()?[at].as_mut()
    }

    #[inline]
    pub(crate) fn entry(&mut self, slot: Slot) -> &mut Option<T> {
        let (page, at) = split(slot);
        if page >= self.0.len() {
            self.0.resize_with(page + 1, || None);
        }
        &mut self.0[page].get_or_insert_with(Self::empty_page)[at]
    }

    #[cold]
    fn empty_page() -> Box<[Option<T>; PAGE]> {
        Box::new([const { None }; PAGE])
    }

    pub(crate) fn remove(&mut self, slot: Slot) -> Option<T> {
        let (page, at) = split(slot);
        let page = self.0.get_mut(page)?;
        let value = page.as_mut()?[at].take()?;
        page.take_if(|page| page.iter().all(Option::is_none));
        Some(value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        let pages = self.0.iter().zip((0..).step_by(PAGE));
        let pages = pages.filter_map(|(page, first)| Some(page.as_ref()?.iter().zip(first..)));
        pages.flatten().filter_map(|(value, slot)| Some((Slot(slot), value.as_ref()?)))
    }
}
