//! Packets from clients, none of which is trusted.

use std::num::NonZeroU16;

use super::{Server, ServerEvent, Stage};
use crate::protocol::{Control, MAX_PACKET, Reader, Upstream, VERSION, Welcome};
use crate::{ClientId, Disconnect};

impl Server {
    /// Takes in a packet. A bad one ends that client's connection, as [`poll_event`](Self::poll_event)
    /// then reports. One from a client that is not connected is ignored.
    pub fn handle_packet(&mut self, client: ClientId, packet: &[u8]) {
        match self.receive(client, packet) {
            Ok(()) => {}
            Err(Disconnect::Left) => _ = self.remove(client, Disconnect::Left),
            Err(reason) => self.disconnect(client, reason),
        }
    }

    fn receive(&mut self, id: ClientId, packet: &[u8]) -> Result<(), Disconnect> {
        let Some(client) = self.clients.get_mut(&id) else { return Ok(()) };
        let (tick, content) = (self.world.tick(), self.world.content());
        client.stats.bytes_received += packet.len() as u64;
        client.allowance = client.allowance.checked_sub(1).ok_or(Disconnect::Flooding)?;
        if packet.len() > MAX_PACKET {
            return Err(Disconnect::Oversized);
        }
        // Another version's greeting may go on differently, so only its start is read.
        if let Ok((0u8, version)) = Reader(packet).take()
            && version != VERSION
            && client.stage == Stage::AwaitingHello
        {
            return Err(Disconnect::OtherProtocol { server: VERSION, client: version });
        }
        let mut reader = Reader(packet);
        let message = reader.take()?;
        if !matches!(message, Upstream::Update(_)) {
            reader.finish()?;
        }
        match (message, client.stage) {
            (Upstream::Hello { .. }, Stage::Joined) => Ok(()),
            (Upstream::Hello { fingerprint, .. }, _) if fingerprint != content.fingerprint() => {
                Err(Disconnect::OtherContent { server: content.fingerprint(), client: fingerprint })
            }
            (Upstream::Hello { sent_at_micros, .. }, _) => {
                client.stage = Stage::Welcomed;
                let options = self.world.options();
                let welcome = Welcome {
                    rate: options.tick_rate(),
                    still_ticks: options.still_ticks(),
                    interval: NonZeroU16::new(self.pace.interval as u16).unwrap_or(NonZeroU16::MIN),
                    rewinds: !self.options.rewind.is_empty(),
                    baseline: client.baseline(),
                    tick,
                    hello_sent_at_micros: sent_at_micros,
                };
                self.outbox.push(id, &mut client.stats, Control::Welcome(welcome).encode());
                Ok(())
            }
            (Upstream::Update(_), Stage::AwaitingHello) => Err(Disconnect::Malformed),
            (Upstream::Update(update), stage) => {
                if stage == Stage::Welcomed {
                    (client.stage, client.last_progress) = (Stage::Joined, tick);
                    self.comings_and_goings.push_back(ServerEvent::Joined { client: id });
                    // Or each player that left would leave its memory to some small actor. Sending
                    // the newcomer the world visits every actor anyway.
                    self.world.shrink_to_fit();
                }
                client.update(update, reader, tick, self.pace, self.world.content())
            }
            (Upstream::Bye, _) => Err(Disconnect::Left),
        }
    }
}
