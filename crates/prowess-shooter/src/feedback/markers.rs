//! Hit markers: placed when a shot is predicted, and shown once the server agrees.

use prowess::replication::Status;
use prowess::*;

use super::Frame;
use crate::Kit;
use crate::weapons::Shot;

const FADE_SECONDS: f64 = 0.4;
/// Markers that are confirmed this close together are shown together.
const GROUP_SECONDS: f64 = 0.1;
/// Pending markers expire after this. No playable connection takes longer to send a verdict.
const VERDICT_TIMEOUT_SECONDS: f64 = 2.0;

/// A mark on the screen where a pellet hit someone whom the player may hurt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitMarker {
    /// The [`Shot::id`].
    pub shot: u16,
    /// The pellet's position among all those of the shot.
    pub pellet: u8,
    /// The pawn that it hit.
    pub pawn: ActorId,
    /// The part that it hit.
    pub surface: Option<Tag>,
    /// Where that was on the screen as the shot was fired.
    pub screen: [f32; 2],
    /// From 1, down to 0 as it fades.
    pub opacity: f32,
}

/// The markers of a shot that awaits its verdict.
#[derive(Clone, Debug)]
struct Batch {
    shot: u16,
    /// A notification has no body, so this is what tells which shot was cancelled.
    event: (EventId, Time),
    fired_at: Time,
    markers: Vec<HitMarker>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Markers {
    pending: Vec<Batch>,
    shown: Vec<HitMarker>,
    confirmed_at: Time,
}

impl Markers {
    pub(super) fn update(
        &mut self,
        frame: Frame<'_>,
        kit: &Kit,
        player: ActorId,
        project: impl Fn(Vec3) -> Option<[f32; 2]>,
    ) {
        self.pending
            .retain(|batch| (frame.now - batch.fired_at).seconds() < VERDICT_TIMEOUT_SECONDS);
        for event in frame.events.iter().filter(|event| event.actor == player) {
            let EventKind::Message { channel, detail, .. } = event.kind else { continue };
            let Some(shot) = frame.events.message(detail).and_then(Message::body::<Shot>) else {
                continue;
            };
            if channel == kit.shot_channel {
                // After a misprediction an id is used again.
                self.pending.retain(|batch| batch.shot != shot.id);
                let (event, markers) = ((event.id(), event.time), place(&shot, &project));
                self.pending.push(Batch { shot: shot.id, event, fired_at: frame.now, markers });
            } else if channel == kit.verdict_channel {
                self.apply_verdict(&shot, frame.now);
            }
        }
        for notification in frame
            .notifications
            .iter()
            .filter(|notification| notification.status == Status::Cancelled)
        {
            self.pending
                .retain(|batch| batch.event != (notification.event.id(), notification.event.time));
        }
    }

    fn apply_verdict(&mut self, verdict: &Shot, now: Time) {
        let Some(at) = self.pending.iter().position(|batch| batch.shot == verdict.id) else {
            return;
        };
        let mut markers = self.pending.remove(at).markers;
        markers.retain_mut(|marker| {
            let hit = verdict.hits.iter().find(|hit| hit.index == marker.pellet);
            let hit = hit.filter(|hit| hit.is_success && hit.pawn == marker.pawn);
            hit.map(|hit| marker.surface = hit.surface).is_some()
        });
        if markers.is_empty() {
            return;
        }
        if (now - self.confirmed_at).seconds() > GROUP_SECONDS {
            self.shown.clear();
        }
        self.shown.append(&mut markers);
        // A gun that fires faster than markers are cleared must not pile them up without end.
        self.shown.drain(..self.shown.len().saturating_sub(usize::from(u8::MAX)));
        self.confirmed_at = now;
    }

    pub(super) fn confirmed(&self, now: Time) -> impl Iterator<Item = HitMarker> {
        let opacity = (1.0 - (now - self.confirmed_at).seconds() / FADE_SECONDS).min(1.0) as f32;
        let visible = self.shown.iter().filter(move |_| opacity > 0.0);
        visible.map(move |&marker| HitMarker { opacity, ..marker })
    }

    pub(super) fn provisional(&self) -> impl Iterator<Item = HitMarker> {
        self.pending.iter().flat_map(|batch| &batch.markers).copied()
    }
}

fn place(shot: &Shot, project: impl Fn(Vec3) -> Option<[f32; 2]>) -> Vec<HitMarker> {
    let successes = shot.hits.iter().filter(|hit| hit.is_success);
    let markers = successes.filter_map(|hit| {
        let screen = project(*shot.ends.get(usize::from(hit.index))?)?;
        let (pellet, pawn, surface) = (hit.index, hit.pawn, hit.surface);
        Some(HitMarker { shot: shot.id, pellet, pawn, surface, screen, opacity: 1.0 })
    });
    markers.collect()
}
