//! What a recording holds: a [`Header`], a [`Frame`] for each tick, checks between them, and an end.

use serde::{Deserialize, Serialize};

use super::states::Change;
use crate::setup::{MatchSetup, ServerSetup};

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The version of Prowess that wrote it.
    pub(super) version: String,
    pub(super) fingerprint: u64,
    /// As it was given to `--content`.
    pub(super) content: String,
    pub(super) mode: String,
    pub(super) setup: Setup,
}

/// All that decides a match, apart from its content and its clients.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Setup {
    Match(MatchSetup),
    Server(ServerSetup),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Frame {
    Tick {
        /// What clients did before it: pairs of a [`Sender`] and an `Arrival`, end to end.
        arrivals: Vec<u8>,
    },
    /// The world as it is by now. There is one at the start, and one at the end.
    Check {
        checksum: u64,
        changes: Vec<Change>,
    },
    End,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Sender {
    /// A client's id, the first time.
    New(u64),
    /// How many were new before it.
    Known(usize),
}
