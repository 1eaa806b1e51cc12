//! Drawing between ticks, and hiding the jumps that corrections make.

use bevy::prelude::*;
use prowess_net::Interpolate;

/// How much of the way to its goal a value moves in `seconds`, whatever the frame rate.
pub fn approach(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}

/// A value at the last two ticks.
pub struct Trail<T> {
    tick: u64,
    before: T,
    latest: T,
}

impl<T: Interpolate + Copy> Trail<T> {
    pub fn new(tick: u64, value: T) -> Self {
        Self::between(tick, value, value)
    }

    pub fn between(tick: u64, before: T, latest: T) -> Self {
        Self { tick, before, latest }
    }

    /// Takes in the newest tick's value, and gives the one `fraction` of a tick after the tick before.
    pub fn follow(&mut self, tick: u64, value: T, fraction: f32) -> T {
        if tick != self.tick {
            // A slow frame sees only the last of several ticks.
            let ticks = tick.saturating_sub(self.tick).max(1) as f32;
            self.before = self.latest.interpolate(&value, 1.0 - 1.0 / ticks);
        }
        (self.tick, self.latest) = (tick, value);
        self.before.interpolate(&self.latest, fraction)
    }
}

/// Keeps a pawn where it was drawn when the server moves it, and then lets it glide there.
#[derive(Default)]
pub struct Easing {
    offset: Vec3,
}

impl Easing {
    const RATE: f32 = 12.0;
    /// In metres. Gliding further would look worse than the jump.
    const LONGEST: f32 = 3.0;

    pub fn absorb(&mut self, expected: Vec3, corrected: Vec3) {
        self.offset += expected - corrected;
        if self.offset.length() > Self::LONGEST {
            self.offset = Vec3::ZERO;
        }
    }

    /// What to add to the true position, after another frame.
    pub fn advance(&mut self, seconds: f32) -> Vec3 {
        self.offset *= 1.0 - approach(Self::RATE, seconds);
        self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_movement_is_drawn_steadily_at_any_frame_rate() {
        for ticks_a_frame in [0.4_f32, 1.0, 3.7] {
            let mut trail = Trail::new(0, 0.0_f32);
            for now in (0..40_u8).map(|frame| f32::from(frame) * ticks_a_frame) {
                let drawn = trail.follow(now as u64, now.floor(), now.fract());
                assert!((drawn - (now - 1.0).max(0.0)).abs() < 1e-4, "{drawn} at {now}");
            }
        }
    }

    #[test]
    fn a_correction_makes_no_jump_and_is_gone_in_half_a_second() {
        for frames in [15_u8, 120] {
            let mut easing = Easing::default();
            easing.absorb(Vec3::X, Vec3::ZERO);
            assert_eq!(easing.advance(0.0), Vec3::X);
            let offsets =
                Vec::from_iter((0..frames).map(|_| easing.advance(0.5 / f32::from(frames)).x));
            assert!(offsets[0] > 0.6 && offsets.is_sorted_by(|a, b| a > b));
            assert!((0.0..0.01).contains(&offsets[offsets.len() - 1]));
        }
    }

    #[test]
    fn a_long_correction_is_a_jump() {
        let mut easing = Easing::default();
        easing.absorb(Vec3::X * 10.0, Vec3::ZERO);
        assert_eq!(easing.advance(0.0), Vec3::ZERO);
    }
}
