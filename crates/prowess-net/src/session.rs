//! A server and its clients in one process, joined by simulated links and a virtual clock.

use std::collections::BTreeMap;
use std::time::Duration;

use prowess::Sim;

use crate::{Client, ClientId, ClientOptions, Conditions, Link, Server};

struct LinkedClient {
    client: Client,
    up: Link,
    down: Link,
}

/// A whole networked game that never waits, for tests and for trying a bad network on one machine.
///
/// The same calls give the same results. Events pile up on the server and on each client until
/// they are cleared.
pub struct Session {
    server: Server,
    clients: BTreeMap<ClientId, LinkedClient>,
    joins: u64,
    ticks: u64,
    captured: Option<Vec<(ClientId, Vec<u8>)>>,
}

impl Session {
    /// A session with no clients yet.
    ///
    /// A secret seed that the server drew is replaced by the default one. Rolls that the server has
    /// already made stand, so give its world a seed if setting it up makes any.
    pub fn new(mut server: Server) -> Self {
        server.make_reproducible();
        Self { server, clients: BTreeMap::new(), joins: 0, ticks: 0, captured: None }
    }

    /// Connects a new client with the server's content and the default options.
    pub fn join(&mut self, conditions: Conditions) -> ClientId {
        let client = Client::new(self.server.world().content().clone(), ClientOptions::new());
        self.join_with(client, conditions)
    }

    /// Connects a client that the caller made.
    pub fn join_with(&mut self, client: Client, conditions: Conditions) -> ClientId {
        self.joins += 1;
        while self.clients.contains_key(&ClientId(self.joins)) {
            self.joins += 1;
        }
        let id = ClientId(self.joins);
        self.join_as(id, client, conditions);
        id
    }

    /// Connects a client under an id of the caller's choice, as for a player who comes back. It
    /// replaces any client with that id.
    pub fn join_as(&mut self, id: ClientId, client: Client, conditions: Conditions) {
        let [up, down] = [0, 1].map(|direction| Link::new(conditions, id.0 << 1 | direction));
        self.clients.insert(id, LinkedClient { client, up, down });
        self.server.connect(id);
    }

    /// Removes a client without telling the server, as a crash would, and returns it.
    pub fn unplug(&mut self, client: ClientId) -> Option<Client> {
        self.clients.remove(&client).map(|linked| linked.client)
    }

    /// Changes both directions of a client's link.
    pub fn set_conditions(&mut self, client: ClientId, conditions: Conditions) {
        if let Some(linked) = self.clients.get_mut(&client) {
            linked.up.set_conditions(conditions);
            linked.down.set_conditions(conditions);
        }
    }

    /// The server.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The server, to command.
    pub fn server_mut(&mut self) -> &mut Server {
        &mut self.server
    }

    /// One client.
    pub fn client(&self, client: ClientId) -> Option<&Client> {
        self.clients.get(&client).map(|linked| &linked.client)
    }

    /// One client, to give input to.
    pub fn client_mut(&mut self, client: ClientId) -> Option<&mut Client> {
        self.clients.get_mut(&client).map(|linked| &mut linked.client)
    }

    /// The virtual time, which moves by one tick with each step.
    pub fn now(&self) -> Duration {
        let rate = self.server.world().options().tick_rate();
        Duration::from_secs_f64(rate.time_of(self.ticks).seconds())
    }

    /// Gives the packets that the server has sent since the last call. The first call starts keeping them.
    pub fn take_sent(&mut self) -> Vec<(ClientId, Vec<u8>)> {
        self.captured.replace(Vec::new()).unwrap_or_default()
    }

    /// Lets one tick's time pass: every client runs the ticks that are due, and then the server one.
    pub fn step(&mut self) {
        self.step_with(|_, client| while client.step_with(|_| ()).is_some() {}, |_| ());
    }

    /// Steps until `duration` has passed.
    pub fn run_for(&mut self, duration: Duration) {
        let end = self.now().saturating_add(duration);
        while self.now() < end {
            self.step();
        }
    }

    /// Like [`step`](Self::step), with `play` to run each client's due ticks, and `commands` run
    /// inside the server's.
    pub fn step_with<T>(
        &mut self,
        play: impl FnMut(ClientId, &mut Client),
        commands: impl FnOnce(&mut Sim<'_>) -> T,
    ) -> T {
        self.step_clients(play);
        self.step_server(commands)
    }

    /// The first half of [`step_with`](Self::step_with): the time passes, and the clients play.
    pub fn step_clients(&mut self, mut play: impl FnMut(ClientId, &mut Client)) {
        self.ticks += 1;
        let now = self.now();
        for (&id, LinkedClient { client, up, down }) in &mut self.clients {
            while let Some(packet) = down.receive(now) {
                client.handle_packet(&packet, now);
            }
            client.update(now);
            play(id, client);
            while let Some(packet) = client.poll_packet() {
                up.send(&packet, now);
            }
        }
    }

    /// The second half of [`step_with`](Self::step_with): the server receives, steps and sends.
    pub fn step_server<T>(&mut self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        let now = self.now();
        for (&id, LinkedClient { up, .. }) in &mut self.clients {
            while let Some(packet) = up.receive(now) {
                self.server.handle_packet(id, &packet);
            }
        }
        let result = self.server.step_with(commands);
        while let Some((id, packet)) = self.server.poll_packet() {
            self.clients.get_mut(&id).into_iter().for_each(|linked| linked.down.send(&packet, now));
            self.captured.iter_mut().for_each(|captured| captured.push((id, packet.clone())));
        }
        result
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").field("server", &self.server).finish_non_exhaustive()
    }
}
