//! The server and one client for each bot.

use std::time::Duration;

use prowess::{ActorId, Input, Time, World};
use prowess_net::{
    Client, ClientId, Conditions, Connection, ControlError, HEADER_BYTES, Server, Session,
    kbit_per_second,
};

use super::hits::HitCheck;
use super::{BotPlayer, NetStats, timed};
use crate::Kit;
use crate::bot::Navigation;

/// One client's running totals.
#[derive(Clone, Copy, Default)]
struct Totals {
    bytes_down: u64,
    bytes_up: u64,
    corrections: u64,
}

struct BotClient {
    id: ClientId,
    at_start: Totals,
    /// Kept here, since the server forgets a client that it has dropped.
    latest: Totals,
}

pub(super) struct Network {
    pub(super) session: Session,
    /// In the order of the seats, which is also that of their ids.
    clients: Vec<BotClient>,
    hits: HitCheck,
}

impl Network {
    /// Runs the world's still ticks, in which the clients connect.
    pub(super) fn connect(
        world: World,
        players: &[ActorId],
        conditions: Conditions,
        kit: &Kit,
    ) -> Result<Self, ControlError> {
        let still_ticks = world.options().still_ticks();
        let mut session = Session::new(Server::new(world, crate::server_options()));
        let mut clients = Vec::new();
        for &player in players {
            let id = session.join(conditions);
            session.server_mut().set_controller(player, id)?;
            clients.push(BotClient { id, at_start: Totals::default(), latest: Totals::default() });
        }
        (0..still_ticks).for_each(|_| session.step());
        let slowest_trip = conditions.round_trip.saturating_add(conditions.jitter);
        let hits = HitCheck::new(Time::from_seconds(slowest_trip.as_secs_f64()));
        let mut network = Self { session, clients, hits };
        network.collect_stats(kit);
        network.clients.iter_mut().for_each(|bot_client| bot_client.at_start = bot_client.latest);
        Ok(network)
    }

    pub(super) fn server(&self) -> &Server {
        self.session.server()
    }

    pub(super) fn clear_events(&mut self) {
        self.session.server_mut().clear_events();
    }

    /// Each bot thinks in its own client's world before each tick there. Returns how many inputs
    /// were refused.
    pub(super) fn step_clients(
        &mut self,
        bots: &mut [BotPlayer],
        navigation: &Navigation,
        inputs: &mut Vec<Input>,
        kit: &Kit,
        mut watch: impl FnMut(ActorId, &Client),
    ) -> u64 {
        let mut refused = 0;
        self.session.step_clients(|id, client| {
            let at = self.clients.binary_search_by_key(&id, |bot_client| bot_client.id).ok();
            let Some(BotPlayer { player, bot }) = at.and_then(|at| bots.get_mut(at)) else {
                return;
            };
            while client.is_tick_due() {
                if let Ok(actor) = client.world().actor(*player) {
                    bot.think(actor, navigation, inputs);
                }
                for input in inputs.drain(..) {
                    refused += u64::from(client.submit(*player, input).is_err());
                }
                client.step_with(|_| ());
            }
            if let Ok(shooter) = client.world().actor(*player) {
                self.hits.record_client(shooter, client.events(), kit);
            }
            watch(*player, client);
            client.clear_events();
        });
        refused
    }

    /// Returns how long the server worked.
    pub(super) fn step_server(&mut self, kit: &Kit) -> Duration {
        let work = timed(|| self.session.step_server(|_| ()));
        self.collect_stats(kit);
        work
    }

    fn collect_stats(&mut self, kit: &Kit) {
        while self.session.server_mut().poll_event().is_some() {}
        let server = self.session.server();
        self.hits.record_server(server.world().view(), server.events(), kit);
        for BotClient { id, latest, .. } in &mut self.clients {
            if let Some(stats) = server.stats(*id) {
                latest.bytes_down = stats.bytes_sent + HEADER_BYTES * stats.packets_sent;
                latest.bytes_up = stats.bytes_received + HEADER_BYTES * stats.packets_received;
            }
            if let Some(client) = self.session.client(*id) {
                latest.corrections = client.stats().corrections;
            }
        }
    }

    pub(super) fn stats(&self) -> NetStats {
        let now = self.server().world().now();
        let rate = |bytes: u64| {
            if now > Time::ZERO { kbit_per_second(bytes as f64, now.seconds()) } else { 0.0 }
        };
        let rates =
            self.clients.iter().map(|it| rate(it.latest.bytes_down - it.at_start.bytes_down));
        let bytes_up =
            self.clients.iter().map(|it| it.latest.bytes_up - it.at_start.bytes_up).sum();
        let corrections = |bot_client: &BotClient| {
            bot_client.latest.corrections - bot_client.at_start.corrections
        };
        let is_absent = |bot_client: &&BotClient| {
            let connection = self.session.client(bot_client.id).map(|client| client.connection());
            connection != Some(Connection::Playing) || self.server().stats(bot_client.id).is_none()
        };
        let hits = self.hits.count(now);
        NetStats {
            down_kbit_per_client: rates.clone().sum::<f64>() / self.clients.len() as f64,
            down_kbit_busiest_client: rates.fold(0.0, f64::max),
            up_kbit_per_client: rate(bytes_up) / self.clients.len() as f64,
            corrections: self.clients.iter().map(corrections).sum(),
            hits_predicted: hits.predicted,
            hits_confirmed: hits.confirmed,
            clients_absent: self.clients.iter().filter(is_absent).count() as u64,
        }
    }
}
