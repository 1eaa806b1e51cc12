//! Cues, their router, the message bus and content built in Rust, tested through the public API.

#[path = "../support/mod.rs"]
mod support;

mod bursts;
mod bus;
mod define_every_key;
mod define_mistakes;
mod instances;
mod loading;
mod reading;
mod rig;
mod routing;
mod sending;
