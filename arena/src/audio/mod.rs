//! Plays synthesised sounds, placed between the ears.

mod sounds;
mod synth;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, SampleRate, Source};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
pub use sounds::Sound;

/// Within this many metres a sound is at its loudest.
const NEAR: f32 = 6.0;

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Voice>().init_resource::<Bank>().add_systems(Update, expire);
}

/// Each sound that has been needed, and when it last started.
#[derive(Resource, Default)]
struct Bank(HashMap<Sound, (Arc<[f32]>, f32)>);

/// Bevy despawns a finished sound only if there is a device to finish it on.
#[derive(Component)]
struct EndsAt(f32);

#[derive(SystemParam)]
pub struct Speakers<'w, 's> {
    commands: Commands<'w, 's>,
    bank: ResMut<'w, Bank>,
    voices: ResMut<'w, Assets<Voice>>,
    time: Res<'w, Time<Real>>,
    ears: Query<'w, 's, &'static GlobalTransform, With<Camera3d>>,
}

impl Speakers<'_, '_> {
    /// For the local player alone.
    pub fn play(&mut self, sound: Sound) {
        self.start(sound, [1.0; 2], 1.0);
    }

    pub fn play_at(&mut self, sound: Sound, place: Vec3) {
        let Ok(ears) = self.ears.single() else { return };
        let gains = gains(ears.affine().inverse().transform_point3(place));
        // A little variety keeps rapid fire from sounding like a loop.
        self.start(sound, gains, 0.95 + 0.1 * fastrand::f32());
    }

    /// A component that plays for as long as its entity lasts.
    pub fn looping(&mut self, sound: Sound) -> impl Bundle + use<> {
        let voice = Voice { samples: self.entry(sound).0.clone(), gains: [1.0; 2], next: 0 };
        (AudioPlayer(self.voices.add(voice)), PlaybackSettings::LOOP)
    }

    fn entry(&mut self, sound: Sound) -> &mut (Arc<[f32]>, f32) {
        self.bank.0.entry(sound).or_insert_with(|| (sound.samples().into(), f32::MIN))
    }

    fn start(&mut self, sound: Sound, gains: [f32; 2], speed: f32) {
        let now = self.time.elapsed_secs();
        let (samples, started_at) = self.entry(sound);
        if now - *started_at < sound.least_gap() {
            return;
        }
        *started_at = now;
        let ends_at = now + samples.len() as f32 / synth::SAMPLE_RATE as f32 / speed + 0.25;
        let voice = Voice { samples: samples.clone(), gains, next: 0 };
        let settings = PlaybackSettings::ONCE.with_speed(speed);
        self.commands.spawn((AudioPlayer(self.voices.add(voice)), settings, EndsAt(ends_at)));
    }
}

fn expire(mut commands: Commands, sounds: Query<(Entity, &EndsAt)>, time: Res<Time<Real>>) {
    for (entity, _) in sounds.iter().filter(|(_, ends_at)| ends_at.0 < time.elapsed_secs()) {
        commands.entity(entity).despawn();
    }
}

/// For the left ear and the right, of a sound at `offset` in the camera's frame.
fn gains(offset: Vec3) -> [f32; 2] {
    let (loudness, pan) = (NEAR / offset.length().max(NEAR), 0.8 * offset.normalize_or_zero().x);
    [1.0 - pan, 1.0 + pan].map(|share| loudness * share.min(1.0))
}

/// One playing of a sound, in stereo.
#[derive(Asset, TypePath, Clone)]
struct Voice {
    samples: Arc<[f32]>,
    gains: [f32; 2],
    next: usize,
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let sample = self.samples.get(self.next / 2)? * self.gains[self.next % 2];
        self.next += 1;
        Some(sample)
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { ChannelCount::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(synth::SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

impl Decodable for Voice {
    type Decoder = Self;

    fn decoder(&self) -> Self {
        self.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_is_louder_in_the_nearer_ear_and_fades_with_distance() {
        let voice = Voice { samples: [1.0].into(), gains: gains(Vec3::NEG_X), next: 0 };
        let ears = Vec::from_iter(voice.decoder());
        assert!(matches!(ears[..], [left, right] if left > 2.0 * right), "{ears:?}");
        assert_eq!(gains(Vec3::NEG_Z * 2.0 * NEAR), [0.5, 0.5]);
    }
}
