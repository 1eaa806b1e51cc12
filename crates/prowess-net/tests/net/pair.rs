//! A server and one client, each with a schedule of its own.

use std::time::Duration;

use prowess::{ActorId, Input, World};
use prowess_net::*;

use crate::rig::{content, spawn_hero};

pub const ID: ClientId = ClientId(1);

pub struct Pair {
    pub server: Server,
    pub client: Client,
    pub hero: ActorId,
    pub up: Link,
    pub down: Link,
    /// How fast the client's clock runs.
    pub clock_rate: f64,
    /// The lengths of the client's frames in milliseconds, which repeat.
    pub frames: Vec<u64>,
    /// The server does nothing, and does not catch up afterwards.
    pub is_stalled: bool,
    /// The server holds its clients in place of each tick.
    pub is_paused: bool,
    /// What the player does in the next frame.
    pub input: Vec<Input>,
    milliseconds: u64,
    next_frame: u64,
}

impl Pair {
    pub fn new(conditions: &str) -> Self {
        let mut world = World::new(content(""));
        world.set_seed(0);
        let (hero, client) =
            (spawn_hero(&mut world), Client::new(world.content().clone(), ClientOptions::new()));
        let mut server = Server::new(world, ServerOptions::new());
        server.connect(ID);
        server.set_controller(hero, ID).unwrap();
        let [up, down] = [0, 1].map(|stream| Link::new(conditions.parse().unwrap(), stream));
        Self {
            server,
            client,
            hero,
            up,
            down,
            clock_rate: 1.0,
            frames: vec![16],
            is_stalled: false,
            is_paused: false,
            input: Vec::new(),
            milliseconds: 0,
            next_frame: 0,
        }
    }

    pub fn set_link(&mut self, conditions: &str) {
        self.up.set_conditions(conditions.parse().unwrap());
        self.down.set_conditions(conditions.parse().unwrap());
    }

    pub fn run(&mut self, milliseconds: u64) {
        for _ in 0..milliseconds {
            self.milliseconds += 1;
            let now = Duration::from_millis(self.milliseconds);
            if self.milliseconds >= self.next_frame {
                self.frames.rotate_left(1);
                self.next_frame += self.frames[0];
                self.run_frame(now);
            }
            if self.milliseconds * 60 % 1000 < 60 && !self.is_stalled {
                self.run_tick(now);
            }
        }
    }

    fn run_frame(&mut self, now: Duration) {
        let local = Duration::from_secs(1234) + now.mul_f64(self.clock_rate);
        while let Some(packet) = self.down.receive(now) {
            self.client.handle_packet(&packet, local);
        }
        self.input.drain(..).for_each(|input| self.client.submit(self.hero, input).unwrap());
        self.client.advance(local);
        while let Some(packet) = self.client.poll_packet() {
            self.up.send(&packet, now);
        }
    }

    fn run_tick(&mut self, now: Duration) {
        while let Some(packet) = self.up.receive(now) {
            self.server.handle_packet(ID, &packet);
        }
        if self.is_paused {
            self.server.hold()
        } else {
            self.server.step()
        }
        while let Some((_, packet)) = self.server.poll_packet() {
            self.down.send(&packet, now);
        }
    }
}
