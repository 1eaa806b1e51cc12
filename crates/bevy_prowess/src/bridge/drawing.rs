//! Drawing between ticks, and hiding the jumps that corrections make.

use bevy::prelude::*;
use prowess::{ActorRef, Role};

use super::units::{Pose, Transforms};
use crate::sets::TickSchedule;
use crate::tick::Hook;
use crate::{Simulation, TransformBridge};

/// A correction's offset falls by a factor of e this many times a second.
const EASING_RATE: f32 = 12.0;
/// The same, for the gap between another's projectile and its newest place.
const CHASING_RATE: f32 = 25.0;
/// In metres. A smaller offset is dropped, so that a body at rest stops changing.
const LEAST_OFFSET: f32 = 1e-4;

#[derive(Component)]
pub(super) struct Track {
    /// What its `Transform` said when the plugin last touched it. Anything else is the game's doing.
    pub(super) seen: Pose,
    /// The true pose, and that of the tick before.
    pose: Pose,
    before: Pose,
    /// From the true place to where it would be without the last corrections.
    offset: Vec3,
    /// Where it was last drawn.
    shown: Vec3,
    /// Where it was before the correction that is under way.
    uncorrected: Option<Vec3>,
}

impl Track {
    pub(super) fn new(pose: Pose, seen: Pose) -> Self {
        Self { seen, pose, before: pose, offset: Vec3::ZERO, shown: pose.place, uncorrected: None }
    }

    pub(super) fn is_followed(&self) -> bool {
        self.pose.rotation.is_none()
    }

    pub(super) fn load(&mut self, pose: Pose, seen: Pose) {
        (self.pose, self.seen) = (pose, seen);
    }

    /// What the game does to a drawn `Transform` has been shown already, so it is not blended.
    pub(super) fn take_edit(
        &mut self,
        seen: Pose,
        place: Option<Vec3>,
        is_turned: bool,
        is_drawn: bool,
    ) {
        self.seen = seen;
        if let Some(place) = place {
            self.before.place += if is_drawn { place - self.pose.place } else { Vec3::ZERO };
            self.pose.place = place;
        }
        if is_turned {
            self.pose.rotation = seen.rotation;
            self.before.rotation = if is_drawn { seen.rotation } else { self.before.rotation };
        }
    }

    /// The true place that the game means by moving the `Transform` to `now`, while the actor is at
    /// `stored`. A small step from a drawn place is added, so that it undoes nothing of a dash.
    pub(super) fn meant_place(&self, now: Vec3, stored: Vec3, snap_distance: f32) -> Vec3 {
        let is_step = self.seen.place.distance(now) <= snap_distance;
        let is_apart = self.seen.place.distance(stored) > LEAST_OFFSET;
        if is_step && is_apart { stored + (now - self.seen.place) } else { now }
    }
}

pub(super) fn set_up(app: &mut App) {
    let each = |change: fn(&mut Track)| {
        move |mut tracks: Query<&mut Track>| tracks.iter_mut().for_each(|mut it| change(&mut it))
    };
    Hook::Advance.add(app, each(|track| track.before = track.pose));
    Hook::Rewind.add(app, each(|track| track.uncorrected = Some(track.pose.place)));
    Hook::CaughtUp.add(
        app,
        each(|track| {
            track.offset +=
                track.uncorrected.take().map_or(Vec3::ZERO, |old| old - track.pose.place);
        }),
    );
    Hook::Draw.add(app, draw);
}

fn draw(
    simulation: Res<Simulation>,
    schedule: Res<TickSchedule>,
    (time, fixed): (Res<Time>, Option<Res<Time<Fixed>>>),
    mut transforms: Transforms,
    mut tracks: Query<(Entity, &mut Track)>,
) {
    let fixed = fixed.filter(|_| schedule.is_fixed()).map(|fixed| fixed.overstep_fraction());
    let fraction = simulation.tick_fraction().or(fixed).unwrap_or(1.0);
    let (kept, snap) = ((-EASING_RATE * time.delta_secs()).exp(), transforms.bridge.snap_distance);
    let is_all_own = !simulation.may_have_replicas();
    for (entity, mut track) in &mut tracks {
        if is_all_own && track.before == track.pose {
            continue;
        }
        // Another's projectile appears and bursts as soon as that is known, so it must not lag.
        let remote = match simulation.actor(entity).is_ok_and(is_remote_projectile) {
            true => {
                let share = 1.0 - (-CHASING_RATE * time.delta_secs()).exp();
                Some(Pose { place: track.shown, ..track.pose }.blend(track.pose, share, snap))
            }
            false => in_the_past(&simulation, &transforms.bridge, entity),
        };
        let is_eased = remote.is_none() && (LEAST_OFFSET..=snap).contains(&track.offset.length());
        track.offset = if is_eased { track.offset * kept } else { Vec3::ZERO };
        let mut pose = remote.unwrap_or_else(|| track.before.blend(track.pose, fraction, snap));
        pose.place += track.offset;
        if pose != track.pose && !transforms.is_carried(entity) {
            track.seen = transforms.write(entity, pose).unwrap_or(track.seen);
        }
        track.shown = pose.place;
    }
}

fn is_remote_projectile(actor: ActorRef<'_>) -> bool {
    actor.role() == Role::Replica
        && actor.summoner().is_some()
        && actor.attributes().next().is_none()
}

/// Where another's actor is at the moment that a client shows.
#[cfg(feature = "net")]
fn in_the_past(simulation: &Simulation, bridge: &TransformBridge, entity: Entity) -> Option<Pose> {
    let sample = simulation.as_client()?.sample(simulation.id(entity)?)?;
    let [from, to] = [sample.from, sample.to].map(|state| {
        let followed = bridge.sources.iter().find_map(|source| source.of_snapshot(state));
        let rotation = followed.is_none().then(|| super::rotation_in(|key| state.host_state(key)));
        Some(Pose { place: followed.or(state.position())?, rotation })
    });
    Some(from.or(to)?.blend(to?, sample.fraction, bridge.snap_distance))
}

#[cfg(not(feature = "net"))]
fn in_the_past(_: &Simulation, _: &TransformBridge, _: Entity) -> Option<Pose> {
    None
}
