//! The `fly` step, which makes a summon a projectile.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Flow, Step, StepContext};
use crate::abilities::RunRef;
use crate::abilities::read::seconds;
use crate::content::{Leaf, Prerequisite, Reader};
use crate::formula::{Expr, Inputs, Kind, List, Name, list_of};
use crate::source::{Node, Value};
use crate::targeting::{self, Attitude, Filter, Side, trace};
use crate::{ActorId, ActorRef, Error, Hit, Target, Time, View};

/// How far off a surface a bounce starts, so that it does not strike the same spot again.
const CLEARANCE: f32 = 0.01;

table! {
    /// Moves the owner from its position along its aim, tick by tick, until it strikes something.
    pub(super) struct Fly for Step.0 {
        /// Downwards, in metres per second squared.
        gravity: f64;
        /// The share of its speed, from 0 to 1, that it keeps off anything but an enemy.
        bounce: Option<f64> [from = |keys| keys.number_in("bounce", 0.0..=1.0)];
        /// Seconds after which it stops where it is.
        timeout: Option<Expr> [read = seconds];
        /// Metres after which it stops where it is.
        range: Option<Expr>;
        /// It also strikes the bodies whose centres it passes within this many metres of.
        radius: Option<Expr> => set(into Magnitude);
        /// How many bodies it passes through, each once. With true, all of them.
        pierce: Option<Expr> [read = pierce, needs = EACH] => set(into Value);
        /// How many degrees a second it can turn towards the run's first target.
        homing: Option<Expr> => set(into Magnitude);
        /// Flies straight to this actor or point, wherever it goes. Without `each`, nothing stops it.
        to: Option<List> [read = list_of(Kind::Points)];
        filter: Filter [from = |keys| Filter::read(keys, Side::Others)];
        /// Metres a second, at the start.
        speed: Expr [required];
    }
    indirect {
        /// Steps for each body that it strikes, which is their target. They cannot wait.
        each;
    }
    derived {
        /// Where those steps start.
        pub(super) each: Option<usize>,
    }
}

const EACH: Prerequisite = Prerequisite {
    is_met: |keys| keys.has("each"),
    text: "`each`, the steps for the bodies that it strikes",
};

fn pierce(node: &Node, reader: &mut Reader<'_>) -> Option<Expr> {
    reader.note(node, || Leaf::Flag);
    match node.value {
        Value::Flag(is_endless) => Some(Expr::Number(if is_endless { f64::MAX } else { 0.0 })),
        _ => reader.read(node),
    }
}

type Bodies = SmallVec<[ActorId; 8]>;

/// The velocity, how long it has flown, the bodies that it started in and has yet to leave, and the rest.
#[derive(Serialize, Deserialize)]
pub(super) struct Flight(Vec3, Time, #[serde(default)] Bodies, #[serde(default)] Course);

#[derive(Default, Serialize, Deserialize)]
struct Course {
    /// The owner's aim as it last was. A change of that turns the flight.
    aim: Option<Vec3>,
    /// Its `timeout` and `range`, which are read once.
    limits: Option<(Time, f32)>,
    /// Something else has turned it, which ends its homing.
    is_turned: bool,
    metres: f32,
    pierced: Bodies,
}

/// The bodies that a projectile at `from` is inside, or has just been stopped by.
fn touched(owner: ActorRef<'_>, from: Vec3, targets: &[Target]) -> Bodies {
    let reach = 2.0 * CLEARANCE;
    let hits =
        targets.iter().filter_map(Target::hit).filter(|hit| hit.point.distance(from) < reach);
    let mut bodies = Bodies::from_iter(hits.filter_map(|hit| hit.actor));
    trace(owner.world(), [from, from + owner.aim() * reach], &[owner.id()], |body| {
        bodies.extend(body.is_targetable().then_some(body.id()));
        false
    });
    bodies
}

impl Fly {
    fn stops_at(&self, projectile: ActorRef<'_>, hit: &Hit) -> bool {
        let struck = hit.actor.and_then(|body| projectile.world().actor(body).ok());
        self.bounce.is_none()
            || struck
                .is_some_and(|body| projectile.attitude_to(body.owner_or_self()) == Attitude::Enemy)
    }

    /// The first thing on `path`. `still_inside` gets the bodies that the flight has yet to leave.
    fn first_hit(
        &self,
        inputs: &Inputs<'_>,
        path: [Vec3; 2],
        Flight(_, _, inside, course): &Flight,
        still_inside: &mut Bodies,
    ) -> Result<Option<Hit>, Error> {
        let (owner, world, mut failure) = (inputs.holder(), inputs.world(), Ok(()));
        let radius =
            self.radius.as_ref().map_or(Ok(0.0), |radius| inputs.adjusted(Name::AREA, radius))?;
        let thrower = owner.summoner().and_then(|id| world.actor(id).ok()?.avatar());
        let ignore = [thrower.unwrap_or(owner.id()), owner.id()];
        let hit = targeting::sweep(world, path, radius as f32, &ignore, |body| {
            let is_inside = inside.contains(&body.id());
            still_inside
                .extend((is_inside && !still_inside.contains(&body.id())).then_some(body.id()));
            let mut accepts = || {
                self.filter.accepts(inputs, body).inspect_err(|&it| failure = Err(it)) == Ok(true)
            };
            !is_inside && !course.pierced.contains(&body.id()) && (body.is_obstacle() || accepts())
        });
        failure.and(Ok(hit))
    }

    /// Runs the steps for a body that it struck, and returns whether it goes on through that.
    fn strike(
        &self,
        context: &mut StepContext<'_>,
        hit: Hit,
        course: &mut Course,
    ) -> Result<bool, Error> {
        let body = hit.actor.and_then(|body| context.owner().world().actor(body).ok());
        let Some((each, body)) =
            self.each.zip(body.filter(|body| !body.is_obstacle()).map(ActorRef::id))
        else {
            return Ok(false);
        };
        let mut frame = context.frame();
        let (targets, most) = (frame.targets()?, frame.optional(&self.pierce)?.unwrap_or_default());
        frame.run_mut()?.aim_at(&[Target::Hit(hit)]);
        frame.sim.rt.origin.cause = frame.sim.rt.origin.cause.then(body.to_bits());
        let viewer = frame.sim.rt.viewer.take();
        frame.run_block(each)?;
        frame.sim.rt.viewer = viewer;
        frame.run_mut()?.aim_at(&targets);
        frame.sim.rt.scratch.targets.give_back(targets);
        course.pierced.push(body);
        Ok(course.pierced.len() as f64 <= most)
    }

    /// Its velocity once it has followed a change of aim, and turned towards where it is going.
    fn steer(
        &self,
        run: RunRef<'_>,
        from: Vec3,
        flight: &Flight,
        seconds: f32,
    ) -> Result<Vec3, Error> {
        let (inputs, aim) = (run.inputs(None), run.owner.aim());
        let velocity = if flight.3.aim.is_some_and(|last| last != aim) {
            aim * flight.0.length()
        } else {
            flight.0
        };
        let prey = run.targets().first().and_then(|target| aim_point(target, run.owner.view));
        Ok(match self.homing.as_ref().zip(prey).filter(|_| !flight.3.is_turned) {
            Some((rate, prey)) => targeting::turned_towards(
                velocity,
                prey - from,
                rate.value(&inputs)? as f32 * seconds,
            ),
            None => velocity,
        })
    }
}

/// An actor is followed wherever it goes, even if it was found as a hit.
fn aim_point(target: &Target, world: View<'_>) -> Option<Vec3> {
    target.actor().map_or(target.point(), |actor| world.actor(actor).ok()?.position())
}

impl Step for Fly {
    type State = Option<Flight>;

    fn run(&self, context: &mut StepContext<'_>, state: &mut Self::State) -> Result<Flow, Error> {
        let frame = context.frame();
        let outer = frame.sim.seen_by(frame.slot);
        let flow = self.advance(context, state);
        context.frame().sim.rt.viewer = outer;
        flow
    }
}

impl Fly {
    fn limits(&self, inputs: &Inputs<'_>) -> Result<(Time, f32), Error> {
        let timeout = self.timeout.as_ref().map(|it| it.value(inputs)).transpose()?;
        let range =
            self.range.as_ref().map_or(Ok(f64::MAX), |it| inputs.adjusted(Name::RANGE, it))?;
        Ok((timeout.map_or(Time::NEVER, Time::from_seconds), (range as f32).clamp(0.0, f32::MAX)))
    }

    fn advance(
        &self,
        context: &mut StepContext<'_>,
        state: &mut Option<Flight>,
    ) -> Result<Flow, Error> {
        let (run, owner) = (context.run()?, context.owner());
        let from =
            owner.position().ok_or(Error::Rule("a `fly` step needs an actor with a position"))?;
        let inputs = run.inputs(None);
        let Some(mut flight) = state.take() else {
            let limits = Some(self.limits(&inputs)?);
            let course = Course { aim: Some(owner.aim()), limits, ..Course::default() };
            let velocity = owner.aim() * self.speed.value(&inputs)? as f32;
            *state =
                Some(Flight(velocity, Time::ZERO, touched(owner, from, context.targets()), course));
            return Ok(Flow::WaitTick);
        };
        let (timeout, range) = flight.3.limits.map_or_else(|| self.limits(&inputs), Ok)?;
        flight.3.is_turned |= flight.3.aim.is_some_and(|last| last != owner.aim());
        let mut now = context.waited().min(timeout).max(flight.1);
        let seconds = (now - flight.1).seconds() as f32;
        let mut velocity = self.steer(run, from, &flight, seconds)?;
        let fall = Vec3::NEG_Y * self.gravity as f32 * seconds;
        let mut step = (velocity + fall / 2.0) * seconds;
        velocity += fall;

        let (mut end, mut is_spent) = (None, now >= timeout);
        if let Some(list) = &self.to {
            let goal = list
                .items(&inputs)?
                .targets()
                .find_map(|it| Some((aim_point(&it, owner.view)?, it)));
            let way = goal.as_ref().map_or(Vec3::ZERO, |(place, _)| *place - from);
            (step, is_spent) = (way.clamp_length_max(step.length()), is_spent || goal.is_none());
            velocity = way.normalize_or(owner.aim()) * velocity.length();
            end = goal.filter(|_| step == way).map(|(_, it)| it.actor().map_or(it, Target::Actor));
        }
        let left = (range - flight.3.metres).max(0.0);
        if step.length() >= left {
            (step, is_spent, end) =
                (step.clamp_length_max(left), true, end.filter(|_| step.length() <= left));
        }
        // It pauses inside an aura that would otherwise miss it, and makes the time up on the next tick.
        if owner.view.content.uses.walls
            && step != Vec3::ZERO
            && let Some(share) = crate::auras::first_entry(owner, step, flight.1 == Time::ZERO)
        {
            (step, is_spent, end) = (step * share, false, None);
            velocity -= fall * (1.0 - share);
            now = flight.1 + Time::from_seconds(f64::from(seconds * share)).max(Time::SHORTEST);
        }
        let (mut to, mut still_inside) = (from + step, Bodies::new());
        while (self.to.is_none() || self.each.is_some())
            && let Some(hit) = self.first_hit(
                &context.run()?.inputs(None),
                [from, to],
                &flight,
                &mut still_inside,
            )?
        {
            if self.strike(context, hit, &mut flight.3)? {
                continue;
            }
            to = hit.point + hit.normal * CLEARANCE;
            velocity = velocity.reflect(hit.normal.normalize_or(Vec3::Y))
                * self.bounce.unwrap_or_default() as f32;
            // `each` has dealt with the body, so the steps that follow get only the place.
            let stop = Hit { actor: hit.actor.filter(|_| self.each.is_none()), ..hit };
            end = self.stops_at(context.owner(), &hit).then_some(Target::Hit(stop));
            break;
        }
        // A slow one may take more than a tick to cross the clearance, and a paused one never does.
        if step.length() > 2.0 * CLEARANCE {
            flight.2 = still_inside;
        }
        Target::Direction(velocity).validate()?;
        context.owner_mut().set_position(to)?;
        if let Some(aim) =
            velocity.try_normalize().filter(|_| self.homing.is_some() || self.to.is_some())
        {
            context.owner_mut().set_aim(aim)?;
        }
        let course = Course {
            aim: Some(context.owner().aim()),
            metres: flight.3.metres + from.distance(to),
            ..flight.3
        };
        *state = Some(Flight(velocity, now, flight.2, course));
        match end.or(is_spent.then_some(Target::Point(to))) {
            Some(target) => context.set_targets(&[target]).and(Ok(Flow::Next)),
            None => Ok(Flow::WaitTick),
        }
    }
}
