//! How low a base may go.
//!
//! Costs and hits come off the base, so the base must be able to go below `min` by as much as
//! lasting bonuses hold the current value above it. It comes back up when they end.

use super::aggregate::aggregate;
use super::{AttributeDef, Attributes, Modifier, Op};
use crate::ids::AttributeId;

/// What rounding may leave of a bonus that has been spent in full.
const ROUNDING: f64 = 1e-8;

/// The base that `apply` turns into `min`, if that is below `min`. All modifiers are linear.
fn base_for(min: f64, apply: impl Fn(f64) -> f64) -> f64 {
    let bonus = apply(min) - min;
    if bonus <= 0.0 {
        return min;
    }
    let slope = (min + bonus - apply(min - bonus)) / bonus;
    Some(min - bonus / slope).filter(|base| slope > 0.0 && base.is_finite()).unwrap_or(min)
}

impl Attributes {
    /// The lowest base that a loss can lead to, if the current value stops at `min`.
    pub(super) fn floor(&self, id: AttributeId, def: &AttributeDef, min: f64) -> f64 {
        if def.is_derived || !self.modifiers.may_touch(id) {
            return min;
        }
        base_for(min, |base| self.modifiers.apply(id, base, def.filter))
    }

    /// Keeps a base that was `old` and is to be `new` on or above its floor. Also returns whether
    /// a bonus has then been spent in full.
    pub(super) fn above_floor(
        &self,
        id: AttributeId,
        def: &AttributeDef,
        min: f64,
        [old, new]: [f64; 2],
    ) -> (f64, bool) {
        let floor = self.floor(id, def, min);
        let is_spent = floor < min && new < floor + ROUNDING;
        if !(is_spent || new < floor) {
            return (new, false);
        }
        if old >= floor || def.is_derived {
            return (floor, is_spent);
        }
        // A passing penalty or override must not pay back what was spent of a bonus.
        let is_bonus = |own: &Modifier| {
            !own.is_qualified && own.op != Op::Override && own.op.penalty(own.value) <= 0.0
        };
        let bonuses = self.modifiers_of(id).iter().copied().filter(is_bonus);
        let kept = base_for(min, |base| aggregate(base, bonuses.clone(), def.filter));
        (old.max(new).max(kept).min(floor), is_spent)
    }
}
