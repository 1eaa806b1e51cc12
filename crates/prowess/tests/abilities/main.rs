//! Abilities, input and lifecycle, tested through the public API.

#[path = "../support/mod.rs"]
mod support;

mod actions;
mod activation;
mod areas;
mod auras;
mod commit;
mod faults;
mod fireball;
mod flow;
mod grants;
mod groups;
mod held;
mod input;
mod lifecycle;
mod montages;
mod random_play;
mod registered;
mod rig;
mod snapshots;
mod space;
mod summons;
mod target_rules;
mod targeting;
mod time_scale;
mod turns;
mod waits;
