//! What one client has sent: its commands, its claims, and how early they come.

use std::collections::VecDeque;

use prowess::Content;
use prowess::replication::Codec;

use crate::Disconnect;
use crate::protocol::{
    Checkpoint, Claim, ClockReading, Command, MAX_INPUT_IN_FLIGHT, Reader, SUBTICKS,
};

/// Commands beyond this many in one tick wait for the next.
const COMMANDS_PER_TICK: usize = 256;
/// Enough for a client that runs two seconds early at the highest send rate.
const MAX_CLAIMS: usize = 256;

#[derive(Default)]
pub(super) struct Inbox {
    commands: VecDeque<Command>,
    /// How many commands have been run.
    pub(super) run: u64,
    pub(super) late: u64,
    /// Sorted by checkpoint.
    claims: VecDeque<Claim>,
    newest_tick: Option<u64>,
    /// The greatest clock offset that any packet needed since it was last reported.
    pub(super) needed_offset: Option<i64>,
}

impl Inbox {
    /// Reads only the new ones of `count` commands. Commands after a gap are ignored until a packet
    /// fills the gap.
    pub(super) fn add_commands(
        &mut self,
        first: u64,
        count: u16,
        mut newest_first: Reader<'_>,
        content: &Content,
    ) -> Result<(), Disconnect> {
        let held = self.commands.len();
        let Some(known) = (self.run + held as u64).checked_sub(first) else { return Ok(()) };
        for _ in known..count.into() {
            let command: Command = Codec::with_short_ids(content, || newest_first.take())?;
            command.input.validate(content).or(Err(Disconnect::Malformed))?;
            if self.commands.len() >= MAX_INPUT_IN_FLIGHT {
                return Err(Disconnect::Flooding);
            }
            self.commands.insert(held, command);
        }
        if known == 0 { newest_first.finish() } else { Ok(()) }
    }

    /// How many commands are due on `tick`, including late ones. None runs early.
    pub(super) fn count_due(&self, tick: u64) -> usize {
        let soonest = self.commands.iter().take(COMMANDS_PER_TICK);
        soonest.take_while(|command| command.tick <= tick).count()
    }

    /// The oldest command, to run on `tick`.
    pub(super) fn take_next(&mut self, tick: u64) -> Option<Command> {
        let command = self.commands.pop_front()?;
        self.run += 1;
        self.late += u64::from(command.tick < tick);
        Some(command)
    }

    pub(super) fn add_claim(&mut self, claim: Claim, passed: Checkpoint) {
        if claim.checkpoint > passed
            && self.claims.len() < MAX_CLAIMS
            && let Err(at) =
                self.claims.binary_search_by_key(&claim.checkpoint, |known| known.checkpoint)
        {
            self.claims.insert(at, claim);
        }
    }

    pub(super) fn take_claim(&mut self, checkpoint: Checkpoint) -> Option<Claim> {
        while self.claims.pop_front_if(|claim| claim.checkpoint < checkpoint).is_some() {}
        self.claims.pop_front_if(|claim| claim.checkpoint == checkpoint)
    }

    /// Measures the needed clock offset from the oldest tick that this packet is the first to
    /// cover, so that loss and a client's slow frames count as well as delay.
    pub(super) fn record_timing(&mut self, reading: ClockReading, server_tick: u64) {
        if self.newest_tick >= Some(reading.tick) {
            return;
        }
        let first_new = self.newest_tick.replace(reading.tick).map_or(reading.tick, |old| old + 1);
        let lateness = i128::from(server_tick) + 1 - i128::from(first_new);
        let needed = i128::from(reading.offset) + lateness * i128::from(SUBTICKS);
        self.needed_offset = self.needed_offset.max(needed.try_into().ok());
    }
}
