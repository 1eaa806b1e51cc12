//! Saving, loading and reloading, tested through the public API.

#[path = "../support/mod.rs"]
mod support;

mod ability_sets;
mod actors;
mod campaign;
mod counters;
mod files;
mod game_state;
mod half_written;
mod host;
mod input;
mod old_ids;
mod packs;
mod patches;
mod released_packs;
mod reload;
mod version_1;
