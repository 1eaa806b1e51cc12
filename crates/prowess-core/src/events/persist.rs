//! Contexts in a save, and gameplay events as the abilities that they started remember them.

use super::{Amounts, EffectContext, GameplayEvent};
use crate::save::{Loader, Saver, format};
use crate::{Hit, ObjectId, Target};

impl GameplayEvent {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Event {
        let Self {
            tag,
            instigator,
            target,
            instigator_tags,
            target_tags,
            objects,
            effect,
            context,
            magnitude,
            amounts,
            targets,
        } = self;
        format::Event {
            tag: tag.map(|tag| saver.name(tag)),
            instigator: instigator.map(Into::into),
            target: target.map(Into::into),
            instigator_tags: saver.tags(instigator_tags),
            target_tags: saver.tags(target_tags),
            objects: objects.map(|object| object.map(|ObjectId(id)| id)),
            effect: effect.map(|effect| saver.effect(effect)),
            context: context.save(saver),
            magnitude: *magnitude,
            amounts: amounts.map(Amounts::save),
            targets: Target::save_all(targets, saver),
        }
    }

    pub(crate) fn load(saved: &format::Event, loader: &mut Loader<'_>) -> Self {
        let format::Event {
            tag,
            instigator,
            target,
            instigator_tags,
            target_tags,
            objects,
            effect,
            context,
            magnitude,
            amounts,
            targets,
        } = saved;
        Self {
            tag: loader.find_any(tag),
            instigator: loader.any_actor(*instigator),
            target: loader.any_actor(*target),
            instigator_tags: loader.tags(instigator_tags),
            target_tags: loader.tags(target_tags),
            objects: objects.map(|object| object.map(ObjectId)),
            effect: effect.as_ref().and_then(|effect| loader.effect(effect)),
            context: EffectContext::load(context, loader),
            magnitude: *magnitude,
            amounts: amounts.as_ref().map(Amounts::load),
            targets: Target::load_all(targets, loader),
        }
    }
}

impl Amounts {
    pub(crate) fn save(self) -> format::Amounts {
        let Self { requested, absorbed, applied } = self;
        format::Amounts { requested, absorbed, applied }
    }

    pub(crate) fn load(
        &format::Amounts { requested, absorbed, applied }: &format::Amounts,
    ) -> Self {
        Self { requested, absorbed, applied }
    }
}

impl EffectContext {
    pub(crate) fn save(&self, saver: &Saver<'_>) -> format::Context {
        let &Self { instigator, causer, source_object, ability, origin, hit, ref data } = self;
        format::Context {
            instigator: instigator.map(Into::into),
            causer: causer.map(Into::into),
            source_object: source_object.map(|ObjectId(id)| id),
            ability: ability.map(|(ability, level)| (saver.name(ability), level)),
            origin: origin.map(Into::into),
            hit: hit.map(|hit| hit.save(saver)),
            data: saver.blob(data),
        }
    }

    pub(crate) fn load(saved: &format::Context, loader: &mut Loader<'_>) -> Self {
        let format::Context { instigator, causer, source_object, ability, origin, hit, data } =
            saved;
        Self {
            instigator: loader.any_actor(*instigator),
            causer: loader.any_actor(*causer),
            source_object: source_object.map(ObjectId),
            ability: ability.as_ref().and_then(|(name, level)| Some((loader.find(name)?, *level))),
            origin: origin.map(Into::into),
            hit: hit.as_ref().map(|hit| Hit::load(hit, loader)),
            data: loader.blob(data).unwrap_or_default(),
        }
    }
}
