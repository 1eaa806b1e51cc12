//! A client's packets, and the start and end of its connection.

use std::time::Duration;

use prowess::WorldOptions;

use super::game::Game;
use super::{Client, updates};
use crate::Disconnect;
use crate::protocol::{Control, MAX_PACKET, Reader, Upstream, VERSION};

/// The longest gap between packets.
const KEEP_ALIVE: Duration = Duration::from_millis(100);

impl Client {
    /// Takes in a packet from the server. A bad one ends the connection.
    pub fn handle_packet(&mut self, packet: &[u8], now: Duration) {
        self.set_time(now);
        self.last_heard = self.now;
        if self.ended.is_none()
            && let Err(reason) = self.receive(packet)
        {
            self.end(reason);
        }
    }

    /// The next packet to send to the server.
    pub fn poll_packet(&mut self) -> Option<Vec<u8>> {
        if self.outbox.is_empty() && self.ended.is_none() {
            let is_overdue = self.last_sent.is_none_or(|sent| self.now >= sent + KEEP_ALIVE);
            match &mut self.game {
                Some(game) if is_overdue || game.has_news => {
                    game.write_update(self.shown.world.tick(), &mut self.outbox);
                }
                // The greeting carries the time, so it waits until the game has given one.
                None if is_overdue && self.epoch.is_some() => {
                    self.outbox.push_back(updates::encode(&Upstream::Hello {
                        version: VERSION,
                        fingerprint: self.shown.world.content().fingerprint(),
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
        (self.ended, self.game) = (Some(reason), None);
        self.outbox = std::iter::repeat_n(updates::encode(&Upstream::Bye), 3).collect();
        let shown = &mut self.shown;
        shown.ledger.settle(u64::MAX);
        let actors: Vec<_> =
            shown.world.view().actors_and_world().map(|actor| actor.id()).collect();
        shown.watch.note(&actors);
        actors.into_iter().for_each(|actor| _ = shown.world.forget(actor));
        shown.ledger.reconcile_all(shown.world.view());
        shown.world.attach(crate::timelines::Timelines::default());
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
        match (control, &mut self.game) {
            (Some(Control::Bye(reason)), _) => Err(reason),
            (Some(Control::Welcome(welcome)), None) => {
                let options = WorldOptions::new()
                    .with_tick_rate(welcome.rate)
                    .with_still_ticks(welcome.still_ticks);
                self.shown.world =
                    prowess::World::with_options(self.shown.world.content().clone(), options);
                self.game = Some(Game::new(&welcome, &self.options, self.now));
                Ok(())
            }
            (Some(Control::Fragment { checkpoint, index, count, bytes }), Some(game)) => {
                game.has_news = true;
                if checkpoint <= game.newest.checkpoint {
                    return Ok(());
                }
                let whole = game.reassembly.add(checkpoint, index.into(), count.into(), bytes)?;
                whole.map_or(Ok(()), |frame| game.apply_frame(&mut self.shown, &frame, self.now))
            }
            (None, Some(game)) => game.apply_frame(&mut self.shown, packet, self.now),
            (Some(Control::Welcome(_)), Some(_)) | (_, None) => Ok(()),
        }
    }
}
