//! Maps, collision and traces. Lengths are in metres, with Y up.

mod blocks;
mod hitboxes;
mod map;
mod scenery;
mod space;
mod trace;

pub use blocks::BlockScenery;
pub use hitboxes::{Hitboxes, Probe, seen_pose};
pub use map::{Block, Map, Offer, PadSite, Slope, SpawnPoint};
use prowess::Registry;
pub use scenery::{Impact, Scenery, scenery};
pub use trace::Tracer;

pub(crate) fn register(registry: &mut Registry, scenery: crate::setup::MakeScenery) {
    registry
        .table("shooter.maps", move |keys| Map::read(keys, &scenery))
        .space("shooter.space", |_| Some(space::ShooterSpace));
}

fn to_parry(vector: prowess::Vec3) -> parry3d::math::Vector {
    vector.to_array().into()
}

fn from_parry(vector: parry3d::math::Vector) -> prowess::Vec3 {
    vector.to_array().into()
}
