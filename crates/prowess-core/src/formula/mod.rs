//! The formula language, which covers every magnitude, duration, cost, chance and bound.

mod evaluate;
mod expr;
mod inputs;
mod parse;
mod scope;

pub(crate) use expr::{Expr, Magnitude, Operation, Operator, Part, Probe, Read, Variable};
pub use expr::{Formula, Party};
pub(crate) use inputs::{Inputs, Site};
pub(crate) use parse::{parse, variable_names};

pub(crate) use scope::{Scope, ScopeKind};
