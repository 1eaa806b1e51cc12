//! Working out what an actor's adjustments come to, for one ability or one effect.

use smallvec::SmallVec;

use super::def::{AdjustChange, AdjustDef};
use super::value::Adjustment;
use crate::attributes::Pools;
use crate::effects::{OnHit, Spec};
use crate::error::finite;
use crate::formula::{Inputs, Name, Selector};
use crate::ids::{AbilityId, EffectHandle};
use crate::{ActorRef, Content, EffectRef, Error, View};

type Gathered = SmallVec<[(Name, Adjustment); 8]>;

/// Visits each change that an active effect of `holder` makes now, with its value, oldest first.
fn each_change<'w>(
    holder: ActorRef<'w>,
    is_wanted: impl Fn(EffectRef<'_>, &AdjustDef) -> bool,
    mut visit: impl FnMut(EffectRef<'w>, &'w AdjustChange, f64),
) -> Result<(), Error> {
    if !holder.view.rt.actors[holder.slot].hints.adjustments {
        return Ok(());
    }
    for held in holder.effects().filter(|held| !held.is_inhibited()) {
        let def = &holder.view.content.effects[held.id()];
        for adjust in def.adjusts.iter().filter(|adjust| is_wanted(held, adjust)) {
            let inputs = Inputs::of_effect(holder, held.spec());
            let applies = adjust.only_if.allows(holder.tags(), &inputs)?;
            for change in adjust.changes.iter().filter(|_| applies) {
                let value =
                    change.op.stacked(change.value.value(&inputs)?, def.scale(held.stacks()));
                visit(held, change, value);
            }
        }
    }
    Ok(())
}

fn gather(
    holder: ActorRef<'_>,
    is_wanted: impl Fn(EffectRef<'_>, &AdjustDef) -> bool,
) -> Result<Gathered, Error> {
    let mut all = SmallVec::<[(Name, Pools); 8]>::new();
    each_change(holder, is_wanted, |_, &AdjustChange { name, op, .. }, value| {
        let at = all.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            all.push((name, Pools::default()));
            all.len() - 1
        });
        all[at].1.take(op, value);
    })?;
    let adjustment = |(name, pools): &(Name, Pools)| {
        Ok((*name, Adjustment { scale: finite(pools.scale())?, offset: finite(pools.apply(0.0))? }))
    };
    all.iter().map(adjustment).collect()
}

fn picks_ability(
    content: &Content,
    ability: AbilityId,
) -> impl Fn(EffectRef<'_>, &AdjustDef) -> bool {
    move |_, adjust| {
        let mut selectors = adjust.abilities.iter();
        adjust.is_of_abilities() && selectors.any(|it| it.picks_ability(content, ability))
    }
}

/// What `holder` does to one of its own abilities.
pub(crate) fn adjustments_of(holder: ActorRef<'_>, ability: AbilityId) -> Result<Gathered, Error> {
    gather(holder, picks_ability(holder.view.content, ability))
}

/// The same, change by change.
pub(crate) fn adjusters<'w>(
    holder: ActorRef<'w>,
    ability: AbilityId,
    visit: impl FnMut(EffectRef<'w>, &'w AdjustChange, f64),
) -> Result<(), Error> {
    each_change(holder, picks_ability(holder.view.content, ability), visit)
}

/// Replaces the spec's adjustments: those of its ability, then its source's, then its target's.
pub(crate) fn adjust_spec(
    world: View<'_>,
    target: Option<ActorRef<'_>>,
    spec: &mut Spec,
) -> Result<(), Error> {
    adjust_held(world, target, spec, None)
}

/// The same for the effect `own`, which does not adjust itself.
pub(super) fn adjust_held(
    world: View<'_>,
    target: Option<ActorRef<'_>>,
    spec: &mut Spec,
    own: Option<EffectHandle>,
) -> Result<(), Error> {
    let dealers = [spec.source, spec.instigator().filter(|&id| Some(id) != spec.source)];
    let dealers = dealers.map(|id| (id.and_then(|id| world.actor(id).ok()), OnHit::Dealt));
    let mut all = Gathered::from_iter(spec.data.extra.from_ability.iter());
    for (holder, on) in dealers.into_iter().chain([(target, OnHit::Taken)]) {
        let picks = |held: EffectRef<'_>, adjust: &AdjustDef| {
            let is_made_by = |wanted: &Selector<AbilityId>| {
                spec.context().ability().is_some_and(|id| wanted.picks_ability(world.content, id))
            };
            (adjust.on == on && !adjust.is_of_abilities() && Some(held.handle()) != own)
                && adjust.effects.as_ref().is_none_or(|it| it.picks_effect(world.content, spec))
                && adjust.abilities.as_ref().is_none_or(is_made_by)
        };
        all.extend(holder.map_or(Ok(Gathered::new()), |holder| gather(holder, picks))?);
    }
    if !(all.is_empty() && spec.data.extra.adjustments.is_empty()) {
        let own = &mut spec.extra_mut().adjustments;
        own.clear();
        own.then(all);
        spec.level = finite(spec.rebase(spec.level))?;
    }
    Ok(())
}
