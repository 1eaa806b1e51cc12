//! Hands a world's cues and messages to the game, outside the simulation.
//!
//! This crate is a part of `prowess`. Use that: paths in this one may change in any release.

#![forbid(unsafe_code)]
// These keep the public surface small, and free to grow.
#![warn(unreachable_pub, unnameable_types, missing_debug_implementations)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

#[macro_use(brief_debug)]
extern crate prowess_base;

pub mod bus;
pub mod router;
