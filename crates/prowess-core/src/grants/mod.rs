//! Things granted together, and taken back exactly: by a set, an effect, a response or the
//! global registry.

mod by_effect;
mod global;
pub(crate) mod migrate;
mod persist;
mod receipt;
mod relist;
mod set;

pub(crate) use by_effect::{granting_effect, respond, sync_with_effect};
pub use global::Global;
pub(crate) use global::{Globals, join};
pub(crate) use receipt::Receipt;
pub(crate) use relist::{Relisting, relist};
pub(crate) use set::{AbilitySetDef, grant_set};
