//! Following what changes with no notice, such as places and times, on the actors that read it.

use super::{Sim, Upkeep};
use crate::abilities::handlers::{self, On};
use crate::formula::Inputs;
use crate::sim::Slot;
use crate::{ActorRef, abilities, attributes};

pub(super) fn is_watching(actor: ActorRef<'_>) -> bool {
    let (content, state) = (actor.view.content, actor.state());
    let (grants, runs) = (&state.abilities.grants, &state.abilities.runs);
    content.uses.watching
        && (state.effects.list.iter().any(|held| content.effects[held.spec.effect].is_watching)
            || grants.iter().any(|it| content.abilities[it.ability].has_histories())
            || runs.iter().any(|it| {
                content.abilities[it.ability].polls_cancel_if(it.polls_attributes(actor))
            }))
}

pub(super) fn tick(sim: &mut Sim<'_>, slot: Slot) {
    let mut has_polled_attributes = false;
    for at in 0..sim.state(slot).effects.list.len() {
        let def = &sim.content.effects[sim.state(slot).effects.list[at].spec.effect];
        for attribute in def.polled_attributes() {
            attributes::mark_stale(sim, slot, attribute);
            has_polled_attributes = true;
        }
        for history in &def.histories {
            let inputs =
                Inputs::of_effect(sim.view().at(slot), &sim.state(slot).effects.list[at].spec);
            history.measure(&inputs).into_iter().for_each(|it| history.record(sim, slot, it));
        }
    }
    if has_polled_attributes {
        attributes::recompute_stale(sim);
        abilities::notify(sim, slot, abilities::WakeSignal::Retest);
    }
    if sim.content.uses.handler(On::Moved) {
        handlers::on_tick(sim, slot);
    }
    abilities::watch(sim, slot);
    sim.queue_upkeep(slot, Upkeep::ReviewTags(None));
}
