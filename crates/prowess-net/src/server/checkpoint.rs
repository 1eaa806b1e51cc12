//! What the server needs to build one client's frame for a checkpoint.

use prowess::{ActorRef, Team, World};

use super::cohort::Cohort;
use super::control::{Control, Viewer};
use super::index::Index;
use super::interest::Interest;
use super::rates::Rates;
use super::views::{Encoding, Facet, Source, Views};
use super::{Peer, ServerOptions};
use crate::protocol::{Bytes, Checkpoint};
use crate::sent::{SentLog, Slot, Slots, Version, Versions};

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
    pub(super) slots: &'a Slots,
    pub(super) views: &'a mut Views,
    pub(super) versions: &'a mut Versions,
    pub(super) log: &'a mut SentLog,
}

impl<'a> FrameContext<'a> {
    pub(super) fn actor(&self, slot: Slot) -> Option<ActorRef<'a>> {
        self.world.actor(self.slots.actor(slot)?).ok()
    }

    /// `None` if the actor is gone, or is hidden.
    #[inline]
    pub(super) fn view(&mut self, slot: Slot, interest: Interest) -> Option<Version> {
        let views = self.views.actors.get(slot)?;
        let facet = match interest {
            Interest::Hidden => return None,
            Interest::Outline => Facet::Outline,
            Interest::Shown | Interest::LastSeen => views.ownership.circle_of(self.viewer()).into(),
        };
        views.current(facet).or_else(|| {
            let (actor, control, options) = (self.actor(slot)?, self.control, self.options);
            let encoding = &mut Encoding { control, options, versions: self.versions };
            self.views.encode((slot, actor), facet, encoding)
        })
    }

    pub(super) fn event(&mut self, at: usize, source: Source) -> Option<&Bytes> {
        self.views.event(self.world, self.cohort, (at, source), self.viewer())
    }

    /// How many checkpoints make up that many milliseconds, and at least one.
    pub(super) fn checkpoints_in(&self, millis: u64) -> u64 {
        self.rates.ticks_in(std::time::Duration::from_millis(millis)).div_ceil(self.rates.interval)
    }

    fn viewer(&self) -> Viewer {
        Viewer { client: self.peer.id, team: self.team }
    }
}
