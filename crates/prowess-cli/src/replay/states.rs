//! The recorded state of each actor, which lets a replay say what differs and not only when.

use std::collections::BTreeMap;

use lz4_flex::block::{compress_with_dict, decompress_with_dict};
use prowess::save::Difference;
use prowess::{ActorId, ActorSnapshot, World};
use serde::{Deserialize, Serialize};

use super::file::ReadError;

/// Of all actors together, once they are decompressed.
const MAX_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(super) enum Change {
    /// A snapshot, compressed with the actor's previous one as the dictionary.
    Became {
        actor: ActorId,
        length: usize,
        compressed: Vec<u8>,
    },
    Gone(ActorId),
}

impl Change {
    /// About what it takes in a recording, in bytes.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Became { compressed, .. } => compressed.len() + 4,
            Self::Gone(_) => 2,
        }
    }
}

/// The latest snapshot of each actor, as bytes.
#[derive(Default)]
pub(super) struct States {
    latest: BTreeMap<ActorId, Vec<u8>>,
    /// Only [`apply`](Self::apply) counts them.
    bytes: usize,
}

impl States {
    /// Catches up with `world`, and returns what [`apply`](Self::apply) needs to do the same.
    pub(super) fn follow(&mut self, world: &World) -> Vec<Change> {
        let gone = self.latest.extract_if(.., |&actor, _| world.actor(actor).is_err());
        let mut changes = Vec::from_iter(gone.map(|(actor, _)| Change::Gone(actor)));
        for actor in world.view().actors_and_world() {
            let (new, old) =
                (actor.snapshot().to_bytes(), self.latest.entry(actor.id()).or_default());
            if new != *old {
                let compressed = compress_with_dict(&new, old);
                changes.push(Change::Became { actor: actor.id(), length: new.len(), compressed });
                *old = new;
            }
        }
        changes
    }

    pub(super) fn apply(&mut self, change: Change) -> Result<(), ReadError> {
        match change {
            Change::Gone(actor) => {
                self.bytes -= self.latest.remove(&actor).ok_or(ReadError::Damaged)?.len();
            }
            Change::Became { actor, length, compressed } => {
                let state = self.latest.entry(actor).or_default();
                self.bytes = (self.bytes - state.len()).saturating_add(length);
                if self.bytes > MAX_BYTES {
                    return Err(ReadError::TooLarge);
                }
                let new = decompress_with_dict(&compressed, length, state).ok();
                *state = new.filter(|new| new.len() == length).ok_or(ReadError::Damaged)?;
            }
        }
        Ok(())
    }

    /// With the recorded value as `ours`. There is none if the actors are alike, or if this build
    /// cannot read their state.
    pub(super) fn first_difference(&self, replayed: &World) -> Option<Difference> {
        let mut recorded = replayed.clone();
        replayed.view().actors_and_world().for_each(|actor| _ = recorded.forget(actor.id()));
        for bytes in self.latest.values() {
            let snapshot = ActorSnapshot::from_bytes(bytes, replayed.content()).ok()?;
            recorded.restore_actor(&snapshot).ok()?;
        }
        recorded.save().ok()?.first_difference(&replayed.save().ok()?)
    }
}
