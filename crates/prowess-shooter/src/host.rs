//! Running a match on a [`Server`]: a player for each client, and the server's own bots.

use std::collections::{BTreeMap, VecDeque};

use prowess::experience::LoadStep;
use prowess::{ActorId, Def, Error, Input, View, World};
use prowess_net::{ClientId, Disconnect, Server, ServerEvent};

use crate::bot::{Bot, Navigation};
use crate::game::{self, MatchOptions, Mode};
use crate::pawns::{Controller, Player};

/// A [`Host`]'s overrides of its mode.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct HostOptions {
    game: MatchOptions,
    bots: Option<u32>,
    bot_seed: Option<u64>,
}

impl HostOptions {
    /// As the mode says.
    pub fn new() -> Self {
        Self::default()
    }

    /// Changes the warm-up or the limits.
    pub fn with_match(self, game: MatchOptions) -> Self {
        Self { game, ..self }
    }

    /// Replaces the mode's number of bots. [`Host::start`] refuses more than 1,024.
    pub fn with_bots(self, count: u32) -> Self {
        Self { bots: Some(count), ..self }
    }

    /// Seeds the bots' decisions. By default they follow from the world's seed, and are as secret.
    pub fn with_bot_seed(self, bot_seed: u64) -> Self {
        Self { bot_seed: Some(bot_seed), ..self }
    }
}

/// The numbers of players and actors in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Players, bots included.
    pub players: usize,
    /// Actors of every kind.
    pub actors: usize,
}

impl Census {
    /// Counts a world.
    pub fn of(world: View<'_>) -> Self {
        Self { players: world.with::<Player>().count(), actors: world.actor_count() }
    }
}

/// An event of a [`Host`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum HostEvent {
    /// A client was given a player, which gets its pawn on the next tick.
    #[non_exhaustive]
    Joined {
        /// The client.
        client: ClientId,
        /// Its player.
        player: ActorId,
        /// The world just afterwards.
        census: Census,
    },
    /// A client left, and all its actors were removed except its grenades in flight.
    #[non_exhaustive]
    Left {
        /// The client.
        client: ClientId,
        /// Its player, if it got as far as having one.
        player: Option<ActorId>,
        /// Why.
        reason: Disconnect,
        /// The world just afterwards.
        census: Census,
    },
    /// The world refused to add, remove or command a player. The match goes on, and a client that
    /// could not be given a player is kicked.
    Failed(Error),
}

/// Runs one match on a [`Server`] that was made with [`server_options`](crate::server_options).
/// It does no I/O, and it takes over [`Server::poll_event`].
///
/// Once a tick: give the server its packets, [`step`](Self::step), handle
/// [`poll_event`](Self::poll_event) and the server's events, and send its packets. Where something
/// else steps the server, as a [`Session`](prowess_net::Session) does, call
/// [`prepare`](Self::prepare) before that instead.
pub struct Host {
    players: BTreeMap<ClientId, ActorId>,
    /// A bot with no seed of its own is created on its first tick, when the world's seed is final.
    bots: Vec<(ActorId, Option<Bot>)>,
    /// Only bots need it.
    navigation: Option<Navigation>,
    inputs: Vec<Input>,
    events: VecDeque<HostEvent>,
}

impl Host {
    /// Loads the mode's experience, starts its match in the server's world, and adds the bots.
    pub fn start(
        server: &mut Server,
        mode: Def<Mode>,
        options: HostOptions,
    ) -> Result<Self, Error> {
        Self::start_with(server, mode, options, |_| ())
    }

    /// Like [`start`](Self::start), for an engine that has its own part to `perform` in each step
    /// of loading. They all come before the match starts.
    pub fn start_with(
        server: &mut Server,
        mode: Def<Mode>,
        options: HostOptions,
        perform: impl FnMut(LoadStep<'_>),
    ) -> Result<Self, Error> {
        let content = server.world().content();
        let bot_count = options.bots.unwrap_or(content.get(mode)?.bots);
        if bot_count > Mode::MAX_BOTS {
            return Err(Error::Rule("a host takes at most 1,024 bots"));
        }
        let navigation = (bot_count > 0).then(|| Navigation::new(content, mode)).transpose()?;
        let bots = game::load_match(server.world_mut(), mode, options.game, bot_count, perform)?;

        let seeded_bots =
            (0..).map(|number| Some(Bot::new(options.bot_seed?.wrapping_add(number))));
        Ok(Self {
            players: BTreeMap::new(),
            bots: bots.into_iter().zip(seeded_bots).collect(),
            navigation,
            inputs: Vec::new(),
            events: VecDeque::new(),
        })
    }

    /// [`prepare`](Self::prepare), and then one tick of the server.
    pub fn step(&mut self, server: &mut Server) {
        self.prepare(server);
        server.step();
    }

    /// Adds and removes the players of the clients that joined and left, and gives the bots' input
    /// for the next tick.
    pub fn prepare(&mut self, server: &mut Server) {
        while let Some(event) = server.poll_event() {
            match event {
                ServerEvent::Joined { client, .. } => self.add_client(server, client),
                ServerEvent::Left { client, reason, .. } => {
                    self.remove_client(server, client, reason)
                }
                _ => {}
            }
        }
        self.play_bots(server.world_mut());
    }

    /// The next event. Events accumulate until they are polled.
    pub fn poll_event(&mut self) -> Option<HostEvent> {
        self.events.pop_front()
    }

    /// A client's player.
    pub fn player(&self, client: ClientId) -> Option<ActorId> {
        self.players.get(&client).copied()
    }

    /// The players of the server's own bots.
    pub fn bots(&self) -> impl Iterator<Item = ActorId> {
        self.bots.iter().map(|(player, _)| *player)
    }

    fn add_client(&mut self, server: &mut Server, client: ClientId) {
        let player = match game::join(&mut server.world_mut().sim(), Controller::Human) {
            Ok(player) => player,
            Err(error) => {
                self.events.push_back(HostEvent::Failed(error));
                return server.disconnect(client, Disconnect::Kicked);
            }
        };
        self.players.insert(client, player);
        // If it is gone already, its leaving is still to be polled, and that removes the player.
        let _may_be_gone = server.set_controller(player, client);
        let census = Census::of(server.world().view());
        self.events.push_back(HostEvent::Joined { client, player, census });
    }

    fn remove_client(&mut self, server: &mut Server, client: ClientId, reason: Disconnect) {
        let (player, world) = (self.players.remove(&client), server.world_mut());
        if let Some(player) = player.filter(|&player| world.actor(player).is_ok()) {
            self.events.extend(game::leave(&mut world.sim(), player).err().map(HostEvent::Failed));
        }
        let census = Census::of(world.view());
        self.events.push_back(HostEvent::Left { client, player, reason, census });
    }

    /// A bot whose player the game has removed is forgotten.
    fn play_bots(&mut self, world: &mut World) {
        let Self { bots, navigation: Some(navigation), inputs, events, .. } = self else { return };
        bots.retain_mut(|(player, bot)| {
            let bot = bot.get_or_insert_with(|| {
                let roll = world.actor_mut(*player).and_then(|mut actor| actor.random());
                Bot::new(roll.map_or(0, f64::to_bits))
            });
            let Ok(actor) = world.actor(*player) else { return false };
            bot.think(actor, navigation, inputs);
            let submit = |input| world.actor_mut(*player)?.submit(input);
            events.extend(inputs.drain(..).try_for_each(submit).err().map(HostEvent::Failed));
            true
        });
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Host").field("players", &self.players).finish_non_exhaustive()
    }
}
