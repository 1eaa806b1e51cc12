//! How events are stored.
//!
//! An effect's event nearly always comes with the change of one attribute, and a busy step spends
//! much of its time writing them. So the two share one record, which is no larger than one event.

use super::{Event, EventKind};
use crate::effects::Removal;
use crate::ids::{ActorId, AttributeId, Cause, EffectHandle, EffectId, Serial};
use crate::time::Time;

#[derive(Clone, Copy)]
pub(super) struct Record {
    time: Time,
    actor: ActorId,
    cause: Cause,
    predictor: Option<ActorId>,
    body: Body,
}

const _: () = assert!(size_of::<Record>() <= size_of::<Event>());

/// `position` is that of its first event. The small fields are in each variant, to share its padding.
#[derive(Clone, Copy)]
enum Body {
    One {
        position: u32,
        is_local: bool,
        kind: EventKind,
    },
    Two {
        position: u32,
        is_local: bool,
        deed: Deed,
        effect: EffectId,
        /// The source of an instant effect, or the serial of a lasting one.
        number: u64,
        attribute: AttributeId,
        old: f64,
        new: f64,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Executed,
    /// By its holder.
    Added,
    Ticked,
    Removed(Removal),
}

impl Record {
    #[inline(always)]
    pub(super) fn one(position: u32, event: Event) -> Self {
        let Event { time, actor, cause, predictor, kind, is_local } = event;
        Self { time, actor, cause, predictor, body: Body::One { position, is_local, kind } }
    }

    /// Of `first`, and an event that differs from it only in its kind, if the two fit.
    #[inline(always)]
    pub(super) fn two(position: u32, first: Event, second: EventKind) -> Option<Self> {
        let Event { time, actor, cause, predictor, kind, is_local } = first;
        let own = |handle: EffectHandle| (handle.actor == actor).then_some(handle.serial.0);
        let (change, deed, effect, number) = match (kind, second) {
            (EventKind::EffectTicked { effect, handle }, change) => {
                (change, Deed::Ticked, effect, own(handle)?)
            }
            (change, EventKind::EffectApplied { effect, source, handle: None }) => {
                (change, Deed::Executed, effect, source.to_bits())
            }
            (change, EventKind::EffectApplied { effect, source, handle: Some(handle) })
                if source == actor =>
            {
                (change, Deed::Added, effect, own(handle)?)
            }
            (change, EventKind::EffectRemoved { effect, handle, removal }) => {
                (change, Deed::Removed(removal), effect, own(handle)?)
            }
            _ => return None,
        };
        let EventKind::AttributeChanged { attribute, old, new } = change else { return None };
        let body = Body::Two { position, is_local, deed, effect, number, attribute, old, new };
        Some(Self { time, actor, cause, predictor, body })
    }

    /// The position after its last event.
    #[inline(always)]
    pub(super) fn end(&self) -> u32 {
        match self.body {
            Body::One { position, .. } => position + 1,
            Body::Two { position, .. } => position + 2,
        }
    }

    /// The position of its first event.
    #[inline(always)]
    pub(super) fn start(&self) -> u32 {
        let (Body::One { position, .. } | Body::Two { position, .. }) = self.body;
        position
    }

    /// Its event that has the position `at`.
    #[inline(always)]
    pub(super) fn event(&self, at: u32) -> Event {
        let Self { time, actor, cause, predictor, body } = *self;
        let (kind, is_local) = match body {
            Body::One { kind, is_local, .. } => (kind, is_local),
            // A tick is reported before the change that it makes, and the others after theirs.
            Body::Two { position, is_local, deed, attribute, old, new, .. }
                if (at == position) != (deed == Deed::Ticked) =>
            {
                (EventKind::AttributeChanged { attribute, old, new }, is_local)
            }
            Body::Two { is_local, deed, effect, number, .. } => {
                (deed.event(actor, effect, number), is_local)
            }
        };
        Event { time, actor, cause, predictor, kind, is_local }
    }
}

impl Deed {
    #[inline(always)]
    fn event(self, actor: ActorId, effect: EffectId, number: u64) -> EventKind {
        let handle = EffectHandle { actor, serial: Serial(number) };
        match self {
            Self::Executed => {
                let source = ActorId::from_bits(number).unwrap_or(actor);
                EventKind::EffectApplied { effect, source, handle: None }
            }
            Self::Added => EventKind::EffectApplied { effect, source: actor, handle: Some(handle) },
            Self::Ticked => EventKind::EffectTicked { effect, handle },
            Self::Removed(removal) => EventKind::EffectRemoved { effect, handle, removal },
        }
    }
}
