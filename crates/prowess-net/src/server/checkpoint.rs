//! The world at a checkpoint, as one client is to see it.

use prowess::{ActorId, Events, Team, World};

use super::control::Control;
use super::views::Views;
use super::{Peer, ServerOptions};
use crate::ClientId;
use crate::protocol::{Bytes, Checkpoint, Rights};

pub(super) struct Scene<'a> {
    pub(super) checkpoint: Checkpoint,
    pub(super) client: ClientId,
    pub(super) team: Option<Team>,
    pub(super) world: &'a World,
    /// Since the checkpoint before.
    pub(super) changed: &'a [ActorId],
    /// Since the checkpoint before.
    pub(super) events: &'a Events,
    pub(super) control: &'a Control,
    pub(super) options: &'a ServerOptions,
    pub(super) views: &'a mut Views,
}

impl Scene<'_> {
    pub(super) fn rights(&self, actor: ActorId) -> Rights {
        self.control.rights(self.client, actor)
    }

    /// `None` if the actor is gone, or is not relevant to the client.
    pub(super) fn view(&mut self, id: ActorId) -> Option<Bytes> {
        let actor = self.world.actor(id).ok()?;
        let peer = Peer { id: self.client, actors: self.control.actors_of(self.client) };
        let is_relevant = self.options.relevance.as_ref().is_none_or(|is_relevant| {
            id == ActorId::WORLD
                || self.control.client_of(id) == Some(self.client)
                || is_relevant(peer, actor)
        });
        let circle = self.control.circle(self.client, self.team, id, self.world);
        let (audience, rights) = (self.control.audience(id, circle), self.rights(id));
        is_relevant.then(|| self.views.actor(actor, audience, rights))
    }

    pub(super) fn event(&mut self, at: usize, actor: ActorId) -> Option<Bytes> {
        let circle = self.control.circle(self.client, self.team, actor, self.world);
        self.views.event(self.world.content(), self.events, at, circle)
    }
}
