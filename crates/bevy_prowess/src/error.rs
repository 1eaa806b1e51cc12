use bevy::prelude::*;
use prowess::{SnapshotError, UnknownName};

/// Why a call on the simulation failed. A call that fails changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProwessError {
    /// The entity has no [`Actor`](crate::Actor), or its actor is gone.
    #[error("entity {0} is not an actor")]
    NotAnActor(Entity),
    /// A client only sends input.
    #[error("a client cannot command actors; send input instead")]
    NotAuthority,
    /// A server or client cannot be put back to a snapshot.
    #[error("a networked simulation cannot be restored")]
    Networked,
    /// The content has no such name.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The world refused, as for an ability on cooldown.
    #[error(transparent)]
    World(#[from] prowess::Error),
    /// The snapshot does not fit.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// A client did not accept the input.
    #[cfg(feature = "net")]
    #[error(transparent)]
    Submit(#[from] prowess_net::SubmitError),
}
