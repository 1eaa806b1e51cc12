//! Taking the mouse to play, and giving it back.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused, WindowMode};

use super::Device;
use crate::session::{Game, Venue};

/// Whether input goes to the game. Otherwise the help is shown.
#[derive(Resource, Default, PartialEq, Deref)]
pub struct IsPlaying(bool);

pub fn update(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    gamepads: Query<&Gamepad>,
    mut focus: MessageReader<WindowFocused>,
    mut is_playing: ResMut<IsPlaying>,
    mut device: ResMut<Device>,
    window: Single<(&mut Window, &mut CursorOptions)>,
) {
    let (mut window, mut cursor) = window.into_inner();
    if gamepads.iter().any(|gamepad| gamepad.get_just_pressed().next().is_some()) {
        *device = Device::Gamepad;
    } else if keys.get_just_pressed().len() + mouse.get_just_pressed().len() > 0 {
        *device = Device::Keyboard;
    }
    if keys.just_pressed(KeyCode::F11) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }

    let has_lost_focus = focus.read().last().is_some_and(|news| !news.focused);
    let toggles = keys.just_pressed(KeyCode::Escape)
        || gamepads.iter().any(|gamepad| gamepad.just_pressed(GamepadButton::Start));
    // On release, so that the click that starts the game fires no shot.
    let wants = (**is_playing != toggles || mouse.just_released(MouseButton::Left) && !toggles)
        && !has_lost_focus;
    if is_playing.set_if_neq(IsPlaying(wants)) {
        cursor.visible = !wants;
        cursor.grab_mode = if wants { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
}

/// A match that nobody else plays waits for its player, once there is a pawn to look at.
pub fn pause(
    game: Game,
    venue: Res<Venue>,
    is_playing: Res<IsPlaying>,
    mut time: ResMut<Time<Virtual>>,
) {
    let has_pawn = game.me().is_some_and(|me| me.player.avatar().is_some());
    if *venue == Venue::Offline && has_pawn && !**is_playing {
        time.pause();
    } else {
        time.unpause();
    }
}
