//! Definitions of items and guns, and the state of one item.

mod def;
mod extensions;
mod instance;
mod item;
mod ranged;

pub use def::{AttachmentDef, EquipmentDef, Fragment, ItemDef, Layers};
pub(crate) use extensions::Extensions;
pub use instance::EquipmentInstance;
pub use item::{Item, ItemId};
pub use ranged::{Cartridge, Ranged, SpreadFactor};

pub(crate) const QUICK_BAR_SLOTS: usize = 3;
