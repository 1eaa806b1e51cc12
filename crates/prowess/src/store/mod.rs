//! Containers that keep their memory, so that a warmed-up world does not allocate.

mod blob;
mod lazy;
mod pool;
mod recycled;
mod table;

pub use blob::{Blob, EncodeError};
pub(crate) use lazy::{Blank, Lazy, blank};
pub(crate) use pool::Pool;
pub(crate) use recycled::Recycled;
pub(crate) use table::{Key, NameTable, Table};
