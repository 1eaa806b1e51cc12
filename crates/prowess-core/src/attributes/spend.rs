//! Changing an attribute that has lasting modifiers.
//!
//! A loss comes off the base. Where a bound would hide some of it, that part comes off the bonuses
//! themselves. What was spent of a bonus thus ends with it, and is never a debt.

use super::aggregate::{NEAR_ZERO, aggregate};
use super::{AttributeDef, Attributes, Modifier, Op, Range, Value};
use crate::ids::AttributeId;

/// What rounding may leave of a value that has been spent in full.
const ROUNDING: f64 = 1e-9;

impl Modifier {
    /// How far its value is above the one that changes nothing.
    fn bonus(&self) -> f64 {
        let is_spendable = !self.is_qualified && self.op != Op::Divide;
        if is_spendable { (-self.op.penalty(self.value)).max(0.0) } else { 0.0 }
    }

    fn whole(&self) -> f64 {
        (self.bonus() + self.spent).min(f64::MAX)
    }

    /// With `left` of a bonus of `whole`.
    fn with(self, left: f64, whole: f64) -> Self {
        let neutral = f64::from(matches!(self.op, Op::Multiply | Op::Compound));
        let (left, whole) = (left.min(whole).min(f64::MAX), whole.min(f64::MAX));
        Self { value: neutral + left, spent: whole - left, ..self }
    }

    /// For one that has been worked out anew: the same share is spent as of its `old` self.
    pub(super) fn after(self, old: &Self) -> Self {
        match self.bonus() {
            whole if old.spent == 0.0 || whole == 0.0 || self.op != old.op => self,
            whole if (whole - old.whole()).abs() <= ROUNDING * whole => *old,
            whole => self.with(whole * (old.bonus() / old.whole()), whole),
        }
    }

    /// It was for `old` stacks and is to be for `new`, of which `fresh` have just been applied. The
    /// spent stacks are the first to go.
    pub(crate) fn restacked(self, [old, new, fresh]: [u32; 3]) -> Self {
        let stack = self.whole() / f64::from(old.max(1));
        self.with(self.bonus() + stack * f64::from(fresh), stack * f64::from(new))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    OldestFirst,
    NewestFirst,
}

impl Attributes {
    /// How far the current value moves when the base moves by 1, bounds aside. `None` if a change
    /// is to the base alone: it has no modifiers, is overridden, or is not to be spent.
    #[inline(always)]
    pub(super) fn slope(&self, id: AttributeId, def: &AttributeDef) -> Option<f64> {
        let may_spend = self.modifiers.has_any(id) && def.spends_bonuses();
        if may_spend { self.slope_under_modifiers(id, def) } else { None }
    }

    fn slope_under_modifiers(&self, id: AttributeId, def: &AttributeDef) -> Option<f64> {
        let counted = self.modifiers_of(id).iter().copied().filter(|own| !own.is_qualified);
        let scaling = counted.clone().filter(|own| !matches!(own.op, Op::Add | Op::AddFinal));
        let slope = aggregate(1.0, scaling, def.filter);
        // Where factors cancel the base, dividing by them would turn any change into a huge one.
        let slope = if slope > NEAR_ZERO && slope.is_finite() { slope } else { 1.0 };
        { counted }.all(|own| own.op != Op::Override).then_some(slope)
    }

    /// The base that a change leads to, with the bonuses spent that it takes.
    pub(super) fn spend(
        &mut self,
        held: Value,
        def: &AttributeDef,
        range: Range,
        (op, value): (Op, f64),
    ) -> f64 {
        let (id, is_sum) = (held.id, matches!(op, Op::Add | Op::AddFinal));
        let slope = |held: &Self| held.slope(id, def).unwrap_or(1.0);
        let min = range.min.max(f64::MIN);
        let floor = if def.is_resource() { min.max(held.base.min(0.0)) } else { min };
        let (base, wanted) = match (def.is_resource(), is_sum) {
            // A penalty shrinks a gain, or its end would multiply what was gained under it.
            (true, true) if value >= 0.0 => return held.base + value / slope(self).max(1.0),
            (true, _) => {
                // What `max` cuts off goes first, from the bonuses that did not fit.
                self.spend_bonuses(held, def, Order::NewestFirst, floor);
                let amount = if is_sum { value / slope(self) } else { value };
                (op.execute(held.base, amount), op.execute(held.current, value))
            }
            (false, true) if held.base + value < min => {
                let unbounded =
                    self.modifiers.apply(id, held.base, def.filter).unwrap_or(held.base);
                (held.base + value, unbounded + value * slope(self))
            }
            (false, _) => return op.execute(held.base, value),
        };

        let base = if base < floor + ROUNDING { floor } else { base };
        let wanted = Value { base, current: wanted.max(min), ..held };
        let owed = self.spend_bonuses(wanted, def, Order::OldestFirst, floor);
        if base == floor && owed > 0.0 { base - owed / slope(self).max(1.0) } else { base }
    }

    /// Wears the bonuses down until the base gives the current value that is `wanted`. Returns how
    /// far above that it still is.
    fn spend_bonuses(
        &mut self,
        wanted: Value,
        def: &AttributeDef,
        order: Order,
        floor: f64,
    ) -> f64 {
        let excess = |held: &Self| {
            held.modifiers.apply(wanted.id, wanted.base, def.filter).unwrap_or(wanted.base)
                - wanted.current
        };
        let (count, mut before) = (self.modifiers_of(wanted.id).len(), excess(self));
        // An attribute that is to be empty must not be left a trace above that.
        let slack = if wanted.current <= floor { 0.0 } else { ROUNDING * wanted.current.abs() };
        for turn in 0..count {
            if before <= slack {
                return 0.0;
            }
            let at = if order == Order::OldestFirst { turn } else { count - 1 - turn };
            let own = self.modifiers_of(wanted.id)[at];
            if own.bonus() > 0.0 {
                self.modifiers.put(own.with(0.0, own.whole()));
                let after = excess(self);
                if after < 0.0 {
                    // `max` also turns the NaN of an overflow into nothing.
                    let left = (own.bonus() * -after / (before - after)).max(0.0);
                    self.modifiers.put(own.with(left, own.whole()));
                    if excess(self) > slack {
                        self.modifiers.put(own.with(left * (1.0 - 1e-12), own.whole()));
                    }

                    return 0.0;
                }
                before = after;
            }
        }
        before
    }

    /// Follows the setting of a base. What was drained of a stat comes back with that.
    pub(super) fn restore_bonuses(&mut self, id: AttributeId, def: &AttributeDef) {
        for at in (0..self.modifiers_of(id).len()).filter(|_| !def.is_resource()) {
            let own = self.modifiers_of(id)[at];
            if own.spent > 0.0 {
                self.modifiers.put(own.with(own.whole(), own.whole()));
            }
        }
    }
}
