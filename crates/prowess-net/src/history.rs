//! Recent states of actors, for interpolation on clients and lag compensation on servers.

use std::collections::VecDeque;
use std::sync::Arc;

use prowess::{ActorId, ActorRef, ActorSnapshot, Vec3};
use rustc_hash::FxHashMap;

/// A value that can be blended, for showing state between two updates.
pub trait Interpolate {
    /// The value `fraction` of the way from this one to `to`.
    #[must_use]
    fn interpolate(&self, to: &Self, fraction: f32) -> Self;
}

impl Interpolate for f32 {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        self + (to - self) * fraction
    }
}

impl Interpolate for f64 {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        self + (to - self) * Self::from(fraction)
    }
}

impl Interpolate for Vec3 {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        self.lerp(*to, fraction)
    }
}

/// The two states of an actor that lie on either side of the moment being shown.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample<'a> {
    /// The earlier state.
    pub from: &'a ActorSnapshot,
    /// The later state. It is the same as `from` if none has come: nothing is extrapolated.
    pub to: &'a ActorSnapshot,
    /// How far the moment lies between them, from 0 to 1.
    pub fraction: f32,
}

impl<'a> Sample<'a> {
    /// Blends whatever `read` takes from the two states. If only one has it, it is that one's.
    pub fn blend<T: Interpolate>(self, read: impl Fn(&'a ActorSnapshot) -> Option<T>) -> Option<T> {
        match (read(self.from), read(self.to)) {
            (Some(from), Some(to)) => Some(from.interpolate(&to, self.fraction)),
            (from, to) => from.or(to),
        }
    }
}

/// Far more than any sensible delay needs. It bounds memory if the game stops updating the client.
const STATES_KEPT: usize = 256;

/// Recent states of actors. It is attached to the world, so that rules can rewind.
#[derive(Clone, Default)]
pub(crate) struct StateHistory {
    states: FxHashMap<ActorId, VecDeque<(u64, Arc<ActorSnapshot>)>>,
    /// The last expired state, kept to reuse its memory.
    spare: Option<Arc<ActorSnapshot>>,
}

impl StateHistory {
    /// Edits a world's history, and attaches one first if it has none.
    pub(crate) fn edit(world: &mut prowess::World, change: impl FnOnce(&mut Self)) {
        if world.attached_mut::<Self>().is_none() {
            world.attach(Self::default());
        }
        if let Some(history) = world.attached_mut() {
            change(history);
        }
    }

    /// A snapshot of the actor, to pass to [`add`](Self::add).
    pub(crate) fn copy_of(&mut self, actor: ActorRef<'_>) -> Arc<ActorSnapshot> {
        let Some(mut state) = self.spare.take() else { return Arc::new(actor.snapshot()) };
        actor.snapshot_into(Arc::make_mut(&mut state));
        state
    }

    /// `unchanged_until` is the last tick at which the previous state is assumed to be still valid.
    pub(crate) fn add(
        &mut self,
        tick: u64,
        state: Arc<ActorSnapshot>,
        unchanged_until: u64,
        view_tick: f64,
    ) {
        let states = self.states.entry(state.id()).or_default();
        if let Some((_, old)) = states.back().filter(|(since, _)| *since < unchanged_until) {
            states.push_back((unchanged_until, old.clone()));
        }
        states.push_back((tick, state));
        while states.len() > STATES_KEPT
            || states.get(1).is_some_and(|(next, _)| *next as f64 <= view_tick)
        {
            self.spare = states.pop_front().map(|(_, state)| state);
        }
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        self.states.remove(&actor);
    }

    pub(crate) fn sample(&self, actor: ActorId, view_tick: f64) -> Option<Sample<'_>> {
        let states = self.states.get(&actor)?;
        let next = states.partition_point(|(tick, _)| *tick as f64 <= view_tick);
        let (start, from) = states.get(next.saturating_sub(1))?;
        let (end, to) = states.get(next).or(states.back())?;
        let fraction =
            if end > start { (view_tick - *start as f64) / (end - start) as f64 } else { 0.0 };
        Some(Sample { from, to, fraction: fraction as f32 })
    }
}
