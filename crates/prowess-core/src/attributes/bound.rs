//! An attribute's `min` and `max`.

use super::Attributes;
use crate::ActorRef;
use crate::content::{FromContent, Reader};
use crate::formula::{Expr, Inputs, Read};
use crate::ids::AttributeId;
use crate::source::Node;

/// The values between an attribute's bounds. A bound that it lacks is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Range {
    pub(crate) const UNBOUNDED: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    pub(crate) fn between([min, max]: [Option<f64>; 2]) -> Self {
        Self { min: min.unwrap_or(f64::NEG_INFINITY), max: max.unwrap_or(f64::INFINITY) }
    }

    pub(crate) fn ends(self) -> [Option<f64>; 2] {
        [self.min, self.max].map(|end| end.is_finite().then_some(end))
    }

    /// Where the attribute counts as empty.
    #[inline]
    pub(crate) fn floor(self) -> f64 {
        if self.min == f64::NEG_INFINITY { 0.0 } else { self.min }
    }

    /// If the bounds have crossed, `min` wins. NaN stays NaN, to be caught by the caller.
    #[inline]
    pub(crate) fn clamp(self, value: f64) -> f64 {
        let capped = if value > self.max { self.max } else { value };
        if capped < self.min { self.min } else { capped }
    }
}

pub(super) enum Bound {
    Number(f64),
    /// The current value of another attribute.
    Attribute(AttributeId),
    /// A formula, with the attributes that it reads.
    Formula(Expr, Vec<AttributeId>),
}

/// An attribute's `min` and `max`. An actor that lacks a bound's input has no such bound, rather
/// than a bound of zero.
pub(super) struct Bounds {
    numbers: Range,
    pub(super) attributes: [Option<AttributeId>; 2],
    formulas: Option<Box<[Option<Bound>; 2]>>,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::new([None, None])
    }
}

impl Bounds {
    pub(super) fn new(ends: [Option<Bound>; 2]) -> Self {
        let (mut numbers, mut attributes, mut has_formula) = ([None; 2], [None; 2], false);
        for (at, end) in ends.iter().enumerate() {
            match *end {
                Some(Bound::Number(number)) => numbers[at] = Some(number),
                Some(Bound::Attribute(id)) => attributes[at] = Some(id),
                _ => has_formula |= end.is_some(),
            }
        }
        let formulas = has_formula.then(|| Box::new(ends));
        Self { numbers: Range::between(numbers), attributes, formulas }
    }

    pub(super) fn has_formula(&self) -> bool {
        self.formulas.is_some()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.numbers == Range::UNBOUNDED && self.attributes == [None; 2] && !self.has_formula()
    }

    /// All but those that are formulas.
    #[inline(always)]
    pub(super) fn stored(&self, held: &Attributes) -> Range {
        let mut range = self.numbers;
        for (end, id) in
            [(&mut range.min, self.attributes[0]), (&mut range.max, self.attributes[1])]
        {
            if let Some(value) = id.and_then(|id| held.get(id)) {
                *end = value.current;
            }
        }
        range
    }

    /// `None` if one is not finite.
    #[inline(always)]
    pub(super) fn on(&self, holder: ActorRef<'_>) -> Option<Range> {
        let stored = self.stored(&holder.state().attributes);
        self.formulas.as_ref().map_or(Some(stored), |ends| evaluate(ends, holder, stored))
    }
}

#[inline(never)]
fn evaluate([min, max]: &[Option<Bound>; 2], holder: ActorRef<'_>, stored: Range) -> Option<Range> {
    let end = |bound: &Option<Bound>, stored: f64| match bound {
        Some(Bound::Formula(value, inputs))
            if inputs.iter().all(|&id| holder.base(id).is_some()) =>
        {
            value.value(&Inputs::of_actor(holder)).ok()
        }
        _ => Some(stored),
    };
    Some(Range { min: end(min, stored.min)?, max: end(max, stored.max)? })
}

impl FromContent for Bound {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let first = reader.scope.reads.len();
        let value = reader.read(node)?;
        let inputs = reader.scope.reads[first..].iter().filter_map(Read::attribute);
        let inputs: Vec<_> = inputs.map(|(id, _)| id).collect();
        Some(match value {
            Expr::Number(value) if inputs.is_empty() => Self::Number(value),
            Expr::Stored(id, _) if inputs.len() == 1 => Self::Attribute(id),
            _ => Self::Formula(value, inputs),
        })
    }
}
