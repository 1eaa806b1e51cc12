//! Target acquisition and aiming, with a human reaction time, turn rate and aim error.

use std::ops::Range;

use prowess::{ActorId, Vec3};

use super::Perception;
use super::rng::{Countdown, Rng};
use crate::geometry::Hitboxes;
use crate::movement::{Angle, Controls, Motion, Pose, Turn};

const SCAN_SECONDS: f32 = 0.15;
/// How many of the nearest enemies one scan traces lines to.
const ENEMIES_PER_SCAN: usize = 4;
const REACTION_SECONDS: Range<f32> = 0.2..0.45;
const TURN_DEGREES_PER_SECOND: f32 = 420.0;
/// The aim converges on its target over about this long, so it trails a pawn that dodges.
const SMOOTHING_SECONDS: f32 = 0.06;
const ERROR_DEGREES: Range<f32> = -1.4..1.4;
const ERROR_SECONDS: f32 = 0.35;

/// An enemy that the bot sees, and has had time to react to.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleEnemy {
    pub(super) pawn: ActorId,
    /// The point to aim at.
    pub(super) aim_point: Vec3,
    pub(super) distance: f32,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Chest,
    Head,
}

impl Part {
    fn on(self, boxes: &Hitboxes) -> Vec3 {
        match self {
            Self::Chest => boxes.chest.lerp(boxes.head, 0.4),
            Self::Head => boxes.head,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Aiming {
    aim: Controls,
    last_turn: Option<Turn>,
    seen: Option<(ActorId, Part)>,
    scan: Countdown,
    reaction: Countdown,
    /// In degrees of yaw and pitch.
    error: [f32; 2],
    next_error: Countdown,
}

impl Aiming {
    pub(super) fn new(perception: &Perception<'_>, rng: &mut Rng) -> Self {
        let yaw = perception.pawn.get::<Pose>().map(|pose| pose.yaw()).unwrap_or_default();
        Self {
            aim: Controls::new().with_aim(yaw, Angle::default()),
            last_turn: None,
            seen: None,
            // A random start makes bots that spawn together scan on different ticks.
            scan: Countdown(rng.range(0.0..SCAN_SECONDS)),
            reaction: Countdown::default(),
            error: [0.0; 2],
            next_error: Countdown::default(),
        }
    }

    pub(super) fn acquire_target(
        &mut self,
        perception: &Perception<'_>,
        rng: &mut Rng,
    ) -> Option<VisibleEnemy> {
        if self.scan.every(SCAN_SECONDS, perception.seconds) {
            let before = self.seen.map(|(pawn, _)| pawn);
            self.seen = nearest_visible_enemy(perception, before);
            if self.seen.map(|(pawn, _)| pawn) != before {
                self.reaction = Countdown(rng.range(REACTION_SECONDS));
            }
        }
        let (pawn, part) = self.seen.filter(|_| self.reaction.tick(perception.seconds))?;
        let aim_point = part.on(&perception.as_enemy(perception.player.world().actor(pawn).ok()?)?);
        Some(VisibleEnemy { pawn, aim_point, distance: aim_point.distance(perception.muzzle) })
    }

    /// Turns towards the enemy, or else in the direction of movement.
    pub(super) fn turn(
        &mut self,
        perception: &Perception<'_>,
        enemy: Option<VisibleEnemy>,
        wish: Vec3,
        rng: &mut Rng,
    ) -> Controls {
        let turn = perception.pawn.get::<Motion>().and_then(|motion| motion.turn);
        if let Some(turn) = turn.filter(|&turn| self.last_turn.replace(turn) != Some(turn)) {
            self.aim = self.aim.with_aim(turn.yaw, turn.pitch);
        }
        if self.next_error.every(ERROR_SECONDS, perception.seconds) {
            self.error = [(); 2].map(|()| rng.range(ERROR_DEGREES));
        }
        let (direction, [yaw_error, pitch_error], smoothing) = match enemy {
            Some(enemy) => (enemy.aim_point - perception.muzzle, self.error, SMOOTHING_SECONDS),
            None if wish == Vec3::ZERO => return self.aim,
            None => (wish, [0.0; 2], 3.0 * SMOOTHING_SECONDS),
        };
        let (wanted, most) =
            (self.aim.looking(direction), TURN_DEGREES_PER_SECOND * perception.seconds);
        let approach = |from: Angle, to: Angle, error: f32| {
            let turn = (from.to(to).degrees() + error) * (perception.seconds / smoothing).min(1.0);
            Angle::from_degrees(from.degrees() + turn.clamp(-most, most))
        };
        self.aim = self.aim.with_aim(
            approach(self.aim.yaw(), wanted.yaw(), yaw_error),
            approach(self.aim.pitch(), wanted.pitch(), pitch_error),
        );
        self.aim
    }
}

/// The nearest enemy in sight. The current target counts as nearer than it is.
fn nearest_visible_enemy(
    perception: &Perception<'_>,
    current_target: Option<ActorId>,
) -> Option<(ActorId, Part)> {
    let weighted_distance = |enemy: &Hitboxes| {
        enemy.chest.distance(perception.muzzle)
            * if Some(enemy.pawn) == current_target { 0.5 } else { 1.0 }
    };
    let mut enemies = Vec::from_iter(perception.enemies());
    enemies.sort_by(|a, b| weighted_distance(a).total_cmp(&weighted_distance(b)));
    let scenery = crate::geometry::scenery(perception.player.world());
    enemies.iter().take(ENEMIES_PER_SCAN).find_map(|enemy| {
        let is_exposed = |part: &Part| scenery.trace(perception.muzzle, part.on(enemy)).is_none();
        Some((enemy.pawn, [Part::Chest, Part::Head].into_iter().find(is_exposed)?))
    })
}
