//! Curves: numbers that vary with a level, a distance or any other input.

mod curve;
mod read;

pub use curve::{Curve, Extrapolation, Interpolation};
