use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest};
use bevy::prelude::*;

use crate::camera::Shake;
use crate::controls::Device;

/// Shakes the camera, and the gamepad if that is what is being played with.
#[derive(SystemParam)]
pub struct Haptics<'w, 's> {
    shake: ResMut<'w, Shake>,
    device: Res<'w, Device>,
    gamepads: Query<'w, 's, Entity, With<Gamepad>>,
    rumble: MessageWriter<'w, GamepadRumbleRequest>,
}

impl Haptics<'_, '_> {
    /// `strength` is from 0 to 1.
    pub fn jolt(&mut self, strength: f32) {
        self.shake.0 = self.shake.0.max(strength);
        if matches!(*self.device, Device::Gamepad) {
            let intensity =
                GamepadRumbleIntensity { strong_motor: strength, weak_motor: strength.sqrt() };
            let duration = Duration::from_secs_f32(0.06 + 0.25 * strength);
            let request = |gamepad| GamepadRumbleRequest::Add { gamepad, intensity, duration };
            self.rumble.write_batch(self.gamepads.iter().map(request));
        }
    }
}
