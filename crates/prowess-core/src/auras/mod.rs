//! Auras: lasting effects that give another effect to the actors around their holder.
//!
//! Each actor records the auras that cover it, so that its client is sent that with the rest of its
//! state and can predict its own auras beside those of others.

mod cover;
mod def;
mod index;
mod persist;
mod reach;
mod readjust;

pub(crate) use cover::Cover;
pub use def::Overlap;
pub(crate) use def::{AuraDef, check};
pub(crate) use index::{AuraIndex, reindex};
pub(crate) use persist::leave_changed;
pub(crate) use reach::{first_entry, holders_near, refresh, refresh_all};
pub(crate) use readjust::readjust;
