//! Cooldowns, which are effects: each stack is a spent charge.

use super::def::Cooldown;
use crate::effects::{self, ActiveEffect, Spec};
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::tags::HasTags;
use crate::{ActorRef, Content, Time};

impl Cooldown {
    /// A cooldown tag from any origin leaves none.
    pub(super) fn charges_left(&self, owner: ActorRef<'_>) -> u32 {
        if owner.tags().has_any(&self.tags) {
            return 0;
        }
        self.charges.get().saturating_sub(owner.stacks(self.effect))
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
    let duration = Time::from_seconds(seconds);
    if duration > Time::ZERO {
        effects::apply_for(sim, slot, &Spec::new(cooldown.effect), Some(duration));
    }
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
