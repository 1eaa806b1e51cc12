//! The packets that a client sends.

use std::collections::VecDeque;

use super::state::ConnectedState;
use crate::protocol::{self, Claim, ClientMessage, ClockReading, MAX_PACKET, Update, put, size_of};

/// Each claim is sent with this many checkpoints' packets. After that it would come too late.
const CLAIM_REPEATS: usize = 3;
const PACKETS_PER_UPDATE: usize = 4;
/// The number of commands needs up to one more byte than zero did.
const LENGTH_SLACK: usize = 1;

pub(super) fn encode(message: &ClientMessage) -> Vec<u8> {
    let mut packet = Vec::new();
    put(&mut packet, message);
    packet
}

impl ConnectedState {
    /// Every command that the server has not run goes out again, the oldest in the first packet.
    pub(super) fn write_update(&mut self, tick: u64, packets: &mut VecDeque<Vec<u8>>) {
        let acknowledged = self.newest.checkpoint;
        let mut update = Update {
            acknowledged,
            clock: self
                .has_world
                .then(|| ClockReading { tick, offset: self.clock.offset_in_subticks(tick) }),
            fragments: self.reassembly.progress(),
            first_command: self.commands.run,
            ..Update::default()
        };
        for prediction in self.predictions.iter().rev().take(CLAIM_REPEATS) {
            let claim = Claim {
                checkpoint: prediction.checkpoint,
                state: protocol::digest(prediction.claimed_views.iter().map(|(_, view)| view)),
                events: prediction.claimed_events.clone(),
            };
            if size_of(&update) + size_of(&claim) < MAX_PACKET * 3 / 4 {
                update.claims.push(claim);
            }
        }
        let mut commands = self.commands.unacknowledged(tick).peekable();
        for _ in 0..PACKETS_PER_UPDATE {
            let mut room = MAX_PACKET - 1 - LENGTH_SLACK - size_of(&update);
            let mut batch = Vec::new();
            while let Some(command) = commands.next_if(|command| command.len() <= room) {
                room -= command.len();
                batch.push(command);
            }
            update.commands = batch.len() as u16;
            let first_command = update.first_command + batch.len() as u64;
            let next = Update { acknowledged, first_command, ..Update::default() };
            let mut packet = encode(&ClientMessage::Update(std::mem::replace(&mut update, next)));
            batch.iter().rev().for_each(|command| packet.extend_from_slice(command));
            packets.push_back(packet);
            if commands.peek().is_none() {
                break;
            }
        }
        self.needs_send = false;
    }
}
