//! Following what changes with no notice, such as places and times, on the actors that read it.

use super::{Sim, Upkeep};
use crate::abilities::handlers::{self, On};
use crate::formula::Inputs;
use crate::sim::Slot;
use crate::{ActorRef, abilities, attributes};

pub(super) fn is_watching(actor: ActorRef<'_>) -> bool {
    let (content, state) = (actor.view.content, actor.state());
    let is_summon = || state.next_in_line().is_some();
    let (grants, runs) = (&state.abilities.grants, &state.abilities.runs);
    content.uses.watching
        && (state.effects.list.iter().any(|held| content.effects[held.spec.effect].is_watching)
            || grants.iter().any(|it| content.abilities[it.ability].has_histories())
            || runs
                .iter()
                .any(|it| content.abilities[it.ability].polls_cancel_if(content, is_summon())))
}

pub(super) fn tick(sim: &mut Sim<'_>, slot: Slot) {
    for at in 0..sim.state(slot).effects.list.len() {
        let def = &sim.content.effects[sim.state(slot).effects.list[at].spec.effect];
        def.polled_attributes().for_each(|attribute| attributes::mark_stale(sim, slot, attribute));
        for history in &def.histories {
            let inputs =
                Inputs::of_effect(sim.view().at(slot), &sim.state(slot).effects.list[at].spec);
            history.measure(&inputs).into_iter().for_each(|it| history.record(sim, slot, it));
        }
    }
    attributes::recompute_stale(sim);
    if sim.content.uses.handler(On::Moved) {
        handlers::on_tick(sim, slot);
    }
    abilities::watch(sim, slot);
    sim.queue_upkeep(slot, Upkeep::ReviewTags(None));
}
