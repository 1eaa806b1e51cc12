//! Containers that keep their memory, so that a warmed-up world does not allocate.

mod blob;
mod encode;
mod growth;
mod inline;
mod inspect;
mod lazy;
mod marking;
mod numbering;
mod packed;
mod pool;
mod readable;
mod recycled;
mod table;

pub use blob::Blob;
pub(crate) use encode::{USUAL_ROOM, encode_into};
pub(crate) use growth::{make_room, make_room_for_many};
pub(crate) use inline::Inline;
use inspect::inspect;
pub(crate) use inspect::is_all_finite;
pub(crate) use lazy::{Blank, Lazy, blank};
pub(crate) use marking::{Mark, marker};
pub(crate) use numbering::{Number, Numbering, Series, first_number};
pub use packed::EncodeError;
pub(crate) use packed::{Flaw, Packed};
pub(crate) use pool::Pool;
pub(crate) use readable::{check_readable, check_round_trip};
pub(crate) use recycled::Recycled;
pub(crate) use table::{Key, NameTable, Names, Table};
