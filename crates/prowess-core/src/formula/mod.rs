//! The formula language, which covers every magnitude, duration, cost, chance, test and target.

mod bindings;
mod calls;
mod context;
mod evaluate;
mod expr;
mod functions;
mod inputs;
mod item;
mod list;
mod names;
mod narrow;
mod params;
mod parse;
mod references;
mod scope;
mod selector;
mod shared;
mod test;

pub(crate) use bindings::Bindings;
pub(crate) use expr::{Expr, Magnitude, Operation, Operator, Part, Probe, Read, Variable, Watch};
pub use expr::{Formula, Party};
pub(crate) use inputs::{Inputs, Site};
pub(crate) use item::{EffectItem, Item, Items, Name};
pub(crate) use list::{Kind, List, ListSource, Store, Term};
pub(crate) use names::variable_names;
pub(crate) use narrow::Narrowing;
pub(crate) use params::{Given, Params};
pub(crate) use parse::{Wanted, parse};
pub(crate) use scope::{Alias, Scope, ScopeKind};
pub(crate) use selector::Selector;
pub use shared::VariableType;
pub(crate) use shared::{NamedFormula, SharedNames, Written};
pub(crate) use test::{Test, list_of, read_test};
