//! Saving, loading and reloading, tested through the public API.

#[path = "../support/mod.rs"]
mod support;

mod actors;
mod campaign;
mod files;
mod game_state;
mod patches;
mod reload;
mod version_1;
