//! Bringing what a loaded actor was granted in line with the content and the world.

use super::receipt::{Grantor, Item};
use crate::effects::OnRevoke;
use crate::ids::Serial;
use crate::sim::{Sim, Slot, Upkeep};

/// A newcomer trades what the global registry of its old world gave it for that of this one.
pub(crate) fn review(sim: &mut Sim<'_>, slot: Slot, is_newcomer: bool) {
    let mut grantors = Vec::from_iter(sim.state(slot).extras.receipts.iter().map(|it| it.grantor));
    grantors.dedup();
    for grantor in grantors {
        let is_gone = match grantor {
            Grantor::Set(_) => {
                !grantor.items(sim, slot).any(|item| matches!(item, Item::Presence | Item::Set(..)))
            }
            Grantor::Effect(serial) => sim.state(slot).effects.get(serial).is_none(),
            Grantor::Response { row, .. } => row >= sim.content.responses.len(),
            Grantor::Global(serial) => {
                is_newcomer || sim.rt.shared.globals.entries.iter().all(|(own, _)| *own != serial)
            }
        };
        if is_gone {
            grantor.revoke(sim, slot, |_| true);
        } else if matches!(grantor, Grantor::Effect(serial) if !grants_the_same(sim, slot, serial))
        {
            grantor.revoke(sim, slot, |item| !matches!(item, Item::Ability(_, OnRevoke::Keep)));
        }
    }
    let (content, mut cursor) = (sim.content, Serial::default());
    let grants = |id: crate::EffectId| !content.effects[id].grant_abilities.is_empty();
    while sim.state(slot).effects.next_where(&mut cursor, |it| grants(it.spec.effect)).is_some() {
        sim.queue_upkeep(slot, Upkeep::SyncGrants(cursor));
    }
    sim.queue_upkeep(slot, Upkeep::Respond);
    if is_newcomer && sim.state(slot).extras.is_global {
        sim.edit(slot).extras.edit().is_global = false;
        super::join(sim, slot);
    }
}

/// Whether the effect's definition lists just the abilities that it has granted.
fn grants_the_same(sim: &Sim<'_>, slot: Slot, effect: Serial) -> bool {
    let state = sim.state(slot);
    let held = state.effects.get(effect).map(|held| held.spec.effect);
    let listed = held.map_or(&[][..], |held| &sim.content.effects[held].grant_abilities);
    let granted =
        Vec::from_iter(Grantor::Effect(effect).items(sim, slot).filter_map(|item| match item {
            Item::Ability(serial, on_revoke) => Some((state.abilities.grant(serial)?, on_revoke)),
            _ => None,
        }));
    granted.len() == listed.len()
        && listed.iter().all(|def| {
            let wanted = (def.ability, def.input, def.on_revoke);
            granted
                .iter()
                .any(|&(grant, on_revoke)| (grant.ability, grant.input, on_revoke) == wanted)
        })
}
