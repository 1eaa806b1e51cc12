use prowess::*;

use super::Pawn;
use crate::catalog::{ItemDef, QUICK_BAR_SLOTS};
use crate::rules::{amount, point};

/// A type of pawn: `[shooter.bodies.Name]`, which a pawn's `body` names. Its keys are its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Body {
    /// Half its width.
    pub radius: f32,
    /// Standing.
    pub stand_height: f32,
    /// Crouched.
    pub crouch_height: f32,
    /// Of the ball that is its head.
    pub head_radius: f32,
    /// The surface of a hit on its head.
    pub head_surface: Option<Tag>,
    /// The surface of any other hit.
    pub surface: Option<Tag>,
    /// In metres a second.
    pub walk_speed: f32,
    /// In metres a second.
    pub crouch_speed: f32,
    /// How fast it starts, turns and stops on the ground, in metres per second squared.
    pub acceleration: f32,
    /// The share of that which it has in the air.
    pub air_control: f32,
    /// Upwards, as it leaves the ground.
    pub jump_speed: f32,
    /// How long holding the button keeps that speed.
    pub jump_hold: Time,
    /// In metres per second squared.
    pub gravity: f32,
    /// The highest ledge that it walks up.
    pub step_height: f32,
    /// How far a human player's line of sight passes to the right of the eyes, and above them.
    /// The third number is for the engine: how far behind them the camera is.
    pub camera_offset: Vec3,
    /// How long it takes to get into, and out of, a steady aim.
    pub aim_blend: Time,
    /// Each pawn gets one of these sets of cosmetic tags, at random.
    pub looks: Vec<TagSet>,
    /// What it is given when it spawns. The first is equipped.
    pub starting_items: Vec<Def<ItemDef>>,
    /// What its player gets when it spawns.
    pub spawn_effects: Vec<EffectId>,
}

impl Definition for Body {
    const NOUN: &'static str = "body";
}

impl Body {
    /// The body of a pawn.
    pub fn of(pawn: ActorRef<'_>) -> Option<&Self> {
        pawn.world().content().get(pawn.get::<Pawn>()?.body).ok()
    }

    /// From the feet to the top of the head.
    pub fn height(&self, is_crouched: bool) -> f32 {
        if is_crouched { self.crouch_height } else { self.stand_height }
    }

    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let body = Self {
            radius: amount(keys, "radius", 0.35),
            stand_height: amount(keys, "stand_height", 1.8),
            crouch_height: amount(keys, "crouch_height", 1.2),
            head_radius: amount(keys, "head_radius", 0.15),
            head_surface: keys.optional("head_surface"),
            surface: keys.optional("surface"),
            walk_speed: amount(keys, "walk_speed", 6.0),
            crouch_speed: amount(keys, "crouch_speed", 3.0),
            acceleration: amount(keys, "acceleration", 30.0),
            air_control: amount(keys, "air_control", 0.3),
            jump_speed: amount(keys, "jump_speed", 5.0),
            jump_hold: keys.or_default("jump_hold"),
            gravity: amount(keys, "gravity", 14.0),
            step_height: amount(keys, "step_height", 0.4),
            camera_offset: point(keys, "camera_offset").unwrap_or_default(),
            aim_blend: keys.optional("aim_blend").unwrap_or(Time::from_seconds(0.2)),
            looks: keys.or_default("looks"),
            starting_items: keys.or_default("starting_items"),
            spawn_effects: keys.or_default("spawn_effects"),
        };
        if !(2.0 * body.head_radius < body.crouch_height && body.crouch_height <= body.stand_height)
        {
            keys.reject(
                "crouch_height",
                "`crouch_height` must lie between the head's size and `stand_height`",
            );
        }
        if body.starting_items.len() > QUICK_BAR_SLOTS {
            let message = format!("the quick bar has only {QUICK_BAR_SLOTS} slots");
            keys.reject("starting_items", message);
        }
        Some(body)
    }
}
