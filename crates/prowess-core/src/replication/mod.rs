//! What a networking layer needs from the core: state as each client may see it, ways to put that
//! state into a client's world, and the [`Ledger`] that reports each predicted event once.
//!
//! `prowess-net` is built on this module. A game needs it only to write a layer of its own, or for
//! the ledger when something else, such as GGRS, owns rollback.

mod actor_view;
mod adopt;
mod changes;
mod event_view;
mod ledger;
mod presence;
mod taken;

pub use actor_view::Audience;
pub use ledger::{Ledger, Notification, Status};
pub(crate) use taken::TakenStacks;

use crate::Content;
use crate::actors::ActorState;
pub use crate::events::Reach;
use crate::store::{Blank, USUAL_ROOM, encode_into};
pub use crate::targeting::Rewind;
pub use crate::visibility::Circle;

/// Turns actors and events into the bytes that one client may see, and back.
///
/// Equal views give equal bytes, so they can be compared, hashed and sent as differences.
pub struct Codec {
    state: ActorState,
    shown: actor_view::Shown,
    room: Vec<u8>,
}
brief_debug!(Codec);

impl Codec {
    /// A codec. Keep it, since it reuses its memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `work`, in which serde writes and reads the ids of `content` in their short form: mostly
    /// one byte in place of five. It does not say which content they are from, so it is for peers
    /// that have compared [fingerprints](Content::fingerprint). Views and events use it already.
    pub fn with_short_ids<T>(content: &Content, work: impl FnOnce() -> T) -> T {
        content.vocabulary.numbering().relative(work)
    }
}

impl Default for Codec {
    fn default() -> Self {
        Self {
            state: ActorState::blank().clone(),
            shown: Default::default(),
            room: vec![0; USUAL_ROOM],
        }
    }
}

/// State is plain data, and a game's own values are already bytes, so this cannot fail.
fn write<'a>(content: &Content, room: &'a mut Vec<u8>, value: &impl serde::Serialize) -> &'a [u8] {
    loop {
        match Codec::with_short_ids(content, || encode_into(room, value)) {
            Err(postcard::Error::SerializeBufferFull) => room.resize(2 * room.len(), 0),
            used => return &room[..used.unwrap_or_default()],
        }
    }
}
