//! Recent states of actors, for interpolation on clients and lag compensation on servers.

use std::collections::VecDeque;
use std::sync::Arc;

use prowess::{ActorId, ActorSnapshot, Vec3};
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
    /// The moment lies before the first state that was sent, which both are. The client may not
    /// have had the actor yet.
    pub is_early: bool,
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

/// An actor as one frame showed it. A server keeps the whole state only where rules ask for that.
#[derive(Clone)]
pub(crate) struct Seen {
    pub(crate) place: Option<Vec3>,
    pub(crate) state: Option<Arc<ActorSnapshot>>,
}

/// When a state was sent, in ticks.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(crate) tick: u64,
    /// Between checkpoints.
    pub(crate) interval: u64,
    /// For how many checkpoints it had been held back.
    pub(crate) waited: u64,
    /// The tick of the frame before.
    pub(crate) previous: u64,
    /// No earlier moment will be asked for.
    pub(crate) oldest: f64,
}

#[derive(Clone)]
struct Keyframe {
    sent: u64,
    /// The tick that it is shown at.
    shown: f64,
    seen: Seen,
}

/// Recent states of actors, as one client has them. A server builds the same from what it sends.
#[derive(Clone, Default)]
pub(crate) struct History(FxHashMap<ActorId, VecDeque<Keyframe>>);

impl History {
    pub(crate) fn add(&mut self, actor: ActorId, seen: Seen, arrival: Arrival) {
        let Arrival { tick: sent, interval, waited, previous, oldest } = arrival;
        let keyframes = self.0.entry(actor).or_default();
        let mut shown = sent as f64;
        if let Some(last) = keyframes.back() {
            // An actor that updates rarely is shown later, so that its next state is there in time.
            let delay = waited.saturating_mul(interval) as f64;
            shown = (shown + delay).max(last.shown + interval as f64 / 2.0);
            // What may have been drawn already must not change. A long gap more likely means that
            // nothing happened than that many frames were lost.
            let still = previous.max(sent.saturating_sub(3 * interval)) as f64;
            if last.shown < still {
                keyframes.push_back(Keyframe { shown: still, ..last.clone() });
            }
        }
        keyframes.push_back(Keyframe { sent, shown, seen });
        while keyframes.len() > STATES_KEPT || keyframes.get(1).is_some_and(|it| it.shown <= oldest)
        {
            keyframes.pop_front();
        }
    }

    /// Takes out what a frame held that never arrived.
    pub(crate) fn lose(&mut self, actor: ActorId, sent: u64) {
        self.0.get_mut(&actor).into_iter().for_each(|all| all.retain(|it| it.sent != sent));
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        self.0.remove(&actor);
    }

    fn around(&self, actor: ActorId, tick: f64) -> Option<(&Seen, &Seen, f32)> {
        let keyframes = self.0.get(&actor)?;
        let next = keyframes.partition_point(|it| it.shown <= tick);
        let from = keyframes.get(next.saturating_sub(1))?;
        let to = keyframes.get(next).or(keyframes.back())?;
        let span = to.shown - from.shown;
        Some((
            &from.seen,
            &to.seen,
            if span > 0.0 { ((tick - from.shown) / span) as f32 } else { 0.0 },
        ))
    }

    pub(crate) fn sample(&self, actor: ActorId, tick: f64) -> Option<Sample<'_>> {
        let (from, to, fraction) = self.around(actor, tick)?;
        let is_early = self.0.get(&actor)?.front()?.shown > tick;
        Some(Sample { from: from.state.as_ref()?, to: to.state.as_ref()?, fraction, is_early })
    }

    pub(crate) fn place(&self, actor: ActorId, tick: f64) -> Option<Vec3> {
        let (from, to, fraction) = self.around(actor, tick)?;
        Some(from.place?.lerp(to.place?, fraction))
    }
}
