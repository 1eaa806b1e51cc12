//! Runs of `+`, `-` and `*` by numbers, which most formulas are, without the interpreter.

use smallvec::SmallVec;

/// Adding it changes no bit of any number, which `0.0` would do to a negative zero.
const NOTHING: f64 = -0.0;

/// `x * factor + offset`, rounded after each operation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    factor: f64,
    offset: f64,
}

impl Stage {
    pub(super) const NEGATE: Self = Self { factor: -1.0, offset: NOTHING };

    /// What the operator does to its one operand that is not a number.
    pub(super) fn of(symbol: &str, left: Option<f64>, right: Option<f64>) -> Option<Self> {
        let (factor, offset) = match (symbol, left, right) {
            ("*", Some(number), None) | ("*", None, Some(number)) => (number, NOTHING),
            ("+", Some(number), None) | ("+", None, Some(number)) => (1.0, number),
            ("-", Some(number), None) => (-1.0, number),
            ("-", None, Some(number)) => (1.0, -number),
            _ => return None,
        };
        Some(Self { factor, offset })
    }
}

/// Stages in turn. Nothing is reordered, so the result has the bits that the operators would give.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scaling(SmallVec<[Stage; 2]>);

impl Scaling {
    pub(super) fn push(&mut self, stage: Stage) {
        match self.0.last_mut() {
            Some(last) if stage.factor == 1.0 && last.offset.to_bits() == NOTHING.to_bits() => {
                last.offset = stage.offset;
            }
            _ => self.0.push(stage),
        }
    }

    #[inline]
    pub(crate) fn apply(&self, value: f64) -> f64 {
        let after = |value, stage: &Stage| value * stage.factor + stage.offset;
        // Entering the loop costs more than the usual one or two stages.
        match &self.0[..] {
            [only] => after(value, only),
            [first, second] => after(after(value, first), second),
            all => all.iter().fold(value, after),
        }
    }
}
