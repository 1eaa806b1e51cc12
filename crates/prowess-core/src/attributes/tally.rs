//! Running sums of modifiers, so that a change among thousands costs what one among a few does.
//!
//! The sums are whole numbers, which makes them exact: they depend on the modifiers that are held,
//! and not on the order in which others came and went.

use super::aggregate::Pools;
use super::{Modifier, Op};
use crate::ids::AttributeId;
use crate::store::blank;

/// How many units make 1.
const UNITS: f64 = (1u128 << 64) as f64;
/// Millions of values below this add up without overflow.
const LARGEST: f64 = (1u64 << 40) as f64;

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Of `add`, `multiply`, `divide` and `add_final`.
    sums: [i128; 4],
    /// How many modifiers fit none of the sums.
    others: i128,
}

/// By attribute.
#[derive(Default, educe::Educe)]
#[educe(Clone)]
pub(super) struct Tallies(Vec<(AttributeId, Tally)>);
blank!(Tallies);

/// The sum that a modifier belongs to, and what it adds to it.
fn share(modifier: &Modifier) -> Option<(usize, i128)> {
    let (sum, value) = match modifier.op {
        Op::Add => (0, modifier.value),
        Op::Multiply => (1, modifier.value - 1.0),
        Op::Divide => (2, modifier.value - 1.0),
        Op::AddFinal => (3, modifier.value),
        Op::Compound | Op::Override => return None,
    };
    let units = (value * UNITS) as i128;
    let is_exact = value.abs() < LARGEST && units as f64 == value * UNITS;
    (modifier.channel == 0 && is_exact).then_some((sum, units))
}

impl Tallies {
    pub(super) fn add(&mut self, modifier: &Modifier) {
        self.count(modifier, 1);
    }

    pub(super) fn take(&mut self, modifier: &Modifier) {
        self.count(modifier, -1);
    }

    pub(super) fn count_afresh(&mut self, modifiers: &[Modifier]) {
        self.0.clear();
        modifiers.iter().for_each(|modifier| self.add(modifier));
    }

    fn position(&self, attribute: AttributeId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&attribute, |&(id, _)| id)
    }

    fn count(&mut self, modifier: &Modifier, sign: i128) {
        let at = self.position(modifier.attribute).unwrap_or_else(|at| {
            self.0.insert(at, (modifier.attribute, Tally::default()));
            at
        });
        let tally = &mut self.0[at].1;
        match share(modifier) {
            _ if modifier.is_qualified => {}
            Some((sum, units)) => tally.sums[sum] = tally.sums[sum].wrapping_add(sign * units),
            None => tally.others += sign,
        }
    }

    /// `None` if some modifier of the attribute has to be applied on its own.
    #[inline(never)]
    pub(super) fn apply(&self, attribute: AttributeId, base: f64) -> Option<f64> {
        let Tally { sums, others } = self.0[self.position(attribute).ok()?].1;
        let sums = sums.map(|units| if units == 0 { 0.0 } else { units as f64 / UNITS });
        (others == 0).then(|| Pools::of_sums(sums).apply(base))
    }
}
