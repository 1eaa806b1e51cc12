//! Heat, and the four factors on a gun's spread.

use prowess::*;
use serde::{Deserialize, Serialize};

use crate::Kit;
use crate::catalog::{ItemDef, ItemId, Ranged, SpreadFactor};
use crate::movement::Motion;
use crate::pawns::{Body, pawn_of};
use crate::rules::store;

/// The heat and spread of a player's equipped gun.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Handling {
    /// The gun.
    pub item: ItemId,
    /// Its definition.
    pub def: Def<ItemDef>,
    /// Rises with each shot, and widens the spread.
    pub heat: f64,
    /// The factor for standing still.
    pub still: f64,
    /// The factor for crouching.
    pub crouch: f64,
    /// The factor for being in the air.
    pub air: f64,
    /// The factor for a steady aim.
    pub aim: f64,
    /// Whether the next shot has no spread at all.
    pub is_perfectly_steady: bool,
    /// When it was equipped, in its player's own time.
    #[serde(serialize_with = "prowess::save::own_moment")]
    pub equipped_at: Time,
    /// When it last fired, in its player's own time.
    #[serde(serialize_with = "prowess::save::own_moment")]
    pub fired_at: Option<Time>,
}

/// A player's firing and aiming state. Only its own client is sent it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WeaponState {
    /// The gun in its hands.
    pub gun: Option<Handling>,
    /// How far it has blended into a steady aim, from 0 to 1.
    pub aim_weight: f64,
    /// How many shots it has fired. It wraps around.
    pub shots: u16,
    /// No gun fires before this, in own time, so neither cancelling nor switching cuts an interval short.
    #[serde(serialize_with = "prowess::save::own_moment")]
    pub ready_at: Time,
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share.clamp(0.0, 1.0)
}

fn ease(value: f64, target: f64, rate: f64, seconds: f64) -> f64 {
    let has_arrived = rate <= 0.0 || (target - value) * (target - value) < 1e-8;
    if has_arrived { target } else { mix(value, target, seconds * rate) }
}

impl Handling {
    /// The gun in a player's hands, with its numbers.
    pub fn of(player: ActorRef<'_>) -> Option<(Self, &Ranged)> {
        let gun = player.get::<WeaponState>()?.gun?;
        Some((gun, player.world().content().get(gun.def).ok()?.ranged.as_ref()?))
    }

    /// The full angle of the cone that heat alone gives, in degrees.
    pub fn spread(&self, ranged: &Ranged) -> f64 {
        ranged.spread.sample(self.heat)
    }

    /// The product of the four factors, or zero for a perfectly steady shot.
    pub fn multiplier(&self) -> f64 {
        if self.is_perfectly_steady { 0.0 } else { self.still * self.crouch * self.air * self.aim }
    }

    /// The full angle of the cone that the next shot has, in degrees.
    pub fn cone(&self, ranged: &Ranged) -> f64 {
        self.spread(ranged) * self.multiplier()
    }

    /// The time since it was equipped or fired, whichever is later. `now` is its player's
    /// [`own_time`](ActorRef::own_time).
    pub(crate) fn idle_time(&self, now: Time) -> Time {
        now - self.fired_at.unwrap_or(self.equipped_at)
    }

    pub(crate) fn record_shot(&mut self, ranged: &Ranged, now: Time) {
        self.add_heat(ranged, ranged.heat_per_shot.sample(self.heat));
        (self.fired_at, self.is_perfectly_steady) = (Some(now), false);
    }

    fn add_heat(&mut self, ranged: &Ranged, heat: f64) {
        let (least, greatest) = ranged.heat_range();
        // A curve whose keys are absurdly far apart can give NaN.
        if !heat.is_nan() {
            self.heat = (self.heat + heat).clamp(least, greatest);
        }
    }

    fn tick(&mut self, ranged: &Ranged, motion: &Motion, aim_weight: f64, now: Time, seconds: f64) {
        if self.fired_at.is_none_or(|at| now - at > ranged.recovery_delay) {
            self.add_heat(ranged, -ranged.cooling.sample(self.heat) * seconds);
        }
        let excess = f64::from(motion.velocity.length()) - ranged.still_threshold;
        let moving = if ranged.still_band > 0.0 {
            excess / ranged.still_band
        } else {
            f64::from(excess > 0.0)
        };
        let target =
            |modifier: SpreadFactor, applies: bool| if applies { modifier.value } else { 1.0 };
        let crouch_target = target(ranged.crouch, motion.is_crouched);
        self.still =
            ease(self.still, mix(ranged.still.value, 1.0, moving), ranged.still.rate, seconds);
        self.crouch = ease(self.crouch, crouch_target, ranged.crouch.rate, seconds);
        self.air =
            ease(self.air, target(ranged.air, !motion.is_grounded), ranged.air.rate, seconds);
        self.aim = mix(1.0, ranged.aim, aim_weight);

        let is_near = |value: f64, wanted: f64, tolerance: f64| (value - wanted).abs() <= tolerance;
        let least_spread =
            ranged.spread.keys().map(|(_, spread)| spread).reduce(f64::min).unwrap_or_default();
        self.is_perfectly_steady = ranged.first_shot_accuracy
            && self.fired_at != Some(now)
            && is_near(self.spread(ranged), least_spread, 1e-4)
            && is_near(self.still, ranged.still.value, 0.1 * ranged.still.value)
            && is_near(self.crouch, crouch_target, 0.05)
            && is_near(self.air, 1.0, 0.05)
            && is_near(self.aim, ranged.aim, 1e-4);
    }
}

pub(crate) fn equip_gun(
    player: &mut ActorMut<'_>,
    item: ItemId,
    def: Def<ItemDef>,
) -> Result<(), Error> {
    let (ranged, equipped_at) =
        (player.content().get(def)?.ranged.as_ref(), player.read()?.own_time());
    if let Some(((least, greatest), state)) =
        ranged.map(Ranged::heat_range).zip(player.get_mut::<WeaponState>())
    {
        let (heat, [still, crouch, air, aim]) = (least.midpoint(greatest), [1.0; 4]);
        state.gun = Some(Handling {
            item,
            def,
            heat,
            still,
            crouch,
            air,
            aim,
            is_perfectly_steady: false,
            equipped_at,
            fired_at: None,
        });
    }
    Ok(())
}

pub(crate) fn unequip_gun(player: &mut ActorMut<'_>, item: ItemId) {
    if let Some(state) = player.get_mut::<WeaponState>() {
        state.gun.take_if(|gun| gun.item == item);
    }
}

pub(crate) fn update(player: &mut ActorMut<'_>, kit: &Kit) -> Result<(), Error> {
    let actor = player.read()?;
    let (Some(mut state), Some(motion), Some(body)) =
        (actor.get::<WeaponState>().copied(), Motion::of(actor), pawn_of(actor).and_then(Body::of))
    else {
        return Ok(());
    };
    let (now, seconds) = (actor.own_time(), actor.own_tick_length().seconds());
    let blend = seconds / body.aim_blend.max(Time::SHORTEST).seconds();
    state.aim_weight =
        (state.aim_weight + if actor.has_tag(kit.aiming) { blend } else { -blend }).clamp(0.0, 1.0);
    if let Some((mut gun, ranged)) = Handling::of(actor) {
        gun.tick(ranged, motion, state.aim_weight, now, seconds);
        state.gun = Some(gun);
    }
    store(player, state)
}
