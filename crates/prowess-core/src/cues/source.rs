//! What gives a cue its parameters, which go straight into the event log.

use serde::{Deserialize, Serialize};

use super::CueParams;
use crate::events::{ContextRef, Contexts};
use crate::{ActorId, EffectId};

pub(crate) trait CueSource {
    fn numbers(&self) -> CueNumbers;

    /// Stores its context, tags and place.
    fn store(&self, contexts: &mut Contexts) -> ContextRef;
}

/// The small parameters, which a lasting cue keeps in state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CueNumbers {
    pub(crate) instigator: Option<ActorId>,
    pub(crate) magnitude: f64,
    pub(crate) normalized: f64,
    pub(crate) effect: Option<EffectId>,
    pub(crate) level: f64,
}

impl CueNumbers {
    pub(crate) fn write(self, params: &mut CueParams) {
        (params.magnitude, params.normalized) = (self.magnitude, self.normalized);
        (params.effect, params.level) = (self.effect, self.level);
        params.context.instigator = self.instigator;
    }
}

impl CueSource for CueParams {
    fn numbers(&self) -> CueNumbers {
        let Self { magnitude, normalized, effect, level, .. } = *self;
        CueNumbers { instigator: self.context.instigator, magnitude, normalized, effect, level }
    }

    fn store(&self, contexts: &mut Contexts) -> ContextRef {
        let mut stored = contexts.store(
            Some(&self.context),
            |tags| tags.add(&self.source_tags),
            |tags| tags.add(&self.target_tags),
        );
        contexts.place(&mut stored, self.location, self.normal);
        stored
    }
}
