//! The handlers of an actor's own casts.

use super::{HandlerEvent, On, ask, find, raise};
use crate::abilities::Run;
use crate::abilities::{self, Ending, Grant};
use crate::effects::Adjustment;
use crate::formula::Name;
use crate::ids::{EffectId, RunKey};
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Target};

impl<'a> HandlerEvent<'a> {
    /// `targets` stands apart from `run`, which the handlers may end.
    pub(crate) fn of_run(on: On, owner: ActorRef<'_>, run: &Run, targets: &'a [Target]) -> Self {
        let is_triggered = [&run.bindings, &owner.state().extras.memory.params]
            .iter()
            .any(|it| it.has(Run::TRIGGERED));
        let mut handler_event = Self::of_spec(on, owner.id(), None);
        (handler_event.target, handler_event.targets) =
            (targets.iter().find_map(Target::actor), targets);
        (handler_event.source, handler_event.instigator) =
            (Some(owner.id()), Some(owner.credited()));
        (handler_event.ability, handler_event.is_triggered) =
            (Some((run.ability, run.level)), is_triggered);
        (handler_event.numbers.magnitude, handler_event.cast) =
            (1.0, run.bindings.number(Run::CAST));
        handler_event
    }
}

/// Lets handlers refuse or change a run that has passed its checks. If it may not start, the error
/// is the effect whose handler stopped it.
pub(in crate::abilities) fn before_cast(
    sim: &mut Sim<'_>,
    slot: Slot,
    run: &mut Run,
) -> Result<(), EffectId> {
    let about = HandlerEvent::of_run(On::BeforeCast, sim.view().at(slot), run, &run.targets);
    for found in find(sim, slot, &about) {
        let about = HandlerEvent::of_run(On::BeforeCast, sim.view().at(slot), run, &run.targets);
        let held = sim.state(slot).effects.get(found.effect).map(|held| held.spec.effect);
        let Some((effect, answer)) = held.zip(ask(sim, slot, found, &about)) else { continue };
        run.level = answer.level.unwrap_or(run.level);
        let scaling = (Name::MAGNITUDE, Adjustment::scaling(answer.magnitude));
        run.adjustments.then((answer.magnitude != 1.0).then_some(scaling));
        for redirection in &answer.redirections {
            redirection.to.into_iter().for_each(|actor| run.aim_at(&[actor.into()]));
            if let Some(ability) = redirection.ability {
                let outer = std::mem::replace(&mut sim.rt.origin, answer.origin);
                let grant =
                    Grant { level: run.level, source_object: run.source_object, ..ability.into() };
                abilities::cast(sim, slot, grant, &run.targets, |_| ());
                sim.rt.origin = outer;
                return Err(effect);
            }
        }
        if answer.is_vetoed {
            return Err(effect);
        }
    }
    Ok(())
}

/// Tells handlers that the run `key` has been paid for, with `paid` in all.
pub(in crate::abilities) fn after_cast(sim: &mut Sim<'_>, slot: Slot, key: RunKey, paid: f64) {
    tell(sim, slot, key, On::Cast, paid);
}

/// Tells handlers that the run `key` is over. They run once it has gone.
pub(in crate::abilities) fn after_run(sim: &mut Sim<'_>, slot: Slot, key: RunKey, ending: Ending) {
    tell(sim, slot, key, On::CastEnd, f64::from(ending == Ending::Finished));
}

fn tell(sim: &mut Sim<'_>, slot: Slot, key: RunKey, on: On, magnitude: f64) {
    let mut targets = sim.rt.scratch.targets.empty();
    if let Some(run) = sim.state(slot).abilities.run(key) {
        targets.extend_from_slice(&run.targets);
        let mut handler_event = HandlerEvent::of_run(on, sim.view().at(slot), run, &targets);
        handler_event.numbers.magnitude = magnitude.clamp(f64::MIN, f64::MAX);
        raise(sim, slot, &handler_event);
    }
    sim.rt.scratch.targets.give_back(targets);
}
