//! The numbers that formulas read as `event.*`.

use serde::{Deserialize, Serialize};

use super::GameplayEvent;
use crate::Error;
use crate::error::finite;
use crate::formula::Variable;

/// What became of one amount that went through a meta attribute, such as a hit's damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Amounts {
    /// Before any reaction, with the attribute's lasting modifiers applied.
    pub requested: f64,
    /// How much reactions took off it with `absorb`.
    pub absorbed: f64,
    /// How far it moved the attributes that it drains or fills, so without what overshot a bound.
    pub applied: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EventNumbers {
    pub(crate) magnitude: f64,
    pub(crate) amounts: Amounts,
}

impl EventNumbers {
    /// NaN for a variable that is not about an event.
    pub(crate) fn variable(self, variable: Variable) -> f64 {
        match variable {
            Variable::EventMagnitude => self.magnitude,
            Variable::EventRequested => self.amounts.requested,
            Variable::EventAbsorbed => self.amounts.absorbed,
            Variable::EventApplied => self.amounts.applied,
            _ => f64::NAN,
        }
    }

    pub(crate) fn validate(self) -> Result<(), Error> {
        let Amounts { requested, absorbed, applied } = self.amounts;
        [self.magnitude, requested, absorbed, applied]
            .into_iter()
            .try_for_each(|n| finite(n).map(drop))
    }
}

impl GameplayEvent {
    pub(crate) fn numbers(&self) -> EventNumbers {
        EventNumbers { magnitude: self.magnitude, amounts: self.amounts.unwrap_or_default() }
    }
}
