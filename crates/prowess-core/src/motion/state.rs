use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MotionPath, MotionSpec};
use crate::clocks::Timebase;
use crate::effects::Spec;
use crate::save::{Loader, Saver, format};
use crate::store::{Recycled, blank};
use crate::targeting::Side;
use crate::{ActorRef, Content, Time};

/// A dash, push or pull that an actor is in the middle of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// In metres for each of the actor's own seconds.
    pub velocity: Vec3,
    /// The own time that it has left.
    pub remaining: Time,
    /// The part of that which is due, and which [`Space::displace`](crate::Space::displace) covers.
    pub step: Time,
    /// What it was asked to do.
    pub spec: MotionSpec,
}

/// Its times are the actor's own. It is blank while the actor is not being moved.
#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone, Default)]
pub(crate) struct MotionState {
    #[educe(Default = MotionSpec::new(MotionPath::Line(Vec3::ZERO), Time::ZERO))]
    pub(super) spec: MotionSpec,
    /// That of its latest step.
    pub(super) velocity: Vec3,
    /// How far it has been carried out.
    pub(super) since: Time,
    pub(super) until: Time,
    pub(super) stops_at: Option<Side>,
    pub(crate) on_impact: Recycled<Spec>,
}

blank!(MotionState);

impl MotionState {
    fn is_on(&self) -> bool {
        self.since < self.until
    }

    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        self.spec.validate().is_ok()
            && self.on_impact.iter().all(|spec| spec.validate(content).is_ok())
    }

    pub(crate) fn save(&self, saver: &Saver<'_>) -> Option<format::Motion> {
        let Self { spec, velocity, since, until, stops_at, on_impact } = self;
        self.is_on().then(|| format::Motion {
            spec: spec.save(),
            velocity: velocity.to_array(),
            since: saver.moment_on(Timebase::Own, *since),
            until: saver.moment_on(Timebase::Own, *until),
            stops_at: stops_at.map(|side| side.to_string()),
            on_impact: on_impact.iter().map(|spec| spec.save(saver)).collect(),
        })
    }

    pub(crate) fn load(saved: &format::Motion, loader: &mut Loader<'_>) -> Self {
        let format::Motion { spec, velocity, since, until, stops_at, on_impact } = saved;
        Self {
            spec: MotionSpec::load(spec, loader),
            velocity: (*velocity).into(),
            since: loader.moment_on(Timebase::Own, *since),
            until: loader.moment_on(Timebase::Own, *until),
            stops_at: stops_at.as_ref().map(|side| loader.word(side)),
            on_impact: Vec::from_iter(
                on_impact.iter().filter_map(|it| Spec::load_unapplied(it, loader)),
            )
            .into(),
        }
    }
}

/// # Motion
impl ActorRef<'_> {
    /// The dash, push or pull that it is in. A game's own movement should give way meanwhile.
    #[inline]
    pub fn motion(self) -> Option<Motion> {
        let state = self.state().extras.written()?.motion.written().filter(|it| it.is_on())?;
        let MotionState { spec, velocity, since, until, .. } = *state;
        let step = self.own_time().clamp(since, until) - since;
        Some(Motion { velocity, remaining: until - since, step, spec })
    }

    /// The own time at which its motion began.
    pub(crate) fn motion_start(self) -> Option<Time> {
        Some(self.state().extras.motion.until - self.motion()?.spec.length.max(Time::SHORTEST))
    }

    pub(crate) fn is_obstacle(self) -> bool {
        self.view.content.settings.obstacle.is_some_and(|tag| self.owner_or_self().has_tag(tag))
    }
}
