//! A whole match between bots, as fast as the machine can play it, offline or over a simulated
//! network.
//!
//! ```
//! use prowess::Time;
//! use prowess_shooter::Shooter;
//! use prowess_shooter::play::{BotMatch, PlayOptions};
//!
//! let content = Shooter::new().stock_content()?;
//! let mode = content.find("TeamDeathmatch")?;
//! let options = PlayOptions::new().with_bots(2).with_length(Time::from_seconds(1.0));
//! let mut game = BotMatch::new(content, mode, options)?;
//! while !game.is_over() {
//!     game.step();
//! }
//! assert_eq!(game.stats().ticks, 60);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod hits;
mod network;
mod options;
mod stats;

use std::sync::Arc;
use std::time::{Duration, Instant};

use network::Network;
pub use options::{PlayError, PlayOptions};
use prowess::*;
use stats::StatsCollector;
pub use stats::{NetStats, PlayStats};

use crate::Kit;
use crate::bot::{Bot, Navigation};
use crate::game::{self, MatchState, Mode, Outcome};

/// A bot, and the player that it gives input to.
struct BotPlayer {
    player: ActorId,
    bot: Bot,
}

enum Authority {
    Offline(Box<World>),
    Networked(Box<Network>),
}

/// A match between bots. The same content and options give the same match.
pub struct BotMatch {
    authority: Authority,
    kit: Kit,
    bots: Vec<BotPlayer>,
    navigation: Navigation,
    length: Option<Time>,
    collector: StatsCollector,
    inputs: Vec<Input>,
}

impl BotMatch {
    /// Loads the mode's experience and adds the bots. Over a network, their clients then connect
    /// while the match's time stands still.
    pub fn new(
        content: Arc<Content>,
        mode: Def<Mode>,
        options: PlayOptions,
    ) -> Result<Self, PlayError> {
        options.check()?;
        let kit = Kit::of(&content)?.clone();
        let navigation = Navigation::new(&content, mode)?;
        let mut world = World::with_options(content, options.for_world());
        // With no engine there are no assets or features, and actors take their actions as they spawn.
        let players =
            game::load_match(&mut world, mode, options.for_match(), options.bots, |_| ())?;
        let authority = match options.network {
            Some(conditions) => {
                Authority::Networked(Box::new(Network::connect(world, &players, conditions, &kit)?))
            }
            None => Authority::Offline(Box::new(world)),
        };
        let bot_player = |(player, number): (ActorId, u64)| {
            let seed = options.seed.wrapping_mul(PlayOptions::MAX_BOTS.into()).wrapping_add(number);
            BotPlayer { player, bot: Bot::new(seed) }
        };
        let bots = players.into_iter().zip(0..).map(bot_player).collect();
        let (length, collector, inputs) = (options.length, StatsCollector::default(), Vec::new());
        Ok(Self { authority, kit, bots, navigation, length, collector, inputs })
    }

    /// The authority's world.
    pub fn world(&self) -> &World {
        self.authority.world()
    }

    /// Chooses what goes into the trace of [`events`](Self::events).
    pub fn set_tracing(&mut self, tracing: trace::Tracing) {
        match &mut self.authority {
            Authority::Offline(world) => world.set_tracing(tracing),
            Authority::Networked(network) => {
                network.session.server_mut().world_mut().set_tracing(tracing);
            }
        }
    }

    /// What happened on the authority in the last step. The first step's include the loading.
    pub fn events(&self) -> &Events {
        self.authority.events()
    }

    /// The bots' players, in the order in which they joined.
    pub fn players(&self) -> impl Iterator<Item = ActorId> {
        self.bots.iter().map(|bot_player| bot_player.player)
    }

    /// How the game ended, if it has reached one of its mode's limits.
    pub fn outcome(&self) -> Option<Outcome> {
        MatchState::of(self.world().view())?.outcome
    }

    /// Whether it has lasted for its length or, given none, has an outcome. One that never reaches
    /// an outcome is over after [`PlayOptions::MAX_LENGTH`].
    pub fn is_over(&self) -> bool {
        self.world().now() >= self.length.unwrap_or(PlayOptions::MAX_LENGTH)
            || self.length.is_none() && self.outcome().is_some()
    }

    /// Runs every bot, and runs one tick.
    pub fn step(&mut self) {
        self.step_watched(|_, _| ());
    }

    /// Like [`step`](Self::step). Over a network it shows `watch` each player's client, with the
    /// events of this step in it.
    pub fn step_watched(&mut self, watch: impl FnMut(ActorId, &prowess_net::Client)) {
        let Self { authority, kit, bots, navigation, collector, inputs, .. } = self;
        if collector.has_begun() {
            authority.clear_events();
        }
        let work = match authority {
            Authority::Offline(world) => {
                for BotPlayer { player, bot } in bots {
                    let Ok(actor) = world.actor(*player) else { continue };
                    bot.think(actor, navigation, inputs);
                    for input in inputs.drain(..) {
                        let result = world.actor_mut(*player).and_then(|mut own| own.submit(input));
                        collector.refused_inputs += u64::from(result.is_err());
                    }
                }
                timed(|| world.step())
            }
            Authority::Networked(network) => {
                collector.refused_inputs +=
                    network.step_clients(bots, navigation, inputs, kit, watch);
                network.step_server(kit)
            }
        };
        collector.record_tick(authority.world().view(), authority.events(), kit, work);
    }

    /// What has been measured so far.
    pub fn stats(&self) -> PlayStats {
        let network = match &self.authority {
            Authority::Offline(_) => None,
            Authority::Networked(network) => Some(network.stats()),
        };
        self.collector.stats(self.world().checksum(), network)
    }
}

impl std::fmt::Debug for BotMatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BotMatch").field("world", self.world()).finish_non_exhaustive()
    }
}

impl Authority {
    fn world(&self) -> &World {
        match self {
            Self::Offline(world) => world,
            Self::Networked(network) => network.server().world(),
        }
    }

    fn events(&self) -> &Events {
        match self {
            Self::Offline(world) => world.events(),
            Self::Networked(network) => network.server().events(),
        }
    }

    fn clear_events(&mut self) {
        match self {
            Self::Offline(world) => world.clear_events(),
            Self::Networked(network) => network.clear_events(),
        }
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    // Bare WebAssembly has no clock, and asking for the time there panics.
    let start = cfg!(not(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
    work();
    start.map_or(Duration::ZERO, |start| start.elapsed())
}
