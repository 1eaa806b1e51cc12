//! What players read: names, icons, the game's own data, and descriptions that quote live numbers.

mod data;
mod def;
mod hud;
mod ranks;
mod template;
mod tooltip;

pub use data::Data;
pub use def::Display;
pub(crate) use template::check;
pub use tooltip::{Quoted, Tooltip};
