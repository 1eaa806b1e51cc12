//! To add a suite, write a file with a `run` function and list it here.

mod actors;
mod allocation;
mod auras;
mod busy;
mod cast;
mod damage;
mod effects;
mod features;
mod fight;
mod formula;
mod hit;
mod idle;
mod interest;
mod loading;
mod memory;
mod modifier;
mod payload;
mod periodic;
mod rollback;
mod server;
mod sim;
mod slow;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use crate::crowds::{ACTORS, Crowd, Entrant, Entry};
use crate::report::Findings;
use crate::timing::Rounds;

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Suite {
    Fight,
    Hit,
    Periodic,
    Slow,
    Cast,
    Features,
    Auras,
    Damage,
    Formula,
    Busy,
    Modifier,
    Memory,
    Idle,
    Allocation,
    Actors,
    Effects,
    Loading,
    Rollback,
    Server,
    Interest,
    Payload,
    Sim,
}

impl Suite {
    /// Fails if anything computed a wrong value.
    pub fn run(self, plan: &Plan) -> Result<Findings> {
        Ok(match self {
            Self::Fight => fight::run(plan.rounds)?.into(),
            Self::Hit => hit::run(plan)?,
            Self::Periodic => periodic::run(plan.rounds)?.into(),
            Self::Slow => slow::run(plan.rounds)?.into(),
            Self::Cast => cast::run(plan.rounds)?.into(),
            Self::Features => features::run(plan.rounds)?.into(),
            Self::Auras => auras::run(plan.rounds)?.into(),
            Self::Damage => damage::run(plan)?,
            Self::Formula => formula::run(plan)?.into(),
            Self::Busy => busy::run(plan)?.into(),
            Self::Modifier => modifier::run(plan)?.into(),
            Self::Memory => memory::run(plan)?,
            Self::Idle => idle::run(plan.rounds)?.into(),
            Self::Allocation => allocation::run()?.into(),
            Self::Actors => actors::run(plan.rounds)?.into(),
            Self::Effects => effects::run(plan.rounds)?.into(),
            Self::Loading => loading::run(plan.rounds)?.into(),
            Self::Rollback => rollback::run(plan.rounds)?.into(),
            Self::Server => server::run(plan.rounds)?.into(),
            Self::Interest => interest::run()?.into(),
            Self::Payload => payload::run()?.into(),
            Self::Sim => sim::run()?.into(),
        })
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

/// What the command line asked for.
pub struct Plan {
    pub rounds: Rounds,
    pub entrants: Vec<Entrant>,
}

impl Plan {
    fn enter_all(&self) -> Result<Vec<Entry>> {
        self.entrants.iter().map(|entrant| entrant.enter(ACTORS)).collect()
    }

    /// Lets the entrants do `work` in turn, twice a round, and returns their times for one actor.
    fn race(
        &self,
        entries: &mut [Entry],
        work: impl Fn(&mut dyn Crowd) -> Result<()>,
    ) -> Result<Vec<(Entrant, f64)>> {
        let totals: Vec<_> = self.rounds.medians(|watch| {
            entries.iter_mut().map(|entry| watch.time_warm(|| work(&mut *entry.crowd))).collect()
        })?;
        let per_actor =
            |(entry, total): (&Entry, f64)| (entry.entrant, total / entry.actors as f64);
        Ok(entries.iter().zip(totals).map(per_actor).collect())
    }
}
