//! Maps, collision and traces. Lengths are in metres, with Y up.

mod hitboxes;
mod space;
mod trace;

pub use hitboxes::{Hitboxes, Probe};
use prowess::Registry;
pub use trace::Tracer;

pub use crate::contest::scenery;
use crate::maps::MakeScenery;
pub use crate::maps::{
    Block, BlockScenery, Impact, Map, Offer, PadSite, Scenery, Slope, SpawnPoint,
};

pub(crate) fn register(registry: &mut Registry, scenery: MakeScenery) {
    registry
        .table("shooter.maps", move |keys| Map::read(keys, &scenery))
        .space("shooter.space", |_| Some(space::ShooterSpace));
}
