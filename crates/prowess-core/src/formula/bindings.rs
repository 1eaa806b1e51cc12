//! The parameters and variables that a run, an effect or an actor keeps.

use serde::{Deserialize, Serialize};

use super::{EffectItem, Item, Name};
use crate::save::{Loader, Saver, format};
use crate::{ActorId, Content, Error, Target};

/// A number is one entry, and a list or a table is all the entries with its name, in order.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Bindings(Vec<(Name, Item)>);

impl Bindings {
    pub(crate) fn items(&self, name: Name) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(move |(own, _)| *own == name).map(|(_, item)| item)
    }

    pub(crate) fn has(&self, name: Name) -> bool {
        self.items(name).next().is_some()
    }

    pub(crate) fn number(&self, name: Name) -> Option<f64> {
        self.items(name).next()?.number()
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = (Name, f64)> {
        self.0.iter().filter_map(|(name, item)| Some((*name, item.number()?)))
    }

    pub(crate) fn row(&self, name: Name, actor: ActorId) -> Option<f64> {
        self.items(name).find_map(|item| match *item {
            Item::Row(own, number) if own == actor => Some(number),
            _ => None,
        })
    }

    pub(crate) fn push(&mut self, name: Name, item: Item) {
        self.0.push((name, item));
    }

    pub(crate) fn set(&mut self, name: Name, items: impl IntoIterator<Item = Item>) {
        self.retain(name, |_| false);
        self.0.extend(items.into_iter().map(|item| (name, item)));
    }

    pub(crate) fn set_number(&mut self, name: Name, number: f64) {
        self.set(name, [Item::Number(number)]);
    }

    /// A row keeps its place, so that of equal numbers the first to come stays ahead.
    pub(crate) fn set_row(&mut self, name: Name, actor: ActorId, number: f64) {
        let is_own = |(own, item): &&mut (Name, Item)| {
            *own == name && matches!(*item, Item::Row(key, _) if key == actor)
        };
        match self.0.iter_mut().find(is_own) {
            Some((_, item)) => *item = Item::Row(actor, number),
            None => self.push(name, Item::Row(actor, number)),
        }
    }

    pub(crate) fn retain(&mut self, name: Name, mut is_kept: impl FnMut(&Item) -> bool) {
        self.0.retain(|(own, item)| *own != name || is_kept(item));
    }

    pub(crate) fn pop_front(&mut self, name: Name) -> Option<Item> {
        let at = self.0.iter().position(|(own, _)| *own == name)?;
        Some(self.0.remove(at).1)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        self.0.iter().try_for_each(|(_, item)| item.validate(content))
    }

    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Bindings {
        self.0.iter().map(|(name, item)| (name.0, item.save(saver))).collect()
    }

    pub(crate) fn load(saved: &format::Bindings, loader: &mut Loader<'_>) -> Self {
        let load =
            |(name, item): &(u64, _)| Some((loader.digest(*name), Item::load(item, loader)?));
        Self(saved.iter().filter_map(load).collect())
    }
}

impl Item {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Value {
        match *self {
            Self::Number(number) => format::Value::Number(number),
            Self::Target(ref target) => format::Value::Target(target.save(saver)),
            Self::Ability(id, level, owner) => {
                format::Value::Ability(saver.name(id), level, owner.map(Into::into))
            }
            Self::Effect(EffectItem { effect, handle, level, stacks, source }) => {
                let (held, source) = (saver.stacks((handle, stacks)), source.map(Into::into));
                format::Value::Effect { name: saver.effect(effect), held, level, source }
            }
            Self::Row(actor, number) => format::Value::Row(actor.into(), number),
        }
    }

    pub(crate) fn load(saved: &format::Value, loader: &mut Loader<'_>) -> Option<Self> {
        Some(match *saved {
            format::Value::Number(number) => Self::Number(number),
            format::Value::Target(ref target) => Self::Target(Target::load(target, loader)?),
            format::Value::Ability(ref name, level, owner) => {
                Self::Ability(loader.find(name)?, level, loader.any_actor(owner))
            }
            format::Value::Effect { ref name, ref held, level, source } => {
                let (effect, (handle, stacks)) = (loader.effect(name)?, loader.stacks(held));
                let source = loader.any_actor(source);
                Self::Effect(EffectItem { effect, handle, level, stacks, source })
            }
            format::Value::Row(actor, number) => Self::Row(loader.if_it_came(actor)?, number),
        })
    }
}
