//! The `spawn` step, which summons pets, projectiles and zones.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use super::interpret::Frame;
use super::perform::make_carried_spec;
use super::recipients::Who;
use crate::abilities::read::seconds;
use crate::abilities::{self, Grant};
use crate::actors::{lifecycle, summons, tags};
use crate::content::{Prerequisite, Spanned, pairs};
use crate::formula::{Bindings, Expr, Given, Kind, List, Name, list_of};
use crate::ids::{AbilityId, AbilitySetId, AttributeId, AttributeSetId, EffectId};
use crate::sim::Slot;
use crate::tags::{Tag, TagSet};
use crate::{Error, Target, Time, attributes, grants, limits, targeting};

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
        /// Abilities for the summon, besides those of its sets.
        pub(crate) abilities: Vec<AbilityId>;
        /// Values for the summon's abilities and for what it carries, besides the run's parameters.
        pub(super) params: Vec<Given> [read = Given::read_all];
        /// How many appear at each place. The default is 1.
        count: Option<Expr> [within = 0.0..=limits::LISTED_SUMMONS as f64] => set(into Magnitude);
        /// The degrees between their aims.
        spread: Option<Expr> => set(into Magnitude);
        /// The place that they aim at. The default is to aim as the owner does.
        toward: Option<List> [read = list_of(Kind::Points)];
        /// Bases in place of the sets' own, as in { Health = "source.Power * 4" }.
        pub(crate) attributes: Vec<(Spanned<AttributeId>, Expr)> [read = pairs];
        /// Effects for it to `deliver`, captured from the owner now.
        pub(crate) carries: Vec<Spanned<EffectId>> => extend(list of String);
        /// Values that the carried effects read with caller(Tag).
        pub(crate) caller: Vec<(Tag, Expr)> [read = pairs, needs = CARRIES];
        /// The level of what it carries. The default is the run's.
        level: Option<Expr> [needs = CARRIES];
        /// Where it appears. The default is at the owner.
        pub(super) at: Who => set(Recipient);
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
    let formulas = [&step.lifetime, &step.level, &step.count, &step.spread]
        .map(Option::as_ref)
        .into_iter()
        .chain(lists.map(Some));
    let targets = frame.targets()?;
    let result = frame.each(
        &step.at,
        super::recipients::RecipientFilter::All,
        formulas,
        |frame, _, place, values| {
            let [lifetime, level, count, spread, lists @ ..] = values else { return Ok(()) };
            let (bases, caller) = lists.split_at(step.attributes.len());
            let bases =
                step.attributes.iter().map(|(id, _)| id.value).zip(bases.iter().flatten().copied());
            let values = Values { level: *level, bases: bases.collect(), caller };
            let aim = if step.at.is_targets() { std::slice::from_ref(place) } else { &targets };
            let (view, count) = (
                frame.view()?,
                count.map_or(1, |count| count.min(limits::LISTED_SUMMONS as f64) as u32),
            );
            let is_param = view.inputs(None).reads_param(Name::DURATION);
            let lifetime = lifetime.map(|it| {
                if is_param { it } else { view.run.adjustments.apply(Name::DURATION, it) }
            });
            let goal =
                step.toward.as_ref().map(|it| it.place(&view.inputs(None))).transpose()?.flatten();
            let facing = goal
                .zip(place.place(view.owner.view))
                .and_then(|(to, from)| (to - from).try_normalize());
            for number in 0..count {
                let summon = summon(frame, step, place, lifetime.map(Time::from_seconds), aim)?;
                let degrees =
                    spread.unwrap_or_default() * (f64::from(count - 1) / 2.0 - f64::from(number));
                if facing.is_some() || degrees != 0.0 {
                    let ahead = facing.unwrap_or(frame.view()?.owner.aim());
                    frame
                        .sim
                        .actor_at(summon)
                        .set_aim(targeting::turned(ahead, (degrees % 360.0) as f32))?;
                }
                leave_params(frame, summon, step)?;
                load(frame, summon, step, &values)?;
                equip(frame, summon, step, &values);
            }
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

/// Leaves the summon the run's parameters and adjustments, and the step's own parameters.
fn leave_params(frame: &mut Frame<'_, '_>, summon: Slot, step: &Spawn) -> Result<(), Error> {
    let mut params = frame.sim.rt.scratch.bindings.spare();
    params.clear();
    let (view, content) = (frame.view()?, frame.sim.content);
    view.inputs(None).pass_params(|_| false, &mut params);
    step.params.iter().try_for_each(|given| given.bind(&view.inputs(None), &mut params))?;
    let adjustments = SmallVec::<[_; 8]>::from_iter(view.run.handed_on(content));
    if params != Bindings::default() || !adjustments.is_empty() {
        let memory = frame.sim.edit(summon).extras.edit().memory.edit();
        memory.params.clone_from(&params);
        memory.adjustments.then(adjustments);
    }
    frame.sim.rt.scratch.bindings.give_back(params);
    Ok(())
}

fn load(
    frame: &mut Frame<'_, '_>,
    summon: Slot,
    step: &Spawn,
    values: &Values<'_>,
) -> Result<(), Error> {
    for effect in &step.carries {
        let mut spec = make_carried_spec(frame, effect.value)?;
        for given in &step.params {
            given.bind(&frame.view()?.inputs(None), &mut spec.extra_mut().bindings)?;
        }
        spec.level = values.level.unwrap_or(spec.level);
        for ((tag, _), &value) in step.caller.iter().zip(values.caller.iter().flatten()) {
            spec.set_caller(*tag, value);
        }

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
    let level = frame.run().map_or(1.0, |run| run.level);
    for &ability in &step.abilities {
        abilities::grant(frame.sim, summon, Grant::new(ability).with_level(level));
    }
}
