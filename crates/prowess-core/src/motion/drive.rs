//! Starting a motion, carrying it out tick by tick, and ending it.

use glam::Vec3;

use super::{Motion, MotionCollision, MotionPath, MotionSpec, MotionState};
use crate::abilities::{self, WakeSignal};
use crate::events::Fault;
use crate::sim::{Sim, Slot, Upkeep};
use crate::targeting::{Side, trace};
use crate::{ActorMut, ActorRef, Error, Hit, Target, Time};

/// How far short of what stops it a body comes to rest, in metres.
const CLEARANCE: f32 = 0.01;
/// A surface that faces further up than this is a floor, which a motion slides along.
const FLOOR: f32 = 0.7;

/// It takes the place of any that the actor is in.
pub(crate) fn start(
    sim: &mut Sim<'_>,
    slot: Slot,
    spec: MotionSpec,
    stops_at: Option<Side>,
) -> Result<(), Error> {
    spec.validate()?;
    // The body does not come to rest in between, so the space is not told.
    if sim.view().at(slot).motion().is_some() {
        come_down(sim, slot, 0.0);
        sim.edit(slot).extras.edit().motion.clear();
        abilities::notify(sim, slot, WakeSignal::Stopped(None));
    }
    let (actor, length) = (sim.view().at(slot), spec.length.max(Time::SHORTEST));
    let first = Motion { velocity: Vec3::ZERO, remaining: length, step: Time::ZERO, spec };
    let velocity = Some(next_velocity(actor, first)).filter(|it| it.is_finite());
    let (since, state) = (actor.own_time(), sim.edit(slot).extras.edit().motion.edit());
    (state.spec, state.velocity, state.stops_at) = (spec, velocity.unwrap_or_default(), stops_at);
    (state.since, state.until) = (since, since + length);
    sim.wake_each_tick(slot);
    Ok(())
}

/// The mean velocity over the step that is due, so that the path is the same at every tick rate.
fn next_velocity(actor: ActorRef<'_>, Motion { velocity, remaining, step, spec }: Motion) -> Vec3 {
    let [left, length, step] =
        [remaining, spec.length.max(remaining), step].map(|it| it.seconds() as f32);
    let from = actor.position();
    let arriving_at = |to: Option<Vec3>| {
        // Over the last sliver of a tick, the rounding of positions would make for any speed.
        let is_sliver = left < length && left < actor.own_tick_length().seconds() as f32 / 4.0;
        if is_sliver {
            velocity
        } else {
            to.zip(from).map_or(Vec3::ZERO, |(to, from)| (to - from) / left)
        }
    };
    let velocity = match spec.path {
        MotionPath::Line(velocity) => velocity,
        MotionPath::Arc(velocity, height) => {
            let along = 1.0 - (left - step / 2.0) / length;
            velocity + Vec3::Y * (4.0 * height * (1.0 - 2.0 * along) / length)
        }
        MotionPath::To(point) => arriving_at(Some(point)),
        MotionPath::Follow(other, offset) => {
            let place = actor.view.actor(other).ok().and_then(footing);
            arriving_at(place.map(|place| place + offset))
        }
        MotionPath::Radial(center, speed) => {
            from.map_or(Vec3::ZERO, |from| (from - center).normalize_or_zero() * speed)
        }
    };
    if spec.falls { velocity.with_y(0.0) } else { velocity }
}

/// How high an arc has lifted the body by its last whole step, if no gravity would bring it down.
pub(crate) fn lift(actor: ActorRef<'_>) -> Option<f32> {
    let Motion { remaining, spec, .. } = actor.motion()?;
    let MotionPath::Arc(_, height) = spec.path else { return None };
    let left = (remaining.seconds() / spec.length.max(remaining).seconds()) as f32;
    (!spec.falls && !actor.view.space().has_gravity(actor))
        .then_some(4.0 * height * left * (1.0 - left))
}

/// Takes back the height of an arc that ends early. The body has gone up by `also` in the step in hand.
fn come_down(sim: &mut Sim<'_>, slot: Slot, also: f32) {
    if let Some(risen) = lift(sim.view().at(slot)).map(|lift| lift + also)
        && risen.abs() > CLEARANCE / 10.0
        && let Err(error) = crate::host::displace(sim, slot, Vec3::NEG_Y * risen)
    {
        sim.fault_on(slot, Fault::Rule(error));
    }
}

/// Ends an arc that would be put back down, so that the next move is worked out from the ground.
/// Returns whether there was one.
pub(crate) fn land(sim: &mut Sim<'_>, slot: Slot) -> bool {
    let is_lifted = lift(sim.view().at(slot)).is_some();
    if is_lifted {
        stop(sim, slot, None);
    }
    is_lifted
}

/// Where an actor would be without its arc. Nothing would bring down one who joined it in the air.
pub(crate) fn footing(actor: ActorRef<'_>) -> Option<Vec3> {
    Some(actor.position()? - Vec3::Y * lift(actor).unwrap_or_default())
}

pub(crate) fn stop(sim: &mut Sim<'_>, slot: Slot, impact: Option<Hit>) {
    come_down(sim, slot, 0.0);
    end(sim, slot, impact);
}

fn end(sim: &mut Sim<'_>, slot: Slot, impact: Option<Hit>) {
    let Some(Motion { spec: ended, .. }) = sim.view().at(slot).motion() else { return };
    for at in (0..sim.state(slot).extras.motion.on_impact.len()).filter(|_| impact.is_some()) {
        let mut spec =
            sim.rt.scratch.specs.copy_of(&sim.rt.actors[slot].state.extras.motion.on_impact[at]);
        spec.context_mut().hit = impact;
        sim.queue_upkeep(slot, Upkeep::Apply(spec));
    }
    sim.edit(slot).extras.edit().motion.clear();
    if let Err(error) = sim.ask_space(slot, |space, actor| space.end_motion(actor, ended)) {
        sim.fault_on(slot, Fault::Rule(error));
    }
    abilities::notify(sim, slot, WakeSignal::Stopped(impact));
}

pub(crate) fn tick(sim: &mut Sim<'_>, slot: Slot) {
    let actor = sim.view().at(slot);
    let Some(motion) = actor.motion() else { return };
    let MotionState { since, until, stops_at, .. } = *actor.state().extras.motion;
    let (now, velocity) = (since + motion.step, next_velocity(actor, motion));
    let by = velocity * motion.step.seconds() as f32;
    // A host moves the body after the rules, and may yet report an impact.
    let is_left_to_host = crate::host::has_body_that_moves_itself(actor);
    if is_left_to_host && now == until && since + Time::SHORTEST >= until {
        return stop(sim, slot, None);
    }
    let Some(from) = actor.position().filter(|from| (*from + by).is_finite()) else {
        return stop(sim, slot, None);
    };
    let stops = motion.spec.collision == MotionCollision::Stop;
    let minds_bodies = stops && (stops_at.is_some() || sim.content.settings.obstacle.is_some());
    let body = minds_bodies.then(|| first_obstacle(actor, from, by, stops_at)).flatten();
    let body = body.filter(|hit| hit.actor.is_some());
    let by = body.map_or(by, |hit| short_of(hit, from, by));
    sim.edit(slot).extras.edit().motion.edit().velocity = velocity;
    let moved = crate::host::displace(sim, slot, by).map(|wall| wall.filter(|_| stops));
    match moved.inspect_err(|&error| sim.fault_on(slot, Fault::Rule(error))) {
        Ok(None) if body.is_none() && (now < until || is_left_to_host) => {
            if sim.view().at(slot).motion().is_some() {
                sim.edit(slot).extras.edit().motion.edit().since =
                    now.min(until - Time::SHORTEST).max(since);
            }
        }
        moved => {
            let impact = moved.ok().flatten().or(body);
            if let Some(at) = impact.and_then(|_| sim.view().at(slot).position()) {
                come_down(sim, slot, at.y - from.y);
            }
            end(sim, slot, impact);
        }
    }
}

/// Scenery, an obstacle, or a body of `side`. A body that the actor is leaving does not count.
fn first_obstacle(actor: ActorRef<'_>, from: Vec3, by: Vec3, side: Option<Side>) -> Option<Hit> {
    trace(actor.view, [from, from + by], &[actor.avatar().unwrap_or(actor.id())], |body| {
        let is_of_side = side
            .is_some_and(|side| body.is_targetable() && side.includes(actor, body.owner_or_self()));
        (is_of_side || body.is_obstacle())
            && body.position().is_none_or(|center| (center - from).dot(by) > 0.0)
    })
}

fn short_of(hit: Hit, from: Vec3, by: Vec3) -> Vec3 {
    by.clamp_length_max((from.distance(hit.point) - CLEARANCE).max(0.0))
}

/// Where a body that moves from `from` comes to, and the scenery that stops it. It slides along floors.
pub(crate) fn slide(actor: ActorRef<'_>, from: Vec3, by: Vec3) -> (Vec3, Option<Hit>) {
    if actor.motion().is_some_and(|it| it.spec.collision == MotionCollision::Through) {
        return (from + by, None);
    }
    let scenery = |from: Vec3, by: Vec3| {
        trace(actor.view, [from, from + by], &[actor.avatar().unwrap_or(actor.id())], |_| false)
    };
    let (from, by) = match scenery(from, by) {
        None => return (from + by, None),
        Some(floor) if floor.normal.y > FLOOR => {
            (floor.point, (from + by - floor.point).reject_from(floor.normal))
        }
        Some(wall) => return (from + short_of(wall, from, by), Some(wall)),
    };
    let wall = scenery(from + Vec3::Y * CLEARANCE, by).filter(|hit| hit.normal.y <= FLOOR);
    (from + wall.map_or(by, |wall| short_of(wall, from, by)), wall)
}

/// Unless it goes `through`, it stops short of what is in the way.
pub(crate) fn teleport(
    sim: &mut Sim<'_>,
    slot: Slot,
    to: Vec3,
    through: bool,
) -> Result<(), Error> {
    Target::Point(to).validate()?;
    stop(sim, slot, None);
    let actor = sim.view().at(slot);
    let stopped = actor.position().filter(|_| !through).and_then(|from| {
        // The floor at a destination that lies on it is not in the way.
        let hit = first_obstacle(actor, from, to - from, None)
            .filter(|hit| hit.point.distance(to) > CLEARANCE)?;
        Some(from + short_of(hit, from, to - from))
    });

    sim.ask_space(slot, |space, actor| space.teleport(actor, stopped.unwrap_or(to)))
}

/// # Motion
impl ActorMut<'_> {
    /// Moves the actor for some of its own time, as a `push` step does.
    pub fn start_motion(&mut self, spec: MotionSpec) -> Result<(), Error> {
        self.command(|sim, slot| start(sim, slot, spec, None))?
    }

    /// Ends its dash, push or pull. With an `impact`, the step's `on_impact` effects follow.
    pub fn stop_motion(&mut self, impact: Option<Hit>) -> Result<(), Error> {
        Target::validate_all(impact.map(Target::Hit).as_slice(), self.content())?;
        self.command(|sim, slot| stop(sim, slot, impact))
    }
}
