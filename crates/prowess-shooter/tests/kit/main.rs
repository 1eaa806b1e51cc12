//! The kit, tested offline through its public API.

#[path = "../support/mod.rs"]
mod support;

mod chain;
