//! The interpreter of formulas.

use smallvec::SmallVec;

use super::{Expr, Inputs, Operation};
use crate::{Content, Error};

impl Expr {
    /// Its value, if it is a number that nothing can adjust. Asking first spares building `Inputs`.
    #[inline(always)]
    pub(crate) fn unadjustable(&self, content: &Content) -> Option<f64> {
        self.constant().filter(|_| !content.uses.adjustments)
    }

    /// Fails with `MissingInput` or `NotFinite`. Negative zero becomes zero, so equal states hash alike.
    #[inline(always)]
    pub(crate) fn value(&self, inputs: &Inputs<'_>) -> Result<f64, Error> {
        if let Self::Number(number) = *self {
            return Ok(number);
        }
        let value = self.raw(inputs) + 0.0;
        if value.is_finite() {
            Ok(value)
        } else {
            Err(inputs.explain_failure(|inputs| _ = self.raw(inputs)))
        }
    }

    /// NaN marks a failure and passes through every operator, so that none is hidden.
    #[inline(always)]
    pub(crate) fn raw(&self, inputs: &Inputs<'_>) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Stored(id, read) => {
                inputs.stored(*id, read.party).unwrap_or_else(|| inputs.read(read))
            }
            Self::Chain(first, operations) => chain(first, operations, inputs),
            _ => self.term(inputs),
        }
    }

    #[inline(never)]
    fn term(&self, inputs: &Inputs<'_>) -> f64 {
        match self {
            Self::Number(_) | Self::Stored(..) | Self::Chain(..) => self.raw(inputs),
            Self::Read(read) => inputs.read(read),
            Self::Variable(variable) => inputs.variable(*variable),
            Self::Caller(tag, default) => inputs
                .caller(*tag)
                .or_else(|| default.as_ref().map(|default| default.term(inputs)))
                .unwrap_or(f64::NAN),
            Self::If(parts) => match parts[0].term(inputs) {
                0.0 => parts[2].term(inputs),
                test if test.is_nan() => test,
                _ => parts[1].term(inputs),
            },
            Self::ReadOf(of) => {
                of.0.raw(inputs).map_or(f64::NAN, |items| inputs.read_of(&items, &of.1))
            }
            Self::Param(name, declared) => inputs.param(*name, declared.as_deref()),
            Self::Kept(access) => access.number(inputs).unwrap_or(f64::NAN),
            Self::Tags(condition) => inputs.tags_meet(condition).into(),
            Self::Random(local, call) => inputs.random(*local, *call).unwrap_or(f64::NAN),
            Self::Call(call) => call.number(inputs).unwrap_or(f64::NAN),
            Self::Registered(function, arguments) => {
                let values: SmallVec<[f64; 16]> =
                    arguments.iter().map(|argument| argument.term(inputs)).collect();
                if values.iter().any(|value| value.is_nan()) { f64::NAN } else { function(&values) }
            }
        }
    }
}

fn chain(first: &Expr, operations: &[Operation], inputs: &Inputs<'_>) -> f64 {
    let mut value = first.raw(inputs);
    for operation in operations {
        value = match operation {
            Operation::Binary(operator, operand) => operator.apply(value, operand.raw(inputs)),
            _ if value.is_nan() => value,
            Operation::Unary(function) => function(value),
            Operation::Curve(curve) => curve.sample(value),
            Operation::Ranks(ranks) => {
                let rank = ranks.get((value as usize).saturating_sub(1)).or(ranks.last());
                rank.copied().unwrap_or_default()
            }
        };
    }
    value
}
