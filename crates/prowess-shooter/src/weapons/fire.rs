//! Firing a gun: `shooter.trace` finds what its pellets hit and, after the commit,
//! `shooter.discharge` applies the shot.

use prowess::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::spread::pellet_direction;
use super::{Cartridge, Handling, Ranged, WeaponState};
use crate::Kit;
use crate::geometry::{Scenery, Tracer, scenery};
use crate::movement::{self, Controls};
use crate::pawns::{self, Body, Controller, Life, Player};
use crate::rules::{instant, test, try_apply};

/// A pellet that hit a pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pellet {
    /// Its position among all the shot's pellets.
    pub index: u8,
    /// The pawn.
    pub pawn: ActorId,
    /// The part that it hit.
    pub surface: Option<Tag>,
    /// Whether the shooter may hurt that pawn.
    pub is_success: bool,
}

/// One shot. Each machine that fires it sends one on [`Kit::shot_channel`], and the server one more
/// on [`Kit::verdict_channel`], which reaches the shooter's client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// The shooter's [`WeaponState::shots`] with this one.
    pub id: u16,
    pub(crate) hits: PerPellet<Pellet>,
    pub(crate) ends: PerPellet<Vec3>,
}

impl Shot {
    /// The pellets that hit pawns.
    pub fn hits(&self) -> &[Pellet] {
        &self.hits
    }

    /// Where each pellet ended, whatever it hit. A verdict has none.
    pub fn ends(&self) -> &[Vec3] {
        &self.ends
    }
}

/// A list that holds a shot of up to 16 pellets without allocating.
pub(crate) type PerPellet<T> = SmallVec<[T; 16]>;

impl MessageBody for Shot {
    const NAME: &'static str = "shooter.shot";
}

pub(super) fn register(registry: &mut Registry) {
    registry
        .check("shooter.can_fire", |_| test(can_fire))
        .step("shooter.trace", |_| instant(trace))
        .step("shooter.discharge", |_| Some(Discharge));
}

fn can_fire(subject: &Subject<'_>) -> bool {
    let player = subject.actor();
    pawns::life(player) == Some(Life::Alive)
        && Handling::of(player)
            .is_some_and(|(gun, _)| Some(gun.item.into()) == subject.source_object())
        && player.get::<WeaponState>().is_some_and(|state| player.own_time() >= state.ready_at)
}

/// Where a player's shots start: on its camera's line of sight, at the point nearest its pawn. A
/// bot's start at its eyes.
pub fn muzzle(player: ActorRef<'_>) -> Option<Vec3> {
    muzzle_with(player, Controls::of(player)?)
}

/// Where they would start with another aim.
pub(crate) fn muzzle_with(player: ActorRef<'_>, controls: Controls) -> Option<Vec3> {
    let pawn = pawns::pawn_of(player)?;
    let eye = movement::eye(pawn)?;
    if player.get::<Player>()?.controller == Controller::Bot {
        return Some(eye);
    }
    Some(shoulder(scenery(player.world()), Body::of(pawn)?, eye, controls))
}

/// The point beside a human's `eye` that its line of sight passes through. A camera that looks
/// through it along the aim has its shots in the middle of the screen.
pub fn shoulder(scenery: &dyn Scenery, body: &Body, eye: Vec3, controls: Controls) -> Vec3 {
    let (offset, right) = (body.camera_offset, controls.yaw().right());
    let beside = right * offset.x + right.cross(controls.aim()) * offset.y;
    // Beside a wall the camera is pushed in, so no shot starts on the far side.
    let room = scenery.trace(eye, eye + beside).map_or(1.0, |wall| wall.fraction * 0.9);
    eye + beside * room
}

fn gun<'w>(context: &StepContext<'w>) -> Result<(Handling, &'w Ranged), Error> {
    let gun = context.owner().get::<WeaponState>().and_then(|state| state.gun);
    let ranged = gun.and_then(|gun| context.content().get(gun.def).ok()?.ranged.as_ref());
    gun.zip(ranged).ok_or(Error::Rule("the player has no gun in its hands"))
}

fn trace(context: &mut StepContext<'_>) -> Result<(), Error> {
    let (gun, ranged) = gun(context)?;
    let (aim, from) = (
        context.owner().aim(),
        muzzle(context.owner()).ok_or(Error::Rule("the player has no pawn"))?,
    );
    let mut directions = PerPellet::new();
    for _ in 0..ranged.pellets {
        let (u, v) = (context.owner_mut().random()?, context.owner_mut().random()?);
        directions.push(pellet_direction(aim, gun.cone(ranged), ranged.exponent, u, v));
    }
    let tracer = Tracer::for_shooter(context.owner());
    let fly = |direction: Vec3| {
        let hit = tracer.shoot(from, direction, ranged.range, ranged.sweep_radius);
        hit.map_or(Target::Point(from + direction * ranged.range), Target::Hit)
    };
    let targets = PerPellet::from_iter(directions.into_iter().map(fly));
    drop(tracer);
    context.set_targets(&targets)
}

/// Adds heat, plays the cues, deals the damage, and then lasts for the gun's interval.
struct Discharge;

impl Step for Discharge {
    type State = bool;

    fn run(&self, context: &mut StepContext<'_>, has_fired: &mut bool) -> Result<Flow, Error> {
        if std::mem::replace(has_fired, true) {
            return Ok(Flow::Next);
        }
        let ((mut gun, ranged), now) = (gun(context)?, context.owner().own_time());
        // The targets are used up, so that a second discharge could not hit them again.
        let targets = PerPellet::from(context.run()?.targets());
        context.set_targets(&[])?;
        gun.record_shot(ranged, now);
        let mut owner = context.owner_mut();
        let Some(state) = owner.get_mut::<WeaponState>() else { return Ok(Flow::Next) };
        (state.gun, state.shots, state.ready_at) =
            (Some(gun), state.shots.wrapping_add(1), now + ranged.interval);
        let shot = state.shots;
        // A client draws it too, so that its later spread is the server's.
        let cartridge =
            Cartridge { id: (owner.random()? * f64::from(u32::MAX)) as u32, gun: gun.def };
        play_cues(context, ranged, &targets)?;
        report(context, shot, &targets)?;
        if context.owner().role().is_authority() {
            deal_damage(context, ranged, cartridge, &targets)?;
        }
        Ok(Flow::Wait(ranged.interval))
    }
}

/// These go to every client many times a second, so they carry only what a handler needs.
fn play_cues(
    context: &mut StepContext<'_>,
    ranged: &Ranged,
    targets: &[Target],
) -> Result<(), Error> {
    let mut params = CueParams::default();
    params.context.instigator = Some(context.owner().id());
    if let Some(cue) = ranged.fire_cue {
        // A pellet that hits nothing has no impact cue to draw its tracer to.
        params.location = targets
            .iter()
            .find(|target| matches!(target, Target::Point(_)))
            .and_then(Target::point);
        context.owner_mut().execute_cue(cue, &params)?;
    }
    for target in targets {
        if let (Target::Hit(hit), Some(cue)) = (target, ranged.impact_cue) {
            (params.context.hit, params.location, params.normal) =
                (Some(*hit), Some(hit.point), Some(hit.normal));
            context.owner_mut().execute_cue(cue, &params)?;
        }
    }
    Ok(())
}

fn report(context: &mut StepContext<'_>, id: u16, targets: &[Target]) -> Result<(), Error> {
    let (shooter, kit) = (context.owner(), Kit::of(context.content())?);
    let pellet = |(target, index): (&Target, u8)| {
        let Target::Hit(hit) = target else { return None };
        let pawn = shooter.world().actor(hit.actor?).ok()?;
        Some(Pellet {
            index,
            pawn: pawn.id(),
            surface: hit.surface,
            is_success: crate::health::may_hurt(shooter, pawn.owner_or_self()),
        })
    };
    let hits = targets.iter().zip(0..=u8::MAX).filter_map(pellet).collect();
    let mut shot = Shot { id, hits, ends: targets.iter().filter_map(Target::point).collect() };
    let is_authority = shooter.role().is_authority();
    context.owner_mut().send_message(kit.shot_channel, &shot)?;
    shot.ends.clear();
    if is_authority { context.owner_mut().send_message(kit.verdict_channel, &shot) } else { Ok(()) }
}

fn deal_damage(
    context: &mut StepContext<'_>,
    ranged: &Ranged,
    cartridge: Cartridge,
    targets: &[Target],
) -> Result<(), Error> {
    let (origin, amount) = (muzzle(context.owner()), Kit::of(context.content())?.amount);
    context.with_spec(ranged.effect, |context, spec| {
        spec.set_caller(amount, ranged.damage);
        (spec.context_mut().origin, spec.context_mut().data) = (origin, Blob::of(&cartridge)?);
        targets.iter().try_for_each(|target| match target {
            Target::Hit(hit) => apply_hit(context, spec, *hit),
            _ => Ok(()),
        })
    })
}

/// Applies `spec` to the player whose pawn was hit, if one was.
pub(super) fn apply_hit(
    context: &mut StepContext<'_>,
    spec: &mut Spec,
    hit: Hit,
) -> Result<(), Error> {
    let victim = hit.actor.and_then(|pawn| context.owner().world().actor(pawn).ok());
    let Some(victim) = victim.map(|pawn| pawn.owner_or_self().id()) else { return Ok(()) };
    spec.context_mut().hit = Some(hit);
    try_apply(&mut context.world().actor_mut(victim)?, spec)
}
