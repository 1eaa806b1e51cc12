//! Whether a lasting effect may stay and be active, and keeping that up to date.

use super::application::Application;
use super::{ActiveEffect, EffectDef, Removal, Spec, timing};
use crate::content::{Leaf, Reader};
use crate::effects::lasting;
use crate::events::{EventKind, Fault};
use crate::formula::Inputs;
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::source::{Node, Value};
use crate::{ActorRef, Error, Tag};

/// The effects of which only the strongest on an actor is active.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StrongestOf {
    /// Those of its own definition.
    Itself,
    /// Those that name the same tag.
    Tag(Tag),
}

impl StrongestOf {
    pub(super) fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.note(node, || Leaf::Flag);
        match node.value {
            Value::Flag(flag) => flag.then_some(Self::Itself),
            _ => reader.read(node).map(Self::Tag),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    Active,
    Inhibited,
    Removed,
}

impl EffectDef {
    pub(super) fn strength_of(&self, holder: ActorRef<'_>, spec: &Spec) -> Result<f64, Error> {
        self.strength
            .as_ref()
            .map_or(Ok(spec.level), |it| it.value.value(&Inputs::of_effect(holder, spec)))
    }
}

/// What should become of `held` now.
pub(super) fn activity(holder: ActorRef<'_>, held: &ActiveEffect) -> Result<Activity, Error> {
    let def = &holder.view.content.effects[held.spec.effect];
    if def.remove_if.matches(holder.tags(), &Inputs::of_effect(holder, &held.spec))? {
        return Ok(Activity::Removed);
    }
    Ok(if may_be_active(holder, held)? { Activity::Active } else { Activity::Inhibited })
}

/// Of rivals that are equally strong, the oldest is active.
pub(super) fn may_be_active(holder: ActorRef<'_>, held: &ActiveEffect) -> Result<bool, Error> {
    let def_of = |held: &ActiveEffect| &holder.view.content.effects[held.spec.effect];
    let is_allowed = |held: &ActiveEffect| {
        def_of(held).active_while.allows(holder.tags(), &Inputs::of_effect(holder, &held.spec))
    };
    let Some(rivals) = def_of(held).strongest else { return is_allowed(held) };
    let own = def_of(held).strength_of(holder, &held.spec)?;
    for other in holder.state().effects.list.iter() {
        let is_rival = def_of(other).strongest == Some(rivals)
            && (rivals != StrongestOf::Itself || other.spec.effect == held.spec.effect);
        if is_rival && is_allowed(other)? {
            let strength = def_of(other).strength_of(holder, &other.spec)?;
            if strength > own || strength == own && other.serial < held.serial {
                return Ok(false);
            }
        }
    }
    is_allowed(held)
}

/// Removes, inhibits and resumes effects as their conditions now require.
pub(crate) fn review_requirements(sim: &mut Sim<'_>, slot: Slot) {
    let (content, mut cursor) = (sim.content, Serial::default());
    let has_conditions = |held: &ActiveEffect| {
        held.is_inhibited || content.effects[held.spec.effect].has_conditions()
    };
    while let Some(at) = sim.state(slot).effects.next_where(&mut cursor, has_conditions) {
        let (held, handle) = (&sim.state(slot).effects.list[at], sim.state(slot).effect_handle(at));
        let (effect, inhibited) = (held.spec.effect, !held.is_inhibited);
        match activity(sim.view().at(slot), held) {
            Err(error) => sim.formula_failed(slot, Fault::EffectNotFinite(effect), error),
            Ok(Activity::Removed) => lasting::remove(sim, slot, at, None, Removal::Removed),
            Ok(activity) if (activity == Activity::Inhibited) != inhibited => {}
            Ok(_) => {
                sim.emit(slot, EventKind::EffectInhibited { effect, handle, inhibited });
                if inhibited {
                    lasting::stop(&mut Application::of_held(sim, slot, at), at);
                } else {
                    lasting::start(&mut Application::of_held(sim, slot, at), at);
                    timing::resume(sim, slot, at);
                }
            }
        }
    }
}
