//! The formula language, which covers every magnitude, duration, cost, chance and bound.

mod expr;
mod missing;
mod parse;
mod scaling;
mod scope;

pub(crate) use expr::{Expr, Inputs, Magnitude, Part, Probe, Read, Variable};
pub use expr::{Formula, Party};
pub(crate) use parse::{parse, variable_names};
pub(crate) use scaling::Scaling;
pub(crate) use scope::{Scope, ScopeKind};
