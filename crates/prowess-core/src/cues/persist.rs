//! Lasting cues in a save.

use std::collections::BTreeMap;

use super::{CueNumbers, LastingCue};
use crate::save::{Loader, Saver, format};

impl LastingCue {
    pub(crate) fn save(self, saver: &Saver<'_>) -> (String, format::Cue) {
        let Self { tag, holders, by_hand, numbers } = self;
        let CueNumbers { instigator, magnitude, normalized, effect, level } = numbers;
        let (instigator, effect) = (instigator.map(Into::into), effect.map(|id| saver.effect(id)));
        let cue =
            format::Cue { holders, by_hand, instigator, magnitude, normalized, effect, level };
        (saver.name(tag), cue)
    }

    /// Redirects may have reordered or merged them.
    pub(crate) fn load_all(
        saved: &BTreeMap<String, format::Cue>,
        loader: &mut Loader<'_>,
    ) -> Vec<Self> {
        let mut cues = BTreeMap::new();
        for (name, cue) in saved {
            let &format::Cue {
                holders,
                by_hand,
                instigator,
                magnitude,
                normalized,
                ref effect,
                level,
            } = cue;
            let Some(tag) = loader.find(name) else { continue };
            let instigator = loader.any_actor(instigator);
            let effect = effect.as_ref().and_then(|effect| loader.effect(effect));
            let numbers = CueNumbers { instigator, magnitude, normalized, effect, level };
            let cue = cues.entry(tag).or_insert(Self { tag, holders: 0, by_hand: 0, numbers });
            cue.holders = cue.holders.saturating_add(holders);
            cue.by_hand = cue.by_hand.saturating_add(by_hand);
        }
        cues.into_values().collect()
    }
}
