//! Makes samples from gliding tones and filtered noise.

use std::f32::consts::TAU;

pub const SAMPLE_RATE: u32 = 44_100;
const RATE: f32 = SAMPLE_RATE as f32;
/// Short enough to sound sharp, and long enough not to click.
const ATTACK_SECONDS: f32 = 0.002;

/// One strand of a sound. It starts sharply, and dies away to nothing.
#[derive(Clone, Copy)]
pub struct Layer {
    is_noise: bool,
    /// The pitch of a tone, or the brightness of noise, at the start and at the end.
    hertz: [f32; 2],
    seconds: f32,
    gain: f32,
    delay: f32,
}

pub const fn tone(hertz: [f32; 2], seconds: f32, gain: f32) -> Layer {
    Layer { is_noise: false, hertz, seconds, gain, delay: 0.0 }
}

pub const fn noise(hertz: [f32; 2], seconds: f32, gain: f32) -> Layer {
    Layer { is_noise: true, ..tone(hertz, seconds, gain) }
}

impl Layer {
    pub const fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    fn samples(self) -> impl Iterator<Item = f32> {
        let (mut rng, mut phase, mut filtered) = (fastrand::Rng::with_seed(1), 0.0_f32, 0.0);
        (0..(self.seconds * RATE) as u32).map(move |index| {
            let (time, [from, to]) = (index as f32 / RATE, self.hertz);
            let step = from * (to / from).powf(time / self.seconds) / RATE;
            let wave = if self.is_noise {
                let weight = 1.0 - (-TAU * step).exp();
                filtered += (rng.f32() * 2.0 - 1.0 - filtered) * weight;
                // Dull noise would otherwise be far quieter than bright noise.
                filtered / weight.sqrt()
            } else {
                phase = (phase + step).fract();
                (phase * TAU).sin()
            };
            wave * self.gain
                * (time / ATTACK_SECONDS).min(1.0)
                * (1.0 - time / self.seconds).powi(3)
        })
    }
}

pub fn mix(layers: &[Layer]) -> Vec<f32> {
    let mut samples = Vec::new();
    for layer in layers {
        for (sample, index) in layer.samples().zip((layer.delay * RATE) as usize..) {
            samples.resize(samples.len().max(index + 1), 0.0);
            samples[index] += sample;
        }
    }
    samples.into_iter().map(f32::tanh).collect()
}

/// A second of a steady chord. Whole numbers of cycles let it loop without a seam.
pub fn drone(hertz: &[u16], gain: f32) -> Vec<f32> {
    let sample = |index: u32| {
        let wave =
            |&hertz: &u16| ((index * u32::from(hertz) % SAMPLE_RATE) as f32 / RATE * TAU).sin();
        hertz.iter().map(wave).sum::<f32>() * gain / hertz.len() as f32
    };
    (0..SAMPLE_RATE).map(sample).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_has_its_pitch_and_waits_for_its_delay() {
        let samples = mix(&[tone([440.0, 440.0], 0.5, 0.5).after(0.25)]);
        let (silence, sound) = samples.split_at(SAMPLE_RATE as usize / 4);
        assert!(silence.iter().all(|&sample| sample == 0.0));
        assert_eq!(sound.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0).count(), 220);
    }

    #[test]
    fn a_loud_mix_neither_clips_nor_clicks_at_its_ends() {
        let samples = mix(&[noise([9e3, 100.0], 0.3, 3.0), tone([200.0, 40.0], 0.2, 3.0)]);
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert!((0.9..=1.0).contains(&peak), "{peak}");
        assert!(samples[0].abs() < 1e-3 && samples[samples.len() - 1].abs() < 1e-3);
    }

    #[test]
    fn a_drone_loops_without_a_seam() {
        let samples = drone(&[220, 333], 1.0);
        let steepest = TAU * 333.0 / RATE;
        assert!((samples[0] - samples[samples.len() - 1]).abs() <= steepest);
        assert!(samples.iter().any(|&sample| sample > 0.9));
    }
}
