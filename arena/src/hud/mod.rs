//! Everything drawn over the world. It is laid out for a window 720 high, and scaled to fit.

mod banner;
mod damage;
mod feed;
mod help;
mod loadout;
mod nameplates;
mod reticle;
mod score;
mod scoreboard;
mod vitals;
mod widgets;

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::Stage;
use crate::session::Game;

const DESIGN_SIZE: Vec2 = vec2(1120.0, 720.0);

pub fn plugin(app: &mut App) {
    app.add_plugins((widgets::plugin, vitals::plugin, loadout::plugin, reticle::plugin))
        .add_plugins((damage::plugin, nameplates::plugin, feed::plugin, score::plugin))
        .add_plugins((banner::plugin, scoreboard::plugin, help::plugin))
        .add_systems(Update, (fit, inspect_local_player).in_set(Stage::Dress));
}

fn fit(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let fitting = (window.size() / DESIGN_SIZE).min_element().max(0.1);
    if scale.0 != fitting {
        scale.0 = fitting;
    }
}

/// The overlay starts on the local player, and comes back to it when its actor is gone.
fn inspect_local_player(
    game: Game,
    mut overlay: ResMut<Overlay>,
    mut known: Local<Option<Entity>>,
) {
    let player = game.me().and_then(|me| game.entity(me.player.id()));
    let is_new = std::mem::replace(&mut *known, player) != player;
    if is_new || overlay.selected.is_none_or(|entity| game.actor(entity).is_none()) {
        overlay.selected = player;
    }
}
