use std::sync::Arc;
use std::time::Duration;

use prowess::{Content, Def, Error, TickRate, Time, World, WorldOptions};
use prowess_net::Server;
use prowess_shooter::game::{MatchOptions, Mode};
use prowess_shooter::host::{Host, HostOptions};
use serde::{Deserialize, Serialize};

pub(crate) const MAX_BOTS: u32 = 1024;

/// The options that decide a server's match, given what its clients send.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ServerSetup {
    pub(crate) tick_rate: TickRate,
    pub(crate) timeout: Duration,
    pub(crate) warm_up: Option<Time>,
    pub(crate) bots: Option<u32>,
    pub(crate) seed: u64,
}

impl ServerSetup {
    pub(crate) fn start(
        self,
        content: Arc<Content>,
        mode: Def<Mode>,
    ) -> Result<(Server, Host), Error> {
        let world_options = WorldOptions::new().with_tick_rate(self.tick_rate).with_seed(self.seed);
        let world = World::with_options(content, world_options);
        let mut server =
            Server::new(world, prowess_shooter::server_options().with_timeout(self.timeout));
        let mut options = HostOptions::new();
        if let Some(length) = self.warm_up {
            options = options.with_match(MatchOptions::new().with_warm_up(length));
        }
        if let Some(count) = self.bots {
            options = options.with_bots(count.min(MAX_BOTS));
        }
        let host = Host::start(&mut server, mode, options)?;
        Ok((server, host))
    }
}
