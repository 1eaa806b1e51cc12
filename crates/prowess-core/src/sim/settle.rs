//! Running queued reactions until none is left.

use super::work::Queued;
use super::{Origin, Sim, Slot, Task, Upkeep};
use crate::actors::lifecycle;
use crate::events::{Culprit, Fault};
use crate::{abilities, attributes, auras, clocks, effects, grants, input, limits};

impl Sim<'_> {
    /// Makes a change and settles its consequences, unless it is part of a larger change.
    #[inline]
    pub(crate) fn settled<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let was_busy = std::mem::replace(&mut self.rt.work.is_busy, true);
        let result = change(self);
        if !was_busy {
            if self.rt.work.is_pending {
                settle(self);
            }
            (self.rt.work.is_busy, self.rt.work.spent) = (false, 0);
        }
        result
    }

    /// Guards a call that may lead back to its own caller. Too deep, it is reported and skipped.
    pub(crate) fn nested<T>(
        &mut self,
        slot: Slot,
        culprit: Culprit,
        call: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.rt.work.nesting >= limits::CALL_NESTING || !self.spend(slot, Some(culprit)) {
            self.fault_in(slot, Some(culprit), Fault::RunawayReactions);
            return None;
        }
        self.rt.work.nesting += 1;
        let result = call(self);
        self.rt.work.nesting -= 1;
        Some(result)
    }

    /// Counts one piece of work, and returns whether the chain in hand may still go on.
    pub(crate) fn spend(&mut self, slot: Slot, culprit: Option<Culprit>) -> bool {
        if self.rt.work.spent == 0 && !self.rt.work.budget.is_in_tick {
            self.rt.renew_budget();
        }
        self.rt.work.budget.count();
        self.rt.work.spent = self.rt.work.spent.saturating_add(1);
        let may_go_on = self.rt.work.spent <= limits::WORK_PER_CAUSE
            && self.rt.origin.depth <= limits::REACTION_DEPTH
            && !self.rt.is_over_budget_by(limits::OVERTIME);
        if !may_go_on {
            self.fault_in(slot, culprit, Fault::RunawayReactions);
        }
        may_go_on
    }
}

fn settle(sim: &mut Sim<'_>) {
    let outer = sim.rt.origin;
    loop {
        let work = &mut sim.rt.work;
        if let Some(Queued { slot, origin, work }) = work.upkeep.pop_front() {
            sim.rt.origin = origin;
            keep_up(sim, slot, work);
            continue;
        }
        work.stack.extend(work.fresh.drain(..).rev());
        if let Some(Queued { slot, origin, work }) = work.stack.pop() {
            sim.rt.origin = origin;
            run(sim, slot, work);
        } else if let Some(&slot) = work.leaving.front() {
            sim.rt.origin = outer;
            if std::mem::replace(&mut sim.rt.actors[slot].is_leaving, true) {
                sim.rt.work.leaving.pop_front();
                lifecycle::free(sim, slot);
            } else {
                lifecycle::wind_down(sim, slot);
            }
        } else if !work.is_firing_timers
            && let Some((id, slot)) = work.retries.pop_front()
        {
            sim.rt.origin = Origin::root(outer.cause, Some(id));
            if sim.rt.actors.holds(slot, id) {
                input::retry_held(sim, slot);
            }
        } else {
            break;
        }
    }
    sim.rt.work.is_pending = false;
    sim.rt.work.links.clear();
    sim.rt.origin = outer;
}

fn keep_up(sim: &mut Sim<'_>, slot: Slot, work: Upkeep) {
    let may_go_on = sim.spend(slot, work.culprit());
    match work {
        Upkeep::Apply(spec) => {
            if may_go_on {
                effects::apply_for_content(sim, slot, &spec);
            }
            sim.rt.scratch.specs.give_back(spec);
        }
        // Even a runaway chain must not leave abilities granted by effects that are gone.
        Upkeep::SyncGrants(effect) => grants::sync_with_effect(sim, slot, effect),
        Upkeep::RemoveEmptied(effect) => effects::remove_if_empty(sim, slot, effect),
        // Nor may it leave values out of step with the tags that they read.
        Upkeep::ReviewTags(_) => {
            attributes::mark_tag_readers(sim, slot);
            effects::live::follow(sim, slot, None);
            attributes::recompute_stale(sim);
            if may_go_on {
                effects::review_requirements(sim, slot);
            }
        }
        _ if !may_go_on => {}
        Upkeep::Handle(run) => _ = abilities::handlers::perform(sim, slot, run),
        Upkeep::Hit(part) => part.deliver(sim, slot),
        Upkeep::ReviewEffects => effects::review_requirements(sim, slot),
        Upkeep::Readjust => abilities::readjust(sim, slot),
        Upkeep::RefreshAura(serial) => {
            auras::refresh(sim, crate::EffectHandle { actor: sim.id(slot), serial });
        }
        Upkeep::Respond => grants::respond(sim, slot),
        Upkeep::Cancel(effect) => {
            let tags = &sim.content.effects[effect].cancels;
            abilities::cancel_tagged(sim, slot, tags, None);
        }
    }
}

fn run(sim: &mut Sim<'_>, slot: Slot, task: Task) {
    match task {
        Task::Resume(position) => abilities::resume(sim, slot, position),
        _ if !sim.spend(slot, task.culprit()) => {}
        Task::Turn(stage) => clocks::resolve_turn(sim, slot, stage),
        Task::Notify(event, listeners) => abilities::react(sim, slot, event, listeners),
        Task::Dealt(effect, target) => {
            abilities::notify(sim, slot, abilities::WakeSignal::Dealt(effect, target));
        }
    }
}
