//! Applying an instant effect that adds to one attribute.

use super::def::{Amount, PlainChange};
use crate::Content;
use crate::effects::{EffectInputs, Spec};
use crate::events::EventKind;
use crate::formula::{Expr, Party, Scaling};
use crate::ids::AttributeId;
use crate::sim::{Runtime, Sim, Slot, View};

/// Applies a valid spec and settles, or does nothing and returns false.
#[inline(always)]
pub(crate) fn hit(
    content: &Content,
    rt: &mut Runtime,
    slot: Slot,
    change: &PlainChange,
    spec: &Spec,
) -> bool {
    let amount = match &change.amount {
        Amount::Number(number) => *number,
        Amount::Scaled(party, attribute, scaling) => {
            scale(rt, slot, spec, *party, *attribute, scaling)
        }
        Amount::Formula(formula) => evaluate(View { content, rt }, slot, spec, formula),
    };
    let first = rt.events.len();
    match land(rt, slot, change, spec, amount) {
        Landing::Declined => return false,
        Landing::Unnoticed => {}
        Landing::Noticed => Sim { content, rt }.follow_up_since(slot, first),
    }
    true
}

enum Landing {
    Declined,
    Unnoticed,
    /// Something may react to its events, or keeps a list of the actors that changed.
    Noticed,
}

/// It calls nothing and cannot panic, which lets the compiler keep it all in registers.
#[inline(never)]
fn land(rt: &mut Runtime, slot: Slot, change: &PlainChange, spec: &Spec, amount: f64) -> Landing {
    let Some((actor, mut log)) = rt.open_for_two(slot) else { return Landing::Declined };
    if !(super::is_open(actor, change.visibility) && spec.modifiers().is_empty()) {
        return Landing::Declined;
    }
    let Some(moved) = change.make(&mut actor.state.attributes, amount, spec.stacks) else {
        return Landing::Declined;
    };
    let (effect, source) = (spec.effect, spec.source.unwrap_or(actor.state.id));
    log.push_after(moved.event(), EventKind::EffectApplied { effect, source, handle: None });
    if actor.is_noticed() || change.is_watched_by_source {
        Landing::Noticed
    } else {
        Landing::Unnoticed
    }
}

/// NaN if it reads a source that is gone or an attribute that the actor lacks, which the full path has an answer to.
#[inline]
fn scale(
    rt: &Runtime,
    slot: Slot,
    spec: &Spec,
    party: Party,
    attribute: AttributeId,
    scaling: &Scaling,
) -> f64 {
    let actor = match spec.source.filter(|_| party == Party::Source) {
        Some(source) => rt.actors.state_of(source),
        None => Some(&rt.actors[slot].state),
    };
    actor.map_or(f64::NAN, |actor| scaling.apply(actor.attributes.current_or_nan(attribute)))
}

/// NaN as for [`scale`].
#[inline(never)]
fn evaluate(view: View<'_>, slot: Slot, spec: &Spec, formula: &Expr) -> f64 {
    let inputs = EffectInputs::new(view, &view.rt.actors[slot].state, spec);
    if inputs.lacks_source() { f64::NAN } else { formula.raw(&inputs) }
}
