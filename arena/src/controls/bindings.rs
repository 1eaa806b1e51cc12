//! Which buttons give which of the pawn's input actions. The screen's help is made from this table.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::Device;
use crate::session::Me;

#[derive(Clone, Copy)]
enum Key {
    Board(KeyCode),
    Mouse(MouseButton),
}

pub struct Binding {
    /// Its name in the pawn's `inputs`.
    pub action: &'static str,
    pub title: &'static str,
    key: Option<Key>,
    button: GamepadButton,
    /// On the keyboard, and on the gamepad.
    pub labels: [&'static str; 2],
}

const fn bind(
    (action, title): (&'static str, &'static str),
    (key, key_label): (Option<Key>, &'static str),
    (button, button_label): (GamepadButton, &'static str),
) -> Binding {
    Binding { action, title, key, button, labels: [key_label, button_label] }
}

pub const BINDINGS: [Binding; 14] = {
    use GamepadButton::*;
    const fn key(code: KeyCode) -> Option<Key> {
        Some(Key::Board(code))
    }
    [
        bind(
            ("fire", "Fire"),
            (Some(Key::Mouse(MouseButton::Left)), "Left click"),
            (RightTrigger2, "RT"),
        ),
        bind(
            ("aim", "Aim"),
            (Some(Key::Mouse(MouseButton::Right)), "Right click"),
            (LeftTrigger2, "LT"),
        ),
        bind(("reload", "Reload"), (key(KeyCode::KeyR), "R"), (West, "X")),
        bind(("jump", "Jump"), (key(KeyCode::Space), "Space"), (South, "A")),
        bind(("crouch", "Crouch"), (key(KeyCode::KeyC), "C"), (East, "B")),
        bind(("dash", "Dash"), (key(KeyCode::ShiftLeft), "Shift"), (LeftTrigger, "LB")),
        bind(("grenade", "Grenade"), (key(KeyCode::KeyQ), "Q"), (RightTrigger, "RB")),
        bind(("melee", "Melee"), (key(KeyCode::KeyF), "F"), (RightThumb, "RS")),
        bind(("emote", "Dance"), (key(KeyCode::KeyB), "B"), (LeftThumb, "LS")),
        bind(("slot_1", "Slot 1"), (key(KeyCode::Digit1), "1"), (DPadLeft, "Left")),
        bind(("slot_2", "Slot 2"), (key(KeyCode::Digit2), "2"), (DPadUp, "Up")),
        bind(("slot_3", "Slot 3"), (key(KeyCode::Digit3), "3"), (DPadRight, "Right")),
        bind(("next_slot", "Next gun"), (None, "Wheel down"), (North, "Y")),
        bind(("previous_slot", "Previous gun"), (None, "Wheel up"), (DPadDown, "Down")),
    ]
};

pub fn label(action: &str, device: Device) -> &'static str {
    BINDINGS.iter().find(|it| it.action == action).map_or("", |it| it.labels[device as usize])
}

/// An action that the pawn lacks is left out.
pub fn input_map(me: Me<'_>) -> InputMap {
    let content = me.player.world().content();
    BINDINGS.iter().fold(InputMap::new(), |map, binding| {
        let Some(tag) =
            me.input(binding.action).and_then(|tag| content.tags().name(tag)).map(str::to_owned)
        else {
            return map;
        };
        let map = map.with(binding.button, tag.clone());
        match binding.key {
            Some(Key::Board(code)) => map.with(code, tag),
            Some(Key::Mouse(button)) => map.with(button, tag),
            None => map,
        }
    })
}
