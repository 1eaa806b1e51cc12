//! Whether the world is offline, a server's or a client's.

use prowess::save::{Migration, Save};
use prowess::{ActorId, ActorMut, Content, Events, Input, World};
use prowess_net::{Client, ClientId, Link, Server};

use crate::error::{Error, Result};

#[expect(clippy::large_enum_variant, reason = "a world has only one")]
pub(crate) enum Mode {
    Offline(World),
    Server(Server),
    Client(Client, BadLink),
}

/// The delay and loss that a client adds on purpose. By default there is none.
pub(crate) struct BadLink {
    pub(crate) up: Link,
    pub(crate) down: Link,
}

impl Mode {
    pub(crate) fn world(&self) -> &World {
        match self {
            Self::Offline(world) => world,
            Self::Server(server) => server.world(),
            Self::Client(client, _) => client.world(),
        }
    }

    /// The world, for commands that no client predicts.
    pub(crate) fn authority(&mut self) -> Result<&mut World> {
        let world = match self {
            Self::Offline(world) => world,
            Self::Server(server) => server.world_mut(),
            Self::Client(..) => return Err(Error::NotAuthority),
        };
        world.set_predictor(None);
        Ok(world)
    }

    pub(crate) fn server(&mut self) -> Result<&mut Server> {
        if let Self::Server(server) = self { Ok(server) } else { Err(Error::NotServer) }
    }

    pub(crate) fn client(&self) -> Option<&Client> {
        if let Self::Client(client, _) = self { Some(client) } else { None }
    }

    /// On a server, the client that controls an actor.
    pub(crate) fn controller(&self, id: ActorId) -> Option<ClientId> {
        if let Self::Server(server) = self { server.controller(id) } else { None }
    }

    pub(crate) fn actor_mut(&mut self, id: ActorId, is_predicted: bool) -> Result<ActorMut<'_>> {
        match self {
            Self::Client(..) if !is_predicted => Err(Error::NotAuthority),
            Self::Client(client, _) => client.actor_mut(id).or(Err(Error::NotAuthority)),
            _ => {
                let world = self.authority()?;
                world.set_predictor(is_predicted.then_some(id));
                Ok(world.actor_mut(id)?)
            }
        }
    }

    pub(super) fn submit(&mut self, id: ActorId, input: Input) -> Result<()> {
        match self {
            Self::Client(client, _) => Ok(client.submit(id, input)?),
            _ if self.controller(id).is_some() => Err(Error::ClientsInput),
            _ => Ok(self.actor_mut(id, false)?.submit(input)?),
        }
    }

    pub(crate) fn load(&mut self, save: &Save) -> Result<Migration> {
        match self {
            Self::Server(server) => Ok(server.load(save)?),
            _ => Ok(self.authority()?.load(save)?),
        }
    }

    pub(crate) fn reload(&mut self, content: std::sync::Arc<Content>) -> Result<Migration> {
        match self {
            Self::Server(server) => Ok(server.reload(content)?),
            _ => Ok(self.authority()?.reload(content)?),
        }
    }

    pub(super) fn take_changed(&mut self, changed: &mut Vec<ActorId>) {
        match self {
            Self::Offline(world) => world.take_changed(changed),
            Self::Server(server) => server.take_changed(changed),
            Self::Client(client, _) => client.take_changed(changed),
        }
    }

    pub(super) fn take_events(&mut self, batch: &mut Events) {
        batch.clear();
        match self {
            Self::Offline(world) => world.take_events(batch),
            Self::Server(server) => {
                batch.extend_from(server.events());
                server.clear_events();
            }
            Self::Client(client, _) => {
                batch.extend_from(client.events());
                client.clear_events();
            }
        }
    }
}
