//! Abilities, input and lifecycle, tested through the public API.

#[path = "../support/mod.rs"]
mod support;

mod fireball;
