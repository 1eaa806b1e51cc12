use prowess::experience::PawnData;
use prowess::*;
use serde::{Deserialize, Serialize};

use super::Body;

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
    /// Only a save of version 1 has one.
    #[serde(rename = "last_spawn")]
    pub(crate) saved_spawn: Option<usize>,
    pub(crate) pawn_sets: Vec<SetHandle>,
}

/// A pawn's stage of life. It only advances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Life {
    /// It moves, and can be hit.
    Alive,
    /// It has run out of health, and is falling down.
    Dying,
    /// It is removed on the next tick.
    Dead,
}

/// Makes an actor a pawn. All who see or hear it are sent it.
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

/// A player's pawn, alive or not.
pub fn pawn_of(player: ActorRef<'_>) -> Option<ActorRef<'_>> {
    player.world().actor(player.avatar()?).ok().filter(|pawn| pawn.get::<Pawn>().is_some())
}

/// The life of a player's pawn, if it has one.
pub fn life(player: ActorRef<'_>) -> Option<Life> {
    player.world().actor(player.avatar()?).ok()?.get::<Pawn>().map(|pawn| pawn.life)
}
