//! The `spawn` step, which summons pets, projectiles and zones.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::Recipient;
use super::interpret::Frame;
use super::perform::make_spec;
use crate::abilities::read::seconds;
use crate::actors::tags;
use crate::actors::{lifecycle, summons};
use crate::content::{Prerequisite, Spanned, pairs};
use crate::formula::Expr;
use crate::ids::{AbilitySetId, AttributeId, AttributeSetId, EffectId};
use crate::sim::Slot;
use crate::tags::{Tag, TagSet};
use crate::{Error, Target, Time, attributes, effects, grants};

const TAGS: Prerequisite =
    Prerequisite { is_met: |keys| keys.has("tags"), text: "`tags`, which say what it counts" };
const CARRIES: Prerequisite =
    Prerequisite { is_met: |keys| keys.has("carries"), text: "`carries`" };

table! {
    pub(crate) struct Spawn for Step.0 {
        /// The summon's attribute sets.
        pub(crate) attribute_sets: Vec<AttributeSetId> => extend(list of String);
        /// The summon's ability sets.
        pub(crate) ability_sets: Vec<AbilitySetId> => extend(list of String);
        /// Bases in place of the sets' own, as in { Health = "source.Power * 4" }.
        pub(crate) attributes: Vec<(Spanned<AttributeId>, Expr)> [read = pairs];
        /// Effects for it to `deliver`, captured from the owner now.
        pub(crate) carries: Vec<Spanned<EffectId>> => extend(list of String);
        /// Values that the carried effects read with caller(Tag).
        pub(crate) caller: Vec<(Tag, Expr)> [read = pairs, needs = CARRIES];
        /// The level of what it carries. The default is the run's.
        level: Option<Expr> [needs = CARRIES];
        /// Where it appears. The default is at the owner.
        pub(super) at: Recipient => set(Recipient);
        /// How many of its own seconds it lasts. The default is no limit.
        lifetime: Option<Expr> [read = seconds] => set(into Magnitude);
        /// Tags that the summon holds.
        tags: TagSet;
        /// The most summons with these `tags` that the owner may have. The oldest make room.
        limit: Option<NonZeroU32> [needs = TAGS] => set(u32);
        /// Whether it is despawned when its summoner is, or loses its body.
        ends_with_summoner: bool => set(bool);
        /// Whether searches and projectiles can find it. The default is true.
        targetable: bool [default = true] => set(bool);
    }
}

/// The step's formulas for one summon.
struct Values<'a> {
    level: Option<f64>,
    bases: SmallVec<[(AttributeId, f64); 8]>,
    caller: &'a [Option<f64>],
}

pub(super) fn spawn(frame: &mut Frame<'_, '_>, step: &Spawn) -> Result<(), Error> {
    let lists =
        step.attributes.iter().map(|(_, base)| base).chain(step.caller.iter().map(|(_, it)| it));
    let formulas = [step.lifetime.as_ref(), step.level.as_ref()].into_iter().chain(lists.map(Some));
    let targets = frame.targets()?;
    let result = frame.each(
        step.at,
        super::recipients::RecipientFilter::All,
        formulas,
        |frame, _, place, values| {
            let [lifetime, level, lists @ ..] = values else { return Ok(()) };
            let (bases, caller) = lists.split_at(step.attributes.len());
            let bases =
                step.attributes.iter().map(|(id, _)| id.value).zip(bases.iter().flatten().copied());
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
    state.extras.edit().is_untargetable = !step.targetable;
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
