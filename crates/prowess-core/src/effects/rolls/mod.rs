//! Modifiers made at run time: by the game, or drawn from affix tables.

mod added;
mod affix;
mod persist;
mod roll;

pub use added::AddedModifier;
pub(crate) use affix::{AffixDef, AffixDraw};
pub(super) use roll::roll_into;
pub(crate) use roll::{KeptRoll, forget};
