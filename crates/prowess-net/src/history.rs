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
#[derive(Clone, Copy)]
pub(crate) struct Seen<S> {
    pub(crate) place: Option<Vec3>,
    pub(crate) state: Option<S>,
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
}

impl Arrival {
    /// The ticks between which the actor moves to this state, from one that was shown at `last`.
    #[inline]
    pub(crate) fn ticks_after(&self, last: Option<f64>) -> [f64; 2] {
        let Self { tick, interval, waited, previous } = *self;
        let Some(last) = last else { return [tick as f64; 2] };
        // What may have been drawn already must not change. A long gap more likely means that
        // nothing happened than that many frames were lost.
        let still = previous.max(tick.saturating_sub(3 * interval)) as f64;
        // An actor that updates rarely is shown later, so that its next state is there in time.
        let delayed = tick as f64 + waited.saturating_mul(interval) as f64;
        [last.max(still), delayed.max(last + interval as f64 / 2.0)]
    }
}

/// What lies on either side of a moment on a client's screen.
pub(crate) struct Span<'a> {
    pub(crate) ends: [Seen<&'a ActorSnapshot>; 2],
    pub(crate) fraction: f32,
    pub(crate) is_early: bool,
}

impl<'a> Span<'a> {
    pub(crate) fn at_rest(seen: Seen<&'a ActorSnapshot>) -> Self {
        Self { ends: [seen; 2], fraction: 0.0, is_early: false }
    }

    pub(crate) fn between(
        ends: [Seen<&'a ActorSnapshot>; 2],
        [from, to]: [f64; 2],
        tick: f64,
    ) -> Self {
        Self { ends, fraction: ((tick - from) / (to - from)) as f32, is_early: false }
    }

    pub(crate) fn sample(self) -> Option<Sample<'a>> {
        let Self { ends: [from, to], fraction, is_early } = self;
        Some(Sample { from: from.state?, to: to.state?, fraction, is_early })
    }

    pub(crate) fn place(self) -> Option<Vec3> {
        Some(self.ends[0].place?.lerp(self.ends[1].place?, self.fraction))
    }
}

#[derive(Clone)]
struct Keyframe {
    /// The tick that it is shown at.
    shown: f64,
    seen: Seen<Arc<ActorSnapshot>>,
}

impl Keyframe {
    fn seen(&self) -> Seen<&ActorSnapshot> {
        Seen { place: self.seen.place, state: self.seen.state.as_deref() }
    }
}

/// Recent states of actors, on a client.
#[derive(Clone, Default)]
pub(crate) struct History(FxHashMap<ActorId, VecDeque<Keyframe>>);

impl History {
    /// No tick before `oldest` will be asked for.
    pub(crate) fn add(
        &mut self,
        actor: ActorId,
        seen: Seen<Arc<ActorSnapshot>>,
        arrival: Arrival,
        oldest: f64,
    ) {
        let keyframes = self.0.entry(actor).or_default();
        let [still, shown] = arrival.ticks_after(keyframes.back().map(|last| last.shown));
        if let Some(last) = keyframes.back().filter(|last| last.shown < still) {
            keyframes.push_back(Keyframe { shown: still, ..last.clone() });
        }
        keyframes.push_back(Keyframe { shown, seen });
        while keyframes.len() > STATES_KEPT || keyframes.get(1).is_some_and(|it| it.shown <= oldest)
        {
            keyframes.pop_front();
        }
    }

    pub(crate) fn remove(&mut self, actor: ActorId) {
        self.0.remove(&actor);
    }

    pub(crate) fn span(&self, actor: ActorId, tick: f64) -> Option<Span<'_>> {
        let keyframes = self.0.get(&actor)?;
        let next = keyframes.partition_point(|it| it.shown <= tick);
        let from = keyframes.get(next.saturating_sub(1))?;
        Some(match keyframes.get(next).filter(|_| next > 0) {
            Some(to) => Span::between([from.seen(), to.seen()], [from.shown, to.shown], tick),
            None => Span { is_early: next == 0, ..Span::at_rest(from.seen()) },
        })
    }
}
