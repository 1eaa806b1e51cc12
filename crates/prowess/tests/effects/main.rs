//! Tags, curves, formulas, attributes and effects, tested through the public API.

#[path = "../support/mod.rs"]
mod support;

mod rig;

mod admission;
mod aggregation;
mod bounds;
mod captures;
mod curves;
mod derived;
mod executions;
mod faults;
mod follow_ups;
mod formulas;
mod grants;
mod hooks;
mod inhibition;
mod model;
mod random_play;
mod reactions;
mod removal;
mod rolls;
mod spending;
mod stacking;
mod tags;
mod timing;
