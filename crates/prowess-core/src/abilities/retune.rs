//! Following a change in an actor's adjustments, in all that lasts for as long as it is granted.

use super::{Activation, Run, RunRef, cooldown};
use crate::effects::{self, Spec};
use crate::error::finite;
use crate::events::Fault;
use crate::formula::Name;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Error, auras};

/// Other runs and effects keep the adjustments that they started with.
pub(crate) fn retune(sim: &mut Sim<'_>, slot: Slot) {
    for at in 0..sim.state(slot).abilities.runs.len() {
        let ability = sim.state(slot).abilities.runs[at].ability;
        if sim.content.abilities[ability].activation == Activation::Spawn {
            retune_run(sim, slot, at);
        }
    }
    for at in 0..sim.state(slot).effects.list.len() {
        if sim.state(slot).effects.list[at].spec.source == Some(sim.id(slot)) {
            effects::readjust(sim, slot, at, |_, _| ());
        }
    }
    auras::retune(sim, slot);
    cooldown::retune(sim, slot);
}

fn retune_run(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let mut run = sim.rt.scratch.runs.copy_of(&sim.rt.actors[slot].state.abilities.runs[at]);
    match run.adjust_again(sim.view().at(slot)) {
        Ok(false) => {}
        Ok(true) => {
            std::mem::swap(&mut sim.edit(slot).abilities.edit().runs[at], &mut run);
            for held in 0..sim.state(slot).effects.list.len() {
                let spec = &sim.state(slot).effects.list[held].spec;
                if spec.source == Some(sim.id(slot))
                    && spec.context().ability() == Some(run.ability)
                {
                    effects::readjust(sim, slot, held, |owner, spec| {
                        let new = &*owner.state().abilities.runs[at];
                        pass_on_again([&*run, new].map(|run| RunRef { owner, run }), spec);
                    });
                }
            }
        }
        Err(error) => sim.formula_failed(slot, Fault::AbilityNotFinite(run.ability), error),
    }
    sim.rt.scratch.runs.give_back(run);
}

impl Run {
    /// Returns whether its adjustments have changed.
    fn adjust_again(&mut self, owner: ActorRef<'_>) -> Result<bool, Error> {
        self.adjust(owner)?;
        let (state, own) = (&owner.state().abilities, &self.adjustments);
        let Some(old) = state.run(self.key).map(|run| &run.adjustments) else { return Ok(false) };
        if let Some(grant) = state.grant(self.key.grant)
            && own.get(Name::LEVEL) != old.get(Name::LEVEL)
        {
            self.level = finite(own.apply(Name::LEVEL, grant.level))?;
        }
        Ok(own != old)
    }
}

/// Replaces what a run passed on to `spec`. A level or parameter that the step set itself stays.
fn pass_on_again([old, new]: [RunRef<'_>; 2], spec: &mut Spec) {
    let content = new.owner.view.content;
    if spec.level == old.run.level {
        spec.level = new.run.level;
    }
    spec.context_mut().ability = Some((new.run.ability, new.run.level));
    let extra = spec.extra_mut();
    for param in &content.abilities[new.run.ability].params.declared {
        if let [Ok(was), Ok(is)] = [old, new].map(|run| param.value.value(&run.inputs(None)))
            && extra.bindings.number(param.name) == Some(was)
        {
            extra.bindings.set_number(param.name, is);
        }
    }
    extra.from_ability.clear();
    extra.from_ability.then(new.run.handed_on(content));
}
