//! The `fly` step, which makes a summon a projectile.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::targeting::{Attitude, Filter, Hit, Side, Target, trace};
use crate::{ActorId, ActorRef, Error, Flow, Formula, Keys, Step, StepContext, Time};

/// How far off a surface a bounce starts, so that it does not strike the same spot again.
const CLEARANCE: f32 = 0.01;

/// Moves the owner from its position along its aim, tick by tick, until it strikes something.
pub(super) struct Fly {
    speed: Formula,
    /// Downwards, in metres per second squared.
    gravity: f32,
    /// The share of its speed that it keeps off anything but an enemy. Without it, anything stops it.
    bounce: Option<f32>,
    timeout: Option<Time>,
    /// It passes through the bodies that this does not accept.
    filter: Filter,
}

type Bodies = SmallVec<[ActorId; 8]>;

/// The velocity, how long it has flown, and the bodies that it started in and has yet to leave.
#[derive(Serialize, Deserialize)]
pub(super) struct Flight(Vec3, Time, #[serde(default)] Bodies);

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
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        Some(Self {
            gravity: keys.or_default::<f64>("gravity") as f32,
            bounce: keys.number_in("bounce", 0.0..=1.0).map(|share| share as f32),
            timeout: keys.optional("timeout"),
            filter: Filter::read(keys, Side::Others),
            speed: keys.required("speed")?,
        })
    }

    fn stops_at(&self, projectile: ActorRef<'_>, hit: &Hit) -> bool {
        let struck = hit.actor.and_then(|body| projectile.world().actor(body).ok());
        self.bounce.is_none()
            || struck
                .is_some_and(|body| projectile.attitude_to(body.owner_or_self()) == Attitude::Enemy)
    }
}

impl Step for Fly {
    type State = Option<Flight>;

    fn run(&self, context: &mut StepContext<'_>, state: &mut Self::State) -> Result<Flow, Error> {
        let owner = context.owner();
        let from =
            owner.position().ok_or(Error::Rule("a `fly` step needs an actor with a position"))?;
        let Some(Flight(mut velocity, flown, mut inside)) = state.take() else {
            let velocity = owner.aim() * context.value(&self.speed)? as f32;
            *state = Some(Flight(velocity, Time::ZERO, touched(owner, from, context.targets())));
            return Ok(Flow::WaitTick);
        };
        let now = context.waited().min(self.timeout.unwrap_or(Time::NEVER));
        let seconds = (now - flown).seconds() as f32;
        let fall = Vec3::NEG_Y * self.gravity * seconds;
        let mut to = from + (velocity + fall / 2.0) * seconds;
        velocity += fall;
        let world = owner.world();
        let thrower = owner.summoner().and_then(|id| world.actor(id).ok()?.avatar());
        let ignore = [thrower.unwrap_or(owner.id()), owner.id()];
        let mut still_inside = Bodies::new();
        let hit = trace(world, [from, to], &ignore, |body| {
            let is_inside = inside.contains(&body.id());
            still_inside.extend(is_inside.then_some(body.id()));
            !is_inside && self.filter.accepts(owner, body)
        });
        // A slow one may take more than a tick to cross the clearance, and a paused one never does.
        if from.distance(to) > 2.0 * CLEARANCE {
            inside = still_inside;
        }
        let stop = hit.filter(|hit| self.stops_at(owner, hit));
        if let Some(hit) = hit {
            to = hit.point + hit.normal * CLEARANCE;
            velocity = velocity.reflect(hit.normal.normalize_or(Vec3::Y))
                * self.bounce.unwrap_or_default();
        }
        Target::Direction(velocity).validate()?;
        context.owner_mut().set_position(to)?;
        *state = Some(Flight(velocity, now, inside));
        match stop.map(Target::Hit).or((Some(now) == self.timeout).then_some(Target::Point(to))) {
            Some(target) => context.set_targets(&[target]).and(Ok(Flow::Next)),
            None => Ok(Flow::WaitTick),
        }
    }
}
