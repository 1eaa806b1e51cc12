use std::ops::RangeInclusive;
use std::sync::Arc;

use prowess::*;
use serde::{Deserialize, Serialize};

use super::ItemDef;
use crate::rules::{amount, whole};

const FACTORS: RangeInclusive<f64> = 0.0..=1e6;

/// One of the eased factors on a gun's spread.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpreadFactor {
    /// The factor, once it fully applies.
    pub value: f64,
    /// How fast it blends in and out. Zero is at once.
    pub rate: f64,
}

impl SpreadFactor {
    fn read(keys: &mut Keys<'_, '_>, key: &'static str) -> Self {
        let read = |keys: &mut Keys<'_, '_>| {
            Some(Self { value: factor(keys, "value", 1.0), rate: factor(keys, "rate", 5.0) })
        };
        keys.table(key, read).unwrap_or(Self { value: 1.0, rate: 5.0 })
    }
}

fn factor(keys: &mut Keys<'_, '_>, key: &'static str, default: f64) -> f64 {
    keys.number_in(key, FACTORS).unwrap_or(default)
}

fn materials(keys: &mut Keys<'_, '_>) -> Vec<(Tag, f64)> {
    let materials = keys.pairs("materials");
    if !materials.iter().all(|(_, factor)| FACTORS.contains(factor)) {
        let (least, most) = FACTORS.into_inner();
        keys.reject("materials", format!("each of `materials` must be from {least} to {most}"));
    }
    materials
}

/// What makes an item a gun: its `ranged` table, whose keys are these fields. Angles are in degrees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranged {
    /// Of each pellet, before falloff and materials.
    pub damage: f64,
    /// What the server applies for each pellet that hits a pawn, with `damage` as the caller's value.
    pub effect: EffectId,
    /// In each cartridge.
    pub pellets: u32,
    /// From one shot to the next.
    pub interval: Time,
    /// How far a pellet flies.
    pub range: f32,
    /// How near a pellet must pass to hit a pawn.
    pub sweep_radius: f32,
    /// The full angle of the cone, by heat.
    pub spread: Arc<Curve>,
    /// What a shot adds, by heat.
    pub heat_per_shot: Arc<Curve>,
    /// What a second takes away, by heat.
    pub cooling: Arc<Curve>,
    /// From a shot until cooling starts.
    pub recovery_delay: Time,
    /// Above 1, pellets cluster towards the middle of the cone.
    pub exponent: f64,
    /// Whether a shot that is as steady as can be has no spread at all.
    pub first_shot_accuracy: bool,
    /// For standing still.
    pub still: SpreadFactor,
    /// The speed up to which a pawn counts as still.
    pub still_threshold: f64,
    /// The further speed over which that fades.
    pub still_band: f64,
    /// For crouching.
    pub crouch: SpreadFactor,
    /// For being in the air.
    pub air: SpreadFactor,
    /// The factor on the spread for a steady aim.
    pub aim: f64,
    /// The factor on the damage, by distance. With no keys it is 1.
    pub falloff: Arc<Curve>,
    /// Factors on the damage. All that the hit surface matches are multiplied.
    pub materials: Vec<(Tag, f64)>,
    /// Played on the shooter for each shot.
    pub fire_cue: Option<Tag>,
    /// Played on the shooter for each pellet that hits something.
    pub impact_cue: Option<Tag>,
}

impl Ranged {
    /// The least and the greatest heat: the outermost keys of its three curves.
    pub(crate) fn heat_range(&self) -> (f64, f64) {
        let curves = [&self.spread, &self.heat_per_shot, &self.cooling];
        let heats = || curves.into_iter().flat_map(|curve| curve.keys()).map(|(heat, _)| heat);
        (heats().reduce(f64::min).unwrap_or_default(), heats().reduce(f64::max).unwrap_or_default())
    }

    /// The factor on the damage of a hit at some distance.
    pub(crate) fn damage_factor(&self, distance: f64, surface: Option<Tag>) -> f64 {
        let matching = self
            .materials
            .iter()
            .filter(|(material, _)| surface.is_some_and(|s| s.matches(*material)));
        matching.map(|(_, factor)| factor).product::<f64>() * self.falloff.sample_or(distance, 1.0)
    }

    pub(crate) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        ["damage", "interval"].into_iter().for_each(|key| keys.require(key));
        let effect = crate::rules::named(keys, "effect", "WeaponDamage");
        Some(Self {
            damage: factor(keys, "damage", 0.0),
            pellets: whole(keys, "pellets", 1..=255).unwrap_or(1),
            interval: Time::from_seconds(keys.number_in("interval", 0.001..=1e3).unwrap_or(1.0)),
            range: amount(keys, "range", 250.0),
            sweep_radius: amount(keys, "sweep_radius", 0.0),
            spread: keys.or_default("spread"),
            heat_per_shot: keys.or_default("heat_per_shot"),
            cooling: keys.or_default("cooling"),
            recovery_delay: keys.or_default("recovery_delay"),
            exponent: factor(keys, "exponent", 1.0),
            first_shot_accuracy: keys.or_default("first_shot_accuracy"),
            still: SpreadFactor::read(keys, "still"),
            still_threshold: factor(keys, "still_threshold", 0.8),
            still_band: factor(keys, "still_band", 0.2),
            crouch: SpreadFactor::read(keys, "crouch"),
            air: SpreadFactor::read(keys, "air"),
            aim: factor(keys, "aim", 1.0),
            falloff: keys.or_default("falloff"),
            materials: materials(keys),
            fire_cue: keys.optional("fire_cue"),
            impact_cue: keys.optional("impact_cue"),
            effect: effect?,
        })
    }
}

/// What the context of each effect from one shot holds as its `data`.
// Saves hold it by position, so a new field needs a reader for the old layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cartridge {
    /// A random number, which all the shot's pellets share.
    pub id: u32,
    /// The kind of gun.
    pub gun: Def<ItemDef>,
}
