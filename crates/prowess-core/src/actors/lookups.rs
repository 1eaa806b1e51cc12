//! What a partial copy of a world was asked for and may lack.

use std::sync::{Mutex, PoisonError};

use glam::Vec3;

use crate::ActorId;

/// Reading a world needs only a shared reference, so the notes are behind a lock.
#[derive(Default)]
pub(crate) struct Lookups(Mutex<LookupLog>);

#[derive(Default)]
pub(crate) struct LookupLog {
    pub(crate) actors: Vec<ActorId>,
    /// The corners of each.
    pub(crate) boxes: Vec<[Vec3; 2]>,
    pub(crate) everyone: bool,
}

impl Lookups {
    #[cold]
    pub(super) fn note(&self, note: impl FnOnce(&mut LookupLog)) {
        note(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub(crate) fn take(&self) -> LookupLog {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
