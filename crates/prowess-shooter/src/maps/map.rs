use std::sync::Arc;

use prowess::*;

use super::{MakeScenery, Scenery};
use crate::angle::Angle;
use crate::catalog::ItemDef;
use crate::rules::{amount, point};

/// The direction in which a ramp rises, from the bottom of its block to the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slope {
    /// Towards greater X.
    PlusX,
    /// Towards lesser X.
    MinusX,
    /// Towards greater Z.
    PlusZ,
    /// Towards lesser Z.
    MinusZ,
}

impl Slope {
    /// The level direction that leads uphill.
    pub fn uphill(self) -> Vec3 {
        match self {
            Self::PlusX => Vec3::X,
            Self::MinusX => Vec3::NEG_X,
            Self::PlusZ => Vec3::Z,
            Self::MinusZ => Vec3::NEG_Z,
        }
    }
}

/// An upright box, or a ramp that fills half of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
    /// Makes it a ramp.
    pub rises: Option<Slope>,
    /// What it is made of.
    pub surface: Option<Tag>,
}

impl Block {
    /// A box between two corners.
    pub fn new(corner: Vec3, opposite: Vec3) -> Self {
        Self { min: corner.min(opposite), max: corner.max(opposite), rises: None, surface: None }
    }

    fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let slopes = [
            ("+x", Slope::PlusX),
            ("-x", Slope::MinusX),
            ("+z", Slope::PlusZ),
            ("-z", Slope::MinusZ),
        ];
        let (rises, surface) = (keys.choice("rises", &slopes), keys.optional("surface"));
        let [min, max] = ["min", "max"].map(|key| required_point(keys, key));
        if (max? - min?).min_element() < 0.01 {
            keys.reject("max", "`max` must be at least 0.01 m past `min` along every axis");
            return None;
        }
        Some(Self { min: min?, max: max?, rises, surface })
    }
}

fn required_point(keys: &mut Keys<'_, '_>, key: &'static str) -> Option<Vec3> {
    keys.require(key);
    point(keys, key)
}

/// A place where pawns appear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// Where the feet go.
    pub at: Vec3,
    /// Which way the pawn faces.
    pub yaw: Angle,
    /// Lets a player ask for this point.
    pub tag: Option<Tag>,
}

/// What a pad gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Offer {
    /// An item or, to one who has it, its spare ammunition.
    Item(Def<ItemDef>),
    /// An effect, to one who is hurt.
    Healing(EffectId),
}

/// A place where something can be picked up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PadSite {
    /// Where it stands.
    pub at: Vec3,
    /// What it gives.
    pub offer: Offer,
    /// How near a pawn's feet must come.
    pub radius: f32,
    /// How long it stays empty.
    pub cooldown: Time,
    /// Played on whoever takes what it offers, with the pad as its location.
    pub pickup_cue: Option<Tag>,
}

impl PadSite {
    fn read(keys: &mut Keys<'_, '_>, usual_cue: Option<Tag>) -> Option<Self> {
        let (item, healing) =
            (keys.optional("item").map(Offer::Item), keys.optional("heal").map(Offer::Healing));
        if keys.has("item") == keys.has("heal") {
            keys.reject("item", "a pad needs one of `item` and `heal`");
        }
        let (radius, cooldown) = (amount(keys, "radius", 1.0), keys.optional("cooldown"));
        let cooldown = cooldown.unwrap_or(Time::from_seconds(30.0));
        let pickup_cue = keys.optional("pickup_cue").or(usual_cue);
        Some(Self {
            at: required_point(keys, "at")?,
            offer: item.or(healing)?,
            radius,
            cooldown,
            pickup_cue,
        })
    }
}

/// A place to fight in: `[shooter.maps.Name]`.
#[non_exhaustive]
pub struct Map {
    /// Its floors, walls, cover and ramps.
    pub blocks: Vec<Block>,
    /// Where pawns appear.
    pub spawns: Vec<SpawnPoint>,
    /// Where things can be picked up.
    pub pads: Vec<PadSite>,
    /// A pawn below this height has fallen out of the world.
    pub kill_height: f32,
    scenery: Arc<dyn Scenery>,
}

impl Definition for Map {
    const NOUN: &'static str = "map";
}

impl Map {
    /// Its collision queries.
    pub fn scenery(&self) -> &dyn Scenery {
        &*self.scenery
    }

    pub(crate) fn read(keys: &mut Keys<'_, '_>, make_scenery: &MakeScenery) -> Option<Self> {
        keys.require("blocks");
        let blocks = keys.tables("blocks", Block::read);
        let spawns = keys.tables("spawns", |keys| {
            let (yaw, tag) =
                (Angle::from_degrees(keys.or_default::<f64>("yaw") as f32), keys.optional("tag"));
            Some(SpawnPoint { at: required_point(keys, "at")?, yaw, tag })
        });
        let usual_cue = keys.optional("pickup_cue");
        let pads = keys.tables("pads", |keys| PadSite::read(keys, usual_cue));
        let kill_height = keys.optional("kill_height").unwrap_or(-20.0);
        Some(Self {
            scenery: make_scenery(&blocks),
            blocks,
            spawns,
            pads,
            kill_height: kill_height as f32,
        })
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Map")
            .field("blocks", &self.blocks)
            .field("spawns", &self.spawns)
            .field("pads", &self.pads)
            .finish_non_exhaustive()
    }
}
