//! What changes an ability's numbers.

use crate::abilities::{ActivationMode, RunRef};
use crate::attributes::Op;
use crate::{AbilityRef, EffectRef, Error, effects};

/// One change that a lasting effect makes to an ability.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Adjuster<'w> {
    /// The effect whose `adjusts` makes it.
    pub effect: EffectRef<'w>,
    /// The parameter, or a number such as `cost`.
    pub name: &'w str,
    /// How it is changed.
    pub op: Op,
    /// By how much, stacks included.
    pub value: f64,
}

/// # Explaining
impl<'w> AbilityRef<'w> {
    /// The changes that its owner's effects make to it now, oldest first.
    pub fn adjusters(self) -> Result<Vec<Adjuster<'w>>, Error> {
        let mut all = Vec::new();
        effects::adjusters(self.owner, self.id(), |effect, change, value| {
            all.push(Adjuster { effect, name: &change.label, op: change.op, value });
        })?;
        Ok(all)
    }

    /// The parameters that it declares, as a cast would read them now.
    pub fn params(self) -> Result<Vec<(&'w str, f64)>, Error> {
        let (run, _) = self.draft(ActivationMode::Game, None);
        let inputs = RunRef { owner: self.owner, run: &run }.inputs(None);
        let declared = self.def().params.declared.iter();
        declared.map(|param| Ok((param.label.as_str(), param.value.value(&inputs)?))).collect()
    }
}
