//! The values that lists and variables hold.

use crate::store::Key;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::effects::Spec;
use crate::error::finite;
use crate::ids::{AbilityId, EffectHandle, EffectId, Serial};
use crate::store::Pool;
use crate::{ActorId, ActorRef, Content, EffectRef, Error, Target, View};

/// The name of a parameter or variable, as its FNV-1a digest. Saves hold it, so it must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Name(pub(crate) u64);

impl Name {
    pub(crate) const fn of(text: &str) -> Self {
        let (mut digest, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
        while at < text.len() {
            digest = (digest ^ text.as_bytes()[at] as u64).wrapping_mul(0x100_0000_01b3);
            at += 1;
        }
        Self(digest)
    }

    /// Marks a variable that a step gave an empty list, which has no entry of its own.
    pub(crate) fn given_empty(self) -> Self {
        Self(!self.0)
    }
}

/// An effect as a value. Its numbers are those of the moment at which it was picked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EffectItem {
    pub(crate) effect: EffectId,
    /// Its serial is 0 for an effect that is not held, such as an instant one.
    pub(crate) handle: EffectHandle,
    pub(crate) level: f64,
    pub(crate) stacks: u32,
    pub(crate) source: Option<ActorId>,
}

impl EffectItem {
    pub(crate) fn of(spec: &Spec, actor: ActorId, serial: Serial) -> Self {
        let &Spec { effect, level, stacks, source, .. } = spec;
        Self { effect, handle: EffectHandle { actor, serial }, level, stacks, source }
    }

    /// The running effect, unless it has ended.
    pub(crate) fn held(self, world: View<'_>) -> Option<EffectRef<'_>> {
        world.actor(self.handle.actor).ok()?.effect(self.handle)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Item {
    Number(f64),
    Target(Target),
    /// With the level that it was cast at, unless that is left to its grant, and whose it is,
    /// unless it is the reader's own.
    Ability(AbilityId, Option<f64>, Option<ActorId>),
    Effect(EffectItem),
    /// One row of a table.
    Row(ActorId, f64),
}

impl From<ActorId> for Item {
    fn from(actor: ActorId) -> Self {
        Self::Target(actor.into())
    }
}

impl Item {
    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub(crate) fn target(&self) -> Option<&Target> {
        if let Self::Target(target) = self { Some(target) } else { None }
    }

    pub(crate) fn effect(&self) -> Option<EffectItem> {
        if let Self::Effect(effect) = *self { Some(effect) } else { None }
    }

    pub(crate) fn ability(&self) -> Option<(AbilityId, Option<f64>)> {
        if let Self::Ability(id, level, _) = *self { Some((id, level)) } else { None }
    }

    /// A body stands for the actor whose avatar it is.
    pub(crate) fn actor<'w>(&self, world: View<'w>) -> Option<ActorRef<'w>> {
        Some(world.actor(self.target()?.actor()?).ok()?.owner_or_self())
    }

    pub(crate) fn place(&self, world: View<'_>) -> Option<Vec3> {
        self.target()?.place(world)
    }

    /// Whether both are the same actor, ability or effect, however each was come by.
    pub(crate) fn is(&self, other: &Self, world: View<'_>) -> bool {
        match (self, other) {
            (Self::Ability(a, ..), Self::Ability(b, ..)) => a == b,
            (Self::Effect(a), Self::Effect(b)) => (a.effect, a.handle) == (b.effect, b.handle),
            _ => match self.actor(world).zip(other.actor(world)) {
                Some((a, b)) => a.id() == b.id(),
                None => self == other,
            },
        }
    }

    /// A number that tells it from the others of a list, and is the same on every machine.
    pub(crate) fn identity(&self) -> u64 {
        match self {
            Self::Ability(id, ..) => id.number().into(),
            Self::Effect(effect) => effect.handle.serial.0,
            _ => self.target().and_then(Target::actor).map_or(0, ActorId::to_bits),
        }
    }

    pub(crate) fn validate(&self, content: &Content) -> Result<(), Error> {
        match *self {
            Self::Number(number) | Self::Row(_, number) => finite(number).map(drop),
            Self::Target(ref target) => Target::validate_all([target], content),
            Self::Ability(id, level, _) => finite(level.unwrap_or(1.0)).and(content.check(id)),
            Self::Effect(it) => finite(it.level).and(content.check_effect(it.effect)),
        }
    }
}

thread_local! {
    /// Formulas only read the world, so they cannot borrow its scratch buffers.
    static SPARES: RefCell<Pool<Vec<Item>>> = RefCell::default();
}

/// A list that a formula gave. Its memory is used again once it is dropped.
pub(crate) struct Items(Vec<Item>);

impl Items {
    pub(crate) fn new() -> Self {
        Self(SPARES.with_borrow_mut(Pool::empty))
    }

    pub(crate) fn has(&self, item: &Item, world: View<'_>) -> bool {
        self.iter().any(|own| own.is(item, world))
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = Target> + Clone {
        self.iter().filter_map(Item::target).cloned()
    }

    /// Keeps the items for which `test` holds, unless it fails for one.
    pub(crate) fn keep<E>(
        &mut self,
        mut test: impl FnMut(&Item) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut result = Ok(());
        self.retain(|item| {
            test(item).unwrap_or_else(|error| {
                result = Err(error);
                false
            })
        });
        result
    }

    /// Puts the lowest `key` first. Equals keep their order.
    pub(crate) fn sort<E>(
        &mut self,
        mut key: impl FnMut(&Item) -> Result<f64, E>,
    ) -> Result<(), E> {
        let mut order = SmallVec::<[(f64, usize); 64]>::new();
        for (at, item) in self.iter().enumerate() {
            order.push((key(item)?, at));
        }
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        *self = order.iter().map(|&(_, at)| self[at].clone()).collect();
        Ok(())
    }
}

impl FromIterator<Item> for Items {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let mut list = Self::new();
        list.extend(items);
        list
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        SPARES.with_borrow_mut(|spares| spares.give_back(std::mem::take(&mut self.0)));
    }
}

impl Deref for Items {
    type Target = Vec<Item>;

    fn deref(&self) -> &Vec<Item> {
        &self.0
    }
}

impl DerefMut for Items {
    fn deref_mut(&mut self) -> &mut Vec<Item> {
        &mut self.0
    }
}
