//! The plugin, as a game would use it. It is one binary because Bevy is slow to link.

mod actors;
mod assets;
mod bridge;
mod components;
mod cues;
mod events;
mod examples;
mod input;
mod inspector;
mod mirrors;
mod net;
mod overlay;
mod prediction;
mod reload;
mod rig;
mod rollback;
mod schedule;
mod walker;
