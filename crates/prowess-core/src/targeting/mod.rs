//! Target data, and the spatial and team queries that produce it.

mod api;
mod filter;
mod geometry;
mod interaction;
mod persist;
mod rewind;
mod search;
mod space;
mod target;

pub use filter::Side;
pub(crate) use filter::{Filter, is_in_sight, trace};
pub(crate) use geometry::{degrees_between, sweep, turned, turned_towards, within};
pub(crate) use interaction::{depends_on_others, may_find};
pub use rewind::Rewind;
pub(crate) use search::SEARCH;
pub use search::Shape;
pub(crate) use search::{Extent, Nearby, Search};
pub(crate) use space::box_around;
pub use space::{Attitude, OpenSpace, Space};
pub use target::{Hit, Target};
