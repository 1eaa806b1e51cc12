//! The places that matches are played in, and their collision.

mod blocks;
mod broad_phase;
mod map;
mod scenery;

use std::sync::Arc;

pub use blocks::BlockScenery;
pub use map::{Block, Map, Offer, PadSite, Slope, SpawnPoint};
pub use scenery::{Impact, Scenery};

pub(crate) type MakeScenery = Arc<dyn Fn(&[Block]) -> Arc<dyn Scenery> + Send + Sync>;

pub(crate) fn to_parry(vector: prowess::Vec3) -> parry3d::math::Vector {
    vector.to_array().into()
}

pub(crate) fn from_parry(vector: parry3d::math::Vector) -> prowess::Vec3 {
    vector.to_array().into()
}
