//! The place where the match is played, and the things that lie and fly about in it.

mod grenades;
mod map;
mod pads;
mod sky;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((sky::plugin, map::plugin, pads::plugin, grenades::plugin));
}
