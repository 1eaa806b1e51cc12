//! What the suites found, and its text, Markdown and JSON forms.

mod comparison;
mod figure;
mod markdown;

use std::fmt;

use serde::Serialize;

pub use comparison::Comparison;
pub use figure::{Figure, Unit};
pub use markdown::Markdown;

use crate::suites::Suite;

#[derive(Default, Serialize)]
pub struct Findings {
    pub comparisons: Vec<Comparison>,
    pub figures: Vec<Figure>,
}

impl From<Vec<Figure>> for Findings {
    fn from(figures: Vec<Figure>) -> Self {
        Self { figures, ..Self::default() }
    }
}

impl From<Vec<Comparison>> for Findings {
    fn from(comparisons: Vec<Comparison>) -> Self {
        Self { comparisons, ..Self::default() }
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    suites: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    name: Suite,
    #[serde(flatten)]
    findings: Findings,
}

impl Report {
    pub fn add(&mut self, name: Suite, findings: Findings) {
        self.suites.push(Section { name, findings });
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Section { name, findings } in &self.suites {
            writeln!(f, "{name}")?;
            findings.comparisons.iter().try_for_each(|comparison| write!(f, "{comparison}"))?;
            findings.figures.iter().try_for_each(|figure| writeln!(f, "  {figure}"))?;
        }
        Ok(())
    }
}
