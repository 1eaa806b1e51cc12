use prowess::*;
use serde::{Deserialize, Serialize};

use crate::catalog::Cartridge;
use crate::items::{self, ItemDef};
use crate::movement::{Motion, edit_motion};
use crate::pawns::{self, Life, Pawn, Player};
use crate::rules::instant;
use crate::{Kit, match_state};

/// The relation between a victim and whoever eliminated it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Relation {
    /// On another team, or on none.
    Enemy,
    /// On the same team.
    Teammate,
    /// Itself, or nobody did it.
    Itself,
}

/// A player has run out of health. The server sends it on [`Kit::elimination_channel`].
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Elimination {
    /// Who gets the credit. It may have left since.
    pub instigator: Option<ActorId>,
    /// The player.
    pub victim: ActorId,
    /// The relation between the two.
    pub relation: Relation,
    /// The gun, if it was one.
    pub gun: Option<Def<ItemDef>>,
    /// Those tags of the instigator, its ability and the damage that everyone may see.
    pub instigator_tags: TagSet,
    /// Those tags of the victim that everyone may see.
    pub victim_tags: TagSet,
}

impl MessageBody for Elimination {
    const NAME: &'static str = "shooter.elimination";
}

pub(super) fn register(registry: &mut Registry) {
    registry
        .step("shooter.report_elimination", |_| instant(report_elimination))
        .step("shooter.cancel_mortal_abilities", |_| {
            instant(|context| {
                let (own, survives) =
                    (context.handle(), Kit::of(context.content())?.survives_death);
                context
                    .owner_mut()
                    .cancel_where(|other| other.handle() != own && !other.tags().has(survives))
                    .map(drop)
            })
        })
        .step("shooter.start_dying", |_| instant(|context| start_dying(&mut context.owner_mut())))
        .step("shooter.finish_death", |_| {
            instant(|context| finish_death(&mut context.owner_mut()))
        });
}

fn report_elimination(context: &mut StepContext<'_>) -> Result<(), Error> {
    let (victim, content) = (context.owner(), context.content());
    let event = context.run()?.event().filter(|_| victim.role().is_authority());
    let Some(event) = event else { return Ok(()) };
    let killer = event.instigator.filter(|&id| id != victim.id());
    let attitude = killer
        .and_then(|id| victim.world().actor(id).ok())
        .map(|killer| killer.attitude_to(victim));
    let relation = match (killer, attitude) {
        (None, _) => Relation::Itself,
        (_, Some(Attitude::Ally)) => Relation::Teammate,
        _ => Relation::Enemy,
    };
    let template = Elimination {
        instigator: event.instigator,
        victim: victim.id(),
        relation,
        gun: event.context.data.read::<Cartridge>().map(|cartridge| cartridge.gun),
        instigator_tags: TagSet::new(),
        victim_tags: TagSet::new(),
    };
    let mut elimination = context.world().spare_copy(&template);
    if let Some(event) = context.run()?.event() {
        let is_public = |&tag: &Tag| content.visibility(tag) == Visibility::All;
        elimination.instigator_tags.extend(event.instigator_tags.iter().copied().filter(is_public));
        elimination.victim_tags.extend(event.target_tags.iter().copied().filter(is_public));
    }
    let mut victim = context.owner_mut();
    victim
        .get_mut::<Player>()
        .into_iter()
        .for_each(|player| player.deaths = player.deaths.saturating_add(1));
    victim.send_message(Kit::of(content)?.elimination_channel, &*elimination)?;
    victim.world().recycle(elimination);
    killer
        .filter(|_| relation == Relation::Enemy)
        .map_or(Ok(()), |killer| match_state::score_kill(context.world(), killer))
}

/// Advances the pawn to `life`, and returns whether it was at an earlier stage.
fn advance(player: &mut ActorMut<'_>, life: Life) -> Result<bool, Error> {
    let actor = player.read()?;
    let Some(pawn) = actor.avatar().filter(|_| pawns::life(actor).is_some_and(|now| now < life))
    else {
        return Ok(false);
    };
    player.world().actor_mut(pawn)?.get_mut::<Pawn>().into_iter().for_each(|pawn| pawn.life = life);
    Ok(true)
}

/// Makes a living pawn dying: it stops, can no longer be hit, and hides its equipment.
pub fn start_dying(player: &mut ActorMut<'_>) -> Result<(), Error> {
    let kit = Kit::of(player.content())?;
    if !stop_living(player, kit)? {
        return Ok(());
    }
    player.send_event(kit.dying_event, &GameplayEvent::default())
}

fn stop_living(player: &mut ActorMut<'_>, kit: &Kit) -> Result<bool, Error> {
    if !advance(player, Life::Dying)? {
        return Ok(false);
    }
    edit_motion(player, |motion| {
        *motion = Motion {
            is_crouched: motion.is_crouched,
            teleports: motion.teleports,
            ..Motion::standing_at(motion.position)
        };
    })?;
    items::hide_attachments(player)?;
    player.add_tag(kit.dying).and(Ok(true))
}

/// Makes a pawn dead, and takes its player's items. The server removes it on the next tick.
pub fn finish_death(player: &mut ActorMut<'_>) -> Result<(), Error> {
    let kit = Kit::of(player.content())?;
    let actor = player.read()?;
    if pawns::life(actor).is_none() && actor.role().is_authority() {
        player.remove_tag(kit.dying)?;
        return Ok(items::clear_after_lost_pawn(player)?);
    }
    stop_living(player, kit)?;
    if advance(player, Life::Dead)? {
        player.add_tag(kit.dead)?;
        player.remove_tag(kit.dying)?;
        items::clear(player)?;
    }
    Ok(())
}
