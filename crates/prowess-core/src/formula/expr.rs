use std::sync::Arc;

use smallvec::SmallVec;

use super::scaling::{Scaling, Stage};
use crate::content::keywords;
use crate::curves::Curve;
use crate::error::{Error, FormulaId, MissingInput};
use crate::ids::{ActorId, AttributeId};
use crate::tags::{Condition, Tag};

/// A compiled formula that a registered step or execution has read from content.
#[derive(Clone)]
pub struct Formula(pub(crate) Expr);
brief_debug!(Formula);

keywords! {
    /// One side of an effect or an ability.
    pub enum Party {
        /// Whoever the effect is on, or the ability is aimed at.
        Target = "target",
        /// Whoever made the effect, or owns the ability.
        Source = "source",
    }
}

/// Which of an attribute's values is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Current,
    Base,
    Bonus,
    /// The value after this channel.
    UpTo(u8),
}

impl Part {
    /// Whether a modifier in `channel` can change this value.
    pub(crate) fn includes(self, channel: u8) -> bool {
        match self {
            Self::Current | Self::Bonus => true,
            Self::Base => false,
            Self::UpTo(last) => channel <= last,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Probe {
    Attribute {
        id: AttributeId,
        part: Part,
        /// Admits only modifiers whose source or target had these tags.
        only: Option<Box<(Party, Condition)>>,
    },
    Has(Condition),
    Count(Tag),
}

/// Something that a formula reads from an actor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub(crate) party: Party,
    pub(crate) probe: Probe,
    pub(crate) snapshot: bool,
    /// Where the value is kept, unless it is always read afresh.
    pub(crate) capture: Option<usize>,
    /// The formula that it stands in.
    pub(crate) formula: FormulaId,
}

impl Read {
    pub(crate) fn attribute(&self) -> Option<(AttributeId, Part)> {
        match self.probe {
            Probe::Attribute { id, part, .. } => Some((id, part)),
            _ => None,
        }
    }

    /// Whether it picks among an attribute's modifiers, and so can change while the attribute does not.
    pub(crate) fn picks_modifiers(&self) -> bool {
        matches!(
            self.probe,
            Probe::Attribute { part: Part::UpTo(_), .. } | Probe::Attribute { only: Some(_), .. }
        )
    }
}

/// A number that belongs to the effect or ability being evaluated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Variable {
    Level,
    Stacks,
    Local(usize),
    Temporary(Tag),
    EventMagnitude,
    EventRequested,
    EventAbsorbed,
    EventApplied,
    TargetCount,
    Elapsed,
}

/// A function that a game has registered.
pub(crate) type Magnitude = Arc<dyn Fn(&[f64]) -> f64 + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Expr {
    Number(f64),
    Variable(Variable),
    Read(Read),
    Caller(Tag, Option<Box<Expr>>),
    Curve(Arc<Curve>, Box<Expr>),
    Scaled(Box<Expr>, Scaling),
    Unary(fn(f64) -> f64, Box<Expr>),
    Binary(fn(f64, f64) -> f64, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Registered(Magnitude, Vec<Expr>),
}

/// What a formula is evaluated against.
pub(crate) trait Inputs {
    /// NaN for an attribute that is missing.
    fn read(&self, read: &Read) -> f64;

    /// The actor that `read` asks, if the attribute is missing on it.
    fn lacking(&self, read: &Read) -> Option<ActorId>;

    /// What is missing in other formulas, that reads and variables depend on.
    fn missing_elsewhere(&self) -> Option<MissingInput> {
        None
    }

    fn variable(&self, variable: Variable) -> f64;

    fn caller(&self, _: Tag) -> Option<f64> {
        None
    }
}

impl Expr {
    /// Fails with `MissingInput` or `NotFinite`. Negative zero becomes zero, so equal states hash alike.
    #[inline]
    pub(crate) fn value(&self, inputs: &(impl Inputs + ?Sized)) -> Result<f64, Error> {
        match self {
            Self::Number(number) => Ok(*number),
            _ => match self.raw(inputs) + 0.0 {
                value if value.is_finite() => Ok(value),
                _ => Err(self.missing_input(inputs).map_or(Error::NotFinite, Error::MissingInput)),
            },
        }
    }

    pub(crate) fn constant(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(super) fn then(self, stage: Stage) -> Self {
        let (inner, mut scaling) = match self {
            Self::Scaled(inner, scaling) => (inner, scaling),
            other => (Box::new(other), Scaling::default()),
        };
        scaling.push(stage);
        Self::Scaled(inner, scaling)
    }

    /// Whether `variable` appears anywhere in it.
    pub(crate) fn uses(&self, variable: Variable) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|part| part.uses(variable));
        match self {
            Self::Variable(own) => *own == variable,
            Self::Number(_) | Self::Read(_) | Self::Caller(_, None) => false,
            Self::Caller(_, Some(inner))
            | Self::Curve(_, inner)
            | Self::Scaled(inner, _)
            | Self::Unary(_, inner) => inner.uses(variable),
            Self::Binary(_, parts) => any(&parts[..]),
            Self::If(parts) => any(&parts[..]),
            Self::Registered(_, parts) => any(parts),
        }
    }

    /// NaN marks a failure and passes through every operator, so that none is hidden.
    pub(crate) fn raw(&self, inputs: &(impl Inputs + ?Sized)) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(variable) => inputs.variable(*variable),
            Self::Read(read) => inputs.read(read),
            Self::Caller(tag, default) => inputs
                .caller(*tag)
                .or_else(|| default.as_ref().map(|default| default.raw(inputs)))
                .unwrap_or(f64::NAN),
            Self::Curve(curve, x) => unless_failed(x.raw(inputs), |x| curve.sample(x)),
            Self::Scaled(inner, scaling) => scaling.apply(inner.raw(inputs)),
            Self::Unary(apply, operand) => unless_failed(operand.raw(inputs), apply),
            Self::Binary(apply, operands) => {
                let (a, b) = (operands[0].raw(inputs), operands[1].raw(inputs));
                if a.is_nan() || b.is_nan() { f64::NAN } else { apply(a, b) }
            }
            Self::If(parts) => unless_failed(parts[0].raw(inputs), |test| {
                parts[if test == 0.0 { 2 } else { 1 }].raw(inputs)
            }),
            Self::Registered(function, arguments) => {
                let values: SmallVec<[f64; 16]> = arguments.iter().map(|a| a.raw(inputs)).collect();
                if values.iter().any(|value| value.is_nan()) { f64::NAN } else { function(&values) }
            }
        }
    }
}

fn unless_failed(value: f64, then: impl FnOnce(f64) -> f64) -> f64 {
    if value.is_nan() { value } else { then(value) }
}
