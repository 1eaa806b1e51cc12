use std::sync::LazyLock;

use prowess::{Tag, Vec3, View};

use super::{Block, BlockScenery, Map};
use crate::game::MatchState;

/// Where something that moves along a line first touches the scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How much of the way it got, from 0 to 1.
    pub fraction: f32,
    /// The direction away from the surface.
    pub normal: Vec3,
    /// Tells the pieces of the scenery apart.
    pub part: u32,
    /// What the piece is made of.
    pub surface: Option<Tag>,
}

impl Impact {
    /// An impact on a piece that is made of nothing in particular.
    pub fn new(fraction: f32, normal: Vec3, part: u32) -> Self {
        Self { fraction, normal, part, surface: None }
    }
}

/// The parts of a map that never move. A game can answer these with its own physics, as long as
/// the server and its clients get the same answers.
pub trait Scenery: Send + Sync + 'static {
    /// The first thing on the line from `from` to `to`.
    fn trace(&self, from: Vec3, to: Vec3) -> Option<Impact>;

    /// Whether a ball that moves from `from` to `to` touches one part.
    fn ball_touches(&self, part: u32, radius: f32, from: Vec3, to: Vec3) -> bool;

    /// Moves the centre of an upright box, and stops it a hair short of the first thing in its way.
    fn slide(&self, half_size: Vec3, from: Vec3, to: Vec3) -> Option<Impact>;

    /// Whether an upright box fits with its centre at `center`.
    fn fits(&self, half_size: Vec3, center: Vec3) -> bool;
}

/// The scenery of the match's map or, with no match, flat ground at height 0.
pub fn scenery(world: View<'_>) -> &dyn Scenery {
    static FLAT: LazyLock<BlockScenery> = LazyLock::new(|| {
        BlockScenery::new(&[Block::new(Vec3::new(-2e3, -1.0, -2e3), Vec3::new(2e3, 0.0, 2e3))])
    });
    let map = MatchState::of(world).and_then(|state| world.content().get(state.map).ok());
    map.map_or(&*FLAT, Map::scenery)
}
