//! The kit, tested offline through its public API.

#[path = "../support/mod.rs"]
mod support;

mod actions;
mod chain;
mod counters;
mod death;
mod firing;
mod guns;
mod instances;
mod items;
mod matches;
mod mistakes;
mod movement;
mod reactions;
mod rig;
mod rolls;
mod saves;
mod spread;
mod time_scale;
mod traces;
