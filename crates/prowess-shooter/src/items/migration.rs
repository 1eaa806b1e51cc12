//! Making a player's items consistent again after a content patch.

use prowess::{ActorMut, Error};

use super::{Inventory, Item, QuickBar, clear_slot, edit_item, equipment};
use crate::Kit;

pub(super) fn repair_items(player: &mut ActorMut<'_>, _: &Kit) -> Result<(), Error> {
    let actor = player.read()?;
    let items = actor.get::<Inventory>().into_iter().flat_map(Inventory::items);
    let (items, bar) = (Vec::from_iter(items.map(Item::id)), actor.get::<QuickBar>().copied());
    for &item in &items {
        edit_item(player, item, Item::sort_stats)?;
    }
    equipment::revoke_deleted(player)?;
    for (slot, held) in bar.iter().flat_map(QuickBar::slots).enumerate() {
        if held.is_some_and(|item| !items.contains(&item)) {
            clear_slot(player, slot)?;
        }
    }
    Ok(())
}
