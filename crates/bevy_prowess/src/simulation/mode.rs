//! The net mode: whether the world is offline, under rollback, a server's or a client's.

use std::time::Duration;

use prowess::replication::Ledger;
use prowess::{ActorId, Event, Events, World};
#[cfg(feature = "net")]
use prowess_net::{Client, Server};

#[cfg(feature = "net")]
use super::loopback::Loopback;
use super::rollback;
use crate::batch::EventBatch;

#[allow(clippy::large_enum_variant, reason = "an app has only one")]
pub(super) enum NetMode {
    Offline(World),
    Rollback(World, Ledger),
    #[cfg(feature = "net")]
    Server(Server),
    #[cfg(feature = "net")]
    Client(Client),
    #[cfg(feature = "net")]
    Loopback(Loopback),
}

impl NetMode {
    #[inline]
    pub(super) fn world(&self) -> &World {
        match self {
            Self::Offline(world) | Self::Rollback(world, _) => world,
            #[cfg(feature = "net")]
            Self::Server(server)
            | Self::Loopback(Loopback { server, is_in_server_tick: true, .. }) => server.world(),
            #[cfg(feature = "net")]
            Self::Client(client) | Self::Loopback(Loopback { client, .. }) => client.world(),
        }
    }

    #[inline]
    pub(super) fn authority(&mut self) -> Option<&mut World> {
        match self {
            Self::Offline(world) | Self::Rollback(world, _) => Some(world),
            #[cfg(feature = "net")]
            Self::Server(server) | Self::Loopback(Loopback { server, .. }) => {
                Some(server.world_mut())
            }
            #[cfg(feature = "net")]
            Self::Client(_) => None,
        }
    }

    #[cfg_attr(not(feature = "net"), expect(unused_variables, reason = "only links need the time"))]
    pub(super) fn begin_step(&mut self, now: Duration) {
        match self {
            Self::Offline(world) | Self::Rollback(world, _) => world.step(),
            #[cfg(feature = "net")]
            Self::Server(server) => server.begin_step(),
            #[cfg(feature = "net")]
            Self::Client(_) => {}
            #[cfg(feature = "net")]
            Self::Loopback(loopback) => loopback.begin_server_step(now),
        }
    }

    #[cfg_attr(not(feature = "net"), expect(unused_variables, reason = "only links need the time"))]
    pub(super) fn end_step(&mut self, now: Duration) {
        self.authority().into_iter().for_each(|world| world.set_predictor(None));
        match self {
            Self::Rollback(world, ledger) => rollback::record(world, ledger),
            #[cfg(feature = "net")]
            Self::Server(server) => server.end_step(),
            #[cfg(feature = "net")]
            Self::Loopback(loopback) => loopback.end_server_step(now),
            _ => {}
        }
    }

    /// The events that [`take_events`](Self::take_events) will give, now or after the next tick.
    pub(super) fn unread(&self) -> impl Iterator<Item = Event> {
        let kept: Option<&Events> = match self {
            Self::Offline(_) => None,
            Self::Rollback(_, ledger) => Some(ledger.events()),
            #[cfg(feature = "net")]
            Self::Server(server) => Some(server.events()),
            #[cfg(feature = "net")]
            Self::Client(client) | Self::Loopback(Loopback { client, .. }) => Some(client.events()),
        };
        kept.into_iter().flatten().chain(self.world().events())
    }

    pub(super) fn take_changed(&mut self, changed: &mut Vec<ActorId>) {
        match self {
            Self::Offline(world) | Self::Rollback(world, _) => world.take_changed(changed),
            #[cfg(feature = "net")]
            Self::Server(server) => server.take_changed(changed),
            #[cfg(feature = "net")]
            Self::Client(client) | Self::Loopback(Loopback { client, .. }) => {
                client.take_changed(changed);
            }
        }
    }

    pub(super) fn take_events(&mut self, batch: &mut EventBatch) {
        match self {
            // A busy tick has too many events to copy.
            Self::Offline(world) if !batch.needs_delivery() && !world.events().is_empty() => {
                world.take_events(&mut batch.events);
            }
            Self::Offline(world) => {
                batch.add(world.events(), &[]);
                world.clear_events();
            }
            Self::Rollback(_, ledger) => {
                batch.add(ledger.events(), ledger.notifications());
                ledger.clear();
            }
            #[cfg(feature = "net")]
            Self::Server(server) => {
                batch.add(server.events(), &[]);
                server.clear_events();
            }
            #[cfg(feature = "net")]
            Self::Client(client) | Self::Loopback(Loopback { client, .. }) => {
                batch.add(client.events(), client.notifications());
                client.clear_events();
            }
        }
        #[cfg(feature = "net")]
        if let Self::Loopback(loopback) = self {
            batch.add(&loopback.unseen, &[]);
            loopback.unseen.clear();
        }
    }
}
