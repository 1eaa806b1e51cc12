//! The auras that an actor stands in, in a save and after a patch.

use super::Overlap;
use super::cover::{self, AuraGrant, Cover};
use crate::content::Keyword;
use crate::ids::{EffectHandle, Serial};
use crate::save::{Loader, Saver, format};
use crate::sim::{Sim, Slot};

impl Cover {
    pub(crate) fn save(self, saver: &Saver<'_>) -> format::Cover {
        let Self { aura, effect, level, overlap, grant } = self;
        format::Cover {
            holder: aura.actor.into(),
            aura: aura.serial.0,
            effect: saver.effect(effect),
            level,
            overlap: overlap.to_string(),
            gift: match grant {
                AuraGrant::Waiting => format::AuraGrant::Waiting,
                AuraGrant::Held(serial) => format::AuraGrant::Held(serial.0),
                AuraGrant::Refused => format::AuraGrant::Refused,
            },
        }
    }

    pub(crate) fn load(saved: &format::Cover, loader: &mut Loader<'_>) -> Option<Self> {
        let &format::Cover { holder, aura, ref effect, level, ref overlap, ref gift } = saved;
        Some(Self {
            aura: EffectHandle { actor: loader.actor(holder), serial: Serial(aura) },
            effect: loader.effect(effect)?,
            level,
            overlap: loader.require(Overlap::from_keyword(overlap))?,
            grant: match *gift {
                format::AuraGrant::Waiting => AuraGrant::Waiting,
                format::AuraGrant::Held(serial) => AuraGrant::Held(Serial(serial)),
                format::AuraGrant::Refused => AuraGrant::Refused,
            },
        })
    }
}

/// Lets go of the auras that are gone or now give something else. The end of the next tick gives
/// what they do now.
pub(crate) fn leave_changed(sim: &mut Sim<'_>, slot: Slot) {
    for Cover { aura, effect, overlap, .. } in sim.state(slot).extras.covers.clone() {
        let holder = sim.view().actor(aura.actor).ok();
        if holder.is_some() && sim.simulated(aura.actor).is_none() {
            continue;
        }
        let held = holder.and_then(|holder| holder.state().effects.get(aura.serial));
        let def = held.and_then(|held| sim.content.effects[held.spec.effect].aura.as_ref());
        if def.is_none_or(|def| (def.effect.value, def.overlap) != (effect, overlap)) {
            cover::leave(sim, slot, aura);
        }
    }
}
