//! What the server needs to build one client's frame for a checkpoint.

use prowess::{ActorId, Events, Team, World};

use super::control::{Control, Viewer};
use super::views::Views;
use super::{Peer, ServerOptions};
use crate::ClientId;
use crate::protocol::{Bytes, Checkpoint, ViewFlags};

pub(super) struct FrameContext<'a> {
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

impl FrameContext<'_> {
    pub(super) fn view_flags(&self, actor: ActorId) -> ViewFlags {
        self.control.view_flags(self.client, actor)
    }

    /// `None` if the actor is gone, or is not relevant to the client.
    pub(super) fn view(&mut self, id: ActorId) -> Option<&Bytes> {
        let actor = self.world.actor(id).ok()?;
        let is_relevant = self.options.relevance.as_ref().is_none_or(|is_relevant| {
            let peer = Peer { id: self.client, actors: self.control.actors_of(self.client) };
            id == ActorId::WORLD
                || self.control.client_of(id) == Some(self.client)
                || is_relevant(peer, actor)
        });
        let viewer = is_relevant.then(|| self.viewer())?;
        self.views.actor(actor, viewer, self.control, self.world)
    }

    pub(super) fn event(&mut self, at: usize) -> Option<Bytes> {
        self.views.event(self.world, self.events, at, self.viewer())
    }

    fn viewer(&self) -> Viewer {
        Viewer { client: self.client, team: self.team }
    }
}
