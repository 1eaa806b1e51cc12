//! Attributes in a save.

use super::{Attributes, Modifier, Value};
use crate::ids::{AttributeId, AttributeSetId, Serial};
use crate::save::{Loader, Repair, Saver, format};

impl Attributes {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Attributes {
        let Self { values, modifiers, .. } = self;
        let sets = saver.content.attribute_sets.iter().filter_map(|(set, def)| {
            Some((saver.name(set), self.get(*def.attributes.first()?)?.grants))
        });
        let value = |&Value { id, grants: _, base, current }| {
            (saver.name(id), format::Attribute { base, current })
        };
        format::Attributes {
            sets: sets.collect(),
            values: values.iter().map(value).collect(),
            modifiers: modifiers.iter().map(|modifier| modifier.save(saver)).collect(),
        }
    }

    /// The actor gets the whole of each saved set, and of any that a saved attribute has moved to.
    pub(crate) fn load(saved: &format::Attributes, loader: &mut Loader<'_>) -> Self {
        let format::Attributes { sets, values, modifiers } = saved;
        let sets: Vec<(AttributeSetId, u32)> =
            sets.iter().filter_map(|(name, &grants)| Some((loader.find(name)?, grants))).collect();
        let values: Vec<(AttributeId, _)> =
            values.iter().filter_map(|(name, value)| Some((loader.find(name)?, value))).collect();
        let saved_value = |id| values.iter().find(|(own, _)| *own == id).map(|(_, value)| *value);
        let mut loaded = Self::default();
        for (set, def) in loader.content.attribute_sets.iter() {
            let grants = sets.iter().filter(|(own, _)| *own == set).map(|&(_, grants)| grants);
            let has_moved_in = || def.attributes.iter().any(|&id| saved_value(id).is_some());
            let Some(grants) =
                grants.reduce(u32::saturating_add).or_else(|| has_moved_in().then_some(1))
            else {
                continue;
            };
            for &id in &def.attributes {
                let value =
                    saved_value(id).map(|&format::Attribute { base, current }| (base, current));
                loader.repairs.extend(value.is_none().then_some(Repair::Initialise(id)));
                let (base, current) = value.unwrap_or_default();
                loaded.values.push(Value { id, grants, base, current });
            }
        }
        for modifier in modifiers.iter().filter_map(|modifier| Modifier::load(modifier, loader)) {
            loaded.modifiers.put(modifier);
        }
        loaded
    }
}

impl Modifier {
    pub(crate) fn save(self, saver: &Saver<'_>) -> format::Modifier {
        let Self { attribute, owner, effect, index, op, channel, is_qualified, value, spent } =
            self;
        format::Modifier {
            attribute: saver.name(attribute),
            effect: saver.effect(effect),
            owner: owner.0,
            index,
            op: op.to_string(),
            channel,
            is_qualified,
            value,
            spent,
        }
    }

    pub(crate) fn load(saved: &format::Modifier, loader: &mut Loader<'_>) -> Option<Self> {
        let &format::Modifier {
            ref attribute,
            ref effect,
            owner,
            index,
            ref op,
            channel,
            is_qualified,
            value,
            spent,
        } = saved;
        let (attribute, effect) = (loader.find(attribute)?, loader.effect(effect)?);
        let (owner, op) = (Serial(owner), loader.word(op));
        Some(Self { attribute, owner, effect, index, op, channel, is_qualified, value, spent })
    }
}
