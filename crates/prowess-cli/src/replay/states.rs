//! The recorded state of each actor, which lets a replay say what differs and not only when.

use std::collections::BTreeMap;

use lz4_flex::block::{compress_with_dict, decompress_with_dict};
use prowess::save::Difference;
use prowess::{ActorId, ActorSnapshot, World};
use serde::{Deserialize, Serialize};

/// LZ4 cannot make more bytes than this from one.
const MOST_GROWTH: usize = 255;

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

/// The latest snapshot of each actor, as bytes.
#[derive(Default)]
pub(super) struct States(BTreeMap<ActorId, Vec<u8>>);

impl States {
    /// Catches up with `world`, and returns what [`apply`](Self::apply) needs to do the same.
    pub(super) fn follow(&mut self, world: &World) -> Vec<Change> {
        let gone = self.0.extract_if(.., |&actor, _| world.actor(actor).is_err());
        let mut changes = Vec::from_iter(gone.map(|(actor, _)| Change::Gone(actor)));
        for actor in world.view().actors_and_world() {
            let (new, old) = (actor.snapshot().to_bytes(), self.0.entry(actor.id()).or_default());
            if new != *old {
                let compressed = compress_with_dict(&new, old);
                changes.push(Change::Became { actor: actor.id(), length: new.len(), compressed });
                *old = new;
            }
        }
        changes
    }

    /// Gives nothing if the change makes no sense.
    pub(super) fn apply(&mut self, change: Change) -> Option<()> {
        match change {
            Change::Gone(actor) => self.0.remove(&actor).map(drop),
            Change::Became { actor, length, compressed } => {
                let length = length.min(compressed.len().saturating_mul(MOST_GROWTH));
                let state = self.0.entry(actor).or_default();
                *state = decompress_with_dict(&compressed, length, state).ok()?;
                Some(())
            }
        }
    }

    /// With the recorded value as `ours`. There is none if the actors are alike, or if this build
    /// cannot read their state.
    pub(super) fn first_difference(&self, replayed: &World) -> Option<Difference> {
        let mut recorded = replayed.clone();
        replayed.view().actors_and_world().for_each(|actor| _ = recorded.forget(actor.id()));
        for bytes in self.0.values() {
            let snapshot = ActorSnapshot::from_bytes(bytes, replayed.content()).ok()?;
            recorded.restore_actor(&snapshot).ok()?;
        }
        recorded.save().ok()?.first_difference(&replayed.save().ok()?)
    }
}
