//! One measured value, and the target that it is held to.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Nanoseconds,
    Ratio,
    /// Printed as "units".
    HandWrittenHits,
    Count,
    Bytes,
    KbitPerSecond,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        let rounded = |value: f64, unit| {
            let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
            format!("{value:.decimals$} {unit}")
        };
        match self {
            Self::Nanoseconds if value >= 1e6 => rounded(value / 1e6, "ms"),
            Self::Nanoseconds if value >= 1e3 => rounded(value / 1e3, "µs"),
            Self::Nanoseconds => rounded(value, "ns"),
            Self::Ratio => rounded(value, "times"),
            Self::HandWrittenHits => rounded(value, "units"),
            Self::KbitPerSecond => rounded(value, "kbit/s"),
            Self::Count => format!("{value:.0}"),
            Self::Bytes => format!("{value:.0} bytes"),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Clone, Copy, Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    bound: Bound,
    met: bool,
}

impl Verdict {
    pub fn new(value: f64, bound: Bound) -> Self {
        let met = match bound {
            Bound::AtMost(most) => value <= most,
            Bound::AtLeast(least) => value >= least,
        };
        Self { bound, met }
    }

    pub fn show(self, unit: Unit) -> String {
        let (words, limit) = match self.bound {
            Bound::AtMost(most) => ("at most", most),
            Bound::AtLeast(least) => ("at least", least),
        };
        let limit = if let Unit::Nanoseconds = unit { unit.show(limit) } else { limit.to_string() };
        format!("{words} {limit}: {}", if self.met { "met" } else { "MISSED" })
    }
}

#[derive(Serialize)]
pub struct Figure {
    /// Stable, for scripts.
    key: String,
    pub(super) label: String,
    pub(super) value: f64,
    pub(super) unit: Unit,
    pub(super) target: Option<Verdict>,
}

impl Figure {
    pub fn new(key: impl Into<String>, label: impl Into<String>, value: f64, unit: Unit) -> Self {
        Self { key: key.into(), label: label.into(), value, unit, target: None }
    }

    pub fn time(key: impl Into<String>, label: impl Into<String>, nanoseconds: f64) -> Self {
        Self::new(key, label, nanoseconds, Unit::Nanoseconds)
    }

    pub fn ratio(key: impl Into<String>, label: impl Into<String>, times: f64) -> Self {
        Self::new(key, label, times, Unit::Ratio)
    }

    pub fn units(key: impl Into<String>, label: impl Into<String>, units: f64) -> Self {
        Self::new(key, label, units, Unit::HandWrittenHits)
    }

    pub fn at_least(self, least: f64) -> Self {
        Self { target: Some(Verdict::new(self.value, Bound::AtLeast(least))), ..self }
    }

    pub fn at_most(self, most: f64) -> Self {
        Self { target: Some(Verdict::new(self.value, Bound::AtMost(most))), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<66}{:>14}", self.label, self.unit.show(self.value))?;
        self.target.map_or(Ok(()), |verdict| write!(f, "  ({})", verdict.show(self.unit)))
    }
}
