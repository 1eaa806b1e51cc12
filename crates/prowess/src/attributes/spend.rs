//! Changing an attribute that has lasting modifiers.
//!
//! A loss comes off the base. Where a bound would hide some of it, the rest comes off the bonuses
//! themselves, oldest first. What was spent of a bonus thus ends with it, and is never a debt.

use super::aggregate::aggregate;
use super::{AttributeDef, Attributes, Modifier, Op, Range, Value};

/// What rounding may leave of a value that has been spent in full.
const ROUNDING: f64 = 1e-9;

impl Modifier {
    /// How far its value is above the one that changes nothing.
    fn bonus(&self) -> f64 {
        let is_spendable = !self.is_qualified && self.op != Op::Divide;
        if is_spendable { (-self.op.penalty(self.value)).max(0.0) } else { 0.0 }
    }

    fn less(self, amount: f64) -> Self {
        let neutral = f64::from(matches!(self.op, Op::Multiply | Op::Compound));
        let value = if amount == self.bonus() { neutral } else { self.value - amount };
        Self { value, spent: (self.spent + amount).min(f64::MAX), ..self }
    }

    /// For one that has been worked out anew: it lacks what was spent of its `old` self. If it has
    /// shrunk, as when a stack ends, it is the spent part that has gone.
    pub(super) fn after(self, old: &Self) -> Self {
        let whole = old.bonus() + old.spent;
        match self.bonus() {
            _ if old.spent == 0.0 || self.op != old.op => self,
            bonus if (bonus - whole).abs() <= ROUNDING * whole => *old,
            bonus if bonus > whole => self.less(old.spent),
            bonus if bonus > old.bonus() => self.less(bonus - old.bonus()),
            _ => self,
        }
    }
}

impl Attributes {
    /// How far the current value moves when the base moves by 1, bounds aside. `None` if a change
    /// is to the base alone: it has no modifiers, they hold it still, or it only passes amounts on.
    pub(super) fn slope(&self, held: Value, def: &AttributeDef) -> Option<f64> {
        if def.meta.is_some() || !self.modifiers.has_any(held.id) {
            return None;
        }
        let scaling = self.modifiers_of(held.id).iter().filter_map(|&own| match own.op {
            _ if own.is_qualified => None,
            Op::Add | Op::AddFinal => None,
            Op::Override => Some(Modifier { value: 0.0, ..own }),
            Op::Multiply | Op::Divide | Op::Compound => Some(own),
        });
        Some(aggregate(1.0, scaling, def.filter)).filter(|&slope| slope > 0.0)
    }

    /// The base that a change leads to, with the bonuses spent that it takes.
    pub(super) fn spend(
        &mut self,
        (held, def, range): (Value, &AttributeDef, Range),
        slope: f64,
        (op, value): (Op, f64),
    ) -> f64 {
        let (is_sum, is_resource) = (matches!(op, Op::Add | Op::AddFinal), def.is_resource());
        let (mut base, wanted) = match (is_sum, is_resource) {
            (true, true) => (held.base + value / slope, held.current + value),
            (true, false) => (held.base + value, held.current + value * slope),
            (false, true) => (op.execute(held.base, value), op.execute(held.current, value)),
            (false, false) => return op.execute(held.base, value),
        };
        let is_gain = is_sum && value >= 0.0;
        if is_gain || !(base.is_finite() && wanted.is_finite()) {
            return base;
        }
        // Or else the end of a bonus that `max` had cut off would raise the value.
        if is_resource && held.base <= held.current {
            base = base.min(wanted);
        }
        let floor = range.min.or(is_resource.then(|| held.base.min(0.0)));
        base = floor.filter(|&floor| base < floor + ROUNDING).unwrap_or(base);
        let is_empty = floor.is_some_and(|floor| wanted <= floor);
        let owed = self.spend_bonuses(Value { base, current: wanted, ..held }, def, is_empty);
        if range.min.is_none() && is_empty && owed > 0.0 {
            base -= owed / self.slope(held, def).unwrap_or(1.0);
        }
        base
    }

    /// Wears the bonuses down until the base gives the current value that is `wanted`. Returns how
    /// far above that it still is.
    fn spend_bonuses(&mut self, wanted: Value, def: &AttributeDef, is_empty: bool) -> f64 {
        let excess =
            |held: &Self| held.modifiers.apply(wanted.id, wanted.base, def.filter) - wanted.current;
        let slack = if is_empty { 0.0 } else { ROUNDING * wanted.current.abs().max(1.0) };
        let mut before = excess(self);
        for at in 0..self.modifiers_of(wanted.id).len() {
            if before <= slack {
                break;
            }
            let own = self.modifiers_of(wanted.id)[at];
            if own.bonus() > 0.0 {
                self.modifiers.put(own.less(own.bonus()));
                let after = excess(self);
                if after < 0.0 && !is_empty {
                    // `min` also turns the NaN of an overflow into the whole.
                    let share = (before / (before - after)).min(1.0);
                    self.modifiers.put(own.less(own.bonus() * share));
                }
                before = after;
            }
        }
        before
    }
}
