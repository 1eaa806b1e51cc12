//! The `spawn` step, which summons pets, projectiles and zones.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::Recipient;
use super::interpret::Frame;
use super::perform::make_spec;
use crate::abilities::read::seconds;
use crate::actors::tags;
use crate::actors::{lifecycle, summons};
use crate::content::{Keys, Pairs, Spanned};
use crate::formula::Expr;
use crate::ids::{AbilitySetId, AttributeId, AttributeSetId, EffectId};
use crate::sim::Slot;
use crate::tags::{Tag, TagSet};
use crate::{Error, Target, Time, attributes, effects, grants};

pub(crate) struct Spawn {
    pub(crate) attribute_sets: Vec<AttributeSetId>,
    pub(crate) ability_sets: Vec<AbilitySetId>,
    pub(crate) bases: Vec<(Spanned<AttributeId>, Expr)>,
    pub(crate) carries: Vec<Spanned<EffectId>>,
    pub(crate) caller: Vec<(Tag, Expr)>,
    level: Option<Expr>,
    pub(super) at: Recipient,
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

/// The step's formulas for one summon.
struct Values<'a> {
    level: Option<f64>,
    bases: SmallVec<[(AttributeId, f64); 8]>,
    caller: &'a [Option<f64>],
}

pub(super) fn spawn(frame: &mut Frame<'_, '_>, step: &Spawn) -> Result<(), Error> {
    let lists = step.bases.iter().map(|(_, base)| base).chain(step.caller.iter().map(|(_, it)| it));
    let formulas = [step.lifetime.as_ref(), step.level.as_ref()].into_iter().chain(lists.map(Some));
    let targets = frame.recipients(Recipient::Targets)?;
    let result = frame.each(
        step.at,
        |_, _| true,
        formulas,
        |frame, place, values| {
            let [lifetime, level, lists @ ..] = values else { return Ok(()) };
            let (bases, caller) = lists.split_at(step.bases.len());
            let bases =
                step.bases.iter().map(|(id, _)| id.value).zip(bases.iter().flatten().copied());
            let values = Values { level: *level, bases: bases.collect(), caller };
            let aim =
                if step.at == Recipient::Targets { std::slice::from_ref(place) } else { &targets };
            let summon = summon(frame, step, place, lifetime.map(Time::from_seconds), aim)?;
            load(frame, summon, step, &values)?;
            equip(frame, summon, step, &values);
            Ok(())
        },
    );
    frame.sim.rt.scratch.targets.give_back(targets);
    result
}

fn summon(
    frame: &mut Frame<'_, '_>,
    step: &Spawn,
    place: &Target,
    lifetime: Option<Time>,
    targets: &[Target],
) -> Result<Slot, Error> {
    let position = place.place(frame.sim.view());
    let is_listed = !step.tags.is_empty() || step.ends_with_summoner;
    if is_listed {
        summons::make_room_on_list(frame.sim, frame.slot)?;
    }
    let summon = lifecycle::summon(frame.sim, frame.slot, lifetime)?;
    frame.sim.rt.actors.set_position(summon, position);
    let state = frame.sim.edit(summon);
    state.extras.edit().is_untargetable = step.is_untargetable;
    let input = &mut state.abilities.edit().input;
    input.choose(targets);
    input.is_choice_given = true;
    step.tags.iter().for_each(|&tag| tags::grant_loosely(frame.sim, summon, tag));
    if is_listed {
        summons::enrol(frame.sim, frame.slot, summon, step.ends_with_summoner);
    }
    if let Some(limit) = step.limit {
        summons::keep_newest(frame.sim, frame.slot, &step.tags, limit);
    }
    Ok(summon)
}

fn load(
    frame: &mut Frame<'_, '_>,
    summon: Slot,
    step: &Spawn,
    values: &Values<'_>,
) -> Result<(), Error> {
    for effect in &step.carries {
        let mut spec = make_spec(frame, effect.value)?;
        spec.level = values.level.unwrap_or(spec.level);
        for ((tag, _), &value) in step.caller.iter().zip(values.caller.iter().flatten()) {
            spec.set_caller(*tag, value);
        }
        effects::capture_source(frame.sim.view(), frame.sim.state(frame.slot), &mut spec);
        spec.context_mut().causer = Some(frame.sim.id(summon));
        frame.sim.edit(summon).extras.edit().carried.push_copy(&spec);
        frame.sim.rt.scratch.specs.give_back(spec);
    }
    Ok(())
}

fn equip(frame: &mut Frame<'_, '_>, summon: Slot, step: &Spawn, values: &Values<'_>) {
    // An ability set's attributes must have their bases before its abilities and effects read them.
    let early = step.ability_sets.iter().filter(|_| !values.bases.is_empty());
    let early = early.flat_map(|&set| &frame.sim.content.ability_sets[set].attribute_sets);
    let sets: SmallVec<[_; 8]> = step.attribute_sets.iter().chain(early).copied().collect();
    attributes::grant_sets(frame.sim, summon, &sets, &values.bases);
    for &set in &step.ability_sets {
        grants::grant_set(frame.sim, summon, set, None);
    }
}
