//! What the server needs to build one client's frame for a checkpoint.

use prowess::{ActorId, Team, World};

use super::cohort::Cohort;
use super::control::{Control, Viewer};
use super::index::Index;
use super::interest::Interest;
use super::rates::Rates;
use super::views::Views;
use super::{Peer, ServerOptions};
use crate::history::History;
use crate::protocol::{Bytes, Checkpoint};

pub(super) struct FrameContext<'a> {
    pub(super) checkpoint: Checkpoint,
    pub(super) peer: Peer<'a>,
    pub(super) team: Option<Team>,
    pub(super) world: &'a World,
    pub(super) cohort: &'a Cohort,
    pub(super) index: &'a Index,
    pub(super) control: &'a Control,
    pub(super) options: &'a ServerOptions,
    pub(super) rates: Rates,
    pub(super) views: &'a mut Views,
    /// What the client has been sent, for lag compensation.
    pub(super) history: &'a mut History,
}

impl FrameContext<'_> {
    /// `None` if the actor is gone, or is hidden.
    pub(super) fn view(&mut self, id: ActorId, interest: Interest) -> Option<&Bytes> {
        let actor = self.world.actor(id).ok()?;
        match interest {
            Interest::Hidden => None,
            Interest::Outline => self.views.outline(actor),
            Interest::Shown => self.views.actor(actor, self.viewer(), self.control, self.world),
        }
    }

    pub(super) fn event(&mut self, at: usize) -> Option<Bytes> {
        self.views.event(self.world, self.cohort, at, self.viewer())
    }

    /// How many checkpoints make up that many milliseconds, and at least one.
    pub(super) fn checkpoints_in(&self, millis: u64) -> u64 {
        self.rates.ticks_in(std::time::Duration::from_millis(millis)).div_ceil(self.rates.interval)
    }

    fn viewer(&self) -> Viewer {
        Viewer { client: self.peer.id, team: self.team }
    }
}
