//! Both sides of each limit in `docs/limits.md`, and numbers that must not get into state.

#![cfg(feature = "load")]

mod backlog;
mod files;
mod numbers;
#[path = "../support/mod.rs"]
mod support;
mod work;
