//! One piece of work as each entrant did it, and how far Prowess is ahead of the best peer.

use std::fmt;

use serde::Serialize;

use super::figure::{Bound, Unit, Verdict};
use crate::crowds::{Entrant, Side};

#[derive(Serialize)]
pub struct Comparison {
    /// Stable, for scripts.
    key: &'static str,
    pub(super) label: &'static str,
    pub(super) unit: Unit,
    pub(super) results: Vec<Entry>,
}

#[derive(Serialize)]
pub(super) struct Entry {
    pub(super) entrant: Entrant,
    pub(super) value: f64,
    /// The best peer's value over this one. Only our own entrants have it, if a peer ran.
    times_ahead: Option<f64>,
    target: Option<Verdict>,
}

impl Comparison {
    /// Lower values are better.
    pub fn new(
        key: &'static str,
        label: &'static str,
        unit: Unit,
        values: impl IntoIterator<Item = (Entrant, f64)>,
    ) -> Self {
        let values = Vec::from_iter(values);
        let peers = values.iter().filter(|(entrant, _)| entrant.side() == Side::Peer);
        let best = peers.map(|&(_, value)| value).reduce(f64::min);
        let entry = |(entrant, value): (Entrant, f64)| {
            let best = best.filter(|_| entrant.side() == Side::Ours);
            Entry { entrant, value, times_ahead: best.map(|best| best / value), target: None }
        };
        Self { key, label, unit, results: values.into_iter().map(entry).collect() }
    }

    /// Sets how many times ahead of the best peer the core must be.
    pub fn core_ahead(self, times: f64) -> Self {
        self.ahead(times, |entrant| entrant == Entrant::Prowess)
    }

    /// The same for the Bevy plugin.
    pub fn plugin_ahead(self, times: f64) -> Self {
        self.ahead(times, |entrant| entrant != Entrant::Prowess)
    }

    fn ahead(mut self, times: f64, is_meant: fn(Entrant) -> bool) -> Self {
        for entry in self.results.iter_mut().filter(|entry| is_meant(entry.entrant)) {
            entry.target = entry.times_ahead.map(|lead| Verdict::new(lead, Bound::AtLeast(times)));
        }
        self
    }

    pub fn value(&self, entrant: Entrant) -> Option<f64> {
        self.entry(entrant).map(|entry| entry.value)
    }

    pub(super) fn entry(&self, entrant: Entrant) -> Option<&Entry> {
        self.results.iter().find(|entry| entry.entrant == entrant)
    }
}

impl Entry {
    pub(super) fn lead(&self) -> Option<String> {
        let times = Unit::Ratio.show(self.times_ahead?);
        Some(match self.target {
            Some(verdict) => format!("{times} ({})", verdict.show(Unit::Ratio)),
            None => times,
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  {}", self.label)?;
        for entry in &self.results {
            write!(f, "    {:<64}{:>14}", entry.entrant.name(), self.unit.show(entry.value))?;
            entry.lead().map_or(Ok(()), |lead| write!(f, "  ahead by {lead}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
