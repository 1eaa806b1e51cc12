//! Choosing, firing and reloading guns, and the attacks that need none.

use std::ops::Range;

use prowess::{Activation, Vec3};

use super::Situation;
use super::buttons::{Button, Buttons};
use super::eyes::Foe;
use super::situation::Gun;
use super::whim::{Countdown, Dice};
use crate::geometry::Tracer;
use crate::items::QuickBar;

const REVIEW_SECONDS: f32 = 0.4;
/// The distance that a bot prepares for while it sees nobody.
const USUAL_DISTANCE: f32 = 15.0;
const MELEE_DISTANCE: f32 = 2.5;
const GRENADE_DISTANCES: Range<f32> = 8.0..20.0;
const STEADY_AIM_DISTANCE: f32 = 12.0;
const BURST_SECONDS: Range<f32> = 0.5..1.1;
const PAUSE_SECONDS: Range<f32> = 0.12..0.25;
/// A far target needs a cooler gun.
const PAUSE_SECONDS_PER_METRE: f32 = 0.02;
/// How far from its mark the aim may pass, and the bot still pull the trigger.
const TOLERANCE_METRES: f32 = 0.8;

#[derive(Clone, Debug, Default)]
pub(super) struct Hands {
    review: Countdown,
    /// Until the trigger is next pulled or, while it is held, let go.
    trigger: Countdown,
}

impl Hands {
    pub(super) fn work(
        &mut self,
        now: &Situation<'_>,
        foe: Option<Foe>,
        aim: Vec3,
        dice: &mut Dice,
        buttons: &mut Buttons<'_>,
    ) {
        let target = foe
            .filter(|foe| (now.muzzle + aim * foe.distance).distance(foe.mark) <= TOLERANCE_METRES);
        if self.review.every(REVIEW_SECONDS, now.seconds) {
            if switch_gun(now, foe, buttons) {
                return buttons.hold(Button::Fire, false);
            }
            reload(now, foe, buttons);
            use_tricks(now, target, dice, buttons);
        }
        if foe.is_none() {
            buttons.hold(Button::Aim, false);
        }
        self.pull_trigger(now, target, dice, buttons);
    }

    fn pull_trigger(
        &mut self,
        now: &Situation<'_>,
        target: Option<Foe>,
        dice: &mut Dice,
        buttons: &mut Buttons<'_>,
    ) {
        let (is_due, is_held) = (self.trigger.run(now.seconds), buttons.is_held(Button::Fire));
        if !is_due && !is_held {
            return;
        }
        let Some(foe) = target.filter(|&foe| can_hit(now, foe)) else {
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
            self.trigger = Countdown(dice.within(BURST_SECONDS));
        } else if is_held || buttons.tap(Button::Fire) {
            buttons.hold(Button::Fire, false);
            self.trigger =
                Countdown(dice.within(PAUSE_SECONDS) + foe.distance * PAUSE_SECONDS_PER_METRE);
        }
    }
}

fn gun_in_hand<'a>(now: &Situation<'a>) -> Option<Gun<'a>> {
    let active = now.player.get::<QuickBar>()?.active()?;
    now.guns().find(|gun| gun.slot == active)
}

fn can_hit(now: &Situation<'_>, foe: Foe) -> bool {
    let is_ready =
        |gun: Gun<'_>| gun.item.stat(now.kit.loaded) > 0 && foe.distance <= gun.ranged.range;
    gun_in_hand(now).is_some_and(is_ready) && has_clear_line(now, foe)
}

/// Whether neither scenery nor another pawn is in the way.
fn has_clear_line(now: &Situation<'_>, foe: Foe) -> bool {
    let direction = (foe.mark - now.muzzle).normalize_or(Vec3::NEG_Z);
    let hit = Tracer::for_shooter(now.player).shoot(now.muzzle, direction, foe.distance, 0.0);
    let struck = hit.and_then(|hit| now.player.world().actor(hit.actor?).ok());
    struck.is_some_and(|pawn| pawn.id() == foe.pawn || now.as_enemy(pawn).is_some())
}

/// Roughly the damage that a gun deals in a second, over a whole magazine and its reload.
fn worth(now: &Situation<'_>, gun: &Gun<'_>, distance: f32) -> f64 {
    const RELOAD_SECONDS: f64 = 2.0;
    const TARGET_RADIUS: f64 = 0.4;
    let (ranged, metres) = (gun.ranged, f64::from(distance));
    let (cold, hottest) = ranged.heat_range();
    let warm = (cold + 2.0 * ranged.heat_per_shot.sample(cold)).min(hottest);
    let scatter = metres * (ranged.spread.sample(warm) / 2.0).to_radians();
    let hits = f64::from(ranged.pellets) * TARGET_RADIUS / scatter.max(TARGET_RADIUS);
    let rounds = f64::from(gun.item.stat(now.kit.magazine).max(1));
    let rate = rounds / (rounds * ranged.interval.seconds() + RELOAD_SECONDS);
    let damage = ranged.damage * ranged.damage_factor(metres, None);
    if distance <= ranged.range { damage * hits * rate } else { 0.0 }
}

/// Takes up the best gun for the distance, and tells whether that was another one.
fn switch_gun(now: &Situation<'_>, foe: Option<Foe>, buttons: &mut Buttons<'_>) -> bool {
    let active = now.player.get::<QuickBar>().and_then(QuickBar::active);
    let appeal = |gun: &Gun<'_>| {
        let habit = if Some(gun.slot) == active { 1.25 } else { 1.0 };
        let is_empty_in_a_fight = foe.is_some() && gun.item.stat(now.kit.loaded) == 0;
        let readiness = if is_empty_in_a_fight { 0.25 } else { 1.0 };
        habit * readiness * worth(now, gun, foe.map_or(USUAL_DISTANCE, |foe| foe.distance))
    };
    let best = now.guns().max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
    best.is_some_and(|gun| Some(gun.slot) != active && buttons.tap(Button::Slot(gun.slot)))
}

/// Reloads an empty gun at once, and a half-empty one when nobody is in sight.
fn reload(now: &Situation<'_>, foe: Option<Foe>, buttons: &mut Buttons<'_>) {
    let Some(Gun { item, .. }) = gun_in_hand(now) else { return };
    let low = if foe.is_some() { 0 } else { item.stat(now.kit.magazine) / 2 };
    if item.stat(now.kit.loaded) <= low {
        buttons.tap(Button::Reload);
    }
}

fn use_tricks(
    now: &Situation<'_>,
    target: Option<Foe>,
    dice: &mut Dice,
    buttons: &mut Buttons<'_>,
) {
    let Some(foe) = target.filter(|&foe| has_clear_line(now, foe)) else { return };
    let is_armed = gun_in_hand(now).is_some();
    if foe.distance <= MELEE_DISTANCE && (!is_armed || dice.chance(0.5)) {
        buttons.tap(Button::Melee);
    } else if GRENADE_DISTANCES.contains(&foe.distance) && dice.chance(0.08) {
        buttons.tap(Button::Grenade);
    }
    let is_far = is_armed && foe.distance >= STEADY_AIM_DISTANCE;
    if !is_far || dice.chance(0.4) {
        buttons.hold(Button::Aim, is_far && !buttons.is_held(Button::Aim));
    }
}
