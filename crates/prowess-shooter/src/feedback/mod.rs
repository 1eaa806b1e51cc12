//! What a player sees and hears of a fight, for any engine to draw and play.
//!
//! It runs outside the simulation, and changes nothing in it.
//!
//! ```
//! use prowess::{Time, World};
//! use prowess_shooter::Shooter;
//! use prowess_shooter::feedback::{Feedback, Frame, Signal};
//!
//! let mut world = World::new(Shooter::new().stock_content()?);
//! let mut feedback = Feedback::new(world.spawn().id());
//!
//! // Once a frame:
//! world.step();
//! let to_screen = |point: prowess::Vec3| Some([point.x, point.y]);
//! for signal in feedback.update(Frame::new(world.view(), world.events(), world.now()), to_screen) {
//!     if let Signal::Sound(sound) = signal {
//!         println!("play {sound:?}");
//!     }
//! }
//! world.clear_events();
//! for marker in feedback.markers() {
//!     println!("draw a cross at {:?}", marker.screen);
//! }
//! # Ok::<(), prowess::ContentError>(())
//! ```

mod damage;
mod deaths;
mod markers;

pub use damage::{NumberPop, Sound};
use deaths::DeathTracker;
pub use markers::HitMarker;
use markers::Markers;
use prowess::replication::Notification;
use prowess::{ActorId, ActorRef, Events, Time, Vec3, View};
use prowess_net::Client;

use crate::Kit;
use crate::movement::Angle;
use crate::pawns::Life;
use crate::weapons::Handling;

/// One machine's world, with its events since the last frame.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    world: View<'a>,
    events: &'a Events,
    notifications: &'a [Notification],
    now: Time,
}

impl<'a> Frame<'a> {
    /// Of an offline world, or a host's. `now` is on any clock that does not go back.
    pub fn new(world: View<'a>, events: &'a Events, now: Time) -> Self {
        Self { world, events, notifications: &[], now }
    }

    /// Of a client, whose events must be cleared afterwards.
    pub fn of_client(client: &'a Client, now: Time) -> Self {
        Self::new(client.world().view(), client.events(), now)
            .with_notifications(client.notifications())
    }

    /// Adds what became of earlier predictions.
    #[must_use]
    pub fn with_notifications(self, notifications: &'a [Notification]) -> Self {
        Self { notifications, ..self }
    }
}

/// Something to show or play once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Signal {
    /// The player dealt damage. The number stays among [`Feedback::pops`] until it expires.
    Pop(NumberPop),
    /// A non-positional sound.
    Sound(Sound),
    /// The player was hurt from this bearing: zero is ahead and more is further left, as for a yaw.
    DamageFrom(Angle),
    /// Any player's pawn reached this stage of its death. Each comes once, and in order.
    Life(ActorId, Life),
    /// A warning, for the log: a pawn has gone back to this earlier stage, as after a correction.
    /// The stages that were already reported are not reported again.
    StaleLife(ActorId, Life),
}

/// How wide to draw the crosshair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reticle {
    /// The full angle of the next shot's cone, in degrees.
    pub spread: f64,
    /// Whether the next shot has no spread at all.
    pub is_perfectly_steady: bool,
}

impl Reticle {
    /// The reticle of a player's equipped gun.
    pub fn of(player: ActorRef<'_>) -> Option<Self> {
        let (gun, ranged) = Handling::of(player)?;
        Some(Self { spread: gun.cone(ranged), is_perfectly_steady: gun.is_perfectly_steady })
    }
}

/// The feedback of one local player.
#[derive(Clone, Debug)]
pub struct Feedback {
    player: ActorId,
    pop_lifetime: Time,
    now: Time,
    signals: Vec<Signal>,
    pops: Vec<NumberPop>,
    markers: Markers,
    deaths: DeathTracker,
    reticle: Option<Reticle>,
}

impl Feedback {
    /// For a player, not its pawn.
    pub fn new(player: ActorId) -> Self {
        let (signals, pops, markers, deaths) = Default::default();
        let (pop_lifetime, now) = (Time::from_seconds(1.0), Time::ZERO);
        Self { player, pop_lifetime, now, signals, pops, markers, deaths, reticle: None }
    }

    /// How long a number stays: a second unless given.
    #[must_use]
    pub fn with_pop_lifetime(self, pop_lifetime: Time) -> Self {
        Self { pop_lifetime, ..self }
    }

    /// Takes in a frame, which must hold no event that an earlier one did, and gives its signals.
    ///
    /// `project` gives the place on the screen of a point in the world, or `None` if it is off it.
    pub fn update(
        &mut self,
        frame: Frame<'_>,
        project: impl Fn(Vec3) -> Option<[f32; 2]>,
    ) -> &[Signal] {
        self.now = frame.now;
        self.signals.clear();
        self.pops.retain(|pop| frame.now - pop.shown_at < self.pop_lifetime);
        self.reticle = frame.world.actor(self.player).ok().and_then(Reticle::of);
        if let Ok(kit) = Kit::of(frame.world.content()) {
            damage::report(frame, kit, self.player, &mut self.signals);
            self.markers.update(frame, kit, self.player, project);
            self.deaths.update(frame.world, &mut self.signals);
        }
        self.pops.extend(self.signals.iter().filter_map(|signal| match signal {
            Signal::Pop(pop) => Some(pop.clone()),
            _ => None,
        }));
        &self.signals
    }

    /// The damage numbers that have not expired, oldest first.
    pub fn pops(&self) -> &[NumberPop] {
        &self.pops
    }

    /// The hits on the screen that the server has confirmed.
    pub fn markers(&self) -> impl Iterator<Item = HitMarker> {
        self.markers.confirmed(self.now)
    }

    /// The hits on the screen that the server has yet to judge, for a game that shows them at once.
    pub fn provisional_markers(&self) -> impl Iterator<Item = HitMarker> {
        self.markers.provisional()
    }

    /// The crosshair, if the player has a gun in its hands.
    pub fn reticle(&self) -> Option<Reticle> {
        self.reticle
    }
}

impl std::fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Frame").field("now", &self.now).finish_non_exhaustive()
    }
}
