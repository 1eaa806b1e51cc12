//! Modifiers made at run time, in a save. They keep their values when their affixes are readjustd.

use super::{AddedModifier, KeptRoll};
use crate::ObjectId;
use crate::save::{Loader, Saver, format};

impl AddedModifier {
    pub(crate) fn save_all(modifiers: &[Self], saver: &Saver<'_>) -> Vec<format::AddedModifier> {
        let save = |&Self { attribute, op, value, channel, affix }| format::AddedModifier {
            attribute: saver.name(attribute),
            op: op.to_string(),
            value,
            channel,
            affix: affix.map(|affix| saver.name(affix)),
        };
        modifiers.iter().map(save).collect()
    }

    pub(crate) fn load_all(saved: &[format::AddedModifier], loader: &mut Loader<'_>) -> Vec<Self> {
        let loaded = saved.iter().filter_map(|saved| {
            let &format::AddedModifier { ref attribute, ref op, value, channel, ref affix } = saved;
            let attribute = loader.find(attribute)?;
            Some(Self {
                attribute,
                op: loader.word(op),
                value,
                channel,
                affix: loader.find_any(affix),
            })
        });
        loaded.collect()
    }
}

impl KeptRoll {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::KeptRoll {
        let Self { effect, source_object, modifiers } = self;
        format::KeptRoll {
            effect: saver.effect(*effect),
            source_object: source_object.map(|ObjectId(id)| id),
            modifiers: AddedModifier::save_all(modifiers, saver),
        }
    }

    pub(crate) fn load(saved: &format::KeptRoll, loader: &mut Loader<'_>) -> Option<Self> {
        let format::KeptRoll { effect, source_object, modifiers } = saved;
        Some(Self {
            effect: loader.effect(effect)?,
            source_object: source_object.map(ObjectId),
            modifiers: AddedModifier::load_all(modifiers, loader),
        })
    }
}
