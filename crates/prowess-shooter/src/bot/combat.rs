//! Choosing, firing and reloading guns, and melee and grenades.

use std::ops::Range;

use prowess::{Activation, Vec3};

use super::Perception;
use super::aiming::VisibleEnemy;
use super::buttons::{Button, Buttons};
use super::perception::Gun;
use super::rng::{Countdown, Rng};
use crate::geometry::Tracer;
use crate::items::QuickBar;

const RETHINK_SECONDS: f32 = 0.4;
/// The distance that a bot prepares for while it sees nobody.
const USUAL_DISTANCE: f32 = 15.0;
const MELEE_DISTANCE: f32 = 2.5;
const GRENADE_DISTANCES: Range<f32> = 8.0..20.0;
const STEADY_AIM_DISTANCE: f32 = 12.0;
const BURST_SECONDS: Range<f32> = 0.5..1.1;
const PAUSE_SECONDS: Range<f32> = 0.12..0.25;
/// A far target needs a cooler gun.
const PAUSE_SECONDS_PER_METRE: f32 = 0.02;
/// The bot fires only if its aim passes within this distance of the aim point.
const TOLERANCE_METRES: f32 = 0.8;

#[derive(Clone, Debug, Default)]
pub(super) struct Combat {
    rethink: Countdown,
    /// The time until the trigger is next pulled or, while it is held, released.
    trigger: Countdown,
}

impl Combat {
    pub(super) fn update(
        &mut self,
        perception: &Perception<'_>,
        enemy: Option<VisibleEnemy>,
        aim: Vec3,
        rng: &mut Rng,
        buttons: &mut Buttons<'_>,
    ) {
        let target = enemy.filter(|enemy| {
            (perception.muzzle + aim * enemy.distance).distance(enemy.aim_point) <= TOLERANCE_METRES
        });
        if self.rethink.every(RETHINK_SECONDS, perception.seconds) {
            if switch_gun(perception, enemy, buttons) {
                return buttons.hold(Button::Fire, false);
            }
            reload(perception, enemy, buttons);
            use_secondary_abilities(perception, target, rng, buttons);
        }
        if enemy.is_none() {
            buttons.hold(Button::Aim, false);
        }
        self.pull_trigger(perception, target, rng, buttons);
    }

    fn pull_trigger(
        &mut self,
        perception: &Perception<'_>,
        target: Option<VisibleEnemy>,
        rng: &mut Rng,
        buttons: &mut Buttons<'_>,
    ) {
        let (is_due, is_held) =
            (self.trigger.tick(perception.seconds), buttons.is_held(Button::Fire));
        if !is_due && !is_held {
            return;
        }
        let Some(enemy) = target.filter(|&enemy| can_hit(perception, enemy)) else {
            self.trigger = Countdown::default();
            return buttons.hold(Button::Fire, false);
        };
        if !is_due {
            return;
        }
        let is_automatic =
            buttons.ability(Button::Fire).is_some_and(|fire| fire.activation() == Activation::Held);
        if is_automatic && !is_held {
            buttons.hold(Button::Fire, true);
            self.trigger = Countdown(rng.range(BURST_SECONDS));
        } else if is_held || buttons.tap(Button::Fire) {
            buttons.hold(Button::Fire, false);
            self.trigger =
                Countdown(rng.range(PAUSE_SECONDS) + enemy.distance * PAUSE_SECONDS_PER_METRE);
        }
    }
}

fn gun_in_hand<'a>(perception: &Perception<'a>) -> Option<Gun<'a>> {
    let active = perception.player.get::<QuickBar>()?.active()?;
    perception.guns().find(|gun| gun.slot == active)
}

fn can_hit(perception: &Perception<'_>, enemy: VisibleEnemy) -> bool {
    let is_ready = |gun: Gun<'_>| {
        gun.item.stat(perception.kit.loaded) > 0 && enemy.distance <= gun.ranged.range
    };
    gun_in_hand(perception).is_some_and(is_ready) && has_clear_line(perception, enemy)
}

/// Whether neither scenery nor another pawn is in the way.
fn has_clear_line(perception: &Perception<'_>, enemy: VisibleEnemy) -> bool {
    let direction = (enemy.aim_point - perception.muzzle).normalize_or(Vec3::NEG_Z);
    let hit = Tracer::for_shooter(perception.player).shoot(
        perception.muzzle,
        direction,
        enemy.distance,
        0.0,
    );
    let struck = hit.and_then(|hit| perception.player.world().actor(hit.actor?).ok());
    struck.is_some_and(|pawn| pawn.id() == enemy.pawn || perception.as_enemy(pawn).is_some())
}

/// Roughly the damage that a gun deals in a second, over a whole magazine and its reload.
fn estimated_dps(perception: &Perception<'_>, gun: &Gun<'_>, distance: f32) -> f64 {
    const RELOAD_SECONDS: f64 = 2.0;
    const TARGET_RADIUS: f64 = 0.4;
    let (ranged, metres) = (gun.ranged, f64::from(distance));
    let (cold, hottest) = ranged.heat_range();
    let warm = (cold + 2.0 * ranged.heat_per_shot.sample(cold)).min(hottest);
    let scatter = metres * (ranged.spread.sample(warm) / 2.0).to_radians();
    let hits = f64::from(ranged.pellets) * TARGET_RADIUS / scatter.max(TARGET_RADIUS);
    let rounds = f64::from(gun.item.stat(perception.kit.magazine).max(1));
    let rate = rounds / (rounds * ranged.interval.seconds() + RELOAD_SECONDS);
    let damage = ranged.damage * ranged.damage_factor(metres, None);
    if distance <= ranged.range { damage * hits * rate } else { 0.0 }
}

/// Selects the best gun for the distance, and returns whether it switched.
fn switch_gun(
    perception: &Perception<'_>,
    enemy: Option<VisibleEnemy>,
    buttons: &mut Buttons<'_>,
) -> bool {
    let active = perception.player.get::<QuickBar>().and_then(QuickBar::active);
    let score = |gun: &Gun<'_>| {
        let stickiness = if Some(gun.slot) == active { 1.25 } else { 1.0 };
        let is_empty_in_a_fight = enemy.is_some() && gun.item.stat(perception.kit.loaded) == 0;
        let readiness = if is_empty_in_a_fight { 0.25 } else { 1.0 };
        stickiness
            * readiness
            * estimated_dps(perception, gun, enemy.map_or(USUAL_DISTANCE, |enemy| enemy.distance))
    };
    let best = perception.guns().max_by(|a, b| score(a).total_cmp(&score(b)));
    best.is_some_and(|gun| Some(gun.slot) != active && buttons.tap(Button::Slot(gun.slot)))
}

/// Reloads an empty gun at once, and a half-empty one when nobody is in sight.
fn reload(perception: &Perception<'_>, enemy: Option<VisibleEnemy>, buttons: &mut Buttons<'_>) {
    let Some(Gun { item, .. }) = gun_in_hand(perception) else { return };
    let low = if enemy.is_some() { 0 } else { item.stat(perception.kit.magazine) / 2 };
    if item.stat(perception.kit.loaded) <= low {
        buttons.tap(Button::Reload);
    }
}

fn use_secondary_abilities(
    perception: &Perception<'_>,
    target: Option<VisibleEnemy>,
    rng: &mut Rng,
    buttons: &mut Buttons<'_>,
) {
    let Some(enemy) = target.filter(|&enemy| has_clear_line(perception, enemy)) else { return };
    let is_armed = gun_in_hand(perception).is_some();
    if enemy.distance <= MELEE_DISTANCE && (!is_armed || rng.chance(0.5)) {
        buttons.tap(Button::Melee);
    } else if GRENADE_DISTANCES.contains(&enemy.distance) && rng.chance(0.08) {
        buttons.tap(Button::Grenade);
    }
    let is_far = is_armed && enemy.distance >= STEADY_AIM_DISTANCE;
    if !is_far || rng.chance(0.4) {
        buttons.hold(Button::Aim, is_far && !buttons.is_held(Button::Aim));
    }
}
