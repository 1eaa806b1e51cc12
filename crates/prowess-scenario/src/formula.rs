//! Formulas about a scenario's actors, and bounds on numbers.

use std::fmt;

use prowess_core::internal::{Parties, ScenarioFormula};
use prowess_core::{ActorId, Error, Location, Target, View};

use crate::script::Part;
use crate::{Failure, Stage};

#[derive(Clone)]
pub(crate) struct Formula {
    pub(crate) compiled: ScenarioFormula,
    pub(crate) text: String,
    pub(crate) location: Option<Location>,
}

/// Who a formula is about.
#[derive(Clone, Copy)]
pub(crate) struct About<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) world: View<'a>,
    pub(crate) actor: ActorId,
    /// In place of the actor's chosen one.
    pub(crate) target: Option<ActorId>,
}

impl Stage {
    pub(crate) fn about<'a>(&'a self, world: View<'a>, actor: ActorId) -> About<'a> {
        About { stage: self, world, actor, target: None }
    }
}

impl About<'_> {
    pub(crate) fn number(self, formula: &Formula) -> Result<f64, Box<Failure>> {
        self.evaluate(formula, ScenarioFormula::number)
    }

    pub(crate) fn holds(self, formula: &Formula) -> Result<bool, Box<Failure>> {
        Ok(self.number(formula)? != 0.0)
    }

    pub(crate) fn first_actor(self, formula: &Formula) -> Result<Option<ActorId>, Box<Failure>> {
        self.evaluate(formula, ScenarioFormula::actor)
    }

    fn evaluate<T>(
        self,
        formula: &Formula,
        evaluate: fn(&ScenarioFormula, Parties<'_>) -> Result<T, Error>,
    ) -> Result<T, Box<Failure>> {
        let Self { stage, world, actor, target } = self;
        let chosen = || world.actor(actor).ok()?.chosen_targets().iter().find_map(Target::actor);
        let (target, named) = (target.or_else(chosen), &|at| stage.id(Part(at)));
        let value = evaluate(&formula.compiled, Parties { world, subject: actor, target, named });
        value.map_err(|error| Box::new(self.failure(formula, error)))
    }

    fn failure(self, formula: &Formula, error: Error) -> Failure {
        let (names, text) = (self.stage.names(), &formula.text);
        let actual = match error {
            Error::MissingInput(lack) => {
                format!("that {} has no {}", names.actor(lack.actor), names.of(lack.attribute))
            }
            Error::NotFinite => format!("that `{text}` is not finite"),
            other => format!("that {other}"),
        };
        Failure {
            location: formula.location.clone(),
            actor: Some(names.actor(self.actor)),
            ..Failure::new(self.world.now(), format!("`{text}` to have a value"), actual)
        }
    }
}

/// One side of a range.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    GreaterThan,
    AtLeast,
    LessThan,
    AtMost,
}

impl Bound {
    pub(crate) const ALL: [(&str, Self); 4] = [
        ("greater_than", Self::GreaterThan),
        ("at_least", Self::AtLeast),
        ("less_than", Self::LessThan),
        ("at_most", Self::AtMost),
    ];

    /// Numbers that differ only by rounding count as equal.
    pub(crate) fn allows(self, actual: f64, limit: f64) -> bool {
        let slack = 1e-9 * limit.abs().max(1.0);
        match self {
            Self::GreaterThan => actual > limit + slack,
            Self::AtLeast => actual >= limit - slack,
            Self::LessThan => actual < limit - slack,
            Self::AtMost => actual <= limit + slack,
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GreaterThan => ">",
            Self::AtLeast => ">=",
            Self::LessThan => "<",
            Self::AtMost => "<=",
        })
    }
}
