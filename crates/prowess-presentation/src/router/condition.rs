//! Whether a burst, or one item of it, plays.

use super::Call;
use prowess_core::{ActorId, Tag};

/// On which machines something plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Locality {
    /// On all of them.
    #[default]
    Always,
    /// Where a local player controls the actor.
    LocalOnly,
    /// Everywhere else.
    NonLocal,
}

/// Tests that must all pass. The default passes always.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct SpawnCondition {
    locality: Locality,
    is_judged_on_target: bool,
    chance: f64,
    allowed: Vec<Tag>,
    rejected: Vec<Tag>,
}

impl Default for SpawnCondition {
    fn default() -> Self {
        let (locality, allowed, rejected) = Default::default();
        Self { locality, is_judged_on_target: false, chance: 1.0, allowed, rejected }
    }
}

impl SpawnCondition {
    /// A condition that passes always.
    pub fn new() -> Self {
        Self::default()
    }

    /// Tests who controls the cue's instigator. A cue that has none is not local.
    pub fn locality(self, locality: Locality) -> Self {
        Self { locality, ..self }
    }

    /// Judges locality on the actor that the cue plays on, instead of its instigator.
    pub fn judged_on_target(self) -> Self {
        Self { is_judged_on_target: true, ..self }
    }

    /// Passes this often, from 0 to 1.
    pub fn chance(self, chance: f64) -> Self {
        Self { chance, ..self }
    }

    /// Needs a hit on one of these surfaces or their descendants. An empty list allows all.
    pub fn allow_surfaces(mut self, surfaces: impl IntoIterator<Item = Tag>) -> Self {
        self.allowed.extend(surfaces);
        self
    }

    /// Fails for a hit on one of these surfaces or their descendants.
    pub fn reject_surfaces(mut self, surfaces: impl IntoIterator<Item = Tag>) -> Self {
        self.rejected.extend(surfaces);
        self
    }

    /// Whether to play. `is_local` says whether a local player controls an actor.
    pub fn passes(&self, call: Call<'_>, is_local: impl FnOnce(ActorId) -> bool) -> bool {
        let context = &call.params().context;
        let judged = if self.is_judged_on_target { Some(call.actor()) } else { context.instigator };
        let is_here = match self.locality {
            Locality::Always => true,
            Locality::LocalOnly => judged.is_some_and(is_local),
            Locality::NonLocal => !judged.is_some_and(is_local),
        };
        let surface = context.hit.and_then(|hit| hit.surface);
        let is_in = |list: &[Tag]| surface.is_some_and(|hit| list.iter().any(|&t| hit.matches(t)));
        is_here
            && (self.allowed.is_empty() || is_in(&self.allowed))
            && !is_in(&self.rejected)
            && (self.chance >= 1.0 || call.random() < self.chance)
    }
}
