use prowess::*;
use serde::{Deserialize, Serialize};

use super::{Inventory, QuickBar, add_item, edit_item, put_in_slot, select_slot};
use crate::Kit;
use crate::geometry::{Map, Offer, PadSite};
use crate::movement::Pose;
use crate::pawns::{Life, Pawn};
use crate::rules::try_apply;

/// How long a pad that has just refilled waits, so that whoever stands on it sees it come back.
const GRACE: Time = Time::from_units(Time::UNITS_PER_SECOND / 4);

/// Makes an actor one of a map's pads. Everyone is sent it, as they last saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pad {
    map: Def<Map>,
    number: usize,
    #[serde(serialize_with = "prowess::save::moment")]
    refills_at: Option<Time>,
}

impl Pad {
    /// Where it is, and what it gives.
    pub fn site(self, content: &Content) -> Option<&PadSite> {
        content.get(self.map).ok()?.pads.get(self.number)
    }

    /// Whether it shows its offer.
    pub fn is_stocked(self, now: Time) -> bool {
        self.refills_at.is_none_or(|at| now >= at)
    }
}

pub(crate) fn spawn_pads(sim: &mut Sim<'_>, map: Def<Map>) -> Result<(), Error> {
    (0..sim.content().get(map)?.pads.len())
        .try_for_each(|number| sim.spawn().insert(Pad { map, number, refills_at: None }))
}

/// Whether a player would take an offer: a new item that it has a slot for, ammunition that it is
/// short of, or healing while it is hurt.
pub(crate) fn is_useful(player: ActorRef<'_>, offer: Offer) -> bool {
    let content = player.world().content();
    let Ok(kit) = Kit::of(content) else { return false };
    match offer {
        Offer::Healing(_) => player.attribute(kit.health) < player.attribute(kit.max_health),
        Offer::Item(def) => match player.get::<Inventory>().map(|held| held.of_kind(def).next()) {
            Some(Some(item)) => {
                content.get(def).is_ok_and(|def| item.stat(kit.spare) < def.initial_stat(kit.spare))
            }
            Some(None) => player.get::<QuickBar>().and_then(QuickBar::free_slot).is_some(),
            None => false,
        },
    }
}

pub(super) fn update(actor: &mut ActorMut<'_>, kit: &Kit) -> Result<(), Error> {
    let (world, content) = (actor.read()?.world(), actor.content());
    let (now, pad) = (world.now(), actor.read()?.get::<Pad>().copied());
    let Some(pad) = pad.filter(|pad| pad.is_stocked(now - GRACE)) else { return Ok(()) };
    let Some(site) = pad.site(content) else { return Ok(()) };
    let present = world.with::<Pose>().filter(|(pawn, pose)| {
        pose.position().distance(site.at) <= site.radius
            && pawn.get::<Pawn>().is_some_and(|pawn| pawn.life == Life::Alive)
    });
    let taker =
        present.map(|(pawn, _)| pawn.owner_or_self()).find(|&player| is_useful(player, site.offer));
    let Some(taker) = taker.map(ActorRef::id) else { return Ok(()) };
    actor.insert(Pad { refills_at: Some(now + site.cooldown), ..pad })?;
    let mut taker = actor.world().actor_mut(taker)?;
    if let Some(cue) = site.pickup_cue {
        let mut params = CueParams::default();
        params.location = Some(site.at);
        taker.execute_cue(cue, &params)?;
    }
    give(&mut taker, site.offer, kit)
}

fn give(player: &mut ActorMut<'_>, offer: Offer, kit: &Kit) -> Result<(), Error> {
    let def = match offer {
        Offer::Healing(effect) => return try_apply(player, &Spec::new(effect)),
        Offer::Item(def) => def,
    };
    let (actor, full) = (player.read()?, player.content().get(def)?.initial_stat(kit.spare));
    let (slot, is_reloading) =
        (actor.get::<QuickBar>().and_then(QuickBar::free_slot), actor.has_tag(kit.reloading));
    if let Some(held) =
        actor.get::<Inventory>().and_then(|held| held.of_kind(def).next()).map(super::Item::id)
    {
        edit_item(player, held, |item| {
            item.add_stat(kit.spare, full.saturating_sub(item.stat(kit.spare)))
        })?;
    } else if let Some(slot) = slot {
        let item = add_item(player, def)?;
        put_in_slot(player, slot, item)?;
        if !is_reloading && player.content().get(def)?.equipment.is_some() {
            select_slot(player, slot)?;
        }
    }
    Ok(())
}
