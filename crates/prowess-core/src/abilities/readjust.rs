//! Following a change in an actor's adjustments, in all that lasts for as long as it is granted.

use super::{Activation, Granted, Run, RunRef, cooldown};
use crate::effects::{self, Spec};
use crate::error::finite;
use crate::events::Fault;
use crate::formula::Name;
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Error, auras};

/// Other runs and effects keep the adjustments that they started with.
pub(crate) fn readjust(sim: &mut Sim<'_>, slot: Slot) {
    let mut cursor = Serial::default();
    while let Some(grant) = sim.state(slot).abilities.next_grant(&mut cursor) {
        if sim.content.abilities[grant.ability].activation == Activation::Spawn {
            readjust_passive(sim, slot, &grant);
        }
    }
    for at in 0..sim.state(slot).effects.list.len() {
        if sim.state(slot).effects.list[at].spec.source == Some(sim.id(slot)) {
            effects::readjust(sim, slot, at, |_, _| ());
        }
    }
    auras::readjust(sim, slot);
    cooldown::readjust(sim, slot);
}

/// What it has applied follows too, even if its run has ended.
fn readjust_passive(sim: &mut Sim<'_>, slot: Slot, grant: &Granted) {
    let runs = &sim.rt.actors[slot].state.abilities.runs;
    let running = runs.iter().position(|run| run.key.grant == grant.serial);
    let mut run = sim.rt.scratch.runs.spare();
    match running {
        Some(at) => run.clone_from(&runs[at]),
        None => {
            run.clear();
            (run.ability, run.level) = (grant.ability, grant.level);
        }
    }
    if let Err(error) = run.adjust_again(sim.view().at(slot), grant) {
        sim.formula_failed(slot, Fault::AbilityNotFinite(run.ability), error);
        return sim.rt.scratch.runs.give_back(run);
    }
    if let Some(at) = running {
        sim.edit(slot).abilities.edit().runs[at].clone_from(&run);
    }
    for at in 0..sim.state(slot).effects.list.len() {
        let spec = &sim.state(slot).effects.list[at].spec;
        if spec.source == Some(sim.id(slot))
            && spec.context().ability() == Some(run.ability)
            && spec.context().source_object == grant.source_object
            && spec.follows_passive()
        {
            effects::readjust(sim, slot, at, |owner, spec| {
                pass_on_again(RunRef { owner, run: &run }, spec)
            });
        }
    }
    sim.rt.scratch.runs.give_back(run);
}

impl Run {
    fn adjust_again(&mut self, owner: ActorRef<'_>, grant: &Granted) -> Result<(), Error> {
        let old = self.adjustments.get(Name::LEVEL);
        self.adjust(owner)?;
        if self.adjustments.get(Name::LEVEL) != old {
            self.level = finite(self.adjustments.apply(Name::LEVEL, grant.level))?;
        }
        Ok(())
    }
}

/// Replaces what a run passed on to `spec`. A level or parameter that the step set itself stays.
fn pass_on_again(view @ RunRef { owner, run }: RunRef<'_>, spec: &mut Spec) {
    let content = owner.view.content;
    let old = spec.context_mut().ability.replace((run.ability, run.level));
    if let Some((_, old)) = old.filter(|&(_, old)| old != run.level && !spec.is_pinned(Name::LEVEL))
    {
        // A follow-up's level may hold its parent's adjustments too.
        spec.level = if spec.level == old { run.level } else { spec.level + (run.level - old) };
    }
    for param in &content.abilities[run.ability].params.declared {
        if spec.bindings().has(param.name)
            && !spec.is_pinned(param.name)
            && let Ok(value) = param.value.value(&view.inputs(None))
        {
            spec.extra_mut().bindings.set_number(param.name, value);
        }
    }
    let handed_on = &mut spec.extra_mut().from_ability;
    handed_on.clear();
    handed_on.then(run.handed_on(content));
}
