//! What a handler is told.

use std::cell::Cell;

use prowess_core::{ActorId, Cue, CueKind, CueParams, Tag};

/// The router's own random numbers, so that cosmetics never draw from the simulation's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CosmeticRng {
    pub(super) seed: u64,
    pub(super) drawn: u64,
}

/// A cue as it reaches one handler.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub(super) cue: &'a Cue,
    pub(super) kind: CueKind,
    pub(super) tag: Tag,
    pub(super) matched: Tag,
    rng: &'a Cell<CosmeticRng>,
}

impl<'a> Call<'a> {
    pub(super) fn new(cue: &'a Cue, tag: Tag, rng: &'a mut CosmeticRng) -> Self {
        Self { cue, kind: cue.kind, tag, matched: tag, rng: Cell::from_mut(rng) }
    }

    pub(super) fn matching(self, matched: Tag) -> Self {
        Self { matched, ..self }
    }

    pub(super) fn with_kind(self, kind: CueKind) -> Self {
        Self { kind, ..self }
    }

    /// What is asked for.
    pub fn kind(self) -> CueKind {
        self.kind
    }

    /// The cue's tag, after translation.
    pub fn tag(self) -> Tag {
        self.tag
    }

    /// The cue's tag as it was sent.
    pub fn original_tag(self) -> Tag {
        self.cue.tag
    }

    /// The tag that the handler is registered for: [`tag`](Self::tag), or one of its ancestors.
    pub fn matched_tag(self) -> Tag {
        self.matched
    }

    /// The actor that sent it.
    pub fn actor(self) -> ActorId {
        self.cue.actor
    }

    /// The body to play it on.
    pub fn avatar(self) -> ActorId {
        self.cue.avatar
    }

    /// Its parameters.
    pub fn params(self) -> &'a CueParams {
        &self.cue.params
    }

    /// The router's next random number, from 0 up to, but not including, 1.
    pub fn random(self) -> f64 {
        let CosmeticRng { seed, drawn } = self.rng.get();
        self.rng.set(CosmeticRng { seed, drawn: drawn.wrapping_add(1) });
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(&drawn.to_le_bytes(), seed);
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }
}
