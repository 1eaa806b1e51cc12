use serde::{Deserialize, Serialize};

use crate::Interpolate;

/// A number that is rounded to `1 / STEPS`, for registered state that should be cheap to send.
///
/// It is stored as a whole number, and state is sent as the differences between those. So a place in
/// `Quantized<100>` that moves by a few centimetres costs one byte, where an `f32` costs three or four.
///
/// ```
/// use prowess_net::Quantized;
///
/// assert_eq!(Quantized::<4>::new(1.3).get(), 1.25);
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Quantized<const STEPS: u32>(i32);

impl<const STEPS: u32> Quantized<STEPS> {
    /// The nearest to `value`, within about two thousand million steps of zero. NaN gives zero.
    pub fn new(value: f32) -> Self {
        const { assert!(STEPS > 0) };
        Self((f64::from(value) * f64::from(STEPS)).round() as i32)
    }

    /// The number.
    pub fn get(self) -> f32 {
        (f64::from(self.0) / f64::from(STEPS)) as f32
    }
}

impl<const STEPS: u32> Interpolate for Quantized<STEPS> {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        Self(f64::from(self.0).interpolate(&to.0.into(), fraction).round() as i32)
    }
}
