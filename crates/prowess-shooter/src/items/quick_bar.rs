use prowess::*;
use serde::{Deserialize, Serialize};

use super::{
    Equipment, Inventory, Item, ItemError, ItemId, ItemNews, equip, send_item_message, unequip,
};

/// The items that a player has at hand. Only its own client is sent it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuickBar {
    slots: [Option<ItemId>; Self::SLOTS],
    active: Option<usize>,
}

impl QuickBar {
    /// How many slots it has.
    pub const SLOTS: usize = crate::catalog::QUICK_BAR_SLOTS;

    /// What each slot holds.
    pub fn slots(&self) -> &[Option<ItemId>] {
        &self.slots
    }

    /// The selected slot, which may be empty.
    pub fn active(&self) -> Option<usize> {
        self.active
    }

    /// The first empty slot.
    pub fn free_slot(&self) -> Option<usize> {
        self.slots.iter().position(Option::is_none)
    }

    /// The slot that holds an item.
    pub(crate) fn slot_of(&self, item: ItemId) -> Option<usize> {
        self.slots.iter().position(|&held| held == Some(item))
    }

    /// The item in a player's selected slot.
    pub fn active_item(player: ActorRef<'_>) -> Option<&Item> {
        player.get::<Inventory>()?.item(player.get::<Self>()?.active_id()?)
    }

    fn active_id(&self) -> Option<ItemId> {
        *self.slots.get(self.active?)?
    }
}

fn bar<'a>(player: &'a mut ActorMut<'_>) -> Result<&'a mut QuickBar, ItemError> {
    player.get_mut().ok_or(ItemError::NoComponent)
}

/// Puts one of a player's items in an empty slot. If that is the selected one, it is equipped.
pub fn put_in_slot(player: &mut ActorMut<'_>, slot: usize, item: ItemId) -> Result<(), ItemError> {
    player
        .read()?
        .get::<Inventory>()
        .and_then(|held| held.item(item))
        .ok_or(ItemError::NoSuchItem)?;
    let bar = bar(player)?;
    if bar.slots.get(slot) != Some(&None) || bar.slot_of(item).is_some() {
        return Err(ItemError::SlotUnavailable);
    }
    bar.slots[slot] = Some(item);
    if bar.active == Some(slot) {
        equip_active(player)?;
    }
    send_item_message(player, ItemNews::Slot(slot, Some(item)))
}

/// Empties a slot, and returns what it held. If it was the selected one, none is afterwards.
pub fn clear_slot(player: &mut ActorMut<'_>, slot: usize) -> Result<Option<ItemId>, ItemError> {
    let item = *bar(player)?.slots.get(slot).ok_or(ItemError::SlotUnavailable)?;
    if bar(player)?.active == Some(slot) {
        switch_to(player, None)?;
    }
    bar(player)?.slots[slot] = None;
    item.map_or(Ok(()), |_| send_item_message(player, ItemNews::Slot(slot, None))).and(Ok(item))
}

/// Selects a slot: puts away what was in hand, then equips what is there, if it can be.
pub fn select_slot(player: &mut ActorMut<'_>, slot: usize) -> Result<(), ItemError> {
    if slot >= QuickBar::SLOTS {
        return Err(ItemError::SlotUnavailable);
    }
    if bar(player)?.active == Some(slot) { Ok(()) } else { switch_to(player, Some(slot)) }
}

/// Selects the next slot that holds something. It wraps around.
pub(super) fn select_next_slot(player: &mut ActorMut<'_>) -> Result<(), ItemError> {
    cycle(player, 1, QuickBar::SLOTS - 1)
}

/// Like [`select_next_slot`], going backwards.
pub(super) fn select_previous_slot(player: &mut ActorMut<'_>) -> Result<(), ItemError> {
    cycle(player, QuickBar::SLOTS - 1, 0)
}

/// With no slot selected, the search starts from `before_first`.
fn cycle(player: &mut ActorMut<'_>, stride: usize, before_first: usize) -> Result<(), ItemError> {
    let (bar, count) = (*bar(player)?, QuickBar::SLOTS);
    let start = bar.active.unwrap_or(before_first) % count;
    let next = (1..=count)
        .map(|turns| (start + turns * stride) % count)
        .find(|&slot| bar.slots[slot].is_some());
    next.map_or(Ok(()), |slot| select_slot(player, slot))
}

fn is_equipped(player: ActorRef<'_>, item: ItemId) -> bool {
    Equipment::of(player).is_some_and(|equipment| equipment.get(item).is_some())
}

fn switch_to(player: &mut ActorMut<'_>, slot: Option<usize>) -> Result<(), ItemError> {
    if let Some(item) = bar(player)?.active_id()
        && is_equipped(player.read()?, item)
    {
        unequip(player, item)?;
    }
    bar(player)?.active = slot;
    equip_active(player)?;
    send_item_message(player, ItemNews::Selected(slot))
}

fn equip_active(player: &mut ActorMut<'_>) -> Result<(), ItemError> {
    match bar(player)?.active_id().map_or(Ok(()), |item| equip(player, item)) {
        Err(ItemError::NotEquippable | ItemError::NoPawn) => Ok(()),
        result => result,
    }
}
