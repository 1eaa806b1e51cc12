//! The components that carry an actor.

use bevy::prelude::*;
use bevy_prowess::prowess::replication::{Audience, Codec};
use bevy_prowess::prowess::{ActorId, ActorRef, World};
use bevy_replicon::prelude::{AppVisibilityExt, VisibilityFilter};
use bevy_replicon::server::visibility::registry::FilterRegistry;
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};

/// What anyone may see of an actor.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PublicView {
    pub(crate) actor: ActorId,
    /// The actor that it is predicted and reported with: itself, or its first summoner.
    pub(crate) root: ActorId,
    /// The world's tick less lightyear's.
    pub(crate) tick_offset: i64,
    pub(crate) bytes: Vec<u8>,
}

/// A digest of the content and the host's types that an actor's views were written with.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub(crate) fn of(world: &World) -> Self {
        Self(world.content().fingerprint() ^ world.view().host_fingerprint())
    }
}

/// All that a client predicts of one of its actors and that one's summons, in the order of their ids.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnViews(pub(crate) Vec<(ActorId, Vec<u8>)>);

impl OwnViews {
    pub(crate) fn of<'a>(codec: &mut Codec, actors: impl Iterator<Item = ActorRef<'a>>) -> Self {
        Self(
            actors
                .map(|it| (it.id(), codec.encode_actor(it, Audience::Predictor).into()))
                .collect(),
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SentEvent {
    /// The first of lightyear's ticks whose state follows it.
    pub(crate) tick: Tick,
    /// The root of the actor whose client may have predicted it, and its cause.
    pub(crate) predicted_by: Option<(ActorId, u64)>,
    pub(crate) bytes: Vec<u8>,
}

/// The latest events of an actor and its summons, oldest first. As state, they are seen by whoever sees
/// the entity, and outlast a lost packet.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecentEvents<const IS_OWN: bool>(pub(crate) Vec<SentEvent>);

/// Stands in for an actor that is gone, for as long as its [`RecentEvents`] are kept.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tombstone {
    pub(crate) actor: ActorId,
    pub(crate) root: ActorId,
    /// The first of lightyear's ticks whose state lacks the actor.
    pub(crate) tick: Tick,
}

/// The link of the one client that is sent an entity's private components.
#[derive(Component, PartialEq)]
#[component(immutable)]
pub(crate) struct Owner(pub(crate) Entity);

impl VisibilityFilter for Owner {
    type ClientComponent = RemoteId;
    type Scope = (OwnViews, RecentEvents<true>);

    fn is_visible(&self, client: Entity, _: Option<&RemoteId>) -> bool {
        self.0 == client
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.component::<PublicView>().replicate();
    app.component::<Fingerprint>().replicate();
    app.component::<Tombstone>().replicate();
    app.component::<OwnViews>().replicate().predict();
    app.component::<RecentEvents<false>>().replicate();
    app.component::<RecentEvents<true>>().replicate();
    // Only a server has it.
    if app.world().contains_resource::<FilterRegistry>() {
        app.add_visibility_filter::<Owner>();
    }
}
