//! The packet in which a client sends its input, and says what it has received and predicted.

use smallvec::SmallVec;

use super::bits::{BitReader, BitWriter};
use super::{Checkpoint, Claim, Epoch, MAX_PACKET, patch};
use crate::{BytesByKind, Disconnect};

/// The low bits of its first byte, which no [`ClientMessage`](super::ClientMessage) has.
const MARK: u8 = 0b11;
/// What the commands of one packet may come to, once their patches are applied.
const COMMAND_BYTES: usize = 8 * MAX_PACKET;
/// A command is a patch to one of this many before it.
const REFERENCES: usize = 4;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Update {
    pub(crate) epoch: Epoch,
    /// The frames that came, newest first, back to the last baseline that the server named. The
    /// client will accept none in between.
    pub(crate) received: SmallVec<[Checkpoint; 16]>,
    /// How long ago the newest came, in subticks.
    pub(crate) held: u64,
    pub(crate) clock: Option<ClockReading>,
    /// How far its view trailed each of its last ticks, in subticks, newest first.
    pub(crate) view_lags: SmallVec<[i64; 16]>,
    /// For the checkpoints up to the one in `clock`, newest first.
    pub(crate) claims: SmallVec<[Claim; 4]>,
    pub(crate) fragments: Option<Progress>,
    /// How many commands the client sent before the first in this packet.
    pub(crate) first_command: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClockReading {
    /// The newest tick that the client has run.
    pub(crate) tick: u64,
    /// How far its ticks were ahead of its own clock then, in subticks.
    pub(crate) offset: i64,
    /// Counts the updates that had new ticks. Only its low bits are sent.
    pub(crate) sequence: u8,
}

impl ClockReading {
    pub(crate) const SEQUENCE_BITS: u32 = 3;
}

/// Which fragments of a large frame have come.
#[derive(Debug, PartialEq)]
pub(crate) struct Progress {
    pub(crate) checkpoint: Checkpoint,
    /// All before this one have.
    pub(crate) first_missing: usize,
    /// For some of those from it on.
    pub(crate) arrived: Vec<bool>,
}

/// A tick, with an actor and its input as bytes.
pub(crate) type EncodedCommand<'a> = (u64, &'a [u8]);

pub(crate) type Commands = SmallVec<[(u64, SmallVec<[u8; 32]>); 16]>;

impl Update {
    pub(crate) fn is_one(packet: &[u8]) -> bool {
        packet.first().is_some_and(|byte| byte & MARK == MARK)
    }

    /// Gives the packet, and how many of `commands` fit in it.
    pub(crate) fn write(&self, commands: &[EncodedCommand<'_>]) -> (Vec<u8>, usize) {
        let mut packet = BitWriter::with_capacity(128);
        packet.bits(MARK.into(), 2);
        packet.bits(self.epoch.0.into(), Epoch::BITS);
        self.write_acknowledgements(&mut packet);
        if let (true, Some(clock)) = (packet.flag(self.clock.is_some()), self.clock) {
            packet.number(clock.tick, 16);
            packet.signed(clock.offset, 14);
            let sequence = clock.sequence % (1 << ClockReading::SEQUENCE_BITS);
            packet.bits(sequence.into(), ClockReading::SEQUENCE_BITS);
            packet.count(self.claims.len(), 1);
            self.claims.iter().for_each(|claim| claim.write(&mut packet));
            packet.count(self.view_lags.len(), 2);
            let mut last = None;
            for &lag in &self.view_lags {
                let order = if last.is_none() { 9 } else { 0 };
                packet.signed(lag.wrapping_sub(last.replace(lag).unwrap_or_default()), order);
            }
        }
        let count = self.write_commands(commands, &mut packet);
        packet.flag(false);
        (packet.to_bytes(), count)
    }

    fn write_acknowledgements(&self, packet: &mut BitWriter) {
        packet.count(self.received.len(), 3);
        if let Some(newest) = self.received.first() {
            packet.number(newest.0, 14);
            packet.number(self.held, 5);
        }
        self.received.array_windows().for_each(|[next, own]| packet.number(next.0 - own.0 - 1, 0));
        if let (true, Some(progress)) = (packet.flag(self.fragments.is_some()), &self.fragments) {
            packet.number(progress.checkpoint.0, 14);
            packet.count(progress.first_missing, 4);
            packet.count(progress.arrived.len(), 4);
            progress.arrived.iter().for_each(|&has_come| _ = packet.flag(has_come));
        }
    }

    fn write_commands(&self, commands: &[EncodedCommand<'_>], packet: &mut BitWriter) -> usize {
        let (mut last_tick, mut total) = (self.clock.map_or(0, |clock| clock.tick), 0);
        for (at, &(tick, bytes)) in commands.iter().enumerate() {
            let start = packet.len();
            packet.flag(true);
            if at == 0 {
                packet.number(self.first_command, 13);
            }
            if !packet.flag(tick == last_tick.wrapping_add(1)) {
                packet.signed(tick.wrapping_sub(last_tick).cast_signed(), 0);
            }
            let earlier = commands[..at].iter().rev().take(REFERENCES).map(|(_, bytes)| *bytes);
            let likeness = |(age, old): &(usize, &[u8])| (patch::common_prefix(old, bytes), !*age);
            let (age, old) = earlier.enumerate().max_by_key(likeness).unwrap_or_default();
            packet.count(age, 0);
            patch::write(packet, old, bytes);
            (last_tick, total) = (tick, total + bytes.len());
            if packet.len() >= 8 * MAX_PACKET || total > COMMAND_BYTES {
                packet.truncate(start);
                return at;
            }
        }
        commands.len()
    }

    /// Also gives its commands, and counts its bytes in `counts`.
    pub(crate) fn read(
        packet: &[u8],
        counts: &mut BytesByKind,
    ) -> Result<(Self, Commands), Disconnect> {
        let reader = &mut BitReader::new(packet);
        reader.bits(2)?;
        let mut update = Self { epoch: Epoch(reader.bits(Epoch::BITS)? as u8), ..Self::default() };
        update.read_acknowledgements(reader)?;
        let (mut claims_start, mut claims_end) = (reader.bytes_read(), reader.bytes_read());
        if reader.flag()? {
            let (tick, offset) = (reader.number(16)?, reader.signed(14)?);
            let sequence = reader.bits(ClockReading::SEQUENCE_BITS)? as u8;
            update.clock = Some(ClockReading { tick, offset, sequence });
            claims_start = reader.bytes_read();
            for _ in 0..reader.count(1)? {
                update.claims.push(Claim::read(reader)?);
            }
            claims_end = reader.bytes_read();
            for _ in 0..reader.count(2)? {
                let (last, order) = update.view_lags.last().map_or((0, 9), |&last| (last, 0));
                update.view_lags.push(reader.signed(order)?.wrapping_add(last));
            }
        }
        let commands = update.read_commands(reader)?;
        counts.overhead += claims_start as u64;
        counts.claims += (claims_end - claims_start) as u64;
        counts.input += (packet.len() - claims_end) as u64;
        reader.finish().and(Ok((update, commands)))
    }

    fn read_acknowledgements(&mut self, reader: &mut BitReader<'_>) -> Result<(), Disconnect> {
        for _ in 0..reader.count(3)? {
            let Some(next) = self.received.last() else {
                self.received.push(Checkpoint(reader.number(14)?));
                self.held = reader.number(5)?;
                continue;
            };
            let own = next.0.checked_sub(reader.number(0)?).and_then(|own| own.checked_sub(1));
            self.received.push(Checkpoint(own.ok_or(Disconnect::Malformed)?));
        }
        if reader.flag()? {
            let (checkpoint, first_missing) = (Checkpoint(reader.number(14)?), reader.count(4)?);
            let arrived = (0..reader.count(4)?).map(|_| reader.flag()).collect::<Result<_, _>>()?;
            self.fragments = Some(Progress { checkpoint, first_missing, arrived });
        }
        Ok(())
    }

    fn read_commands(&mut self, reader: &mut BitReader<'_>) -> Result<Commands, Disconnect> {
        let (mut tick, mut total) = (self.clock.map_or(0, |clock| clock.tick), 0);
        let (mut commands, mut bytes) = (Commands::new(), Vec::with_capacity(64));
        while reader.flag()? {
            if commands.is_empty() {
                self.first_command = reader.number(13)?;
            }
            tick = tick.wrapping_add_signed(if reader.flag()? { 1 } else { reader.signed(0)? });
            let old = commands.iter().rev().nth(reader.count(0)?).map_or(&[][..], |(_, old)| old);
            bytes.clear();
            patch::apply_into(reader, old, &mut bytes)?;
            total += bytes.len();
            if total > COMMAND_BYTES {
                return Err(Disconnect::Malformed);
            }
            commands.push((tick, SmallVec::from_slice(&bytes)));
        }
        Ok(commands)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_that_is_the_same_as_on_the_tick_before_costs_half_a_byte() {
        let size = |ticks| {
            let commands = Vec::from_iter((0..ticks).map(|tick| (tick, &[1, 9, 4, 200, 7][..])));
            Update::default().write(&commands).0.len()
        };
        assert_eq!(size(101) - size(1), 50);
    }
}
