//! Cooldowns, which are effects: each stack is a spent charge.

use super::def::Cooldown;
use crate::effects::{self, ActiveEffect, Adjustment, Spec};
use crate::formula::Name;
use crate::ids::Serial;
use crate::sim::{Order, Sim, Slot};
use crate::tags::HasTags;
use crate::{ActorRef, Content, Time};

/// The most times as fast, or as slowly, as a cooldown can recover.
const MOST_RATE: f64 = 1e6;

/// What adjustments make of a cooldown. A running one keeps it in its spec.
#[derive(Clone, Copy, PartialEq)]
struct Tuning {
    charges: u32,
    rate: f64,
}

impl Tuning {
    fn write(self, spec: &mut Spec) {
        let limit = (Name::LIMIT, Adjustment { scale: 0.0, offset: self.charges.into() });
        let adjustments = &mut spec.extra_mut().adjustments;
        adjustments.clear();
        adjustments.then([limit, (Name::COOLDOWN_RATE, Adjustment::scaling(self.rate))]);
    }
}

impl Cooldown {
    /// A cooldown tag from any origin leaves none.
    #[inline]
    pub(super) fn charges_left(&self, owner: ActorRef<'_>) -> u32 {
        if owner.tags().has_any(&self.tags) {
            return 0;
        }
        self.max_charges(owner).saturating_sub(owner.stacks(self.effect))
    }

    #[inline]
    pub(super) fn max_charges(&self, owner: ActorRef<'_>) -> u32 {
        self.tuning(owner).charges
    }

    /// How many times as fast as usual it recovers.
    pub(super) fn rate(&self, owner: ActorRef<'_>) -> f64 {
        self.tuning(owner).rate
    }

    #[inline(always)]
    fn tuning(&self, owner: ActorRef<'_>) -> Tuning {
        let written = Tuning { charges: self.charges.get(), rate: 1.0 };
        if owner.view.content.uses.adjustments { self.adjusted(owner, written) } else { written }
    }

    /// One whose adjustments fail is left as it is written, since starting the ability reports that.
    #[inline(never)]
    fn adjusted(&self, owner: ActorRef<'_>, mut tuning: Tuning) -> Tuning {
        let ability = owner.view.content.effects[self.effect].cooldown_of;
        for (name, adjustment) in
            ability.into_iter().flat_map(|id| effects::adjustments_of(owner, id)).flatten()
        {
            match name {
                _ if ability
                    .is_some_and(|id| owner.view.content.abilities[id].params.reads(name)) => {}
                Name::CHARGES => {
                    tuning.charges = (adjustment.apply(tuning.charges.into()) as u32).max(1)
                }
                Name::COOLDOWN_RATE => {
                    tuning.rate = adjustment.apply(1.0).clamp(1.0 / MOST_RATE, MOST_RATE)
                }
                _ => {}
            }
        }
        tuning
    }

    #[inline]
    fn tuning_of(&self, spec: &Spec) -> Tuning {
        Tuning {
            charges: spec.adjusted_limit(self.charges.get()),
            rate: spec.adjusted(Name::COOLDOWN_RATE, 1.0),
        }
    }

    /// Whether `held` is this cooldown, or grants one of its tags for now.
    pub(super) fn includes(&self, content: &Content, held: &ActiveEffect) -> bool {
        held.spec.effect == self.effect
            || held.granted_now(content).any(|tag| self.tags.iter().any(|&own| tag.matches(own)))
    }

    pub(super) fn counts_turns(&self) -> bool {
        self.clock.timebase().counts_turns()
    }

    /// The longest that is left, in turns or else in time, among the effects that it includes. One
    /// that counts the other kind has no end in this one.
    pub(super) fn remaining(&self, owner: ActorRef<'_>, in_turns: bool) -> Time {
        let left = |held: &ActiveEffect| {
            let left = held.expiry.remaining(owner.reading(held.timebase));
            left.filter(|_| held.timebase.counts_turns() == in_turns).unwrap_or(Time::NEVER)
        };
        let held = owner.state().effects.list.iter();
        held.filter(|held| self.includes(owner.view.content, held))
            .map(left)
            .max()
            .unwrap_or_default()
    }
}

pub(super) fn start(sim: &mut Sim<'_>, slot: Slot, cooldown: &Cooldown, seconds: f64) {
    let (tuning, bare) = (cooldown.tuning(sim.view().at(slot)), Spec::new(cooldown.effect));
    let duration =
        Some(Time::from_seconds(seconds / tuning.rate)).filter(|&length| length > Time::ZERO);
    if duration.is_some() && tuning == cooldown.tuning_of(&bare) {
        effects::apply_for(sim, slot, &bare, duration);
    } else if duration.is_some() {
        let mut spec = sim.rt.scratch.specs.copy_of(&bare);
        tuning.write(&mut spec);
        effects::apply_for(sim, slot, &spec, duration);
        sim.rt.scratch.specs.give_back(spec);
    }
}

/// Brings the running cooldowns in line with the actor's adjustments.
pub(super) fn readjust(sim: &mut Sim<'_>, slot: Slot) {
    let content = sim.content;
    for at in 0..sim.state(slot).effects.list.len() {
        let ActiveEffect { ref spec, expiry, timebase, .. } = sim.state(slot).effects.list[at];
        let Some(own) =
            content.cooldown_of(spec.effect).and_then(|id| content.abilities[id].cooldown.as_ref())
        else {
            continue;
        };
        let (old, new) = (own.tuning_of(spec), own.tuning(sim.view().at(slot)));
        if old == new {
            continue;
        }
        let length = Time::from_seconds(expiry.length.seconds() * old.rate / new.rate);
        let mut expiry = expiry
            .stretched(sim.reading(slot, timebase), timebase.rounded(length).max(Time::SHORTEST));
        expiry.due = timebase.rounded(expiry.due);
        sim.edit(slot).effects.list[at].expiry = expiry;
        sim.schedule_on(slot, timebase, expiry.due, Order::Expiries);
        effects::replace_spec(sim, slot, at, |spec| {
            new.write(spec);
            spec.stacks = spec.stacks.min(new.charges);
        });
    }
}

/// Gives all the charges back, and removes the effects that grant its tags.
pub(super) fn reset(sim: &mut Sim<'_>, slot: Slot, cooldown: &Cooldown) {
    let content = sim.content;
    effects::remove_where(sim, slot, None, |held| cooldown.includes(content, held));
}

/// `by` is in the cooldown's own unit, so effects that count the other kind stay as they are.
pub(super) fn change(sim: &mut Sim<'_>, slot: Slot, cooldown: &Cooldown, by: Time) {
    let (content, mut cursor) = (sim.content, Serial::default());
    let moves = |held: &ActiveEffect| {
        cooldown.includes(content, held) && held.timebase.counts_turns() == cooldown.counts_turns()
    };
    while let Some(at) = sim.state(slot).effects.next_where(&mut cursor, moves) {
        effects::change_remaining(sim, slot, at, by);
    }
}
