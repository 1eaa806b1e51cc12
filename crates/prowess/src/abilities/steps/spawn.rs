//! The `spawn` step, which summons pets, projectiles and zones.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::Recipient;
use super::interpret::Frame;
use super::perform::{make_spec, recipients};
use crate::abilities::read::seconds;
use crate::actors::tags;
use crate::actors::{lifecycle, summons};
use crate::content::{Keys, Pairs, Spanned};
use crate::formula::Expr;
use crate::ids::{AbilitySetId, AttributeId, AttributeSetId, EffectId};
use crate::sim::Slot;
use crate::tags::{Tag, TagSet};
use crate::{Error, Time, attributes, effects, grants};

pub(crate) struct Spawn {
    pub(crate) attribute_sets: Vec<AttributeSetId>,
    pub(crate) ability_sets: Vec<AbilitySetId>,
    pub(crate) bases: Vec<(Spanned<AttributeId>, Expr)>,
    pub(crate) carries: Vec<Spanned<EffectId>>,
    pub(crate) caller: Vec<(Tag, Expr)>,
    level: Option<Expr>,
    at: Recipient,
    lifetime: Option<Expr>,
    tags: TagSet,
    limit: Option<NonZeroU32>,
    ends_with_summoner: bool,
    is_untargetable: bool,
}

impl Spawn {
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Self {
        if !keys.has("tags") {
            keys.forbid(&["limit"], "`tags`, which say what it counts");
        }
        if !keys.has("carries") {
            keys.forbid(&["level", "caller"], "`carries`");
        }
        Self {
            attribute_sets: keys.or_default("attribute_sets"),
            ability_sets: keys.or_default("ability_sets"),
            bases: keys.or_default::<Pairs<_, _>>("attributes").0,
            carries: keys.or_default("carries"),
            caller: keys.or_default::<Pairs<_, _>>("caller").0,
            level: keys.optional("level"),
            at: keys.or_default("at"),
            lifetime: keys.with("lifetime", seconds),
            tags: keys.or_default("tags"),
            limit: keys.optional("limit"),
            ends_with_summoner: keys.or_default("ends_with_summoner"),
            is_untargetable: keys.optional("targetable") == Some(false),
        }
    }
}

/// The step's formulas, worked out before anything is summoned so that a failure leaves nothing half made.
struct Values {
    lifetime: Option<Time>,
    level: f64,
    bases: SmallVec<[(AttributeId, f64); 8]>,
    caller: SmallVec<[(Tag, f64); 4]>,
}

impl Values {
    fn of(frame: &Frame<'_, '_>, step: &Spawn) -> Result<Self, Error> {
        let bases = step.bases.iter().map(|(id, base)| Ok((id.value, frame.value(base)?)));
        let caller = step.caller.iter().map(|(tag, value)| Ok((*tag, frame.value(value)?)));
        Ok(Self {
            lifetime: frame.optional(&step.lifetime)?.map(Time::from_seconds),
            level: frame.optional(&step.level)?.unwrap_or(frame.run()?.level),
            bases: bases.collect::<Result<_, Error>>()?,
            caller: caller.collect::<Result<_, Error>>()?,
        })
    }
}

pub(super) fn spawn(frame: &mut Frame<'_, '_>, step: &Spawn) -> Result<(), Error> {
    let values = Values::of(frame, step)?;
    let (places, targets) = (recipients(frame, step.at)?, recipients(frame, Recipient::Targets)?);
    for place in places.iter() {
        let world = frame.sim.view();
        let position = place.point().or_else(|| world.actor(place.actor()?).ok()?.position());
        let is_listed = !step.tags.is_empty() || step.ends_with_summoner;
        if is_listed {
            summons::make_room_on_list(frame.sim, frame.slot)?;
        }
        let summon = lifecycle::summon(frame.sim, frame.slot, values.lifetime)?;
        let state = frame.sim.edit(summon);
        let extras = state.extras.edit();
        (extras.position, extras.is_untargetable) = (position, step.is_untargetable);
        state.abilities.edit().input.choose(&targets);
        step.tags.iter().for_each(|&tag| tags::grant_loosely(frame.sim, summon, tag));
        if is_listed {
            summons::enrol(frame.sim, frame.slot, summon, step.ends_with_summoner);
        }
        if let Some(limit) = step.limit {
            summons::keep_newest(frame.sim, frame.slot, &step.tags, limit);
        }
        load(frame, summon, step, &values)?;
        equip(frame, summon, step, &values);
    }
    [places, targets].into_iter().for_each(|list| frame.sim.rt.scratch.targets.give_back(list));
    Ok(())
}

fn load(
    frame: &mut Frame<'_, '_>,
    summon: Slot,
    step: &Spawn,
    values: &Values,
) -> Result<(), Error> {
    for effect in &step.carries {
        let mut spec = make_spec(frame, effect.value)?;
        spec.level = values.level;
        values.caller.iter().for_each(|&(tag, value)| spec.set_caller(tag, value));
        effects::capture_source(frame.sim.content, frame.sim.state(frame.slot), &mut spec);
        spec.context_mut().causer = Some(frame.sim.id(summon));
        frame.sim.edit(summon).extras.edit().carried.push_copy(&spec);
        frame.sim.rt.scratch.specs.give_back(spec);
    }
    Ok(())
}

fn equip(frame: &mut Frame<'_, '_>, summon: Slot, step: &Spawn, values: &Values) {
    // An ability set's attributes must have their bases before its abilities and effects read them.
    let early = step.ability_sets.iter().filter(|_| !values.bases.is_empty());
    let early = early.flat_map(|&set| &frame.sim.content.ability_sets[set].attribute_sets);
    let sets: SmallVec<[_; 8]> = step.attribute_sets.iter().chain(early).copied().collect();
    attributes::grant_sets(frame.sim, summon, &sets, &values.bases);
    for &set in &step.ability_sets {
        grants::grant_set(frame.sim, summon, set, None);
    }
}
