//! What abilities keep up to date: `cancel_if`, the values that `past` reads, and adjustments.

use super::activate::draft;
use super::end::end_where_on;
use super::state::Run;
use super::{AbilityDef, ActivationMode, Aim, Ending, RunRef};
use crate::effects::{self, Adjustment};
use crate::events::Fault;
use crate::formula::Name;
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::{ActorRef, Content, Error};

impl AbilityDef {
    pub(crate) fn has_histories(&self) -> bool {
        !self.histories.is_empty()
    }

    pub(crate) fn polls_cancel_if(&self, content: &Content, is_summon: bool) -> bool {
        self.cancel_if.reads().any(|read| read.needs_polling(content, is_summon))
    }
}

/// Cancels the wanted runs whose `cancel_if` is a formula that holds.
pub(super) fn review_cancel_if(
    sim: &mut Sim<'_>,
    slot: Slot,
    is_wanted: impl Fn(ActorRef<'_>, &Run) -> bool,
) {
    let mut failure = None;
    end_where_on(sim, slot, Ending::Cancelled, |owner, run| {
        let test = &owner.view.content.abilities[run.ability].cancel_if;
        test.formula.is_some()
            && is_wanted(owner, run)
            && test.matches(owner.tags(), &RunRef { owner, run }.inputs(None)).unwrap_or_else(
                |error| {
                    failure = Some((run.ability, error));
                    true
                },
            )
    });
    if let Some((ability, error)) = failure {
        sim.formula_failed(slot, Fault::AbilityNotFinite(ability), error);
    }
}

pub(crate) fn watch(sim: &mut Sim<'_>, slot: Slot) {
    let (mut cursor, mut run) = (Serial::default(), sim.rt.scratch.runs.spare());
    while let Some(grant) = sim.state(slot).abilities.next_grant(&mut cursor) {
        for history in &sim.content.abilities[grant.ability].histories {
            let owner = sim.view().at(slot);
            run.clear();
            let _only_its_level_counts =
                draft(owner, &grant, ActivationMode::Game, Aim::At(&[]), &mut run);
            let measured = history.measure(&RunRef { owner, run: &run }.inputs(None));
            measured.into_iter().for_each(|measured| history.record(sim, slot, measured));
        }
    }
    sim.rt.scratch.runs.give_back(run);
    review_cancel_if(sim, slot, |_, _| true);
}

impl Run {
    /// Takes the adjustments that its owner has for it now, after those that a summoner left.
    pub(super) fn adjust(&mut self, owner: ActorRef<'_>) -> Result<(), Error> {
        let own = effects::adjustments_of(owner, self.ability)?;
        self.adjustments.clear();
        self.adjustments.then(owner.state().extras.memory.adjustments.iter().chain(own));
        Ok(())
    }

    /// The adjustments that go on to the effects and summons that it makes.
    pub(super) fn handed_on(&self, content: &Content) -> impl Iterator<Item = (Name, Adjustment)> {
        let params = &content.abilities[self.ability].params;

        self.adjustments.iter().filter(move |&(name, _)| name.is_handed_on() && !params.reads(name))
    }
}
