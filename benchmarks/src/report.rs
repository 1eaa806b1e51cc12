//! Figures, and their text and JSON forms.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Nanoseconds,
    Microseconds,
    Ratio,
    Count,
    Bytes,
    KbitPerSecond,
}

#[derive(Serialize)]
pub struct Figure {
    /// Stable, for scripts.
    key: &'static str,
    label: &'static str,
    value: f64,
    unit: Unit,
    target: Option<Target>,
}

#[derive(Serialize)]
struct Target {
    at_most: f64,
    met: bool,
}

impl Figure {
    pub fn new(key: &'static str, label: &'static str, value: f64, unit: Unit) -> Self {
        Self { key, label, value, unit, target: None }
    }

    pub fn at_most(self, at_most: f64) -> Self {
        Self { target: Some(Target { at_most, met: self.value <= at_most }), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (decimals, unit) = match self.unit {
            Unit::Nanoseconds => (2, " ns"),
            Unit::Microseconds => (1, " µs"),
            Unit::Ratio => (2, " times"),
            Unit::Count => (0, ""),
            Unit::Bytes => (0, " bytes"),
            Unit::KbitPerSecond => (2, " kbit/s"),
        };
        write!(f, "{:<60}{:>10.decimals$}{unit}", self.label, self.value)?;
        match self.target {
            Some(Target { at_most, met: true }) => write!(f, "  (at most {at_most}: met)"),
            Some(Target { at_most, met: false }) => write!(f, "  (at most {at_most}: MISSED)"),
            None => Ok(()),
        }
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    suites: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    name: &'static str,
    figures: Vec<Figure>,
}

impl Report {
    pub fn add(&mut self, name: &'static str, figures: Vec<Figure>) {
        self.suites.push(Section { name, figures });
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Section { name, figures } in &self.suites {
            writeln!(f, "{name}")?;
            figures.iter().try_for_each(|figure| writeln!(f, "  {figure}"))?;
        }
        Ok(())
    }
}
