use prowess::*;

use crate::geometry::{Hitboxes, Probe, Tracer};
use crate::movement::{Controls, Motion};
use crate::pawns::pawn_of;
use crate::rules::{amount, instant};

/// Sweeps a capsule forward from the chest, and makes the first pawn that it touches the ability's
/// target if that is an enemy with nothing in the way. The owner then lunges at it.
struct Swing {
    probe: Probe,
    reach: f32,
    /// At full reach, in metres a second.
    lunge_speed: f32,
    lunge_time: Time,
}

pub(super) fn register(registry: &mut Registry) {
    registry.step("shooter.swing", |keys| {
        let swing = Swing {
            probe: Probe::capsule(amount(keys, "radius", 0.96), amount(keys, "half_height", 0.48)),
            reach: amount(keys, "reach", 3.5).max(f32::EPSILON),
            lunge_speed: amount(keys, "lunge_speed", 22.0),
            lunge_time: keys.optional("lunge_seconds").unwrap_or(Time::from_seconds(0.05)),
        };
        instant(move |context| swing.run(context))
    });
}

impl Swing {
    fn find(&self, attacker: ActorRef<'_>) -> Option<(Vec3, Hit)> {
        let controls = Controls::of(attacker).unwrap_or_default();
        let (from, forward) = (Hitboxes::of(pawn_of(attacker)?)?.chest, controls.yaw().forward());
        let tracer = Tracer::for_shooter(attacker);
        let (_, mut hit) = tracer.first_pawn(from, forward, self.reach, self.probe)?;
        let victim = attacker.world().actor(hit.actor?).ok()?;
        let chest = Hitboxes::seen_by(attacker, victim)?.chest;
        // Melee damage ignores the hit surface.
        hit.surface = None;
        let is_valid_target = attacker.attitude_to(victim.owner_or_self()) == Attitude::Enemy
            && tracer.is_clear(from, chest);
        is_valid_target.then_some(((chest - from).with_y(0.0), hit))
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let Some((towards, hit)) = self.find(context.owner()) else {
            return context.set_targets(&[]);
        };
        let velocity = towards.clamp_length_max(self.reach) * (self.lunge_speed / self.reach);
        let mut lunge = MotionSpec::new(MotionPath::Line(velocity), self.lunge_time);
        lunge.collision = MotionCollision::Slide;
        lunge.end_speed = Motion::of(context.owner()).map_or(0.0, |it| it.velocity.length());
        context.owner_mut().start_motion(lunge)?;
        context.set_targets(&[Target::Hit(hit)])
    }
}
