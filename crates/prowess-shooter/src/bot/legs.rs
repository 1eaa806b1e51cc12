//! Following routes, dodging, and getting unstuck.

use std::ops::Range;

use prowess::Vec3;

use super::Situation;
use super::buttons::{Button, Buttons};
use super::errands::{Errand, Errands};
use super::eyes::Foe;
use super::search::{NoWay, Route};
use super::whim::{Countdown, Dice};
use crate::movement::Angle;

/// It closes in from further than this, and backs away from nearer.
const FIGHTING_DISTANCES: Range<f32> = 5.0..14.0;
const STRAFE_SECONDS: Range<f32> = 0.4..1.3;
/// A bot that gets less far than this along a route in a second is stuck.
const LEAST_PROGRESS_METRES: f32 = 0.4;
const ESCAPE_SECONDS: f32 = 0.5;
/// How far ahead there must be ground for a dodge, and for a dash or a jump.
const STEP_METRES: f32 = 1.2;
const LEAP_METRES: u8 = 6;

#[derive(Clone, Debug, Default)]
pub(super) struct Legs {
    errands: Errands,
    route: Route,
    is_strafing_left: bool,
    strafe: Countdown,
    /// Where it was when it last checked its progress, and the time until it does so again.
    checkpoint: Option<(Vec3, Countdown)>,
    escape: Option<(Vec3, Countdown)>,
}

impl Legs {
    /// The level direction to move in.
    pub(super) fn walk(
        &mut self,
        now: &Situation<'_>,
        foe: Option<Foe>,
        dice: &mut Dice,
        buttons: &mut Buttons<'_>,
    ) -> Vec3 {
        self.escape.take_if(|(_, left)| left.run(now.seconds));
        if let Some((direction, _)) = self.escape {
            return direction;
        }
        let errand = self.errands.update(now, dice);
        let is_urgent = matches!(errand, Some(Errand::Fetch { is_urgent: true, .. }));
        let stands_and_fights = |foe: &Foe| {
            !is_urgent && foe.distance <= FIGHTING_DISTANCES.end && now.guns().next().is_some()
        };
        if let Some(foe) = foe.filter(stands_and_fights) {
            self.checkpoint = None;
            return self.dodge(now, foe, dice, buttons);
        }
        let Some(errand) = errand else { return Vec3::ZERO };
        let wish = self.route.follow(now, errand.place()).unwrap_or_else(|NoWay| {
            self.errands.give_up(now, dice);
            Vec3::ZERO
        });
        if self.is_stuck(now, wish) {
            let direction = Angle::from_degrees(dice.within(0.0..360.0)).forward();
            let is_safe = now.navigation.has_ground(now.feet + direction * 2.0 * STEP_METRES);
            self.escape = Some((if is_safe { direction } else { wish }, Countdown(ESCAPE_SECONDS)));
            self.route.forget();
            // Some places look reachable and are not, so it must not try for ever.
            if dice.chance(0.3) {
                self.errands.give_up(now, dice);
            }
            buttons.tap(Button::Jump);
        }
        wish
    }

    fn is_stuck(&mut self, now: &Situation<'_>, wish: Vec3) -> bool {
        if wish.length() < 0.5 || now.player.has_tag(now.kit.movement_locked) {
            self.checkpoint = None;
            return false;
        }
        self.checkpoint.get_or_insert((now.feet, Countdown(1.0)));
        let due = self.checkpoint.take_if(|(_, left)| left.run(now.seconds));
        due.is_some_and(|(before, _)| before.distance(now.feet) < LEAST_PROGRESS_METRES)
    }

    fn dodge(
        &mut self,
        now: &Situation<'_>,
        foe: Foe,
        dice: &mut Dice,
        buttons: &mut Buttons<'_>,
    ) -> Vec3 {
        let is_new_move = self.strafe.run(now.seconds);
        if is_new_move {
            self.is_strafing_left ^= dice.chance(0.7);
            self.strafe = Countdown(dice.within(STRAFE_SECONDS));
        }
        let facing = Angle::yaw_of(foe.mark - now.feet);
        let sideways = if self.is_strafing_left { -facing.right() } else { facing.right() };
        let advance = if foe.distance < FIGHTING_DISTANCES.start { -0.3 } else { 0.45 };
        let forwards = facing.forward() * advance;
        let has_room = |wish: Vec3, metres| now.navigation.has_ground(now.feet + wish * metres);
        let mut wish = (forwards + sideways).normalize_or_zero();
        if !has_room(wish, STEP_METRES) {
            self.is_strafing_left ^= true;
            let others = [(forwards - sideways).normalize_or_zero(), sideways, -sideways];
            wish = others.into_iter().find(|&wish| has_room(wish, STEP_METRES)).unwrap_or_default();
        }
        if is_new_move
            && dice.chance(0.3)
            && (1..=LEAP_METRES).all(|metres| has_room(wish, metres.into()))
        {
            buttons.tap(if dice.chance(0.5) { Button::Dash } else { Button::Jump });
        }
        wish
    }
}
