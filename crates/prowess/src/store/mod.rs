//! Containers that keep their memory, so that a warmed-up world does not allocate.

mod blob;
mod encode;
mod finite;
mod growth;
mod lazy;
mod marking;
mod numbering;
mod packed;
mod pool;
mod recycled;
mod table;

pub use blob::Blob;
pub(crate) use encode::{USUAL_ROOM, encode_into};
pub(crate) use finite::is_all_finite;
pub(crate) use growth::{make_room, make_room_for_many};
pub(crate) use lazy::{Blank, Lazy, blank};
pub(crate) use marking::{Mark, marker};
pub(crate) use numbering::{Number, Numbering, Series, first_number};
pub use packed::EncodeError;
pub(crate) use packed::Packed;
pub(crate) use pool::Pool;
pub(crate) use recycled::Recycled;
pub(crate) use table::{Key, NameTable, Names, Table};
