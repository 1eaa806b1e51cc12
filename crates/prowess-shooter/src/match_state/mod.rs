//! The match as data: its mode, map and score. The `game` module runs it.

mod mode;
mod score;
mod state;

use std::sync::LazyLock;

pub use mode::{Limits, Mode};
use prowess::{Vec3, View};
pub(crate) use score::score_kill;
pub use score::{add_score, finish};
pub use state::{MatchOptions, MatchState, Outcome};

use crate::maps::{Block, BlockScenery, Map, Scenery};

/// The scenery of the match's map or, with no match, flat ground at height 0.
pub fn scenery(world: View<'_>) -> &dyn Scenery {
    static FLAT: LazyLock<BlockScenery> = LazyLock::new(|| {
        BlockScenery::new(&[Block::new(Vec3::new(-2e3, -1.0, -2e3), Vec3::new(2e3, 0.0, 2e3))])
    });
    let map = MatchState::of(world).and_then(|state| world.content().get(state.map).ok());
    map.map_or(&*FLAT, Map::scenery)
}
