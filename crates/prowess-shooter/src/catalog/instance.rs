use std::any::Any;

use prowess::{ActorMut, Error};

use super::ItemId;

/// A game's own kind of equipment. See [`Shooter::with_equipment`](crate::Shooter::with_equipment).
///
/// It runs wherever the player is simulated, and again in a replay. So it keeps what changes in the
/// item's stats, or in [registered state](prowess::Registry::state).
#[expect(unused_variables, reason = "the names document the defaults' arguments")]
pub trait EquipmentInstance: Any + Send + Sync {
    /// Runs once the item's abilities have been granted and its attachments spawned.
    fn on_equipped(&self, player: &mut ActorMut<'_>, item: ItemId) -> Result<(), Error> {
        Ok(())
    }

    /// Runs while the item still has its abilities and attachments. The pawn may be gone already.
    fn on_unequipped(&self, player: &mut ActorMut<'_>, item: ItemId) -> Result<(), Error> {
        Ok(())
    }
}

/// Equipment that does only what its keys say.
pub(super) struct Plain;

impl EquipmentInstance for Plain {}
