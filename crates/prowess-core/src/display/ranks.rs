//! The numbers of a definition at one level, for editors.

use super::tooltip::{dealt, number_of};
use crate::abilities::{ActivationMode, Grant, Granted, RunRef};
use crate::content::Keyword;
use crate::effects::Spec;
use crate::explain::Attempt;
use crate::formula::Inputs;
use crate::ids::Serial;
use crate::{AbilityId, AbilityRef, ActorRef, EffectId, Op};

/// Each has a label, and no value if its formula fails for this actor.
type Numbers = Vec<(String, Option<f64>)>;

#[doc(hidden)]
impl ActorRef<'_> {
    /// The parameters, costs and cooldown that an ability of this content would have.
    pub fn ability_numbers(self, id: AbilityId, level: f64) -> Numbers {
        let content = self.view.content;
        let grant = Granted::new(Serial::default(), Grant::new(id).with_level(level));
        let ability = AbilityRef { owner: self, grant: &grant };
        let (run, _) = ability.draft(ActivationMode::Game, None);
        let inputs = RunRef { owner: self, run: &run }.inputs(None);
        let params = content.abilities[id].params.declared.iter();
        let mut numbers =
            Vec::from_iter(params.map(|it| (it.label.clone(), it.value.value(&inputs).ok())));
        if let Ok(price) = ability.price(Attempt::new()) {
            let cost = |(paid, amount)| (format!("cost.{}", content.label(paid)), Some(amount));
            numbers.extend(price.costs.into_iter().map(cost));
            let has_cooldown = content.abilities[id].cooldown.is_some();
            numbers.extend(has_cooldown.then(|| ("cooldown".into(), Some(price.cooldown))));
        }
        numbers
    }

    /// The parameters, lengths and modifiers that an effect of this content would have, if the
    /// actor applied it to itself.
    pub fn effect_numbers(self, id: EffectId, level: f64) -> Numbers {
        let (content, def) = (self.view.content, &self.view.content.effects[id]);
        let spec = dealt(self, Spec::new(id).with_level(level).with_source(self.id())).ok();
        let number = |label: &str| {
            (label.into(), spec.as_ref().and_then(|spec| number_of(self, spec, label).ok()))
        };
        let mut numbers = Vec::from_iter(def.params.declared.iter().map(|it| number(&it.label)));
        let lengths = [("duration", def.is_lasting()), ("period", def.period.is_some())];
        let lengths = lengths.into_iter().filter(|it| it.1).map(|it| number(it.0));
        // An infinite effect's is 0.
        numbers.extend(lengths.filter(|it| it.1 != Some(0.0)));
        numbers.extend(def.all_modifiers().map(|modifier| {
            let op = Op::ALL.iter().find(|it| it.1 == modifier.op).map_or("", |it| it.0);
            let value = |spec| modifier.value.value(&Inputs::of_effect(self, spec)).ok();
            let label = format!("{} ({op})", content.label(modifier.attribute.value));
            (label, spec.as_ref().and_then(value))
        }));
        numbers
    }
}
