//! Filling a description in for one actor.

use std::cell::LazyCell;

use super::template::Quote;
use crate::abilities::{ActivationMode, Grant, Granted, RunRef};
use crate::display::Display;
use crate::effects::{self, Spec};
use crate::error::finite;
use crate::formula::{Expr, Inputs, Name};
use crate::ids::{AttributeId, Serial};
use crate::{AbilityRef, ActorRef, EffectRef, Error, Time};

/// A definition as one actor should be shown it, with every modifier and adjustment counted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tooltip<'w> {
    /// Its `name`, or else what content calls it.
    pub name: &'w str,
    /// Its `description`, filled in.
    pub text: String,
    /// What the description quotes, in order, for a game that has its own translation of the text.
    pub values: Vec<Quoted<'w>>,
    /// Its icon and data.
    pub display: &'w Display,
}

/// One number that a description quotes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quoted<'w> {
    /// What stands between the braces, without its format.
    pub key: &'w str,
    /// The number, with a share still from 0 to 1.
    pub value: f64,
    /// The number as the text has it.
    pub text: String,
}

impl Display {
    fn fill<'w>(
        &'w self,
        label: &'w str,
        value: impl Fn(&Quote) -> Result<f64, Error>,
    ) -> Result<Tooltip<'w>, Error> {
        let (mut text, mut values) = (String::new(), Vec::new());
        for (before, placeholder) in self.description.iter().flat_map(|template| &template.quotes) {
            let value = value(&placeholder.quote)?;
            let quoted = Quoted { key: &placeholder.key, value, text: placeholder.format(value) };
            text.extend([before.as_str(), &quoted.text]);
            values.push(quoted);
        }
        text.extend(self.description.as_ref().map(|template| template.rest.as_str()));
        Ok(Tooltip { name: self.name().unwrap_or(label), text, values, display: self })
    }
}

/// A length that does not exist, such as an instant effect's duration, is 0.
pub(super) fn number_of(holder: ActorRef<'_>, spec: &Spec, name: &str) -> Result<f64, Error> {
    let base = holder.view.content.effects[spec.effect].clock.timebase();
    let seconds =
        |length: Time| if length == Time::NEVER { 0.0 } else { base.rounded(length).seconds() };
    let mut declared = holder.view.content.effects[spec.effect].params.declared.iter();
    let inputs = Inputs::of_effect(holder, spec);
    match (name, declared.find(|param| param.label == name)) {
        ("duration", _) => effects::duration_of(holder, spec, spec.stacks).map(seconds),
        ("period", _) => effects::period_of(holder, spec, spec.stacks).map(seconds),
        (_, Some(param)) => param.value.value(&inputs),
        (_, None) => Expr::Param(Name::of(name), None).value(&inputs),
    }
}

/// Completes a spec as its source would give it, before any target has its say.
pub(super) fn dealt(holder: ActorRef<'_>, spec: Spec) -> Result<Spec, Error> {
    completed(holder, None, spec)
}

fn completed(
    holder: ActorRef<'_>,
    target: Option<ActorRef<'_>>,
    mut spec: Spec,
) -> Result<Spec, Error> {
    effects::capture_on_apply(holder, &mut spec);
    effects::adjust_spec(holder.view, target, &mut spec)?;
    spec.fill_variables(holder).and(Ok(spec))
}

/// `running` is the duration that it was given, which its formula may no longer come to.
fn of_effect<'w>(
    holder: ActorRef<'w>,
    spec: &Spec,
    running: Option<Time>,
) -> Result<Tooltip<'w>, Error> {
    let content = holder.view.content;
    content.effects[spec.effect].display.fill(content.label(spec.effect), |quote| match quote {
        Quote::Formula(formula) => formula.value(&Inputs::of_effect(holder, spec)),
        Quote::OfEffect(Some(effect), name) if *effect != spec.effect => {
            let mut next =
                Spec { source: spec.source, ..Spec::new(*effect).with_level(spec.level) };
            next.inherit(holder, spec);
            number_of(holder, &dealt(holder, next)?, name)
        }
        Quote::OfEffect(_, name)
            if name == "duration"
                && let Some(length) = running =>
        {
            Ok(length.seconds())
        }
        Quote::OfEffect(_, name) => number_of(holder, spec, name),
        Quote::Cooldown | Quote::Charges | Quote::Cost(_) | Quote::Range => Ok(0.0),
    })
}

fn of_ability<'w>(owner: ActorRef<'w>, grant: &Granted) -> Result<Tooltip<'w>, Error> {
    let (content, ability) = (owner.view.content, AbilityRef { owner, grant });
    let (run, _) = ability.draft(ActivationMode::Game, None);
    let inputs = RunRef { owner, run: &run }.inputs(None);
    let price = LazyCell::new(|| ability.price(Default::default()));
    let price = || price.as_ref().map_err(|&error| error);
    content.abilities[grant.ability].display.fill(content.label(grant.ability), |quote| match quote
    {
        Quote::Formula(formula) => formula.value(&inputs),
        Quote::Cooldown => Ok(price()?.cooldown),
        Quote::Charges => Ok(ability.max_charges().unwrap_or(1).into()),
        Quote::Cost(paid) => Ok(price()?
            .costs
            .iter()
            .find(|it| paid.is_none_or(|id| id == it.0))
            .map_or(0.0, |it| it.1)),
        Quote::Range => ability.def().range(&inputs),
        Quote::OfEffect(effect, name) => effect.map_or(Ok(0.0), |effect| {
            let mut spec = Spec::new(effect).with_level(run.level).with_source(owner.id());
            RunRef { owner, run: &run }.complete(&mut spec, None);
            number_of(owner, &dealt(owner, spec)?, name)
        }),
    })
}

/// # What players read
impl<'w> AbilityRef<'w> {
    /// Its description as a cast would go now. `target` in a formula is the owner's chosen target.
    pub fn tooltip(self) -> Result<Tooltip<'w>, Error> {
        of_ability(self.owner, self.grant)
    }
}

/// # What players read
impl<'w> EffectRef<'w> {
    /// Its description, with the level, stacks, duration and parameters that it has.
    pub fn tooltip(self) -> Result<Tooltip<'w>, Error> {
        of_effect(self.holder(), self.spec(), self.length())
    }
}

/// # What players read
impl<'w> ActorRef<'w> {
    /// The description that an ability would have if this actor were granted it, as for a shop or
    /// the next rank.
    pub fn ability_tooltip(self, ability: impl Into<Grant>) -> Result<Tooltip<'w>, Error> {
        let grant = ability.into();
        self.view.content.check(grant.ability).and(finite(grant.level))?;
        of_ability(self, &Granted::new(Serial::default(), grant))
    }

    /// The description that an effect would have if it were applied to this actor.
    pub fn effect_tooltip(self, spec: &Spec) -> Result<Tooltip<'w>, Error> {
        spec.validate(self.view.content)?;
        of_effect(self, &completed(self, Some(self), spec.clone())?, None)
    }

    /// The description of one of its attributes.
    pub fn attribute_tooltip(self, attribute: AttributeId) -> Result<Tooltip<'w>, Error> {
        let content = self.view.content;
        content.check(attribute)?;
        content.attributes[attribute].display.fill(content.label(attribute), |quote| match quote {
            Quote::Formula(formula) => formula.value(&Inputs::of_actor(self)),
            _ => Ok(0.0),
        })
    }
}
