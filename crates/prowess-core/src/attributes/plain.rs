//! The usual change of an attribute, in one pass: clamp it, store it and report it.

use std::hint::cold_path;

use super::bound::Bound;
use super::{AttributeDef, Attributes, ModifierFilter, Op, Range};
use crate::events::EventKind;
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};

/// An attribute whose change involves no rule, formula or other value, but for its bounds.
#[derive(Clone, Copy)]
pub(crate) struct PlainAttribute {
    id: AttributeId,
    filter: ModifierFilter,
    /// Above this and `min`, it is not empty.
    surely_above: f64,
    min: Limit,
    max: Limit,
}

/// The current value of an attribute, if one is named and the actor has it, or else a number.
#[derive(Clone, Copy)]
struct Limit(Option<AttributeId>, f64);

impl Limit {
    fn of(bound: &Bound, unbounded: f64) -> Option<Self> {
        match *bound {
            Bound::Absent => Some(Self(None, unbounded)),
            Bound::Constant(value) => Some(Self(None, value)),
            Bound::Attribute(id) => Some(Self(Some(id), unbounded)),
            Bound::Formula(_) => None,
        }
    }

    #[inline(always)]
    fn value(&self, held: &Attributes) -> f64 {
        let Some(id) = self.0 else { return self.1 };
        held.get(id).map_or(self.1, |value| value.current)
    }
}

/// A change of a current value that has been made, and is yet to be reported.
#[derive(Clone, Copy)]
pub(crate) struct Moved {
    attribute: AttributeId,
    old: f64,
    new: f64,
    base_by: f64,
}

impl Moved {
    #[inline(always)]
    pub(crate) fn event(self) -> Option<EventKind> {
        let Self { attribute, old, new, .. } = self;
        (old != new).then_some(EventKind::AttributeChanged { attribute, old, new })
    }
}

impl PlainAttribute {
    /// Links must be complete.
    pub(crate) fn of(id: AttributeId, def: &AttributeDef) -> Option<Self> {
        let stands_alone = def.hooks.is_empty()
            && def.meta.is_none()
            && def.dependents.is_empty()
            && !(def.is_derived || def.is_watched);
        let min = Limit::of(&def.min, f64::NEG_INFINITY)?;
        let max = Limit::of(&def.max, f64::INFINITY)?;
        let surely_above = if def.on_empty.is_some() { 0.0 } else { f64::NEG_INFINITY };
        stands_alone.then_some(Self { id, filter: def.filter, surely_above, min, max })
    }

    pub(crate) fn id(&self) -> AttributeId {
        self.id
    }

    /// If there is more to do, it does nothing and returns `None`.
    #[inline(always)]
    pub(crate) fn change_base(
        &self,
        held: &mut Attributes,
        change: impl FnOnce(f64) -> f64,
    ) -> Option<Moved> {
        if held.modifiers.may_touch(self.id) {
            return None;
        }
        let (min, max) = (self.min.value(held), self.max.value(held));
        let stored = held.get_mut(self.id)?;
        let (base, old) = (stored.base, stored.current);
        let new = self.settle(change(base), min, max)?;
        (stored.base, stored.current) = (new, new);
        Some(Moved { attribute: self.id, old, new, base_by: new - base })
    }

    /// Follows a change of its modifiers. If there is more to do, it does nothing and returns `None`.
    #[inline(always)]
    pub(crate) fn refresh(&self, held: &mut Attributes) -> Option<Moved> {
        let (mut wanted, min) = (held.get(self.id)?.base, self.min.value(held));
        if held.modifiers.may_touch(self.id) {
            wanted = held.modifiers.apply(self.id, wanted, self.filter);
        }
        let new = self.settle(wanted, min, self.max.value(held))?;
        let old = std::mem::replace(&mut held.get_mut(self.id)?.current, new);
        Some(Moved { attribute: self.id, old, new, base_by: 0.0 })
    }

    /// The clamped value, unless it may have to be announced as empty or reported as a fault.
    #[inline(always)]
    fn settle(&self, wanted: f64, min: f64, max: f64) -> Option<f64> {
        if min < wanted && wanted < max && self.surely_above < wanted {
            return Some(wanted + 0.0);
        }
        cold_path();
        let new = Range { min: Some(min), max: Some(max) }.clamp(wanted) + 0.0;
        let may_be_empty = self.surely_above.is_finite() && (new <= min || new <= 0.0);
        (wanted.is_finite() && !may_be_empty).then_some(new)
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
    let plain = sim.content.attributes.get(attribute)?.plain.as_ref()?;
    let change = |base| if op == Op::Add { base + value } else { rescale(op, base, value) };
    let moved = plain.change_base(&mut sim.edit(slot).attributes, change)?;
    if let Some(event) = moved.event() {
        sim.emit(slot, event);
        sim.may_need_ticks(slot);
    }
    Some(moved.base_by)
}

/// Kept out of line, so that adding needs no jump table.
#[inline(never)]
fn rescale(op: Op, base: f64, value: f64) -> f64 {
    op.execute(base, value)
}
