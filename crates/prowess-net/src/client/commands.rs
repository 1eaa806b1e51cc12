//! The client's input, kept until the server has run it.

use std::collections::VecDeque;

use prowess::replication::Codec;
use prowess::{Content, World};

use crate::Disconnect;
use crate::protocol::{Command, Feeder, MAX_INPUT_IN_FLIGHT, put};

struct Logged {
    command: Command,
    /// As it is sent, in packet after packet.
    encoded: Vec<u8>,
    /// The tick that prediction runs it on: its own, or a later one once it is known to be late.
    expected_tick: u64,
}

#[derive(Default)]
pub(super) struct CommandLog {
    log: VecDeque<Logged>,
    /// How many the server has run, all of which have left the log.
    pub(super) run: u64,
    /// The tick of the oldest that has left the log since lateness was last asked for.
    oldest_run: Option<u64>,
    feeder: Feeder,
}

impl CommandLog {
    pub(super) fn is_full(&self) -> bool {
        self.log.len() >= MAX_INPUT_IN_FLIGHT
    }

    pub(super) fn has_any_for(&self, tick: u64) -> bool {
        self.log.back().is_some_and(|logged| logged.command.tick == tick)
    }

    pub(super) fn push(&mut self, content: &Content, command: Command) {
        let mut encoded = Vec::new();
        Codec::with_short_ids(content, || put(&mut encoded, &command));
        self.log.push_back(Logged { expected_tick: command.tick, command, encoded });
    }

    /// Those up to `tick`, encoded: more may still be added for the tick after.
    pub(super) fn unacknowledged(&self, tick: u64) -> impl Iterator<Item = &[u8]> {
        let due = self.log.iter().take_while(move |logged| logged.command.tick <= tick);
        due.map(|logged| &logged.encoded[..])
    }

    pub(super) fn acknowledge(&mut self, run: u64) -> Result<(), Disconnect> {
        let count = run.checked_sub(self.run).filter(|&count| count <= self.log.len() as u64);
        let first = self.log.drain(..count.ok_or(Disconnect::Malformed)? as usize).next();
        self.oldest_run = self.oldest_run.or(first.map(|logged| logged.command.tick));
        self.run = run;
        Ok(())
    }

    /// Moves what the server had not run by `tick` to the tick after, and returns whether there was any.
    pub(super) fn postpone_past(&mut self, tick: u64) -> bool {
        let overdue = self.log.iter_mut().take_while(|logged| logged.expected_tick <= tick);
        overdue.map(|logged| logged.expected_tick = tick + 1).count() > 0
    }

    /// The most ticks by which any command can have been late, as of the server's `tick`.
    pub(super) fn take_lateness(&mut self, tick: u64) -> u64 {
        let oldest = self.oldest_run.take().or(self.log.front().map(|logged| logged.command.tick));
        oldest.map_or(0, |oldest| (tick + 1).saturating_sub(oldest))
    }

    pub(super) fn feed(&mut self, world: &mut World) {
        let tick = world.tick() + 1;
        self.feeder.begin_tick();
        for logged in self.log.iter().filter(|logged| logged.expected_tick == tick) {
            self.feeder.feed(world, logged.command.clone());
        }
    }
}
