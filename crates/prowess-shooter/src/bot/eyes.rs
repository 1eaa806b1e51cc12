//! Noticing enemies, and turning towards them as fast and as well as a person might.

use std::ops::Range;

use prowess::{ActorId, Vec3};

use super::Situation;
use super::whim::{Countdown, Dice};
use crate::geometry::Hitboxes;
use crate::movement::{Angle, Controls, Pose};

const GLANCE_SECONDS: f32 = 0.15;
/// How many of the nearest enemies one glance traces lines to.
const ENEMIES_PER_GLANCE: usize = 4;
const REACTION_SECONDS: Range<f32> = 0.2..0.45;
const TURN_DEGREES_PER_SECOND: f32 = 420.0;
/// The aim closes on its mark over about this long, so it trails a pawn that dodges.
const SETTLE_SECONDS: f32 = 0.06;
const ERROR_DEGREES: Range<f32> = -1.4..1.4;
const ERROR_SECONDS: f32 = 0.35;

/// An enemy that the bot sees, and has had time to react to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foe {
    pub(super) pawn: ActorId,
    /// The point to aim at.
    pub(super) mark: Vec3,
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
pub(super) struct Eyes {
    aim: Controls,
    seen: Option<(ActorId, Part)>,
    glance: Countdown,
    reaction: Countdown,
    /// In degrees of yaw and pitch.
    error: [f32; 2],
    next_error: Countdown,
}

impl Eyes {
    pub(super) fn new(now: &Situation<'_>, dice: &mut Dice) -> Self {
        let yaw = now.pawn.get::<Pose>().map(|pose| pose.yaw()).unwrap_or_default();
        Self {
            aim: Controls::new().with_aim(yaw, Angle::default()),
            seen: None,
            // Bots that spawn together then glance on different ticks.
            glance: Countdown(dice.within(0.0..GLANCE_SECONDS)),
            reaction: Countdown::default(),
            error: [0.0; 2],
            next_error: Countdown::default(),
        }
    }

    pub(super) fn watch(&mut self, now: &Situation<'_>, dice: &mut Dice) -> Option<Foe> {
        if self.glance.every(GLANCE_SECONDS, now.seconds) {
            let before = self.seen.map(|(pawn, _)| pawn);
            self.seen = look_around(now, before);
            if self.seen.map(|(pawn, _)| pawn) != before {
                self.reaction = Countdown(dice.within(REACTION_SECONDS));
            }
        }
        let (pawn, part) = self.seen.filter(|_| self.reaction.run(now.seconds))?;
        let mark = part.on(&now.as_enemy(now.player.world().actor(pawn).ok()?)?);
        Some(Foe { pawn, mark, distance: mark.distance(now.muzzle) })
    }

    /// Turns towards the foe, or else the way that the bot walks.
    pub(super) fn turn(
        &mut self,
        now: &Situation<'_>,
        foe: Option<Foe>,
        wish: Vec3,
        dice: &mut Dice,
    ) -> Controls {
        if self.next_error.every(ERROR_SECONDS, now.seconds) {
            self.error = [(); 2].map(|()| dice.within(ERROR_DEGREES));
        }
        let (direction, [yaw_error, pitch_error], settle) = match foe {
            Some(foe) => (foe.mark - now.muzzle, self.error, SETTLE_SECONDS),
            None if wish == Vec3::ZERO => return self.aim,
            None => (wish, [0.0; 2], 3.0 * SETTLE_SECONDS),
        };
        let (wanted, most) = (self.aim.looking(direction), TURN_DEGREES_PER_SECOND * now.seconds);
        let approach = |from: Angle, to: Angle, error: f32| {
            let turn = (from.to(to).degrees() + error) * (now.seconds / settle).min(1.0);
            Angle::from_degrees(from.degrees() + turn.clamp(-most, most))
        };
        self.aim = self.aim.with_aim(
            approach(self.aim.yaw(), wanted.yaw(), yaw_error),
            approach(self.aim.pitch(), wanted.pitch(), pitch_error),
        );
        self.aim
    }
}

/// The nearest enemy in sight. The one that it was watching counts as nearer than it is.
fn look_around(now: &Situation<'_>, watched: Option<ActorId>) -> Option<(ActorId, Part)> {
    let remoteness = |enemy: &Hitboxes| {
        enemy.chest.distance(now.muzzle) * if Some(enemy.pawn) == watched { 0.5 } else { 1.0 }
    };
    let mut enemies = Vec::from_iter(now.enemies());
    enemies.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    let scenery = crate::geometry::scenery(now.player.world());
    enemies.iter().take(ENEMIES_PER_GLANCE).find_map(|enemy| {
        let is_exposed = |part: &Part| scenery.trace(now.muzzle, part.on(enemy)).is_none();
        Some((enemy.pawn, [Part::Chest, Part::Head].into_iter().find(is_exposed)?))
    })
}
