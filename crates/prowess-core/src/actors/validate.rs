//! Checking state that came from outside, so that running it cannot panic.

use super::ActorState;
use crate::effects::{self, ActiveEffect};
use crate::{Content, Time, limits};

impl ActorState {
    /// Gives deserialised game state its types, and returns whether the whole state is usable.
    pub(crate) fn admit(&mut self, content: &Content) -> bool {
        let has_game_state = self.extras.game.kinds().next().is_some();
        (!has_game_state || self.extras.edit().game.decode(&content.rules.states))
            && crate::store::is_all_finite(self)
            && [self.effects.last, self.abilities.last_grant, self.extras.last_set]
                .iter()
                .all(|last| last.is_valid())
            && self.attributes_are_valid(content)
            && self.effects_are_valid(content)
            && self.tags.is_valid(content.tags())
            && self.abilities.is_valid(content)
            && self.extras_are_valid(content)
    }

    fn attributes_are_valid(&self, content: &Content) -> bool {
        let (values, modifiers) = (&self.attributes.values, &self.attributes.modifiers);
        values.is_sorted_by(|a, b| a.id < b.id)
            && values.iter().all(|value| {
                content.attributes.has(value.id)
                    && value.base.is_finite()
                    && value.current.is_finite()
            })
            && modifiers
                .is_sorted_by_key(|modifier| (modifier.attribute, modifier.owner, modifier.index))
            && modifiers.iter().all(|modifier| effects::is_valid(content, modifier))
    }

    fn effects_are_valid(&self, content: &Content) -> bool {
        let is_valid = |effect: &ActiveEffect| {
            effect.serial <= self.effects.last
                && effect.serial.0 > 0
                && effect.spec.validate(content).is_ok()
                && [effect.expiry, effect.period].iter().all(|countdown| {
                    countdown.length >= Time::SHORTEST
                        && (countdown.due >= Time::ZERO || effect.timebase.counts_turns())
                })
        };
        let list = &self.effects.list;
        list.len() <= limits::EFFECTS_PER_ACTOR
            && list.is_sorted_by(|a, b| a.serial < b.serial)
            && list.iter().all(is_valid)
    }

    fn extras_are_valid(&self, content: &Content) -> bool {
        let extras = &*self.extras;
        extras.position.is_none_or(glam::Vec3::is_finite)
            && extras.inherited.is_sorted_by(|a, b| a.id < b.id)
            && extras.inherited.iter().all(|value| content.attributes.has(value.id))
            && extras.clocks.is_valid(content)
            && extras.memory.validate(content).is_ok()
            && extras.motion.is_valid(content)
            && extras
                .covers
                .iter()
                .all(|cover| content.check(cover.effect).is_ok() && cover.level.is_finite())
            && extras.loose_tags.is_valid(content.tags())
            && extras.carried.iter().all(|spec| spec.validate(content).is_ok())
            && extras.receipts.iter().all(|receipt| receipt.is_valid(content))
            && extras.rolls.iter().all(|kept| kept.is_valid(content))
            && extras.cues.is_sorted_by(|a, b| a.tag < b.tag)
            && extras.cues.iter().all(|cue| {
                content.tags().contains(cue.tag)
                    && cue.numbers.magnitude.is_finite()
                    && cue.by_hand <= cue.holders
            })
    }
}
