//! Lag compensation: judging a client's action against the world as that client saw it.
//!
//! A client shows other actors a little in the past, and sends its *view time*, the moment that it
//! was rendering, with its input. The server keeps what it has sent to each client, so both know
//! what was on that screen. The built-in searches and projectiles use the places in that. For a
//! game's own state, [`ServerOptions::with_rewind`](crate::ServerOptions::with_rewind) picks what is
//! kept, and a rule calls [`seen_by`].
//!
//! The server replaces a view time that does not fit the client's measured latency.

use prowess::replication::Rewind;
use prowess::{ActorId, ActorRef, Registry, Role, Time, Vec3, World};
use rustc_hash::FxHashMap;

use crate::history::{History, Span};
use crate::sent::Sent;
use crate::{ClientId, Sample};

/// How far back an actor may be rewound, unless a game chooses otherwise.
pub const DEFAULT_LIMIT: Time = Time::from_units(Time::UNITS_PER_SECOND / 2);

/// Does nothing. Programs for 0.1.0 call it.
pub fn register(_: &mut Registry) {}

/// What a client has of other actors.
#[derive(Clone, Default)]
pub(crate) struct Screen {
    pub(crate) history: History,
    /// The server's tick that it was rendering, for the tick in hand.
    pub(crate) view_tick: Option<f64>,
}

/// It is attached to the world, so that rules can rewind. A client has its own screen, and a server
/// the rest.
#[derive(Clone, Default)]
pub(crate) struct Screens {
    pub(crate) own: Screen,
    pub(crate) sent: Sent,
    pub(crate) view_ticks: FxHashMap<ClientId, f64>,
    pub(crate) viewers: FxHashMap<ActorId, ClientId>,
}

impl Screens {
    /// With `rewinds_places`, the built-in searches and projectiles use them.
    pub(crate) fn attach(world: &mut World, rewinds_places: bool) {
        world.attach(Self::default());
        world.attach(Rewind::new(rewinds_places.then_some(place_seen_by)));
    }

    pub(crate) fn edit(world: &mut World, change: impl FnOnce(&mut Self)) {
        world.attached_mut().map(change);
    }

    pub(crate) fn sent(world: &World) -> Option<&Sent> {
        Some(&world.view().attached::<Self>()?.sent)
    }

    /// Takes what a server has sent out of its world, for as long as `work` reads that.
    pub(crate) fn with_sent(world: &mut World, work: impl FnOnce(&World, &mut Sent)) {
        let screens = world.attached_mut::<Self>();
        let mut sent = screens.map(|it| std::mem::take(&mut it.sent)).unwrap_or_default();
        work(world, &mut sent);
        Self::edit(world, |screens| screens.sent = sent);
    }
}

/// What `viewer`'s client shows of `other`.
fn span_seen_by(viewer: ActorRef<'_>, other: ActorId, limit: Time) -> Option<Span<'_>> {
    let (world, screens) = (viewer.world(), viewer.world().attached::<Screens>()?);
    let earliest =
        world.tick() as f64 - limit.seconds() * f64::from(world.tick_rate().per_second());
    match viewer.role() {
        Role::Predicted => screens.own.history.span(other, screens.own.view_tick?.max(earliest)),
        Role::Remote => {
            let Screens { sent, view_ticks, viewers, .. } = screens;
            let client = viewers.get(&viewer.id()).or_else(|| viewers.get(&viewer.credited()))?;
            let tick = view_ticks.get(client)?.max(earliest);
            sent.logs.get(client)?.span(sent.slots.get(other)?, tick, &sent.versions)
        }
        _ => None,
    }
}

fn place_seen_by(viewer: ActorRef<'_>, body: ActorId) -> Option<Vec3> {
    span_seen_by(viewer, body, DEFAULT_LIMIT)?.place()
}

/// The states of `other` around the view time of `viewer`'s client, but no more than
/// `limit` ago.
///
/// It is `None` if the current state applies: offline, for an actor with no client, and for one
/// with no history.
pub fn seen_by(viewer: ActorRef<'_>, other: ActorId, limit: Time) -> Option<Sample<'_>> {
    span_seen_by(viewer, other, limit)?.sample()
}
