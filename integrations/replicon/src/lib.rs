//! Prowess beside [`bevy_replicon`]: Replicon replicates the game's entities and carries the packets,
//! and Prowess predicts their abilities.
//!
//! Spawn an entity with `Replicated` and `Actor::new().with_binding()`, and each client has one entity
//! for both. `docs/replicon.md` is the guide.

#![forbid(unsafe_code)]

mod transport;
mod visibility;

use bevy::prelude::*;
use bevy_prowess::BoundActor;
use bevy_replicon::prelude::AppRuleExt;
pub use transport::client_id;

/// Add it on both sides, after `RepliconPlugins` and Prowess's own plugins.
///
/// Replicon then sends an actor's entity only to the clients that Prowess shows that actor, so
/// visibility is set up once, in Prowess's `ServerOptions`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ProwessRepliconPlugin;

impl ProwessRepliconPlugin {
    /// The plugin.
    pub fn new() -> Self {
        Self
    }
}

impl Plugin for ProwessRepliconPlugin {
    fn build(&self, app: &mut App) {
        app.replicate::<BoundActor>().add_plugins((transport::plugin, visibility::plugin));
    }
}

/// Makes the Rust blocks in the manual doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/replicon.md")]
mod manual {}
