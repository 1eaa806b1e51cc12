//! The client's input, kept until the server has run it.

use std::collections::VecDeque;

use prowess::replication::Codec;
use prowess::{Content, World};

use crate::Disconnect;
use crate::protocol::update::EncodedCommand;
use crate::protocol::{Command, CommandFeeder, MAX_INPUT_IN_FLIGHT, put};

struct PendingCommand {
    command: Command,
    /// Encoded once, since it is resent in many packets.
    encoded: Vec<u8>,
    /// The tick that prediction runs it on: its own, or a later one once it is known to be late.
    expected_tick: u64,
    is_predicted: bool,
}

#[derive(Default)]
pub(super) struct CommandLog {
    log: VecDeque<PendingCommand>,
    /// How many commands the server has run. They have been removed from the log.
    pub(super) run: u64,
    /// The tick of the oldest command that was acknowledged since the last `take_lateness`.
    oldest_run: Option<u64>,
    /// The server has passed the tick of one without running it, so it may have lost all its repeats.
    pub(super) is_overdue: bool,
    feeder: CommandFeeder,
}

impl CommandLog {
    pub(super) fn is_full(&self) -> bool {
        self.log.len() >= MAX_INPUT_IN_FLIGHT
    }

    pub(super) fn push(&mut self, content: &Content, command: Command) {
        let mut encoded = Vec::new();
        Codec::with_short_ids(content, || put(&mut encoded, &(command.actor, &command.input)));
        let (expected_tick, is_predicted) = (command.tick, false);
        self.log.push_back(PendingCommand { command, encoded, expected_tick, is_predicted });
    }

    /// The encoded commands up to `tick`. More may still be added for the tick after.
    pub(super) fn unacknowledged(&self, tick: u64) -> impl Iterator<Item = EncodedCommand<'_>> {
        let due = self.log.iter().take_while(move |pending| pending.command.tick <= tick);
        due.map(|pending| (pending.command.tick, &pending.encoded[..]))
    }

    pub(super) fn acknowledge(&mut self, run: u64) -> Result<(), Disconnect> {
        let count = run.checked_sub(self.run).filter(|&count| count <= self.log.len() as u64);
        let first = self.log.drain(..count.ok_or(Disconnect::Malformed)? as usize).next();
        self.oldest_run = self.oldest_run.or(first.map(|pending| pending.command.tick));
        self.run = run;
        Ok(())
    }

    /// Moves the commands that the server had not run by `tick` to the next tick, and returns
    /// whether there were any.
    pub(super) fn postpone_past(&mut self, tick: u64) -> bool {
        let overdue = self.log.iter_mut().take_while(|pending| pending.expected_tick <= tick);
        overdue.map(|pending| pending.expected_tick = tick + 1).count() > 0
    }

    /// The last tick of a replay from the server's `tick`, for a client that had `reached` one.
    ///
    /// A command may run again only in a replay, or a `local` ability would start twice. So if the
    /// server has overtaken the client, the replay takes in the tick that they were postponed to.
    pub(super) fn plan_replay(&mut self, tick: u64, reached: u64) -> u64 {
        if reached > tick || !self.log.front().is_some_and(|first| first.is_predicted) {
            return reached;
        }
        let new = self.log.iter_mut().filter(|pending| !pending.is_predicted);
        new.for_each(|pending| pending.expected_tick = tick + 2);
        tick + 1
    }

    /// The most ticks by which any command can have been late, as of the server's `tick`.
    pub(super) fn take_lateness(&mut self, tick: u64) -> u64 {
        let oldest =
            self.oldest_run.take().or(self.log.front().map(|pending| pending.command.tick));
        oldest.map_or(0, |oldest| (tick + 1).saturating_sub(oldest))
    }

    pub(super) fn feed(&mut self, world: &mut World) {
        let tick = world.tick() + 1;
        self.feeder.begin_tick();
        for pending in self.log.iter_mut().filter(|pending| pending.expected_tick == tick) {
            pending.is_predicted = true;
            self.feeder.feed(world, pending.command.clone());
        }
    }
}
