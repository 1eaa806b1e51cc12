//! A client's packets, and the start and end of its connection.

use std::time::Duration;

use prowess::WorldOptions;

use super::state::ConnectedState;
use super::{Client, updates};
use crate::Disconnect;
use crate::protocol::repeats::Reference;
use crate::protocol::{ClientMessage, Control, MAX_PACKET, Reader, VERSION};
use crate::rewind::Screens;

/// The longest gap between packets.
const KEEP_ALIVE: Duration = Duration::from_millis(100);

impl Client {
    /// Takes in a packet from the server. A bad one ends the connection.
    pub fn handle_packet(&mut self, packet: &[u8], now: Duration) {
        self.finish_request();
        self.set_time(now);
        self.last_received = self.now;
        if self.ended.is_none()
            && let Err(reason) = self.receive(packet)
        {
            self.end(reason);
        }
    }

    /// The next packet to send to the server.
    pub fn poll_packet(&mut self) -> Option<Vec<u8>> {
        self.finish_request();
        if self.outbox.is_empty() && self.ended.is_none() && !self.is_held {
            let tick = self.output.world.tick();
            let is_overdue = self.last_sent.is_none_or(|sent| self.now >= sent + KEEP_ALIVE);
            match &mut self.connected {
                Some(connected) if is_overdue || connected.pacing.is_due(tick) => {
                    connected.write_update(tick, self.now, &mut self.outbox);
                }
                // `Hello` carries the time, so it waits until the game has given one.
                None if is_overdue && self.epoch.is_some() => {
                    self.outbox.push_back(updates::encode(&ClientMessage::Hello {
                        version: VERSION,
                        fingerprint: self.output.world.content().fingerprint(),
                        host_fingerprint: self.output.world.view().host_fingerprint(),
                        sent_at_micros: self.now.as_micros() as u64,
                    }));
                }
                _ => return None,
            }
            self.last_sent = Some(self.now);
        }
        self.outbox.pop_front()
    }

    /// Leaves. Send the last packets, so that the server does not have to wait for its timeout.
    pub fn disconnect(&mut self) {
        self.end(Disconnect::Left);
    }

    /// Ends the connection for a reason that the transport found, unless it has ended already.
    ///
    /// Every actor is reported as despawned, so that nothing is left playing.
    pub fn end(&mut self, reason: Disconnect) {
        if self.ended.is_some() {
            return;
        }
        self.ended = Some(reason);
        self.outbox = std::iter::repeat_n(updates::encode(&ClientMessage::Disconnect), 3).collect();
        self.forget_world();
    }

    fn forget_world(&mut self) {
        self.connected = None;
        let output = &mut self.output;
        output.ledger.close_up_to(u64::MAX);
        let actors: Vec<_> =
            output.world.view().actors_and_world().map(|actor| actor.id()).collect();
        output.changed_for_game.record(&actors);
        actors.into_iter().for_each(|actor| _ = output.world.forget(actor));
        output.ledger.reconcile_all(output.world.view());
        Screens::attach(&mut output.world, false);
    }

    pub(super) fn set_time(&mut self, now: Duration) {
        self.now = self.now.max(now.saturating_sub(*self.epoch.get_or_insert(now)));
    }

    fn receive(&mut self, packet: &[u8]) -> Result<(), Disconnect> {
        if packet.len() > MAX_PACKET {
            return Err(Disconnect::Oversized);
        }
        let control = match packet {
            [Control::MARK, rest @ ..] => Some(Reader(rest).take_last()?),
            _ => None,
        };
        self.is_held = matches!(control, Some(Control::Hold)) && self.connected.is_some();
        match (control, &mut self.connected) {
            (Some(Control::Disconnect(reason)), _) => Err(reason),
            (Some(Control::Restart(epoch)), _) if epoch.is_after(self.server_epoch) => {
                (self.server_epoch, self.last_sent) = (epoch, None);
                self.forget_world();
                Ok(())
            }
            (Some(Control::Welcome(welcome)), None)
                if !self.server_epoch.is_after(welcome.epoch) =>
            {
                self.server_epoch = welcome.epoch;
                let options = WorldOptions::new()
                    .with_tick_rate(welcome.rate)
                    .with_still_ticks(welcome.still_ticks);
                let mut world =
                    prowess::World::with_options(self.output.world.content().clone(), options);
                world.inherit_attachments(&mut self.output.world);
                self.output.world = world;
                Screens::attach(&mut self.output.world, welcome.rewinds_places);
                self.connected = Some(ConnectedState::new(&welcome, &self.options, self.now));
                Ok(())
            }
            (
                Some(Control::Fragment { epoch, checkpoint, index, count, bytes }),
                Some(connected),
            ) => {
                connected.pacing.hurry();
                if epoch != connected.epoch || checkpoint <= connected.newest.checkpoint {
                    return Ok(());
                }
                let whole = connected.reassembly.add(checkpoint, index, count, bytes)?;
                whole.map_or(Ok(()), |frame| {
                    connected.apply_frame(&mut self.output, &frame, self.now)
                })
            }
            (None, Some(connected)) => match Reference::read(packet) {
                Some(reference) => connected.apply_reference(&mut self.output, reference, self.now),
                None => connected.apply_frame(&mut self.output, packet, self.now),
            },
            (Some(Control::Welcome(_) | Control::Restart(_) | Control::Hold), _) | (_, None) => {
                Ok(())
            }
        }
    }
}
