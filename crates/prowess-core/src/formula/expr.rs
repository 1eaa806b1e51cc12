use std::sync::Arc;

use super::list::{Access, Call};
use super::{List, Name};
use crate::content::keywords;
use crate::curves::Curve;
use crate::error::FormulaId;
use crate::ids::AttributeId;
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
    /// It has no value, and only says how to keep its formula up to date.
    Watch(Watch),
}

impl Probe {
    pub(crate) fn current(id: AttributeId) -> Self {
        Self::Attribute { id, part: Part::Current, only: None }
    }
}

/// When something that is neither an attribute nor a tag can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Watch {
    Never,
    /// With its holder's tags, effects or variables.
    Holdings,
    /// With no notice, as places and times do.
    Always,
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

    pub(crate) fn watches(&self, watch: Watch) -> bool {
        self.probe == Probe::Watch(watch)
    }

    /// Whether, in an ability, it can change with no event on the owner. An attribute can when a
    /// modifier's condition turns, or when a summon reads it from its summoner.
    pub(crate) fn needs_polling(&self, content: &crate::Content, is_summon: bool) -> bool {
        let is_of_another = self.party == Party::Target && !self.snapshot;
        is_of_another
            || self.watches(Watch::Holdings)
            || self.watches(Watch::Always)
            || self
                .attribute()
                .is_some_and(|(id, _)| is_summon || content.attributes[id].is_qualified)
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

/// A formula, or a part of one, that gives a number.
#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Expr {
    Number(f64),
    /// A live read of an attribute's current value, which is mostly stored as it is read.
    Stored(AttributeId, Read),
    Read(Read),
    /// A value, and what is done to it in turn.
    Chain(Box<Expr>, Vec<Operation>),
    Variable(Variable),
    Caller(Tag, Option<Box<Expr>>),
    If(Box<[Expr; 3]>),
    Registered(Magnitude, Vec<Expr>),
    /// A read of the first actor in a list, which is no party.
    ReadOf(Box<(List, Read)>),
    /// With its formula, if the definition declares it.
    Param(Name, Option<Box<Expr>>),
    Kept(Box<Access>),
    /// A test of the tags that the formula's key is about.
    Tags(Condition),
    /// The local that holds the step's draw, and a number that tells this call from the others.
    Random(usize, u32),
    Call(Box<Call>),
}

#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Operation {
    /// With its right operand.
    Binary(Operator, Expr),
    Unary(fn(f64) -> f64),
    Curve(Arc<Curve>),
    /// Picks by a level, from 1. A level past the end picks the last.
    Ranks(Arc<[f64]>),
}

#[derive(Clone, Copy)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Function(fn(f64, f64) -> f64),
}

impl Operator {
    /// NaN if either operand is.
    #[inline(always)]
    pub(super) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide if b != 0.0 => a / b,
            Self::Function(function) if !(a.is_nan() || b.is_nan()) => function(a, b),
            _ => f64::NAN,
        }
    }
}

impl Expr {
    #[inline]
    pub(crate) fn constant(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Works out at once what involves only numbers.
    pub(crate) fn then(self, operation: Operation) -> Self {
        match (self, operation) {
            (Self::Number(a), Operation::Binary(operator, Self::Number(b))) => {
                Self::Number(operator.apply(a, b) + 0.0)
            }
            (Self::Number(number), Operation::Unary(function)) if !number.is_nan() => {
                Self::Number(function(number) + 0.0)
            }
            (failed @ Self::Number(_), Operation::Unary(_)) => failed,
            (Self::Chain(first, mut operations), operation) => {
                operations.push(operation);
                Self::Chain(first, operations)
            }
            (first, operation) => Self::Chain(Box::new(first), vec![operation]),
        }
    }
}
