//! Maps, collision and traces. Lengths are in metres, with Y up.

mod hitboxes;
mod space;
mod trace;

pub use hitboxes::{Hitboxes, Probe};
use prowess::Registry;
pub use trace::Tracer;

use crate::maps::MakeScenery;
pub use crate::maps::{
    Block, BlockScenery, Impact, Map, Offer, PadSite, Scenery, Slope, SpawnPoint,
};
pub use crate::match_state::scenery;

pub(crate) fn register(registry: &mut Registry, scenery: MakeScenery) {
    registry
        .table("shooter.maps", move |keys| Map::read(keys, &scenery))
        .space("shooter.space", |_| Some(space::ShooterSpace));
}
