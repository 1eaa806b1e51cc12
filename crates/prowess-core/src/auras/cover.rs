//! The auras that reach one actor, and which of them give it their effect.

use serde::{Deserialize, Serialize};

use super::Overlap;
use crate::effects::{self, ActiveEffect, Applied, Blocker, Removal, Spec};
use crate::ids::{EffectHandle, EffectId, Serial};
use crate::sim::{Sim, Slot};

/// One aura that an actor stands in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cover {
    pub(crate) aura: EffectHandle,
    /// What the aura gives, and at what level.
    pub(crate) effect: EffectId,
    pub(crate) level: f64,
    pub(super) overlap: Overlap,
    pub(super) grant: AuraGrant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum AuraGrant {
    /// Another aura outranks it, or a condition or an immunity keeps the effect off for now.
    Waiting,
    Held(Serial),
    /// It failed a chance or a check, and is not tried again while the actor stays inside.
    Refused,
}

impl Cover {
    pub(crate) fn gives(&self, held: &ActiveEffect) -> bool {
        self.grant == AuraGrant::Held(held.serial) && self.effect == held.spec.effect
    }

    fn competes_with(&self, other: &Self) -> bool {
        self.effect == other.effect
            && (self.aura == other.aura
                || self.overlap == Overlap::Strongest && other.overlap == Overlap::Strongest)
    }
}

fn covers<'a>(sim: &'a Sim<'_>, slot: Slot) -> &'a [Cover] {
    &sim.state(slot).extras.covers
}

fn position(sim: &Sim<'_>, slot: Slot, aura: EffectHandle) -> Option<usize> {
    covers(sim, slot).iter().position(|cover| cover.aura == aura)
}

fn set_grant(sim: &mut Sim<'_>, slot: Slot, aura: EffectHandle, grant: AuraGrant) {
    if let Some(at) = position(sim, slot, aura).filter(|&at| covers(sim, slot)[at].grant != grant) {
        sim.edit(slot).extras.edit().covers[at].grant = grant;
    }
}

/// The effect that the cover gave, unless something has removed it since.
pub(super) fn held(sim: &Sim<'_>, slot: Slot, cover: &Cover) -> Option<(Serial, usize)> {
    let AuraGrant::Held(serial) = cover.grant else { return None };
    let effects = &sim.state(slot).effects;
    let at = effects.position(serial).filter(|&at| effects.list[at].spec.effect == cover.effect)?;
    Some((serial, at))
}

/// Notes that the actor is inside the aura. Nothing is written if that is no news.
pub(super) fn enter(sim: &mut Sim<'_>, slot: Slot, cover: Cover) {
    match position(sim, slot, cover.aura) {
        None => sim.edit(slot).extras.edit().covers.push(cover),
        Some(at) if covers(sim, slot)[at].level == cover.level => {}
        Some(at) => {
            sim.edit(slot).extras.edit().covers[at].level = cover.level;
            if let Some((_, at)) = held(sim, slot, &covers(sim, slot)[at]) {
                effects::set_base_level(sim, slot, at, cover.level);
            }
        }
    }
    let giver = covers(sim, slot).iter().filter(|other| other.competes_with(&cover));
    let given = { giver }.find_map(|other| Some((other.aura, held(sim, slot, other)?.0)));
    apply_strongest(sim, slot, &cover, given);
}

pub(super) fn leave(sim: &mut Sim<'_>, slot: Slot, aura: EffectHandle) {
    let Some(at) = position(sim, slot, aura) else { return };
    let cover = sim.edit(slot).extras.edit().covers.remove(at);
    if let Some((serial, _)) = held(sim, slot, &cover) {
        apply_strongest(sim, slot, &cover, Some((aura, serial)));
    }
}

/// Makes the effect come from the strongest of the auras that compete with `cover`, or from none.
/// Of equals, the one that the actor entered first wins.
fn apply_strongest(
    sim: &mut Sim<'_>,
    slot: Slot,
    cover: &Cover,
    given: Option<(EffectHandle, Serial)>,
) {
    let rivals = covers(sim, slot).iter();
    let rivals =
        rivals.filter(|other| other.competes_with(cover) && other.grant != AuraGrant::Refused);
    let best =
        rivals.copied().reduce(|best, next| if next.level > best.level { next } else { best });
    if best.map(|best| best.aura) == given.map(|(aura, _)| aura) {
        return;
    }
    let mut spec = best.and_then(|best| spec_of(sim, &best));
    let at = given.and_then(|(_, serial)| sim.state(slot).effects.position(serial));
    match (best.zip(spec.as_mut()), given.zip(at)) {
        // It changes hands without ending, so its cues and its period go on.
        (Some((best, spec)), Some(((loser, serial), at))) => {
            set_grant(sim, slot, loser, AuraGrant::Waiting);
            set_grant(sim, slot, best.aura, AuraGrant::Held(serial));
            effects::hand_over(sim, slot, at, spec);
        }
        (Some((best, spec)), None) => {
            let grant = if let Some(blocker) = effects::blocker(sim, slot, spec) {
                // It may pass while nothing near the aura changes.
                if blocker == Blocker::Other {
                    [best.aura, cover.aura].into_iter().for_each(|aura| sim.rt.auras.add(aura));
                }
                AuraGrant::Waiting
            } else {
                let applied = effects::apply_for_content(sim, slot, spec).and_then(Applied::handle);
                applied.map_or(AuraGrant::Refused, |handle| AuraGrant::Held(handle.serial))
            };
            set_grant(sim, slot, best.aura, grant);
        }
        // A client does not know what another's aura would give, and leaves the change to the server.
        (None, Some(((loser, _), at))) if best.is_none() || sim.role(slot).is_authority() => {
            set_grant(sim, slot, loser, AuraGrant::Waiting);
            effects::remove(sim, slot, at, None, Removal::Removed);
        }
        _ => {}
    }
    spec.into_iter().for_each(|spec| sim.rt.scratch.specs.give_back(spec));
}

/// From the pool. The aura's holder is its source, and whoever made the aura gets the credit.
fn spec_of(sim: &mut Sim<'_>, cover: &Cover) -> Option<Spec> {
    let holder = sim.simulated(cover.aura.actor)?;
    let credited = sim.view().at(holder).credited();
    let aura = &sim.rt.actors[holder].state.effects.get(cover.aura.serial)?.spec;
    let bare = Spec::new(cover.effect).with_level(cover.level).with_source(cover.aura.actor);
    let mut spec = sim.rt.scratch.specs.copy_of(&bare);
    let data = spec.data.edit();
    data.context.clone_from(aura.context());
    data.extra.edit().caller.clone_from(&aura.data.extra.caller);
    let maker = aura.instigator().filter(|&maker| maker != cover.aura.actor);
    (data.context.instigator, data.context.hit) = (maker.or(Some(credited)), None);
    spec.inherit(sim.view().at(holder), aura);
    Some(spec)
}
