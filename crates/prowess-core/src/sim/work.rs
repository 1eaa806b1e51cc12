use std::collections::VecDeque;

use super::Slot;
use crate::abilities::Position;
use crate::abilities::Run;
use crate::clocks::TurnStage;
use crate::effects::{ReactionKind, Spec, SplitHit};
use crate::events::{Culprit, EventKind};
use crate::ids::{AbilityId, ActorId, Cause, EffectId, Serial};
use crate::tags::Tag;

/// What the work in hand descends from. Reactions inherit it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Origin {
    pub(crate) cause: Cause,
    /// The actor whose client does this same work ahead of the server, if any.
    pub(crate) predictor: Option<ActorId>,
    /// It is the work of a `local` ability, which no other machine hears of.
    pub(crate) is_local: bool,
    pub(crate) depth: u16,
    /// Its last link in [`Work::links`], from 1.
    pub(crate) link: u32,
}

/// Something on the way to the work in hand, which must not act on that again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    Handler(AbilityId),
    /// A lasting effect that has followed a change of adjustments, with its holder.
    Readjusted(ActorId, Serial),
    /// A reaction or handler that a hit had passed when a part was split off: its holder, its
    /// effect, its kind and its place.
    Passed(ActorId, Serial, ReactionKind, usize),
}

impl Origin {
    pub(crate) fn root(cause: Cause, predictor: Option<ActorId>) -> Self {
        Self { cause, predictor, is_local: false, depth: 0, link: 0 }
    }

    pub(crate) fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }
}

/// Work that brings an actor's effects and grants in line with a change. It all runs, oldest
/// first, before any ability sees the change.
pub(crate) enum Upkeep {
    /// The actor's tags changed: this one, or any.
    ReviewTags(Option<Tag>),
    /// The actor's effects changed, so the response tables may lead elsewhere.
    Respond,
    /// An effect that grants abilities was added, inhibited, resumed or removed.
    SyncGrants(Serial),
    /// An aura was added, changed, inhibited, resumed or removed.
    RefreshAura(Serial),
    /// An effect that cancels abilities took hold.
    Cancel(EffectId),
    /// An effect's pool ran out.
    RemoveEmptied(Serial),
    /// Something that an `active_while`, `remove_if` or `strength` reads has changed.
    ReviewEffects,
    /// The actor's adjustments changed.
    Readjust,
    Apply(Spec),
    Hit(SplitHit),
    /// The run of a handler.
    Handle(Box<Run>),
}

/// Work for abilities. It runs depth first: all that one task causes comes before the next task.
pub(crate) enum Task {
    Notify(EventKind, crate::abilities::Listeners),
    /// An effect that the actor made was applied, to itself or to another.
    Dealt(EffectId, ActorId),
    Resume(Position),
    /// A clock has advanced, which may have made the actor's timers due.
    Turn(TurnStage),
}

impl Upkeep {
    #[inline]
    pub(super) fn culprit(&self) -> Option<Culprit> {
        match *self {
            Self::Apply(Spec { effect, .. }) | Self::Cancel(effect) => {
                Some(Culprit::Effect(effect))
            }
            Self::ReviewTags(tag) => tag.map(Culprit::Tag),
            Self::Handle(ref run) => Some(Culprit::Ability(run.ability)),
            _ => None,
        }
    }
}

impl Task {
    #[inline]
    pub(super) fn culprit(&self) -> Option<Culprit> {
        use EventKind::*;
        match *self {
            Self::Notify(Gameplay { tag, .. } | TagChanged { tag, .. }, _) => {
                Some(Culprit::Tag(tag))
            }
            Self::Notify(AttributeChanged { attribute, .. }, _) => {
                Some(Culprit::Attribute(attribute))
            }
            Self::Notify(EffectApplied { effect, .. } | EffectRemoved { effect, .. }, _)
            | Self::Dealt(effect, _) => Some(Culprit::Effect(effect)),
            Self::Notify(AbilityActivated { ability, .. } | AbilityEnded { ability, .. }, _) => {
                Some(Culprit::Ability(ability))
            }
            _ => None,
        }
    }
}

pub(crate) struct Queued<T> {
    pub(crate) slot: Slot,
    pub(crate) origin: Origin,
    pub(crate) work: T,
}

/// The queues, which are empty whenever a public method is not running.
#[derive(Default)]
pub(crate) struct Work {
    pub(super) upkeep: VecDeque<Queued<Upkeep>>,
    /// Tasks queued since the last one started, oldest first.
    pub(super) fresh: Vec<Queued<Task>>,
    /// Older tasks, with the next on top.
    pub(super) stack: Vec<Queued<Task>>,
    /// Actors whose held abilities should try again at this instant.
    pub(super) retries: VecDeque<(ActorId, Slot)>,
    pub(super) leaving: VecDeque<Slot>,
    /// Whether any of the queues has been added to since they were last emptied.
    pub(super) is_pending: bool,
    /// Whether a change is in progress, so that its caller will settle.
    pub(super) is_busy: bool,
    /// Whether more timers may be due at this instant, which held abilities must wait for.
    pub(super) is_firing_timers: bool,
    /// Each with the number of the one before it.
    pub(super) links: Vec<(Link, u32)>,
    /// Who is removing effects, for their handlers.
    pub(crate) remover: Option<ActorId>,
    pub(crate) strike: Option<crate::abilities::handlers::Strike>,
    pub(crate) runs_started: u64,
    pub(crate) nesting: u16,
    pub(super) spent: u32,
    pub(crate) budget: super::budget::Budget,
}

impl Work {
    /// `origin`, with one more link.
    pub(crate) fn linked(&mut self, origin: Origin, link: Link) -> Origin {
        self.links.push((link, origin.link));
        // Settling is what clears them.
        self.is_pending = true;
        Origin { link: self.links.len() as u32, ..origin }
    }

    pub(super) fn has_link(&self, origin: Origin, wanted: Link) -> bool {
        let link = |number: u32| self.links.get((number as usize).checked_sub(1)?);
        std::iter::successors(link(origin.link), |it| link(it.1)).any(|it| it.0 == wanted)
    }
    #[inline(never)]
    pub(super) fn queue_upkeep(&mut self, slot: Slot, origin: Origin, work: Upkeep) {
        let is_repeat = self.upkeep.back().is_some_and(|last| {
            last.slot == slot
                && match (&last.work, &work) {
                    (Upkeep::ReviewTags(_), Upkeep::ReviewTags(_))
                    | (Upkeep::Respond, Upkeep::Respond)
                    | (Upkeep::ReviewEffects, Upkeep::ReviewEffects) => true,
                    // Each passes over the effects that led to it.
                    (Upkeep::Readjust, Upkeep::Readjust) => last.origin.link == origin.link,
                    _ => false,
                }
        });
        if !is_repeat {
            self.upkeep.push_back(Queued { slot, origin: origin.deeper(), work });
            self.is_pending = true;
        }
    }

    #[inline]
    pub(super) fn queue_task(&mut self, slot: Slot, origin: Origin, work: Task) {
        // Carrying on after a step is no reaction, so a long ability is not a deep one.
        let origin = if matches!(work, Task::Resume(_)) { origin } else { origin.deeper() };
        self.fresh.push(Queued { slot, origin, work });
        self.is_pending = true;
    }

    #[inline(never)]
    pub(super) fn queue_retry(&mut self, actor: ActorId, slot: Slot) {
        if self.retries.back() != Some(&(actor, slot)) {
            self.retries.push_back((actor, slot));
            self.is_pending = true;
        }
    }
}
