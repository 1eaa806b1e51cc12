use prowess::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Equipment, Item, ItemDef, ItemError, ItemId, ItemNews, QuickBar, clear_slot, send_item_message,
    unequip,
};

/// A player's items. Only its own client is sent them.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub struct Inventory {
    items: Vec<Item>,
    added: u64,
}

impl Inventory {
    /// Oldest first.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// One item, by its id or by the source object of an ability or effect that came from it.
    pub fn item(&self, item: impl Into<ObjectId>) -> Option<&Item> {
        let ObjectId(id) = item.into();
        self.items.iter().find(|item| item.id().0 == id)
    }

    /// The items of one kind, oldest first.
    pub fn of_kind(&self, def: Def<ItemDef>) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.def() == def)
    }
}

fn inventory<'a>(player: &'a mut ActorMut<'_>) -> Result<&'a mut Inventory, ItemError> {
    player.get_mut().ok_or(ItemError::NoComponent)
}

/// Gives a player a new item.
pub fn add_item(player: &mut ActorMut<'_>, def: Def<ItemDef>) -> Result<ItemId, ItemError> {
    let definition = player.content().get(def)?;
    let inventory = inventory(player)?;
    inventory.added = inventory.added.wrapping_add(1);
    let id = ItemId(inventory.added);
    let mut item = Item::new(id, def);
    definition.initialise(&mut item);
    inventory.items.push(item);
    send_item_message(player, ItemNews::Added(id, def)).and(Ok(id))
}

/// Takes an item from a player, unequipping it and emptying its slot first.
pub fn remove_item(player: &mut ActorMut<'_>, item: ItemId) -> Result<(), ItemError> {
    let def = inventory(player)?.item(item).ok_or(ItemError::NoSuchItem)?.def();
    if let Some(slot) = player.read()?.get::<QuickBar>().and_then(|bar| bar.slot_of(item)) {
        clear_slot(player, slot)?;
    }
    if Equipment::of(player.read()?).is_some_and(|equipment| equipment.get(item).is_some()) {
        unequip(player, item)?;
    }
    inventory(player)?.items.retain(|held| held.id() != item);
    player.forget_rolls_of(item.into())?;
    send_item_message(player, ItemNews::Removed(item, def))
}

/// Takes the oldest `count` items of one kind, or none if the player has fewer.
pub fn consume_items(
    player: &mut ActorMut<'_>,
    def: Def<ItemDef>,
    count: usize,
) -> Result<(), ItemError> {
    let oldest =
        SmallVec::<[_; 8]>::from_iter(inventory(player)?.of_kind(def).take(count).map(Item::id));
    if oldest.len() < count {
        return Err(ItemError::NoSuchItem);
    }
    oldest.into_iter().try_for_each(|item| remove_item(player, item))
}

/// Changes the stats of one of a player's items.
pub fn edit_item<T>(
    player: &mut ActorMut<'_>,
    item: impl Into<ObjectId>,
    change: impl FnOnce(&mut Item) -> T,
) -> Result<T, ItemError> {
    let ObjectId(id) = item.into();
    inventory(player)?
        .items
        .iter_mut()
        .find(|item| item.id().0 == id)
        .map(change)
        .ok_or(ItemError::NoSuchItem)
}

/// Replaces the modifiers that one of a player's items holds on it while equipped, such as those
/// from [`ActorMut::roll_affixes`]. If it is equipped now, they take effect at once.
pub fn set_modifiers(
    player: &mut ActorMut<'_>,
    item: ItemId,
    modifiers: &[AddedModifier],
) -> Result<(), ItemError> {
    modifiers.iter().try_for_each(|modifier| modifier.validate(player.content()))?;
    edit_item(player, item, |item| modifiers.clone_into(&mut item.modifiers))?;
    Ok(super::equipment::grant_item_modifiers(player, item)?)
}

pub(crate) fn clear(player: &mut ActorMut<'_>) -> Result<(), ItemError> {
    while let Some(item) =
        player.read()?.get::<Inventory>().and_then(|held| held.items.last()).map(Item::id)
    {
        remove_item(player, item)?;
    }
    player.remove::<super::Grants>()?;
    Ok(())
}
