//! A recorded match, set up again.

use std::error::Error;
use std::sync::Arc;

use prowess::trace::Tracing;
use prowess::{ActorId, Content, Def, Events, World};
use prowess_net::udp::Arrival;
use prowess_net::{Client, ClientId, Server};
use prowess_shooter::game::Mode;
use prowess_shooter::host::Host;
use prowess_shooter::play::BotMatch;

use super::frames::{Sender, Setup};

/// Bots run again from their seeds. Only a server's clients are played from the recording.
pub(super) enum Playback {
    Match(Box<BotMatch>),
    Server(Box<Server>, Box<Host>, Vec<ClientId>),
}

impl Playback {
    pub(super) fn new(
        setup: Setup,
        content: Arc<Content>,
        mode: Def<Mode>,
    ) -> Result<Self, Box<dyn Error>> {
        Ok(match setup {
            Setup::Match(setup) => Self::Match(setup.start(content, mode)?.into()),
            Setup::Server(setup) => {
                let (server, host) = setup.start(content, mode)?;
                Self::Server(server.into(), host.into(), Vec::new())
            }
        })
    }

    pub(super) fn world(&self) -> &World {
        match self {
            Self::Match(game) => game.world(),
            Self::Server(server, ..) => server.world(),
        }
    }

    /// Those of the last step.
    pub(super) fn events(&self) -> &Events {
        match self {
            Self::Match(game) => game.events(),
            Self::Server(server, ..) => server.events(),
        }
    }

    pub(super) fn set_tracing(&mut self, tracing: Tracing) {
        match self {
            Self::Match(game) => game.set_tracing(tracing),
            Self::Server(server, ..) => server.world_mut().set_tracing(tracing),
        }
    }

    /// The bots of a match, with their names.
    pub(super) fn names(&self) -> Vec<(ActorId, String)> {
        let Self::Match(game) = self else { return Vec::new() };
        game.players().map(|player| (player, crate::setup::bot_name(game, player))).collect()
    }

    /// `watch` is shown the clients of a match that was played over a network.
    pub(super) fn step(
        &mut self,
        mut arrivals: &[u8],
        watch: impl FnMut(ActorId, &Client),
    ) -> postcard::Result<()> {
        match self {
            Self::Match(game) => game.step_watched(watch),
            Self::Server(server, host, clients) => {
                server.clear_events();
                while !arrivals.is_empty() {
                    let ((sender, arrival), rest): ((Sender, Arrival<'_>), _) =
                        postcard::take_from_bytes(arrivals)?;
                    let client = match sender {
                        Sender::New(id) => *clients.push_mut(ClientId(id)),
                        Sender::Known(at) => {
                            *clients.get(at).ok_or(postcard::Error::DeserializeBadEncoding)?
                        }
                    };
                    arrival.deliver(client, server);
                    arrivals = rest;
                }
                host.step(server);
                while server.poll_packet().is_some() || host.poll_event().is_some() {}
            }
        }
        Ok(())
    }
}
