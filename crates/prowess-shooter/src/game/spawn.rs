use prowess::*;

use crate::items::{self, Equipment, Inventory, QuickBar};
use crate::movement::{self, Angle, Controls, Motion, Pose};
use crate::pawns::{Body, Life, Pawn, Player, pawn_of};
use crate::rules::try_apply;
use crate::{Kit, health};

/// Gives a player a new pawn in place of any that it has: in full health, armed, and with its
/// body's spawn effects.
pub fn spawn_pawn(player: &mut ActorMut<'_>, at: Vec3, yaw: Angle) -> Result<ActorId, Error> {
    let (content, kit) = (player.content(), Kit::of(player.content())?);
    let data =
        player.read()?.get::<Player>().ok_or(Error::Rule("the actor is not a player"))?.pawn_data;
    let body_id: Def<Body> = content
        .find(&content.get(data)?.body)
        .or(Err(Error::Rule("the pawn's `body` names no `[shooter.bodies.*]` table")))?;
    let body = content.get(body_id)?;
    if !at.is_finite() {
        return Err(Error::NotFinite);
    }
    // A death ability that kept running would finish on the new pawn.
    player.end(kit.death_ability)?;
    remove_pawn(player)?;
    let full =
        player.read()?.attribute(kit.max_health).ok_or(Error::MissingAttribute(kit.max_health))?;
    player.set_base(kit.health, full)?;
    player.remove_tag(kit.dead)?;
    player.remove_tag(kit.falling)?;
    player.insert(items::Grants::default())?;
    player.insert(Controls::new().with_aim(yaw, Angle::default()))?;

    let mut pawn = player.world().spawn();
    let look = body
        .looks
        .get((pawn.random()? * body.looks.len() as f64) as usize)
        .cloned()
        .unwrap_or_default();
    pawn.insert(Pawn { body: body_id, life: Life::Alive, look })?;
    pawn.insert(Motion::standing_at(at))?;
    pawn.insert(Equipment::default())?;
    let pawn = pawn.id();
    player.set_avatar(pawn)?;
    movement::teleport(player, at)?;

    if player.read()?.get::<Inventory>().and(player.read()?.get::<QuickBar>()).is_some() {
        for (slot, &def) in body.starting_items.iter().enumerate() {
            let item = items::add_item(player, def)?;
            items::put_in_slot(player, slot, item)?;
        }
        items::select_slot(player, 0)?;
    }
    body.spawn_effects.iter().try_for_each(|&effect| try_apply(player, &Spec::new(effect)))?;
    player.send_event(kit.pawn_ready_event, &GameplayEvent::default())?;
    Ok(pawn)
}

/// Takes away a player's pawn, if it has one, with its equipment and the player's items.
pub fn remove_pawn(player: &mut ActorMut<'_>) -> Result<(), Error> {
    let pawn = pawn_of(player.read()?).map(ActorRef::id);
    health::finish_death(player)?;
    let Some(pawn) = pawn else { return Ok(()) };
    player.release_avatar()?;
    player.world().actor_mut(pawn)?.despawn()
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
    let player = Some(pawn.owner_or_self()).filter(|player| player.id() != pawn.id());
    let health = Kit::of(pawn.world().content()).ok().and_then(|kit| player?.attribute(kit.health));
    match (pawn.get::<Pawn>().and(pawn.get::<Pose>()), player, health) {
        (None, ..) => Readiness::Spawned,
        (_, None, _) => Readiness::DataAvailable,
        (_, _, None) => Readiness::Initialised,
        _ => Readiness::Ready,
    }
}
