//! Drawing affixes, and keeping what was drawn.

use serde::{Deserialize, Serialize};

use super::{AddedModifier, AffixDef};
use crate::effects::{EffectDef, Lifetime, Spec};
use crate::error::finite;
use crate::formula::{Expr, Inputs, Site};
use crate::ids::{AffixId, AffixTableId, EffectId, ObjectId};
use crate::sim::{Sim, Slot};
use crate::store::{Key, blank};
use crate::{ActorMut, ActorRef, Content, Error};

/// What an actor rolled for one effect from one object, for the next time that it is applied.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct KeptRoll {
    pub(crate) effect: EffectId,
    pub(crate) source_object: Option<ObjectId>,
    pub(crate) modifiers: Vec<AddedModifier>,
}
blank!(
    KeptRoll = KeptRoll { effect: EffectId::unset(), source_object: None, modifiers: Vec::new() }
);

impl KeptRoll {
    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        content.effects.has(self.effect)
            && self.modifiers.iter().all(|modifier| modifier.validate(content).is_ok())
    }
}

struct Roller<'s, 'w> {
    sim: &'s mut Sim<'w>,
    slot: Slot,
    level: f64,
}

impl Roller<'_, '_> {
    fn value(&self, formula: &Expr) -> Result<f64, Error> {
        formula
            .value(&Inputs::new(self.sim.view().at(self.slot), Site::Actor { level: self.level }))
    }

    /// Adds `count` affixes that `rolled` does not have yet, or as many as are left.
    fn draw(
        &mut self,
        table: AffixTableId,
        count: u32,
        rolled: &mut Vec<AddedModifier>,
    ) -> Result<(), Error> {
        let content = self.sim.content;
        for _ in 0..count {
            let Some(id) = self.pick(&content.affix_tables[table], rolled)? else { break };
            let def = &content.affixes[id];
            let modifier = AddedModifier::new(def.attribute.value, def.op, self.roll(def)?);
            rolled.push(modifier.with_channel(def.channel).with_affix(id));
        }
        Ok(())
    }

    fn pick(
        &mut self,
        entries: &[AffixId],
        taken: &[AddedModifier],
    ) -> Result<Option<AffixId>, Error> {
        let open = entries.iter().filter(|&&id| taken.iter().all(|own| own.affix != Some(id)));
        let weight = |roller: &Self, id| {
            roller.value(&roller.sim.content.affixes[id].weight).map(|weight| weight.max(0.0))
        };
        let total: f64 = open.clone().map(|&id| weight(self, id)).sum::<Result<_, _>>()?;
        if total <= 0.0 {
            return Ok(None);
        }
        let (mut left, mut last) = (finite(total)? * self.sim.draw(self.slot), None);
        for &id in open {
            let weight = weight(self, id)?;
            if weight > 0.0 && left >= 0.0 {
                (left, last) = (left - weight, Some(id));
            }
        }
        Ok(last)
    }

    fn roll(&mut self, def: &AffixDef) -> Result<f64, Error> {
        let min = self.value(&def.min)?;
        let span = def.max.as_ref().map_or(Ok(min), |max| self.value(max))?.max(min) - min;
        let draw = self.sim.draw(self.slot);
        let offset = match def.step {
            // The slack keeps `max` within reach when the division falls just short of a whole.
            Some(step) => {
                (step * libm::floor(draw * libm::floor(span / step + 1.0 + 1e-9))).min(span)
            }
            None => span * draw,
        };
        finite(min + offset)
    }
}

/// Gives a spec that brings no modifiers its kept roll, or a new one.
#[inline(never)]
pub(in crate::effects) fn roll_into(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &mut Spec,
) -> Result<(), Error> {
    if !spec.modifiers().is_empty() {
        return Ok(());
    }
    let (effect, level, source_object) = (spec.effect, spec.level, spec.context().source_object);
    let keeps_roll = def.keep_roll.unwrap_or(matches!(def.duration, Lifetime::Infinite));
    let rolled = &mut spec.extra_mut().modifiers;
    if let Some(kept) = sim.view().at(slot).kept_roll(effect, source_object).filter(|_| keeps_roll)
    {
        rolled.extend_from_slice(kept);
        return Ok(());
    }
    for draw in &def.affixes {
        let [fewest, most] = draw.count;
        let choices = f64::from(most - fewest) + 1.0;
        let more = if most > fewest { (choices * sim.draw(slot)) as u32 } else { 0 };
        Roller { sim, slot, level }.draw(draw.table, fewest.saturating_add(more), rolled)?;
    }
    if keeps_roll {
        let kept = sim.edit(slot).extras.edit().rolls.push_blank();
        (kept.effect, kept.source_object) = (effect, source_object);
        kept.modifiers.extend_from_slice(rolled);
    }
    Ok(())
}

/// Forgets the wanted rolls, and returns how many.
pub(crate) fn forget(
    sim: &mut Sim<'_>,
    slot: Slot,
    is_wanted: impl Fn(&KeptRoll) -> bool,
) -> usize {
    let count = sim.state(slot).extras.rolls.iter().filter(|kept| is_wanted(kept)).count();
    if count > 0 {
        sim.edit(slot).extras.edit().rolls.retain(|kept| !is_wanted(kept));
    }
    count
}

/// # Rolled values
impl<'w> ActorRef<'w> {
    /// What `effect` rolled when it was first applied to this actor from `source_object`, and will
    /// carry each time again.
    pub fn kept_roll(
        self,
        effect: EffectId,
        source_object: impl Into<Option<ObjectId>>,
    ) -> Option<&'w [AddedModifier]> {
        let key = (effect, source_object.into());
        let mut rolls = self.state().extras.rolls.iter();
        rolls.find(|kept| (kept.effect, kept.source_object) == key).map(|kept| &kept.modifiers[..])
    }
}

/// # Rolled values
impl ActorMut<'_> {
    /// Draws up to `count` different affixes from the actor's streams, for the game to keep with an
    /// item. It applies nothing.
    pub fn roll_affixes(
        &mut self,
        table: AffixTableId,
        count: u32,
        level: f64,
    ) -> Result<Vec<AddedModifier>, Error> {
        self.content().check(table)?;
        let (level, mut rolled) = (finite(level)?, Vec::new());
        self.command(|sim, slot| Roller { sim, slot, level }.draw(table, count, &mut rolled))??;
        Ok(rolled)
    }

    /// Makes the next application of `effect` from `source_object` roll afresh, and returns whether
    /// a roll was kept. One that is applied now is left as it is.
    pub fn forget_roll(
        &mut self,
        effect: EffectId,
        source_object: impl Into<Option<ObjectId>>,
    ) -> Result<bool, Error> {
        let key = (effect, source_object.into());
        self.command(|sim, slot| {
            forget(sim, slot, |kept| (kept.effect, kept.source_object) == key) > 0
        })
    }

    /// Forgets every roll that is kept for an object, as when it is destroyed, and returns how many.
    pub fn forget_rolls_of(&mut self, object: ObjectId) -> Result<usize, Error> {
        self.command(|sim, slot| forget(sim, slot, |kept| kept.source_object == Some(object)))
    }
}
