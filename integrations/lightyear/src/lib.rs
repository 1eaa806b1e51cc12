//! Prowess inside [`lightyear`], which owns the clock, the input and the rollback.
//!
//! An actor's state is a component on its entity. So lightyear replicates it, compares it and rolls it
//! back together with the game's own movement. `docs/lightyear.md` is the guide.

#![forbid(unsafe_code)]

mod client;
mod protocol;
mod server;
mod tombstones;

use bevy::prelude::*;

/// Add it on both sides, after lightyear's plugins and `ProwessPlugin`, and before any link is spawned.
///
/// A server runs a `Simulation::offline`, and a client a `Simulation::hosted_client` with the same
/// content and tick rate. An actor is sent where its entity has `Replicate`, and is predicted by the
/// client that lightyear's `ControlledBy` names, which must be its `PredictionTarget` too.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ProwessLightyearPlugin;

impl ProwessLightyearPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self
    }
}

impl Plugin for ProwessLightyearPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((protocol::plugin, server::plugin, tombstones::plugin, client::plugin));
    }
}

/// Makes the Rust blocks in the manual doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/lightyear.md")]
mod manual {}
