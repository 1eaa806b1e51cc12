//! Packets from clients, none of which is trusted.

use super::connection::Stage;
use super::{Server, ServerEvent};
use crate::protocol::update::{Commands, Update};
use crate::protocol::{ClientMessage, Control, MAX_PACKET, Reader, VERSION, Welcome};
use crate::{ClientId, Disconnect};

const LARGE_WORLD: usize = 5000;

impl Server {
    /// Takes in a packet. A bad one ends that client's connection, as [`poll_event`](Self::poll_event)
    /// then reports. One from a client that is not connected is ignored.
    pub fn handle_packet(&mut self, client: ClientId, packet: &[u8]) {
        self.handle(client, packet, |_, _| ());
    }

    /// Like [`handle_packet`](Self::handle_packet), for a recording. It returns a packet that would have
    /// had the same effect, without what the client repeated from earlier ones.
    pub fn handle_and_trim(&mut self, client: ClientId, packet: &[u8]) -> Vec<u8> {
        let mut trimmed = None;
        self.handle(client, packet, |update, commands| {
            let all = Vec::from_iter(commands.iter().map(|(tick, bytes)| (*tick, &bytes[..])));
            let (shorter, count) = update.write(&all);
            trimmed = (count == all.len() && shorter.len() < packet.len()).then_some(shorter);
        });
        trimmed.unwrap_or_else(|| packet.into())
    }

    /// If the packet is an update, `watch` is shown what is new in it.
    fn handle(&mut self, client: ClientId, packet: &[u8], watch: impl FnOnce(&Update, &Commands)) {
        match self.receive(client, packet, watch) {
            Ok(()) => {}
            Err(Disconnect::Left) => _ = self.remove(client, Disconnect::Left),
            Err(reason) => self.disconnect(client, reason),
        }
    }

    fn receive(
        &mut self,
        id: ClientId,
        packet: &[u8],
        watch: impl FnOnce(&Update, &Commands),
    ) -> Result<(), Disconnect> {
        let Some(client) = self.clients.get_mut(&id) else { return Ok(()) };
        let (tick, content) = (self.world.tick(), self.world.content());
        client.stats.packets_received += 1;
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
        if Update::is_one(packet) {
            return self.receive_update(id, packet, watch);
        }
        match (Reader(packet).take_last()?, client.stage) {
            (ClientMessage::Hello { .. }, Stage::Joined) => Ok(()),
            (ClientMessage::Hello { fingerprint, .. }, _)
                if fingerprint != content.fingerprint() =>
            {
                Err(Disconnect::OtherContent { server: content.fingerprint(), client: fingerprint })
            }
            (ClientMessage::Hello { host_fingerprint, .. }, _)
                if host_fingerprint != self.world.view().host_fingerprint() =>
            {
                Err(Disconnect::OtherHostTypes)
            }
            (ClientMessage::Hello { sent_at_micros, .. }, _) => {
                client.stage = Stage::Welcomed;
                let options = self.world.options();
                let welcome = Welcome {
                    rate: options.tick_rate(),
                    still_ticks: options.still_ticks(),
                    cadence: client.cadence,
                    epoch: client.epoch,
                    baseline_origin: client.baseline_origin,
                    rewinds_places: self.options.rewinds_places,
                    baseline: client.baseline(),
                    tick,
                    hello_sent_at_micros: sent_at_micros,
                };
                self.outbox.push(id, &mut client.stats, Control::Welcome(welcome).encode());
                Ok(())
            }
            (ClientMessage::Disconnect, _) => Err(Disconnect::Left),
        }
    }

    fn receive_update(
        &mut self,
        id: ClientId,
        packet: &[u8],
        watch: impl FnOnce(&Update, &Commands),
    ) -> Result<(), Disconnect> {
        let Some(client) = self.clients.get_mut(&id) else { return Ok(()) };
        let (mut update, mut commands) = Update::read(packet, &mut client.stats.received)?;
        let tick = self.world.tick();
        match client.stage {
            Stage::AwaitingHello => return Err(Disconnect::Malformed),
            stage if stage == Stage::Restarting || update.epoch != client.epoch => return Ok(()),
            Stage::Welcomed => (client.stage, client.last_progress) = (Stage::Joined, tick),
            _ => {}
        }
        if !std::mem::replace(&mut client.has_joined, true) {
            self.connection_events.push_back(ServerEvent::Joined { client: id });
            // Otherwise small actors would keep the memory of players that left. That matters less
            // in a large world, where it would take too long.
            if self.world.view().actor_count() < LARGE_WORLD {
                self.world.shrink_to_fit();
            }
        }
        update.received.retain(|checkpoint| *checkpoint > client.baseline());
        client.inbox.drop_repeats(&mut update, &mut commands, client.cadence, tick);
        watch(&update, &commands);
        client.inbox.add_commands(&commands, self.world.content())?;
        client.update(&update, tick, self.rates)
    }
}
