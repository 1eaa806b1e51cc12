//! Steering: following routes, dodging, and getting unstuck.

use std::ops::Range;

use prowess::Vec3;

use super::Perception;
use super::aiming::VisibleEnemy;
use super::buttons::{Button, Buttons};
use super::goals::{Goal, GoalSelector};
use super::pathfinding::{NoPath, Route};
use super::rng::{Countdown, Rng};
use crate::movement::Angle;

/// It closes in from further than this, and backs away from nearer.
const FIGHTING_DISTANCES: Range<f32> = 5.0..14.0;
const STRAFE_SECONDS: Range<f32> = 0.4..1.3;
/// A bot that gets less far than this along a route in a second is stuck.
const MIN_PROGRESS_METRES: f32 = 0.4;
const UNSTICK_SECONDS: f32 = 0.5;
/// How far ahead there must be ground for a dodge, and for a dash or a jump.
const STEP_METRES: f32 = 1.2;
const LEAP_METRES: u8 = 6;

#[derive(Clone, Debug, Default)]
pub(super) struct Steering {
    goals: GoalSelector,
    route: Route,
    is_strafing_left: bool,
    strafe: Countdown,
    /// Where it was when it last checked its progress, and the time until it does so again.
    progress_check: Option<(Vec3, Countdown)>,
    unstick: Option<(Vec3, Countdown)>,
}

impl Steering {
    /// The level direction to move in.
    pub(super) fn walk(
        &mut self,
        perception: &Perception<'_>,
        enemy: Option<VisibleEnemy>,
        rng: &mut Rng,
        buttons: &mut Buttons<'_>,
    ) -> Vec3 {
        self.unstick.take_if(|(_, left)| left.tick(perception.seconds));
        if let Some((direction, _)) = self.unstick {
            return direction;
        }
        let goal = self.goals.update(perception, rng);
        let is_urgent = matches!(goal, Some(Goal::Pickup { is_urgent: true, .. }));
        let stands_and_fights = |enemy: &VisibleEnemy| {
            !is_urgent
                && enemy.distance <= FIGHTING_DISTANCES.end
                && perception.guns().next().is_some()
        };
        if let Some(enemy) = enemy.filter(stands_and_fights) {
            self.progress_check = None;
            return self.dodge(perception, enemy, rng, buttons);
        }
        let Some(goal) = goal else { return Vec3::ZERO };
        let wish = self.route.follow(perception, goal.position()).unwrap_or_else(|NoPath| {
            self.goals.give_up(perception, rng);
            Vec3::ZERO
        });
        if self.is_stuck(perception, wish) {
            let direction = Angle::from_degrees(rng.range(0.0..360.0)).forward();
            let is_safe =
                perception.navigation.has_ground(perception.feet + direction * 2.0 * STEP_METRES);
            self.unstick =
                Some((if is_safe { direction } else { wish }, Countdown(UNSTICK_SECONDS)));
            self.route.clear();
            // Some places look reachable and are not, so it must not try for ever.
            if rng.chance(0.3) {
                self.goals.give_up(perception, rng);
            }
            buttons.tap(Button::Jump);
        }
        wish
    }

    fn is_stuck(&mut self, perception: &Perception<'_>, wish: Vec3) -> bool {
        if wish.length() < 0.5 || perception.player.has_tag(perception.kit.movement_locked) {
            self.progress_check = None;
            return false;
        }
        self.progress_check.get_or_insert((perception.feet, Countdown(1.0)));
        let due = self.progress_check.take_if(|(_, left)| left.tick(perception.seconds));
        due.is_some_and(|(before, _)| before.distance(perception.feet) < MIN_PROGRESS_METRES)
    }

    fn dodge(
        &mut self,
        perception: &Perception<'_>,
        enemy: VisibleEnemy,
        rng: &mut Rng,
        buttons: &mut Buttons<'_>,
    ) -> Vec3 {
        let is_new_move = self.strafe.tick(perception.seconds);
        if is_new_move {
            self.is_strafing_left ^= rng.chance(0.7);
            self.strafe = Countdown(rng.range(STRAFE_SECONDS));
        }
        let facing = Angle::yaw_of(enemy.aim_point - perception.feet);
        let sideways = if self.is_strafing_left { -facing.right() } else { facing.right() };
        let advance = if enemy.distance < FIGHTING_DISTANCES.start { -0.3 } else { 0.45 };
        let forwards = facing.forward() * advance;
        let has_room =
            |wish: Vec3, metres| perception.navigation.has_ground(perception.feet + wish * metres);
        let mut wish = (forwards + sideways).normalize_or_zero();
        if !has_room(wish, STEP_METRES) {
            self.is_strafing_left ^= true;
            let others = [(forwards - sideways).normalize_or_zero(), sideways, -sideways];
            wish = others.into_iter().find(|&wish| has_room(wish, STEP_METRES)).unwrap_or_default();
        }
        if is_new_move
            && rng.chance(0.3)
            && (1..=LEAP_METRES).all(|metres| has_room(wish, metres.into()))
        {
            buttons.tap(if rng.chance(0.5) { Button::Dash } else { Button::Jump });
        }
        wish
    }
}
