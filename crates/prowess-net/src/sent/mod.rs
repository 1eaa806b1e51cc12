//! What a server has sent to its clients: the baselines of later frames, and the past for lag compensation.
//!
//! A server does this work for each pair of a client and an actor, so it is kept in arrays, and
//! refers to actors and their views by small numbers.

mod log;
mod slots;
#[cfg(test)]
mod tests;
mod versions;

pub(crate) use log::{Outcome, SentLog};
use rustc_hash::FxHashMap;
pub(crate) use slots::{Slot, SlotMap, Slots};
pub(crate) use versions::{Version, Versions};

use crate::ClientId;

#[derive(Clone, Default)]
pub(crate) struct Sent {
    pub(crate) slots: Slots,
    pub(crate) versions: Versions,
    pub(crate) logs: FxHashMap<ClientId, SentLog>,
}

impl Sent {
    pub(crate) fn forget(&mut self, client: ClientId) {
        self.logs.remove(&client).into_iter().for_each(|log| log.release(&mut self.versions));
    }
}
