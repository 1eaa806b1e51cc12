//! The packets that a client sends.

use std::collections::VecDeque;

use super::game::Game;
use crate::protocol::{self, Claim, ClockReading, MAX_PACKET, Update, Upstream, put, size_of};

/// Each claim is sent with this many checkpoints' packets. After that it would come too late.
const CLAIM_REPEATS: usize = 3;
const PACKETS_PER_UPDATE: usize = 4;
/// The list of commands needs up to one more byte for its length than it did empty.
const LENGTH_SLACK: usize = 1;

pub(super) fn encode(message: &Upstream) -> Vec<u8> {
    let mut packet = Vec::new();
    put(&mut packet, message);
    packet
}

impl Game {
    /// Every command that the server has not run goes out again, oldest first.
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
        for forecast in self.forecasts.iter().rev().take(CLAIM_REPEATS) {
            let claim = Claim {
                checkpoint: forecast.checkpoint,
                state: protocol::digest(forecast.claimed_views.iter().map(|(_, view)| view)),
                events: forecast.claimed_events.clone(),
            };
            if size_of(&update) + size_of(&claim) < MAX_PACKET * 3 / 4 {
                update.claims.push(claim);
            }
        }
        let mut commands = self.commands.unacknowledged(tick).peekable();
        for _ in 0..PACKETS_PER_UPDATE {
            let mut room = MAX_PACKET - 1 - LENGTH_SLACK - size_of(&update);
            while let Some(command) = commands.next_if(|command| size_of(command) <= room) {
                room -= size_of(command);
                update.commands.push(command.clone());
            }
            let first_command = update.first_command + update.commands.len() as u64;
            let next = Update { acknowledged, first_command, ..Update::default() };
            packets.push_back(encode(&Upstream::Update(std::mem::replace(&mut update, next))));
            if commands.peek().is_none() {
                break;
            }
        }
        self.has_news = false;
    }
}
