use prowess::experience::{self, Experience, PawnData};
use prowess::*;
use serde::{Deserialize, Serialize};

use super::Body;
use crate::Kit;
use crate::items::{Inventory, QuickBar};
use crate::movement::{Controls, Pose};
use crate::weapons::WeaponState;

/// Who gives a player its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Controller {
    /// Someone who aims through a camera over the pawn's shoulder.
    Human,
    /// A program that aims from the pawn's eyes.
    Bot,
}

/// Makes an actor a player. Everyone is sent it.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Player {
    /// Who gives its input.
    pub controller: Controller,
    /// Enemies that it has eliminated.
    pub kills: u32,
    /// How often it has been eliminated.
    pub deaths: u32,
    /// What its pawns are.
    pub pawn_data: Def<PawnData>,
    /// The tag of the spawn point that it asks for.
    pub spawn_tag: Option<Tag>,
    /// The match will give it a new pawn on its next tick.
    pub wants_pawn: bool,
    /// The position among the map's spawn points of the last one that it used.
    pub(crate) last_spawn: Option<usize>,
    pawn_sets: Vec<SetHandle>,
}

/// How far a pawn has come towards its end. It only advances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Life {
    /// It moves, and can be struck.
    Alive,
    /// It has run out of health, and is falling down.
    Dying,
    /// It is removed on the next tick.
    Dead,
}

/// Makes an actor a pawn. Everyone is sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pawn {
    /// Its size and speeds.
    pub body: Def<Body>,
    /// Whether it is alive.
    pub life: Life,
    /// Its cosmetic tags, which choose its mesh and animation layers.
    pub look: TagSet,
}

/// How far a pawn has been set up, as one machine sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Readiness {
    /// The actor exists.
    Spawned,
    /// Its body and pose are known.
    DataAvailable,
    /// It is bound to its player.
    Initialised,
    /// Its player has health.
    Ready,
}

/// How far a pawn has been set up. A server does it all at once, so a client sees less than
/// [`Readiness::Ready`] only while the pawn's player is not relevant to it.
pub fn readiness(pawn: ActorRef<'_>) -> Readiness {
    let player = Some(pawn.system()).filter(|player| player.id() != pawn.id());
    let health = Kit::of(pawn.world().content()).ok().and_then(|kit| player?.attribute(kit.health));
    match (pawn.get::<Pawn>().and(pawn.get::<Pose>()), player, health) {
        (None, ..) => Readiness::Spawned,
        (_, None, _) => Readiness::DataAvailable,
        (_, _, None) => Readiness::Initialised,
        _ => Readiness::Ready,
    }
}

/// A player's pawn, alive or not.
pub fn pawn_of(player: ActorRef<'_>) -> Option<ActorRef<'_>> {
    player.world().actor(player.avatar()?).ok().filter(|pawn| pawn.get::<Pawn>().is_some())
}

/// The life of a player's pawn, if it has one.
pub fn life(player: ActorRef<'_>) -> Option<Life> {
    player.world().actor(player.avatar()?).ok()?.get::<Pawn>().map(|pawn| pawn.life)
}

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
        last_spawn: None,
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
