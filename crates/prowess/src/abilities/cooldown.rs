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

    /// The longest time left among the effects that it includes.
    pub(super) fn remaining(&self, owner: ActorRef<'_>) -> Time {
        let (content, now) = (owner.view.content, owner.view.now());
        let held = owner.state().effects.list.iter().filter(|held| self.includes(content, held));
        held.map(|held| held.expiry.remaining(now).unwrap_or(Time::NEVER)).max().unwrap_or_default()
    }
}

pub(super) fn start(sim: &mut Sim<'_>, slot: Slot, cooldown: &Cooldown, seconds: f64) {
    let duration = Time::from_seconds(seconds);
    if duration > Time::ZERO {
        let mut spec = sim.rt.scratch.specs.copy_of(&Spec::new(cooldown.effect));
        spec.data.edit().duration = Some(duration);
        effects::apply_for_content(sim, slot, &spec);
        sim.rt.scratch.specs.give_back(spec);
    }
}

pub(super) fn change(sim: &mut Sim<'_>, slot: Slot, cooldown: &Cooldown, by: Time) {
    let (content, mut cursor) = (sim.content, Serial::default());
    while let Some(at) =
        sim.state(slot).effects.next_where(&mut cursor, |held| cooldown.includes(content, held))
    {
        effects::change_remaining(sim, slot, at, by);
    }
}
