//! Running a handler. Its steps cannot wait, so its run is gone before any state is stored.

use crate::store::Key;
use std::mem::take;

use smallvec::SmallVec;

use super::HandlerDef;
use crate::abilities::Run;
use crate::abilities::{RunRef, steps};
use crate::effects::Spec;
use crate::events::Fault;
use crate::formula::EffectItem;
use crate::ids::{AbilityId, AttributeId, EffectId, Serial};
use crate::sim::{Link, Origin, Sim, Slot};
use crate::store::blank;
use crate::tags::TagSet;
use crate::{ActorId, Error, Time};

/// What the run of a handler knows beyond its event.
#[derive(Debug, PartialEq, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Handling {
    /// A copy of its effect's, for when that has ended.
    pub(crate) spec: Spec,
    pub(crate) held: Serial,
    pub(crate) source: Option<ActorId>,
    pub(crate) effect: Option<EffectItem>,
    pub(crate) duration: f64,
    pub(crate) is_triggered: bool,
    /// The [`Run::CAST`] that led to it, if it runs only once for each.
    pub(crate) cast: Option<f64>,
    /// What its chance is tested against, if a [strike](super::strike) has rolled that.
    pub(crate) roll: Option<f64>,
    pub(crate) answer: Answer,
}

blank!(
    Handling = Handling {
        spec: Spec::blank().clone(),
        held: Serial::default(),
        source: None,
        effect: None,
        duration: 0.0,
        is_triggered: false,
        cast: None,
        roll: None,
        answer: Answer::default(),
    }
);

/// What a handler that runs beforehand has decided.
#[derive(Clone, Debug, PartialEq, educe::Educe)]
#[educe(Default)]
pub(crate) struct Answer {
    /// The effect that has the handler.
    #[educe(Default = EffectId::unset())]
    pub(crate) effect: EffectId,
    /// What follows from it descends from this.
    pub(crate) origin: Origin,
    pub(crate) is_vetoed: bool,
    /// What is left of a hit, or the factor for an effect or a cast.
    pub(crate) magnitude: f64,
    pub(crate) level: Option<f64>,
    pub(crate) stacks: Option<u32>,
    pub(crate) duration: Option<f64>,
    pub(crate) tags: TagSet,
    pub(crate) redirections: SmallVec<[Redirection; 2]>,
}

/// A part that goes to another actor, or becomes something else.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Redirection {
    pub(crate) to: Option<ActorId>,
    pub(crate) attribute: Option<AttributeId>,
    pub(crate) effect: Option<EffectId>,
    pub(crate) ability: Option<AbilityId>,
    /// How much of a hit.
    pub(crate) amount: f64,
    pub(crate) tags: TagSet,
}

/// Gives `run` back to the pool, and what the handler decided unless it did not run.
pub(crate) fn perform(sim: &mut Sim<'_>, slot: Slot, mut run: Box<Run>) -> Option<Answer> {
    let (content, outer) = (sim.content, sim.rt.origin);
    let answer = content.abilities[run.ability].handler.and_then(|(effect, index)| {
        let handler = &content.effects[effect].handlers[index];
        admit(sim, slot, handler, &run)
            .unwrap_or_else(|error| {
                sim.formula_failed(slot, Fault::EffectNotFinite(effect), error);
                false
            })
            .then_some(())?;
        let cause = outer.cause.then(run.ability.number().into()).then(run.handling.held.0);
        sim.rt.origin = Origin { cause: cause.then(sim.id(slot).to_bits()), ..outer };
        if handler.on.ignores_own_doing() {
            sim.rt.origin = sim.rt.work.linked(sim.rt.origin, Link::Handler(run.ability));
        }
        steps::run_at_once(sim, slot, &mut run);
        let (origin, magnitude) = (sim.rt.origin, run.event.magnitude);
        Some(Answer { effect, origin, magnitude, ..take(&mut run.handling.edit().answer) })
    });
    sim.rt.origin = outer;
    sim.rt.scratch.runs.give_back(run);
    answer
}

/// Whether it runs, in which case its cooldown starts.
fn admit(sim: &mut Sim<'_>, slot: Slot, handler: &HandlerDef, run: &Run) -> Result<bool, Error> {
    let (holder, Handling { spec, held, cast, roll, .. }) = (sim.view().at(slot), &*run.handling);
    let (inputs, now) = (RunRef { owner: holder, run }.inputs(None), holder.own_time());
    // An earlier handler may have used the effect up. A shield still answers the hit that broke it.
    let is_there = holder.state().effects.get(*held).is_some() || spec.pool() == Some(0.0);
    if !(is_there || handler.on.is_own())
        || holder.state().extras.memory.is_cooling(handler.name, now)
        || cast.is_some_and(|cast| holder.state().extras.memory.has_run_for(handler.name, cast))
        || !handler.only_if.allows(holder.tags(), &inputs)?
    {
        return Ok(false);
    }
    let [chance, cooldown] =
        [&handler.chance, &handler.cooldown].map(|it| it.as_ref().map(|it| it.value(&inputs)));
    let (chance, cooldown) = (chance.unwrap_or(Ok(1.0))?, cooldown.transpose()?);
    let passes = chance >= 1.0 || chance > 0.0 && roll.unwrap_or_else(|| sim.draw(slot)) < chance;
    if let Some(seconds) = cooldown.filter(|_| passes) {
        let memory = sim.edit(slot).extras.edit().memory.edit();
        memory.start_cooldown(handler.name, now, Time::from_seconds(seconds.max(0.0)));
    }
    if let Some(cast) = cast.filter(|_| passes) {
        sim.edit(slot).extras.edit().memory.edit().note_run_for(handler.name, cast);
    }
    Ok(passes)
}
