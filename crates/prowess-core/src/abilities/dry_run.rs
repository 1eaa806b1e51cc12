//! Checking an ability that is not being started.

use std::convert::Infallible;

use super::activate::{ActivationMode, BadTargets, draft};
use super::check::{self, Checker, Failed};
use super::{AbilityRef, Refusal, Run, RunRef};
use crate::formula::Name;
use crate::store::Blank;
use crate::tags::HasTags;
use crate::{AbilityId, ActorRef, AttributeId, ClockId, Content, EffectRef, Error, Tag, Target};

impl<'w> AbilityRef<'w> {
    /// The run that it would start with, aimed at `targets` or else at its owner's chosen ones.
    pub(crate) fn draft(
        self,
        mode: ActivationMode,
        targets: Option<&[Target]>,
    ) -> (Run, Result<(), BadTargets>) {
        let mut run = Run::blank().clone();
        let aimed = draft(self.owner, self.grant, mode, targets.into(), &mut run);
        (run, aimed)
    }

    pub(crate) fn is_leaving(self) -> bool {
        self.grant.is_leaving
    }

    /// Every check that it fails, in order.
    pub(crate) fn failures(
        self,
        mode: ActivationMode,
        targets: Option<&[Target]>,
    ) -> Vec<(Refusal, Failed<'w>)> {
        let ((run, aimed), mut found) = (self.draft(mode, targets), Vec::new());
        let Ok(()) = Checker::new(self.owner, &run).check_all(mode, aimed, &mut |failed| {
            found.push((failed.refusal(self.owner.view.content), failed));
            Ok::<_, Infallible>(())
        });
        found
    }

    /// Its costs and the length of its cooldown.
    pub(crate) fn quote(
        self,
        mode: ActivationMode,
        targets: Option<&[Target]>,
    ) -> Result<(Vec<(AttributeId, f64)>, f64), Error> {
        let (def, (run, _)) = (self.def(), self.draft(mode, targets));
        let inputs = RunRef { owner: self.owner, run: &run }.inputs(None);
        let costs = def.cost.iter().map(|(paid, amount)| Ok((paid.value, inputs.cost(amount)?)));
        let cooldown = def.cooldown.as_ref().map_or(Ok(0.0), |own| {
            Ok::<_, Error>(inputs.adjusted(Name::COOLDOWN, &own.duration)? / own.rate(self.owner))
        });
        Ok((costs.collect::<Result<_, Error>>()?, cooldown?))
    }

    pub(crate) fn cooldown_clock(self) -> Option<ClockId> {
        self.def().cooldown.as_ref()?.clock.named()
    }

    pub(crate) fn cooldown_effects(self) -> impl Iterator<Item = EffectRef<'w>> {
        let (content, cooldown) = (self.owner.view.content, self.def().cooldown.as_ref());
        let effects = self.owner.effects().zip(self.owner.state().effects.list.iter());
        let included =
            effects.filter(move |(_, held)| cooldown.is_some_and(|it| it.includes(content, held)));
        included.map(|(effect, _)| effect)
    }

    pub(crate) fn blocking_abilities(self) -> impl Iterator<Item = AbilityId> + 'w {
        check::blocking_abilities(self.owner, self.def())
    }

    pub(crate) fn blocking_effects(self) -> impl Iterator<Item = EffectRef<'w>> {
        let effects = &self.owner.view.content.effects;
        self.owner.effects().filter(move |held| {
            !held.is_inhibited() && self.tags().has_any(&effects[held.id()].blocks)
        })
    }
}

impl ActorRef<'_> {
    /// What a parameter would be if the actor cast `ability`, or 0 if that does not declare it.
    pub(crate) fn ability_param(
        self,
        ability: AbilityId,
        level: Option<f64>,
        name: Name,
    ) -> Result<f64, Error> {
        let mut declared = self.view.content.abilities[ability].params.declared.iter();
        let Some(param) = declared.find(|param| param.name == name) else { return Ok(0.0) };
        let mut run = Run { ability, ..Run::default() };
        run.adjust(self)?;
        let granted = || self.ability(ability).map_or(1.0, AbilityRef::level);
        run.level = level.unwrap_or_else(|| run.adjustments.apply(Name::LEVEL, granted()));
        param.value.value(&RunRef { owner: self, run: &run }.inputs(None))
    }
}

impl Run {
    /// The tags that it holds on its owner, once for each grant.
    pub(crate) fn held_tags<'a>(&'a self, content: &'a Content) -> impl Iterator<Item = Tag> + 'a {
        content.abilities[self.ability].program.holdings(self).flat_map(|(tags, _)| tags).copied()
    }
}
