//! The handlers of an actor's movement.

use glam::Vec3;

use super::raise::raise_found;
use super::{HandlerEvent, On, find};
use crate::Target;
use crate::effects::Spec;
use crate::formula::{Item, Name};
use crate::sim::{Sim, Slot};

/// What an effect with a `moved` handler keeps its holder's last place under.
pub(crate) const PLACE: Name = Name::of("#place");

fn place_now(sim: &Sim<'_>, slot: Slot) -> Option<Vec3> {
    sim.view().at(slot).position().filter(|&place| Target::Point(place).validate().is_ok())
}

fn last_place(spec: &Spec) -> Option<Vec3> {
    spec.bindings().items(PLACE).next()?.target()?.point()
}

/// Has the effect at `at` measure from where its holder is now. Standing still writes nothing.
pub(crate) fn note_place(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let place = place_now(sim, slot);
    if last_place(&sim.state(slot).effects.list[at].spec) != place {
        let bindings = &mut sim.edit(slot).effects.list[at].spec.extra_mut().bindings;
        bindings.set(PLACE, place.map(|place| Item::Target(Target::Point(place))));
    }
}

/// Queues the `moved` handlers of the effects that last saw the actor elsewhere.
pub(crate) fn on_tick(sim: &mut Sim<'_>, slot: Slot) {
    let mut handler_event = HandlerEvent::of_spec(On::Moved, sim.id(slot), None);
    let (all, place) = (find(sim, slot, &handler_event), place_now(sim, slot));
    for &found in &all {
        let last = sim.state(slot).effects.get(found.effect).and_then(|it| last_place(&it.spec));
        if let Some((from, to)) = last.zip(place).filter(|(from, to)| from != to) {
            handler_event.numbers.magnitude = from.as_dvec3().distance(to.as_dvec3());
            raise_found(sim, slot, found, &handler_event);
        }
    }
    for found in all {
        if let Some(at) = sim.state(slot).effects.position(found.effect) {
            note_place(sim, slot, at);
        }
    }
}
