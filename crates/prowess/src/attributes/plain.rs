//! The usual change of a base, in one pass: clamp it, store it and report it.

use super::{AttributeDef, Op, Range};
use crate::events::EventKind;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};

impl AttributeDef {
    /// Whether no rule, formula or other value is involved in a change. Links must be complete.
    pub(crate) fn stands_alone(&self) -> bool {
        self.hooks.is_empty()
            && self.meta.is_none()
            && self.dependents.is_empty()
            && !(self.is_derived || self.is_watched)
            && !(self.min.is_formula() || self.max.is_formula())
    }
}

/// Returns how far the base moved. If there is more to do, it does nothing and returns `None`.
#[inline(always)]
pub(super) fn try_execute(
    sim: &mut Sim<'_>,
    slot: Slot,
    attribute: AttributeId,
    op: Op,
    value: f64,
) -> Option<f64> {
    let def = sim.content.attributes.get(attribute).filter(|def| def.is_plain)?;
    let may_tick = sim.rt.actors[slot].hints.ticking_attributes;
    let held = &mut sim.edit(slot).attributes;
    if held.is_modified(attribute) {
        return None;
    }
    let (min, max) = (def.min.plain(held, f64::NEG_INFINITY), def.max.plain(held, f64::INFINITY));
    let stored = held.get_mut(attribute)?;
    let (base, old) = (stored.base, stored.current);
    let wanted = if op == Op::Add { base + value } else { rescale(op, base, value) };
    let new = Range { min: Some(min), max: Some(max) }.clamp(wanted) + 0.0;
    let may_be_empty = def.on_empty.is_some() && new <= min.max(0.0);
    if may_be_empty || new == old || !new.is_finite() {
        return None;
    }
    (stored.base, stored.current) = (new, new);
    sim.emit(slot, EventKind::AttributeChanged { attribute, old, new });
    if may_tick {
        sim.may_need_ticks(slot);
    }
    Some(new - base)
}

/// Kept out of line, so that adding needs no jump table.
#[inline(never)]
fn rescale(op: Op, base: f64, value: f64) -> f64 {
    op.execute(base, value)
}
