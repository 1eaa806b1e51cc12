//! Drawing between ticks, and hiding the jumps that corrections make.

use bevy::prelude::*;

use super::units::{Pose, Transforms};
use crate::sets::TickSchedule;
use crate::tick::Hook;
use crate::{Simulation, TransformBridge};

/// A correction's offset falls by a factor of e this many times a second.
const EASING_RATE: f32 = 12.0;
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
    /// Where it was before the correction that is under way.
    uncorrected: Option<Vec3>,
    /// Its `Transform` holds what is drawn.
    is_drawn: bool,
}

impl Track {
    pub(super) fn new(pose: Pose, seen: Pose) -> Self {
        Self { seen, pose, before: pose, offset: Vec3::ZERO, uncorrected: None, is_drawn: false }
    }

    pub(super) fn is_followed(&self) -> bool {
        self.pose.rotation.is_none()
    }

    pub(super) fn load(&mut self, pose: Pose, seen: Pose) {
        (self.pose, self.seen, self.is_drawn) = (pose, seen, false);
    }

    /// What the game does to a drawn `Transform` has been shown already, so it is not blended.
    pub(super) fn take_edit(&mut self, now: Pose, is_moved: bool, is_turned: bool) {
        self.seen = now;
        if self.is_drawn && is_moved {
            (self.before.place, self.offset) = (now.place, Vec3::ZERO);
        }
        if self.is_drawn && is_turned {
            self.before.rotation = now.rotation;
        }
        self.pose.place = if is_moved { now.place } else { self.pose.place };
        self.pose.rotation = if is_turned { now.rotation } else { self.pose.rotation };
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
    for (entity, mut track) in &mut tracks {
        let remote = in_the_past(&simulation, &transforms.bridge, entity);
        let is_eased = remote.is_none() && (LEAST_OFFSET..=snap).contains(&track.offset.length());
        track.offset = if is_eased { track.offset * kept } else { Vec3::ZERO };
        let mut pose = remote.unwrap_or_else(|| track.before.blend(track.pose, fraction, snap));
        pose.place += track.offset;
        if pose != track.pose {
            track.seen = transforms.write(entity, pose).unwrap_or(track.seen);
        }
        track.is_drawn = true;
    }
}

/// Where another's actor is at the moment that a client shows.
#[cfg(feature = "net")]
fn in_the_past(simulation: &Simulation, bridge: &TransformBridge, entity: Entity) -> Option<Pose> {
    let sample = simulation.as_client()?.sample(simulation.id(entity)?)?;
    let [from, to] = [sample.from, sample.to].map(|state| {
        let followed = bridge.sources.iter().find_map(|source| source.of_snapshot(state));
        let rotation =
            followed.is_none().then(|| state.host_state(super::rotation_key()).unwrap_or_default());
        Some(Pose { place: followed.or(state.position())?, rotation })
    });
    Some(from.or(to)?.blend(to?, sample.fraction, bridge.snap_distance))
}

#[cfg(not(feature = "net"))]
fn in_the_past(_: &Simulation, _: &TransformBridge, _: Entity) -> Option<Pose> {
    None
}
