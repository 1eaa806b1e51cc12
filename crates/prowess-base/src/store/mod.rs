//! Tables of definitions, and a game's own values as bytes.

mod blob;
mod encode;
mod inline;
mod inspect;
mod marking;
mod numbering;
mod packed;
mod readable;
mod table;

pub use blob::Blob;
pub use encode::{USUAL_ROOM, encode_into};
pub use inline::Inline;
use inspect::inspect;
pub use inspect::is_all_finite;
pub use marking::{Mark, marker};
pub use numbering::{Number, Numbering, Series, first_number};
pub use packed::{EncodeError, EncodeErrorKind, Packed};
pub use readable::{check_readable, check_round_trip};
pub use table::{Key, NameTable, Names, Table};
