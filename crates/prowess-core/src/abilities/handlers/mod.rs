//! Handlers: steps that an effect runs at the moments of its life, and on what its holder does or meets.

mod cast;
mod def;
mod moved;
mod raise;
mod run;
mod strike;

pub(super) use cast::{after_cast, after_run, before_cast};
pub(crate) use def::HandlerDef;
pub use def::{On, OncePer};
pub(crate) use moved::{PLACE, note_place, on_tick};
pub(crate) use raise::{Found, HandlerEvent, ask, emptied, find, on_event, queue, raise};
pub(crate) use run::{Answer, Handling, Redirection, perform};
pub(super) use strike::strike;
pub(crate) use strike::{Strike, estimate_hit};
