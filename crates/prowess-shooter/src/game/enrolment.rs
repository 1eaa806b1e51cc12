//! Making an actor a player.

use prowess::experience::{self, Experience};
use prowess::*;

use crate::Kit;
use crate::items::{Inventory, QuickBar};
use crate::movement::Controls;
use crate::pawns::{Controller, Player};
use crate::weapons::WeaponState;

/// Makes an actor a player of an experience, with its components and its pawn's abilities, but
/// with no pawn yet. Enrolling it again takes back what the first time gave.
pub fn enrol(
    actor: &mut ActorMut<'_>,
    experience: Def<Experience>,
    controller: Controller,
) -> Result<(), Error> {
    let (content, kit) = (actor.content(), Kit::of(actor.content())?);
    let pawn_data =
        content.get(experience)?.pawn.ok_or(Error::Rule("the experience has no `pawn`"))?;
    let data = content.get(pawn_data)?;
    super::remove_pawn(actor)?;
    actor.set_avatar(None)?;
    let earlier = actor.get_mut::<Player>().map(|player| std::mem::take(&mut player.pawn_sets));
    earlier.into_iter().flatten().try_for_each(|set| actor.revoke_set(set))?;
    experience::apply(actor, experience, kit.player_kind)?;
    add_component::<Inventory>(actor, kit.inventory)?;
    add_component::<QuickBar>(actor, kit.quick_bar)?;
    add_component::<WeaponState>(actor, kit.weapon_state)?;
    actor.insert(Controls::new())?;
    actor.set_relationships(data.relationships)?;
    let pawn_sets =
        data.ability_sets.iter().map(|&set| actor.grant_set(set)).collect::<Result<_, _>>()?;
    actor.insert(Player {
        controller,
        kills: 0,
        deaths: 0,
        pawn_data,
        spawn_tag: None,
        wants_pawn: false,
        saved_spawn: None,
        pawn_sets,
    })
}

fn add_component<T: GameState + Default>(
    actor: &mut ActorMut<'_>,
    component: Tag,
) -> Result<(), Error> {
    if actor.read()?.has_tag(component) {
        actor.insert(T::default())
    } else {
        actor.remove::<T>().map(drop)
    }
}
