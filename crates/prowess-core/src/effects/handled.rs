//! Telling handlers of an effect: its own, and those of the effects that its parties hold.

use super::application::Application;
use super::{ApplyError, Spec, follow_up_spec, timing};
use crate::Time;
use crate::abilities::handlers::{self, Answer, HandlerEvent, On};
use crate::ids::Serial;
use crate::sim::{Sim, Slot, Upkeep};

impl Application<'_> {
    /// Queues one of the effect's own handlers.
    pub(super) fn handle_own(&mut self, index: usize) {
        let (on, serial) = (self.def.handlers[index].on, self.held.unwrap_or_default());
        let mut handler_event =
            HandlerEvent::of_spec(on, self.sim.id(self.target), Some(&self.spec));
        handler_event.serial = serial;
        if matches!(on, On::Expire | On::Remove | On::End) {
            (handler_event.source, handler_event.instigator) =
                (self.sim.rt.work.remover, self.sim.rt.work.remover);
        }
        handlers::queue(&mut self.sim, self.target, (&self.spec, serial, index), &handler_event);
    }

    /// The actors whose handlers hear of it as `on`.
    fn listeners(&self, on: On) -> impl Iterator<Item = Slot> + use<> {
        let dealers =
            [self.spec.source, self.spec.instigator().filter(|&id| Some(id) != self.spec.source)];
        let all = match on {
            On::BeforeEffectDealt | On::EffectDealt => dealers.map(|id| self.sim.simulated(id?)),
            _ => [Some(self.target), None],
        };
        all.map(|slot| slot.filter(|&slot| self.sim.rt.actors[slot].hints.handlers))
            .into_iter()
            .flatten()
    }

    pub(super) fn tell_handlers(&mut self, on: On) {
        self.credit();
        for holder in self.listeners(on) {
            let handler_event = handler_event(&self.sim, on, self.target, &self.spec, self.held);
            handlers::raise(&mut self.sim, holder, &handler_event);
        }
    }

    /// Lets handlers refuse, change or pass on an effect that is about to take hold.
    pub(super) fn ask_handlers(&mut self, on: On) -> Result<(), ApplyError> {
        self.credit();
        for holder in self.listeners(on) {
            for found in handlers::find(
                &self.sim,
                holder,
                &handler_event(&self.sim, on, self.target, &self.spec, None),
            ) {
                let handler_event = handler_event(&self.sim, on, self.target, &self.spec, None);
                if let Some(answer) = handlers::ask(&mut self.sim, holder, found, &handler_event) {
                    self.obey(&answer)?;
                }
            }
        }
        Ok(())
    }

    fn obey(&mut self, answer: &Answer) -> Result<(), ApplyError> {
        self.pool_spec();
        let Self { sim, spec, target, def, given_variables, .. } = self;
        (spec.level, spec.stacks) =
            (answer.level.unwrap_or(spec.level), answer.stacks.unwrap_or(spec.stacks));
        spec.extra_mut().tags.extend(answer.tags.iter().copied());
        spec.scale_magnitude(answer.magnitude);
        self.duration = answer.duration.map(Time::from_seconds).or(self.duration);
        for redirection in &answer.redirections {
            let Some(receiver) = redirection.to.map_or(Some(*target), |id| sim.simulated(id))
            else {
                continue;
            };
            let next = match redirection.effect {
                Some(effect) => follow_up_spec(sim, *target, effect, true, spec),
                None => {
                    // First values are worked out again, or a restack would take them as given.
                    let mut copy = sim.rt.scratch.specs.copy_of(spec);
                    for name in def.variables_in(!*given_variables) {
                        copy.extra_mut().bindings.set(name, None);
                    }
                    copy
                }
            };
            sim.queue_upkeep_from(receiver, answer.origin, Upkeep::Apply(next));
        }
        let is_refused = answer.is_vetoed || !answer.redirections.is_empty() || spec.stacks == 0;
        if is_refused { Err(ApplyError::Immune(answer.effect)) } else { Ok(()) }
    }
}

fn handler_event<'a>(
    sim: &Sim<'_>,
    on: On,
    target: Slot,
    spec: &'a Spec,
    held: Option<Serial>,
) -> HandlerEvent<'a> {
    let mut handler_event = HandlerEvent::of_spec(on, sim.id(target), Some(spec));
    let duration = timing::duration_of(sim.view().at(target), spec, spec.stacks);
    handler_event.duration =
        duration.ok().filter(|&it| it != Time::NEVER).map_or(0.0, Time::seconds);
    (handler_event.serial, handler_event.numbers.magnitude) = (held.unwrap_or_default(), 1.0);
    handler_event
}
