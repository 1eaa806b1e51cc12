//! What one client has sent: its commands, claims and view times, and how early they come.

use std::collections::VecDeque;

use prowess::replication::Codec;
use prowess::{ActorId, Content, Input};

use super::input_loss::InputLoss;
use crate::Disconnect;
use crate::protocol::update::{ClockReading, Commands, Update};
use crate::protocol::{Cadence, Checkpoint, Claim, Command, MAX_INPUT_IN_FLIGHT, Reader, SUBTICKS};

/// Commands beyond this many in one tick wait for the next.
const COMMANDS_PER_TICK: usize = 256;
/// Of claims, and of view times. Enough for a client that runs two seconds early at 128 Hz.
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub(super) struct Inbox {
    commands: VecDeque<Command>,
    /// How many commands have been run.
    pub(super) run: u64,
    pub(super) late: u64,
    /// By the numbers of their checkpoints.
    claims: VecDeque<(u64, Claim)>,
    /// How far the client's view trailed each of its ticks, in subticks.
    view_lags: VecDeque<(u64, i64)>,
    newest_tick: Option<u64>,
    loss: InputLoss,
    /// The greatest clock offset that any packet needed since it was last reported.
    pub(super) needed_offset: Option<i64>,
}

/// Adds those of `items` that there is room for, which are for `newest` and each number before it.
fn extend<T: Copy>(sorted: &mut VecDeque<(u64, T)>, newest: u64, items: &[T]) {
    let numbered = items.iter().enumerate().rev().map(|(age, &item)| (newest - age as u64, item));
    sorted.extend(numbered.take(MOST_KEPT - sorted.len()));
}

impl Inbox {
    /// Takes out of an update what has come before, or too late for the server's `tick`. Commands after
    /// a gap go too, until a packet fills the gap.
    pub(super) fn drop_repeats(
        &self,
        update: &mut Update,
        commands: &mut Commands,
        cadence: Cadence,
        tick: u64,
    ) {
        let next = self.run + self.commands.len() as u64;
        let known = next.checked_sub(update.first_command).and_then(|known| known.try_into().ok());
        commands.drain(..known.unwrap_or(usize::MAX).min(commands.len()));
        update.first_command = next;

        let Some(reading) = update.clock else { return };
        let count =
            |newest: u64, known: u64| newest.saturating_sub(known).try_into().unwrap_or(usize::MAX);
        let claimed = self.claims.back().map_or(0, |&(own, _)| own).max(cadence.reached(tick).0);
        update.claims.truncate(count(cadence.reached(reading.tick).0, claimed));
        update
            .view_lags
            .truncate(count(reading.tick, self.view_lags.back().map_or(0, |&(own, _)| own)));
    }

    /// Takes commands that hold no repeats.
    pub(super) fn add_commands(
        &mut self,
        commands: &Commands,
        content: &Content,
    ) -> Result<(), Disconnect> {
        for &(tick, ref bytes) in commands {
            let (actor, input): (ActorId, Input) =
                Codec::with_short_ids(content, || Reader(bytes).take_last())?;
            input.validate(content).or(Err(Disconnect::Malformed))?;
            if self.commands.len() >= MAX_INPUT_IN_FLIGHT {
                return Err(Disconnect::Flooding);
            }
            self.commands.push_back(Command { tick, actor, input });
        }
        Ok(())
    }

    /// Takes the claims and view times of an update that came after the server's `tick`, and holds no
    /// repeats.
    pub(super) fn add_reports(&mut self, update: &Update, cadence: Cadence, tick: u64) {
        let Some(reading) = update.clock else { return };
        extend(&mut self.claims, cadence.reached(reading.tick).0, &update.claims);
        extend(&mut self.view_lags, reading.tick, &update.view_lags);
        self.record_timing(reading, cadence, tick);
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

    pub(super) fn take_claim(&mut self, checkpoint: Checkpoint) -> Option<Claim> {
        while self.claims.pop_front_if(|(own, _)| *own < checkpoint.0).is_some() {}
        self.claims.pop_front_if(|(own, _)| *own == checkpoint.0).map(|(_, claim)| claim)
    }

    /// In ticks: the lag of the view that the client reported for `tick`, or else for the last before.
    pub(super) fn view_lag(&mut self, tick: u64) -> Option<f64> {
        while self.view_lags.get(1).is_some_and(|&(next, _)| next <= tick) {
            self.view_lags.pop_front();
        }
        self.view_lags.front().map(|&(_, lag)| lag as f64 / SUBTICKS as f64)
    }

    /// Measures the needed clock offset from the oldest tick that this packet is the first to
    /// cover, so that loss and a client's slow frames count as well as delay.
    fn record_timing(&mut self, reading: ClockReading, cadence: Cadence, server_tick: u64) {
        if self.newest_tick >= Some(reading.tick) {
            return self.loss.record_overtaken(reading.sequence);
        }
        let first_new = self.newest_tick.replace(reading.tick).map_or(reading.tick, |old| old + 1);
        // On a link that loses some, it is taken to have come after as many losses as are likely.
        let updates = self.loss.record(reading.sequence);
        let ticks_each = (reading.tick - first_new).saturating_add(1) / u64::from(updates);
        let spared = u64::from(self.loss.repeats_needed().saturating_sub(updates));
        let reserve = spared * ticks_each.min(cadence.interval.get().into());
        let lateness = i128::from(server_tick) + 1 - i128::from(first_new) + i128::from(reserve);
        let needed = i128::from(reading.offset) + lateness * i128::from(SUBTICKS);
        self.needed_offset = self.needed_offset.max(needed.try_into().ok());
    }
}
