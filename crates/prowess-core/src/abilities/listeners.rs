//! Who is offered an event, which is queued and so may meet listeners that are newer than it.
//!
//! Only those that were there count. Whether it was queued at all then cannot matter to the rest.

use super::Run;
use crate::actors::ActorState;
use crate::events::EventKind;
use crate::ids::Serial;

/// The actor's newest effect and grant, and the world's count of started runs, at an event.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Listeners {
    pub(super) effect: Serial,
    grant: Serial,
    runs_started: u64,
}

impl Listeners {
    pub(crate) fn of(actor: &ActorState, runs_started: u64) -> Self {
        Self { effect: actor.effects.last, grant: actor.abilities.last_grant, runs_started }
    }

    /// An effect's abilities are granted after its tags, and count as being as old as the effect.
    pub(super) fn has_grant(self, actor: &ActorState, grant: Serial) -> bool {
        grant <= self.grant
            || crate::grants::granting_effect(actor, grant).is_some_and(|it| it <= self.effect)
    }

    /// A run that one gameplay event has triggered may wait for the next, which is queued already.
    pub(super) fn has_run(self, actor: &ActorState, run: &Run, event: EventKind) -> bool {
        run.start_order <= self.runs_started
            || matches!(event, EventKind::Gameplay { .. }) && self.has_grant(actor, run.key.grant)
    }
}
