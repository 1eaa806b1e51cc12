//! Packets from clients, none of which is trusted.

use std::num::NonZeroU16;

use super::{Server, ServerEvent, Stage};
use crate::protocol::{ClientMessage, Control, MAX_PACKET, Reader, VERSION, Welcome};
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
        client.packet_budget = client.packet_budget.checked_sub(1).ok_or(Disconnect::Flooding)?;
        if packet.len() > MAX_PACKET {
            return Err(Disconnect::Oversized);
        }
        // Another version's `Hello` may have a different layout, so only its start is read.
        if let Ok((0u8, version)) = Reader(packet).take()
            && version != VERSION
            && client.stage == Stage::AwaitingHello
        {
            return Err(Disconnect::OtherProtocol { server: VERSION, client: version });
        }
        let mut reader = Reader(packet);
        let message = reader.take()?;
        if !matches!(message, ClientMessage::Update(_)) {
            reader.finish()?;
        }
        match (message, client.stage) {
            (ClientMessage::Hello { .. }, Stage::Joined) => Ok(()),
            (ClientMessage::Hello { fingerprint, .. }, _)
                if fingerprint != content.fingerprint() =>
            {
                Err(Disconnect::OtherContent { server: content.fingerprint(), client: fingerprint })
            }
            (ClientMessage::Hello { sent_at_micros, .. }, _) => {
                client.stage = Stage::Welcomed;
                let options = self.world.options();
                let welcome = Welcome {
                    rate: options.tick_rate(),
                    still_ticks: options.still_ticks(),
                    interval: NonZeroU16::new(self.rates.interval as u16)
                        .unwrap_or(NonZeroU16::MIN),
                    rewinds: !self.options.rewind.is_empty(),
                    baseline: client.baseline(),
                    tick,
                    hello_sent_at_micros: sent_at_micros,
                };
                self.outbox.push(id, &mut client.stats, Control::Welcome(welcome).encode());
                Ok(())
            }
            (ClientMessage::Update(_), Stage::AwaitingHello) => Err(Disconnect::Malformed),
            (ClientMessage::Update(update), stage) => {
                if stage == Stage::Welcomed {
                    (client.stage, client.last_progress) = (Stage::Joined, tick);
                    self.connection_events.push_back(ServerEvent::Joined { client: id });
                    // Otherwise small actors would keep the memory of players that left. Sending
                    // the newcomer the world visits every actor anyway.
                    self.world.shrink_to_fit();
                }
                client.update(update, reader, tick, self.rates, self.world.content())
            }
            (ClientMessage::Disconnect, _) => Err(Disconnect::Left),
        }
    }
}
