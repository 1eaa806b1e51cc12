//! A designer's tests: actors, a timeline and expectations, in a content file.
//!
//! ```
//! use prowess::scenario::Scenario;
//!
//! let scenario = Scenario::from_toml(
//!     r#"
//!     attribute_sets.Vitals.Health = 30
//!     effects.Bite.modifiers = [{ attribute = "Health", value = -4 }]
//!
//!     [scenario]
//!     actors.hero = { attribute_sets = ["Vitals"] }
//!     timeline = [
//!       { at = 1, do = "apply", actor = "hero", effect = "Bite" },
//!       { at = 1, do = "expect", actor = "hero", attribute = "Health", equals = 26 },
//!     ]
//!     "#,
//! )?;
//! scenario.run().assert_passed();
//! # Ok::<(), prowess::ContentError>(())
//! ```
//!
//! # Driving a scenario yourself
//!
//! [`Scenario::run`] is built from parts that can also drive several worlds, such as a server and
//! its clients:
//!
//! 1. [`Scenario::stage`] gives a world with the actors in it, and a [`Stage`].
//! 2. [`Stage::judge`] gives a [`Judge`] for each world's [`Viewpoint`].
//! 3. On each tick, submit each player's [`Stage::inputs`], call [`Judge::play`] inside
//!    [`World::step_with`](prowess_core::World::step_with), then [`Judge::record`], then clear the events.
//!    Before a client's first tick, call [`Judge::catch_up`].
//! 4. Once [`Judge::ends_after`] says so, [`Report::merge`] gives the verdict.

#![forbid(unsafe_code)]
// These keep the public surface small, and free to grow.
#![warn(unreachable_pub, unnameable_types, missing_debug_implementations)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

#[macro_use(brief_debug)]
extern crate prowess_base;

mod action;
pub mod balance;
mod expect;
mod fails;
mod fight;
mod formula;
mod judge;
mod load;
mod names;
mod narrate;
mod parallel;
mod perform;
mod priorities;
mod quantity;
mod read;
mod repeat;
mod report;
mod run;
mod script;
mod stage;
mod summons;
mod tally;
mod trace;
mod until;

pub use action::{Action, InputContext, Verdict};
pub use judge::{Judge, Outcomes, Viewpoint};
pub use load::Scenario;
pub use names::actor_label;
#[doc(hidden)]
pub use parallel::map_in_order;
pub use report::{Failure, FinalActor, Line, Report};
pub use run::RunOptions;
pub use stage::{CastMember, Stage, StageError};
pub use until::Moment;
