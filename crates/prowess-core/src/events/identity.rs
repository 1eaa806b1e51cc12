use serde::{Deserialize, Serialize};

use super::Event;
use super::kind::Facts;

/// Tells that two events, on two machines or in two runs of a tick, are the same one.
///
/// It digests the actor, the cause and the kind, but neither the time nor any magnitude. Events of
/// one kind with one cause share an id, and are told apart by counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId([u8; 4]);

impl EventId {
    /// The id as a number.
    pub fn to_bits(self) -> u32 {
        u32::from_le_bytes(self.0)
    }
}

impl Event {
    /// The event's identity.
    pub fn id(&self) -> EventId {
        let Facts { code, subject, variety, .. } = self.kind.facts();
        let what = u64::from(subject.number()) << 16 | u64::from(code) << 8 | u64::from(variety);
        let digest = self.cause.then(self.actor.to_bits()).then(what).to_bits();
        EventId((digest as u32).to_le_bytes())
    }
}
