//! Containers that keep their memory, so that a warmed-up world does not allocate.

mod growth;
mod lazy;
mod pool;
mod recycled;

pub(crate) use growth::{make_room, make_room_for_many};
pub(crate) use lazy::{Blank, Lazy, blank};
pub(crate) use pool::Pool;
pub(crate) use prowess_base::store::*;
pub(crate) use recycled::Recycled;
