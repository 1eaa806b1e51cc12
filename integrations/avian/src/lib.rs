//! Prowess with [`avian3d`]: rules see its colliders, and characters slide along them.
//!
//! Add [`ProwessAvianPlugin`] beside avian's `PhysicsPlugins` and a
//! [`TransformBridge::new_3d`](bevy_prowess::TransformBridge::new_3d). `docs/avian.md` is the guide.

#![forbid(unsafe_code)]

mod character;
mod space;

use avian3d::prelude::LayerMask;
use bevy::prelude::*;
use bevy_prowess::prelude::*;
pub use character::{Character, MoveCharacters};

/// Makes avian's colliders the rules' [`Space`](prowess::Space), and moves each [`Character`].
#[derive(Resource, Clone, Copy, Debug)]
#[must_use]
pub struct ProwessAvianPlugin {
    layers: LayerMask,
    has_gravity: bool,
}

impl Default for ProwessAvianPlugin {
    fn default() -> Self {
        Self { layers: LayerMask::ALL, has_gravity: false }
    }
}

impl ProwessAvianPlugin {
    /// Lines and projectiles hit every collider, except sensors that belong to no actor.
    pub fn new() -> Self {
        Self::default()
    }

    /// They hit only the colliders that are in one of these layers.
    pub fn with_layers(self, layers: impl Into<LayerMask>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// Says that the game makes its bodies fall. A leap that ends early is then left to that, and is
    /// not put back down.
    pub fn with_gravity(self) -> Self {
        Self { has_gravity: true, ..self }
    }
}

impl Plugin for ProwessAvianPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self)
            .add_space(space::copy_colliders)
            .add_systems(ProwessTick, character::slide.in_set(MoveCharacters));
    }
}

/// Makes the Rust blocks in the manual doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/avian.md")]
mod manual {}
