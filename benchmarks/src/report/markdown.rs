//! The tables of `docs/performance.md`.

use std::fmt::{self, Formatter};

use clap::ValueEnum;

use super::comparison::Entry;
use super::{Comparison, Report, Section};
use crate::crowds::Entrant;

pub struct Markdown<'a>(pub &'a Report);

impl fmt::Display for Markdown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.by_entrant(f, "Work", |row, entry| Some(row.unit.show(entry.value)))?;
        self.by_entrant(f, "Ahead of the best peer", |_, entry| entry.lead())?;
        self.figures(f)
    }
}

impl Markdown<'_> {
    /// A row for each comparison, and a column for each entrant that has any cell.
    fn by_entrant(
        &self,
        f: &mut Formatter<'_>,
        heading: &str,
        cell: fn(&Comparison, &Entry) -> Option<String>,
    ) -> fmt::Result {
        let rows = || self.0.suites.iter().flat_map(|section| &section.findings.comparisons);
        let cell = |row: &Comparison, entrant| cell(row, row.entry(entrant)?);
        let mut columns = Entrant::value_variants().to_vec();
        columns.retain(|&entrant| rows().any(|row| cell(row, entrant).is_some()));
        if columns.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = columns.iter().map(|entrant| entrant.name()).collect();
        writeln!(f, "| {heading} | {} |", names.join(" | "))?;
        writeln!(f, "|---|{}", "---:|".repeat(columns.len()))?;
        for row in rows() {
            let cells = columns.iter().map(|&entrant| cell(row, entrant).unwrap_or_default());
            writeln!(f, "| {} | {} |", row.label, Vec::from_iter(cells).join(" | "))?;
        }
        writeln!(f)
    }

    fn figures(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.suites.iter().all(|section| section.findings.figures.is_empty()) {
            return Ok(());
        }
        writeln!(f, "| Suite | Measurement | Result | Target |\n|---|---|---:|---|")?;
        for Section { name, findings } in &self.0.suites {
            let mut suite = format!("`{name}`");
            for figure in &findings.figures {
                let (suite, result) = (std::mem::take(&mut suite), figure.unit.show(figure.value));
                let target = figure.target.map(|verdict| verdict.show(figure.unit));
                let (label, target) = (&figure.label, target.unwrap_or_default());
                writeln!(f, "| {suite} | {label} | {result} | {target} |")?;
            }
        }
        Ok(())
    }
}
