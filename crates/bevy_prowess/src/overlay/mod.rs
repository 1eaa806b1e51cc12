//! A debug overlay: one actor's attributes, tags, effects and abilities, and how the network is doing.
//!
//! [`describe`] makes the text, for any UI or a log. The `overlay` feature adds `OverlayPlugin`,
//! which shows it.

#[cfg(feature = "overlay")]
mod panel;
mod text;

#[cfg(feature = "overlay")]
pub use panel::{Overlay, OverlayPanel, OverlayPlugin};
pub use text::describe;
