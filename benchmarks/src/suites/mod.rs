//! To add a suite, write a file with a `run` function and list it here.

mod allocation;
mod busy;
mod damage;
mod idle;
mod memory;
mod modifier;
mod payload;

use anyhow::Result;

use crate::report::Figure;

#[derive(Clone, Copy)]
pub struct Suite {
    pub name: &'static str,
    /// Fails if the simulation computed a wrong value.
    pub run: fn() -> Result<Vec<Figure>>,
}

pub const SUITES: &[Suite] = &[
    Suite { name: "damage", run: damage::run },
    Suite { name: "allocation", run: allocation::run },
    Suite { name: "idle", run: idle::run },
    Suite { name: "busy", run: busy::run },
    Suite { name: "modifier", run: modifier::run },
    Suite { name: "memory", run: memory::run },
    Suite { name: "payload", run: payload::run },
];
