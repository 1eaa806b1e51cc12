//! Simulation time.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A moment or a length of simulation time, as a whole number of units.
///
/// The unit divides the common tick rates and decimal fractions of a second exactly, so timers
/// never drift. Arithmetic saturates.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Time(i64);

impl Time {
    /// The number of units in one second.
    pub const UNITS_PER_SECOND: i64 = 705_600_000;
    /// The moment at which a world starts.
    pub const ZERO: Self = Self(0);
    /// The shortest wait, duration or period: 0.1 ms. It bounds the work in one tick.
    pub const SHORTEST: Self = Self(Self::UNITS_PER_SECOND / 10_000);
    /// Later than every moment that a world reaches.
    pub const NEVER: Self = Self(i64::MAX);

    /// Rounds `seconds` to the nearest unit. Infinity gives [`Time::NEVER`], and NaN zero.
    #[inline]
    pub fn from_seconds(seconds: f64) -> Self {
        Self(libm::round(seconds * Self::UNITS_PER_SECOND as f64) as i64)
    }

    /// Wraps a count of units.
    #[inline]
    pub const fn from_units(units: i64) -> Self {
        Self(units)
    }

    /// The time in seconds.
    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::UNITS_PER_SECOND as f64
    }

    /// The time in units.
    #[inline]
    pub const fn units(self) -> i64 {
        self.0
    }
}

impl Add for Time {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Time {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} s", self.seconds())
    }
}

/// How many ticks make one second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct TickRate(NonZeroU32);

/// A tick rate outside 1 to 10,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a tick rate must be from 1 to 10000 ticks a second, not {0}")]
pub struct BadTickRate(u32);

impl TickRate {
    /// A rate of `per_second` ticks, from 1 to 10,000.
    pub fn new(per_second: u32) -> Result<Self, BadTickRate> {
        NonZeroU32::new(per_second)
            .filter(|rate| rate.get() <= 10_000)
            .map(Self)
            .ok_or(BadTickRate(per_second))
    }

    /// Ticks per second.
    #[inline]
    pub fn per_second(self) -> u32 {
        self.0.get()
    }

    /// The length of `ticks` ticks. It is rounded once, so no error builds up.
    #[inline]
    pub fn time_of(self, ticks: u64) -> Time {
        let rate = u64::from(self.0.get());
        let second = Time::UNITS_PER_SECOND.unsigned_abs();
        let part = (ticks % rate * second + rate / 2) / rate;
        let units = (ticks / rate).saturating_mul(second).saturating_add(part);
        Time(i64::try_from(units).unwrap_or(i64::MAX))
    }

    /// The fewest ticks that last at least `time`.
    #[inline]
    pub fn ticks_to_reach(self, time: Time) -> u64 {
        let units = i128::from(time.0.max(0));
        let below = units * i128::from(self.0.get()) / i128::from(Time::UNITS_PER_SECOND);
        let below = below as u64;
        below + u64::from(self.time_of(below) < time)
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self(NonZeroU32::MIN.saturating_add(59))
    }
}

impl TryFrom<u32> for TickRate {
    type Error = BadTickRate;

    fn try_from(per_second: u32) -> Result<Self, BadTickRate> {
        Self::new(per_second)
    }
}

impl From<TickRate> for u32 {
    fn from(rate: TickRate) -> Self {
        rate.per_second()
    }
}
