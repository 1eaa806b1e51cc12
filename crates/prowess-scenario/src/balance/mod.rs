//! Playing a scenario under many seeds, and measuring it.
//!
//! ```
//! use prowess::scenario::Scenario;
//! use prowess::scenario::balance::{Figure, Metric, SimOptions};
//!
//! let scenario = Scenario::from_toml(
//!     r#"
//!     attribute_sets.Vitals.Health = 1000
//!     effects.Cut = { chance = 0.5, modifiers = [{ attribute = "Health", value = -10 }] }
//!     abilities.Slash = { cooldown = 1, steps = [{ do = "commit" }, { do = "apply", effect = "Cut", to = "target" }] }
//!
//!     [scenario]
//!     actors.rogue = { abilities = ["Slash"], priorities = ["Slash"] }
//!     actors.dummy = { attribute_sets = ["Vitals"] }
//!     fight.duration = 10
//!     "#,
//! )?;
//! let results = scenario.simulate(SimOptions::new().with_runs(200))?;
//! let dps = results.get(&Figure::new(Metric::Dps).of("rogue")).ok_or("no damage")?;
//! assert!((4.5..5.5).contains(&dps.mean.value));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Study`] also plays variants of the content on the same seeds.

mod distribution;
mod estimate;
mod figure;
mod meter;
mod range;
mod results;
mod simulate;
mod study;

pub use estimate::Estimate;
pub use figure::{Figure, Metric, Subject};
pub(crate) use range::ExpectedRange;
pub use results::{Check, Results, Summary};
pub use simulate::SimOptions;
pub use study::{Findings, Study, StudyError, Variant, Variation};
