//! What a HUD asks each frame. None of it allocates.

use crate::abilities::Activation;
use crate::{AbilityRef, ActorRef, EffectRef};

/// # What players read
impl<'w> ActorRef<'w> {
    /// Its lasting effects, without cooldowns, the game's own grants and those that are `hidden`.
    pub fn visible_effects(self) -> impl Iterator<Item = EffectRef<'w>> {
        let content = self.view.content;
        self.effects().filter(move |held| {
            content.name(held.id()).is_some() && !content.effects[held.id()].hidden
        })
    }

    /// The newest ability that is in a timed wait or a montage, with how far that has come, from 0
    /// to 1. Abilities that start on `spawn` do not count.
    pub fn cast_progress(self) -> Option<(AbilityRef<'w>, f64)> {
        let casts = self.abilities().filter(|ability| ability.activation() != Activation::Spawn);
        let runs = casts.flat_map(|ability| ability.runs().map(move |run| (ability, run)));
        let timed = runs.filter_map(|(ability, run)| {
            Some((run.elapsed(), ability, run.progress().or(run.montage_progress())?))
        });
        timed.min_by_key(|(elapsed, ..)| *elapsed).map(|(_, ability, progress)| (ability, progress))
    }
}

/// # What players read
impl EffectRef<'_> {
    /// The share of its duration that is left, from 1 to 0. It is 1 for one that has no end.
    pub fn share_left(self) -> f64 {
        (self.left() / self.whole()).clamp(0.0, 1.0)
    }
}

/// # What players read
impl AbilityRef<'_> {
    /// The share of the wait for its next charge that is left, from 1 to 0, as for a sweep over its icon.
    pub fn cooldown_share(self) -> f64 {
        let longest = self.cooldown_effects().max_by(|a, b| a.left().total_cmp(&b.left()));
        longest.map_or(0.0, EffectRef::share_left)
    }
}
