//! Which enemies a player may be sent: those that it can hear or see, or is about to see.

use prowess::{ActorRef, Attitude, Time, Vec3};
use prowess_net::Peer;

use crate::geometry::{Scenery, scenery};
use crate::items::Pad;
use crate::movement::{self, Controls, Motion};
use crate::pawns::{Body, Life, Pawn};
use crate::weapons::WeaponState;

/// In metres: how far footsteps and shots carry.
const FOOTSTEPS: f32 = 6.0;
const GUNFIRE: f32 = 40.0;
/// A shot is heard for longer than the server takes to ask again.
const ECHO: Time = Time::from_units(Time::UNITS_PER_SECOND / 4);
/// The seconds from one question to the next, and until its answer is on screen.
const ASKING: f32 = 0.2;
/// In metres: how far a jump lifts a pawn, and how far a dash may carry one unannounced.
const JUMP: f32 = 1.0;
const DASH: f32 = 2.5;
/// In metres: how high a pad's offer floats, and how far out and up from the eyes a death camera goes.
const PAD: f32 = 1.0;
const DEATH_CAMERA: [f32; 2] = [4.5, 1.5];
/// How often the space between two lines is halved in search of a gap. That finds one of about 15 cm.
const HALVINGS: u32 = 5;

pub(crate) fn is_perceived(peer: Peer<'_>, other: ActorRef<'_>) -> bool {
    let world = other.world();
    let pad = other.get::<Pad>().and_then(|pad| pad.site(world.content()));
    // A game's own fixtures are not a player's secret.
    if pad.is_none() && other.get::<Pawn>().is_none() && other.summoner().is_none() {
        return true;
    }
    let Some(place) = pad.map(|site| site.at + Vec3::Y * PAD).or(other.position()) else {
        return false;
    };
    let own = peer.actors.iter().filter_map(|&id| world.actor(id).ok());
    own.filter(|pawn| pawn.get::<Pawn>().is_some()).any(|pawn| {
        let Some(eye) = movement::eye(pawn) else { return false };
        let (player, distance) = (pawn.owner_or_self(), eye.distance(place));
        distance <= FOOTSTEPS
            || player.attitude_to(other.owner_or_self()) == Attitude::Ally
            || distance <= GUNFIRE && has_just_fired(other.owner_or_self())
            || may_see(
                pawn,
                other,
                [eye, place],
                (peer.round_trip + peer.input_buffer).as_secs_f32(),
            )
    })
}

fn has_just_fired(player: ActorRef<'_>) -> bool {
    let fired_at = player.get::<WeaponState>().and_then(|state| state.gun?.fired_at);
    fired_at.is_some_and(|at| player.own_time() - at <= ECHO)
}

fn velocity(pawn: ActorRef<'_>) -> Vec3 {
    pawn.get::<Motion>().map_or(Vec3::ZERO, |motion| motion.velocity)
}

/// How far a pawn may get in `seconds`, with its own width.
fn reach(pawn: ActorRef<'_>, seconds: f32) -> f32 {
    let speed = velocity(pawn).length();
    Body::of(pawn).map_or(1.0, |body| body.radius + speed.max(body.walk_speed) * seconds)
}

/// As far `by` from `from` as the scenery allows.
fn lean(scenery: &dyn Scenery, from: Vec3, by: Vec3) -> Vec3 {
    let wall = scenery.blocker(from, from + by, None).and_then(|_| scenery.trace(from, from + by));
    from + by * wall.map_or(1.0, |wall| wall.fraction * 0.98)
}

/// A line of sight, and a part of the scenery that is in its way.
#[derive(Clone, Copy)]
struct Blocked {
    line: [Vec3; 2],
    part: u32,
}

impl Blocked {
    fn find(scenery: &dyn Scenery, line: [Vec3; 2], likely: Option<u32>) -> Option<Self> {
        scenery.blocker(line[0], line[1], likely).map(|part| Self { line, part })
    }

    /// Whether a line between the two is clear, as one between two crates is. A part that blocks both
    /// is taken to block all of those.
    fn has_gap_to(self, other: Self, scenery: &dyn Scenery, halvings: u32) -> bool {
        let is_covered = self.part == other.part
            || Self::find(scenery, self.line, Some(other.part))
                .is_some_and(|it| it.part == other.part);
        if is_covered || halvings == 0 {
            return false;
        }
        let line = [0, 1].map(|end| self.line[end].midpoint(other.line[end]));
        Self::find(scenery, line, Some(self.part)).is_none_or(|middle| {
            self.has_gap_to(middle, scenery, halvings - 1)
                || middle.has_gap_to(other, scenery, halvings - 1)
        })
    }
}

/// Tries the lines between the places that the two may reach before the client would know. The viewer
/// is predicted `lead` seconds ahead, and looks through a camera behind it.
fn may_see(pawn: ActorRef<'_>, other: ActorRef<'_>, [eye, head]: [Vec3; 2], lead: f32) -> bool {
    let scenery = scenery(pawn.world());
    let Some(direct) = Blocked::find(scenery, [eye, head], None) else { return true };
    let ahead = (head - eye).with_y(0.0).normalize_or(Vec3::X);
    let (aside, up) = (ahead.cross(Vec3::Y), Vec3::Y * JUMP);
    let feet = other.get::<Motion>().map_or(head, |motion| motion.position + Vec3::Y * 0.2);
    let (top, width) = (lean(scenery, head, up), reach(other, ASKING));
    let [left, right] = [width, -width].map(|by| lean(scenery, head, aside * by));
    let is_open = |line| {
        Blocked::find(scenery, line, Some(direct.part))
            .is_none_or(|outer| direct.has_gap_to(outer, scenery, HALVINGS))
    };
    let sees_from = |from| [left, right, top, feet].into_iter().any(|to| is_open([from, to]));

    let offset = Body::of(pawn).map_or(Vec3::ZERO, |body| body.camera_offset);
    let controls = Controls::of(pawn.owner_or_self()).unwrap_or_default();
    let camera = controls.yaw().right() * offset.x + Vec3::Y * offset.y - controls.aim() * offset.z;
    let stride = reach(pawn, lead + ASKING) + DASH;
    let ways = [aside * stride, -aside * stride, ahead * stride, up, camera];
    let is_dying = pawn.get::<Pawn>().is_some_and(|pawn| pawn.life != Life::Alive);
    let [out, rise] = DEATH_CAMERA;
    let around = [aside, -aside, ahead, -ahead].map(|way| way * out + Vec3::Y * rise);
    let mut ways = ways.into_iter().chain(around.into_iter().filter(|_| is_dying));
    if ways.any(|by| sees_from(lean(scenery, eye, by))) {
        return true;
    }
    // A narrow gap may lie only on the courses that the two are on. The other is drawn in the past.
    let onward = lean(scenery, eye, velocity(pawn) * (lead + ASKING));
    let course = [ASKING, -ASKING].map(|seconds| velocity(other) * seconds);
    course
        .into_iter()
        .any(|by| [head, feet].into_iter().any(|to| is_open([onward, lean(scenery, to, by)])))
}
