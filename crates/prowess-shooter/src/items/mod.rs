//! Items, inventories, the quick bar, equipment and pads.
//!
//! The functions that change them take the player. They run wherever that player is simulated, so
//! an ability's steps may call them under prediction.

mod equipment;
mod inventory;
mod migration;
mod pads;
mod quick_bar;
mod steps;

pub use equipment::{
    Attachment, Equipment, Equipped, animation_layer, device_properties, equip, unequip,
};
pub(crate) use equipment::{Grants, clear_after_lost_pawn, hide_attachments};
pub(crate) use inventory::clear;
pub use inventory::{Inventory, add_item, consume_items, edit_item, remove_item, set_modifiers};
pub use pads::Pad;
pub(crate) use pads::{is_useful, spawn_pads};
use prowess::*;
pub use quick_bar::{QuickBar, clear_slot, put_in_slot, select_slot};
use serde::{Deserialize, Serialize};

use crate::Kit;
use crate::catalog::Extensions;
pub use crate::catalog::{
    AttachmentDef, EquipmentDef, EquipmentInstance, Fragment, Item, ItemDef, ItemId, Layers,
};

pub(crate) fn register(registry: &mut Registry, extensions: Extensions) {
    registry
        .table("shooter.items", move |keys| ItemDef::read(keys, &extensions))
        .state::<Inventory>("shooter.inventory")
        .state::<Grants>("shooter.grants")
        .state::<QuickBar>("shooter.quick_bar")
        .state_visible_to::<Equipment>("shooter.equipment", Visibility::All)
        .state_visible_to::<Attachment>("shooter.attachment", Visibility::All)
        .state_visible_to::<Pad>("shooter.pad", Visibility::All);
    crate::kit::system::<Pad>(registry, "shooter.pads", Phase::Update, pads::update);
    crate::kit::system::<Inventory>(
        registry,
        "shooter.mend_items",
        Phase::Migration,
        migration::repair_items,
    );
    steps::register(registry);
}

/// Why items could not be changed. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ItemError {
    /// The experience gives players no such component.
    #[error("the player has no inventory or no quick bar")]
    NoComponent,
    /// The player does not have the item, or not enough of them.
    #[error("the player lacks the item")]
    NoSuchItem,
    /// The slot does not exist or is taken, or the item is in the bar already.
    #[error("the item cannot go in that slot")]
    SlotUnavailable,
    /// The item has no `equipment`, or is equipped already.
    #[error("the item cannot be equipped")]
    NotEquippable,
    /// Equipment goes on a pawn.
    #[error("the player has no pawn")]
    NoPawn,
    /// The world refused a command.
    #[error(transparent)]
    World(#[from] Error),
}

impl From<ItemError> for Error {
    fn from(error: ItemError) -> Self {
        Self::Rule(match error {
            ItemError::World(error) => return error,
            ItemError::NoComponent => "the player has no inventory or no quick bar",
            ItemError::NoSuchItem => "the player lacks the item",
            ItemError::SlotUnavailable => "the item cannot go in that slot",
            ItemError::NotEquippable => "the item cannot be equipped",
            ItemError::NoPawn => "the player has no pawn",
        })
    }
}

/// A change to a player's items, which is sent on [`Kit::items_channel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ItemNews {
    /// An item entered the inventory.
    Added(ItemId, Def<ItemDef>),
    /// An item left the inventory.
    Removed(ItemId, Def<ItemDef>),
    /// A slot of the quick bar now holds this.
    Slot(usize, Option<ItemId>),
    /// This is now the active slot.
    Selected(Option<usize>),
    /// An item's abilities were granted, and its attachments spawned.
    Equipped(ItemId),
    /// An item's abilities and attachments are about to go.
    Unequipped(ItemId),
}

impl MessageBody for ItemNews {
    const NAME: &'static str = "shooter.items";
}

fn send_item_message(player: &mut ActorMut<'_>, news: ItemNews) -> Result<(), ItemError> {
    Ok(player.send_message(Kit::of(player.content())?.items_channel, &news)?)
}
