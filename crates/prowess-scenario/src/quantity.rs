//! The numbers that an `expect` can be about, and what it asks of them.

use prowess_base::source::Node;
use prowess_core::internal::{self, Reader, ResultType};
use prowess_core::*;

use crate::formula::{About, Bound, Formula};
use crate::names::{Names, number};
use crate::read::Context;
use crate::tally::{Counter, Tally};
use crate::{Failure, Verdict};

const DEFAULT_TOLERANCE: f64 = 0.001;

#[derive(Clone)]
pub(crate) enum Quantity {
    Attribute(AttributeId),
    Base(AttributeId),
    Stacks(EffectId),
    Pool(EffectId),
    Remaining(EffectId),
    Cooldown(AbilityId),
    Charges(AbilityId),
    Count(Counter),
    Turn(ClockId),
    TimeScale,
    Summons(Condition, String),
    Variable(String),
    Formula(Box<Formula>),
}

impl Quantity {
    fn describe(&self, names: Names) -> String {
        match self {
            Self::Attribute(id) => names.of(*id).into(),
            Self::Base(id) => format!("base {}", names.of(*id)),
            Self::Stacks(id) => format!("stacks of {}", names.of(*id)),
            Self::Pool(id) => format!("pool of {}", names.of(*id)),
            Self::Remaining(id) => format!("remaining of {}", names.of(*id)),
            Self::Cooldown(id) => format!("cooldown of {}", names.of(*id)),
            Self::Charges(id) => format!("charges of {}", names.of(*id)),
            Self::Turn(id) => format!("turn of {}", names.of(*id)),
            Self::TimeScale => "time scale".into(),
            Self::Summons(_, text) => format!("summons matching `{text}`"),
            Self::Variable(name) => name.clone(),
            Self::Formula(formula) => format!("`{}`", formula.text),
            Self::Count(counter) => match *counter {
                Counter::Commits(id) => format!("commits of {}", names.of(id)),
                Counter::CueExecuted(tag) => format!("{} executed", names.of(tag)),
                Counter::CueAdded(tag) => format!("{} added", names.of(tag)),
                Counter::CueRemoved(tag) => format!("{} removed", names.of(tag)),
                Counter::Event(tag) => format!("count of {}", names.of(tag)),
            },
        }
    }

    /// `None` if there is nothing to look at.
    fn measure(&self, about: About<'_>, tally: &Tally) -> Option<Result<f64, Box<Failure>>> {
        let About { world, actor: id, .. } = about;
        let actor = world.actor(id).ok();
        let held = |effect| Some(actor?.effects().filter(move |held| held.id() == effect));
        Some(Ok(match *self {
            Self::Attribute(attribute) => actor?.attribute(attribute)?,
            Self::Base(attribute) => actor?.base(attribute)?,
            Self::Stacks(effect) => actor?.stacks(effect).into(),
            Self::Pool(effect) => {
                internal::has_pool(world.content(), effect).then_some(())?;
                held(effect)?.filter_map(EffectRef::pool).fold(0.0, |sum, left| sum + left)
            }
            Self::Remaining(effect) => {
                let left = |held: EffectRef<'_>| {
                    let seconds = held.remaining().map_or(f64::INFINITY, Time::seconds);
                    held.turns_left().map_or(seconds, f64::from)
                };
                held(effect)?.map(left).fold(0.0, f64::max)
            }
            Self::Cooldown(ability) => {
                let own = actor?.ability(ability)?;
                own.cooldown_turns().map_or(own.cooldown_remaining().seconds(), f64::from)
            }
            Self::Charges(ability) => actor?.ability(ability)?.charges()?.into(),
            Self::Count(counter) => tally.count(id, counter) as f64,
            Self::Turn(clock) => actor?.turn(clock) as f64,
            Self::TimeScale => actor?.time_scale(),
            Self::Summons(ref tags, _) => {
                let summons = world.actors().filter(|other| other.summoner() == Some(id));
                summons.filter(|summon| tags.allows(summon.tags())).count() as f64
            }
            Self::Variable(ref name) => actor?.variable(name).unwrap_or(0.0),
            Self::Formula(ref formula) => return actor.map(|_| about.number(formula)),
        }))
    }
}

/// What is asked of a [`Quantity`].
pub(crate) enum Wanted {
    /// With how far off it may be.
    Equal(Operand, f64),
    Bounded(Bound, Operand),
    NotZero,
}

pub(crate) enum Operand {
    Number(f64),
    Formula(Box<Formula>),
}

pub(crate) fn tolerance(keys: &mut Keys<'_, '_>) -> f64 {
    keys.number_in("within", 0.0..=f64::INFINITY).unwrap_or(DEFAULT_TOLERANCE)
}

impl Context<'_> {
    fn operand(&self, keys: &mut Keys<'_, '_>, key: &'static str) -> Option<Operand> {
        keys.with(key, |node: &Node, reader: &mut Reader<'_>| match node.number() {
            Some(_) => f64::read(node, reader).map(Operand::Number),
            None => self
                .read_formula(node, reader, ResultType::Number)
                .map(Box::new)
                .map(Operand::Formula),
        })
    }

    /// The numbers that must match within the entry's tolerance.
    pub(crate) fn approximate<const N: usize>(
        &self,
        keys: &mut Keys<'_, '_>,
        names: [&'static str; N],
    ) -> [Vec<Wanted>; N] {
        let within = tolerance(keys);
        names.map(|key| Vec::from_iter(self.operand(keys, key).map(|it| Wanted::Equal(it, within))))
    }

    pub(crate) fn bounds(&self, keys: &mut Keys<'_, '_>) -> Vec<Wanted> {
        let read = |(key, bound)| Some(Wanted::Bounded(bound, self.operand(keys, key)?));
        Bound::ALL.into_iter().filter_map(read).collect()
    }
}

impl Wanted {
    pub(crate) fn count(keys: &mut Keys<'_, '_>, key: &'static str) -> Vec<Self> {
        let exactly = |count: u32| Self::Equal(Operand::Number(count.into()), DEFAULT_TOLERANCE);
        Vec::from_iter(keys.optional(key).map(exactly))
    }

    /// `absent` says why there is nothing to look at.
    pub(crate) fn judge(
        &self,
        quantity: &Quantity,
        about: About<'_>,
        tally: &Tally,
        absent: impl FnOnce() -> String,
    ) -> Verdict {
        let (limit, text) = match self {
            Self::NotZero => (Ok(0.0), String::new()),
            Self::Equal(operand, _) | Self::Bounded(_, operand) => match operand {
                Operand::Number(value) => (Ok(*value), value.to_string()),
                Operand::Formula(formula) => {
                    let value = about.number(formula);
                    let shown = value.as_ref().map(|&it| format!(", which is {}", number(it)));
                    let text = format!("`{}`{}", formula.text, shown.unwrap_or_default());
                    (value, text)
                }
            },
        };
        let subject = quantity.describe(about.stage.names());
        let expected = match *self {
            Self::Equal(_, DEFAULT_TOLERANCE) => format!("{subject} = {text}"),
            Self::Equal(_, within) => format!("{subject} = {text} (within {within})"),
            Self::Bounded(bound, _) => format!("{subject} {bound} {text}"),
            Self::NotZero => format!("{subject} to hold"),
        };
        let (actual, passed) = match (quantity.measure(about, tally), limit) {
            (None, _) => (absent(), false),
            (Some(Err(failure)), _) | (_, Err(failure)) => (failure.actual, false),
            (Some(Ok(actual)), Ok(limit)) => self.compare(actual, limit),
        };
        Verdict { expected, actual, passed }
    }

    fn compare(&self, actual: f64, limit: f64) -> (String, bool) {
        let passed = match *self {
            // The slack keeps a difference of exactly `within` from failing by a rounding error.
            Self::Equal(_, within) => (actual - limit).abs() <= within * (1.0 + 1e-9),
            Self::Bounded(bound, _) => bound.allows(actual, limit),
            Self::NotZero => return ("that it does not".into(), actual != 0.0),
        };
        let is_told_apart = number(actual) != number(limit);
        (if is_told_apart { number(actual) } else { actual.to_string() }, passed)
    }
}
