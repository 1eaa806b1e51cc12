//! Ids, time, tags and the source tree of content: what needs neither compiler nor simulation.
//!
//! This crate is a part of `prowess`. Use that: paths in this one may change in any release.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

#[macro_use]
mod debug;

#[expect(missing_docs, reason = "only Prowess's own crates use it")]
pub mod graph;
#[expect(missing_docs, reason = "`prowess` exports only what is documented")]
pub mod ids;
pub mod limits;
#[expect(missing_docs, reason = "`prowess` exports only what is documented")]
pub mod source;
#[expect(missing_docs, reason = "`prowess` exports only what is documented")]
pub mod store;
#[expect(missing_docs, reason = "only Prowess's own crates use it")]
pub mod survey;
pub mod tags;
pub mod time;
