//! What the simulation's cues look, sound and feel like.

mod cues;
mod emitter;
mod haptics;
mod muzzle;
mod particles;
mod shield;

use bevy::prelude::*;
pub use emitter::Emitter;

pub fn plugin(app: &mut App) {
    app.init_resource::<emitter::Stock>().add_plugins((
        particles::plugin,
        cues::plugin,
        muzzle::plugin,
        shield::plugin,
    ));
}
