//! The events that observers can receive.
//!
//! Each writeback refreshes the mirrors, and then triggers in this order: [`ActorSpawned`], the
//! other entity events as they happened, [`PredictionChanged`], [`EventBatch`], the cue handlers,
//! and [`ActorDespawned`]. Observers may command the simulation, and get the resulting events at
//! the next writeback. A kind of event that has no observer costs nothing.

mod forward;
mod kinds;

use bevy::prelude::*;
pub(crate) use forward::Forwarder;
pub use kinds::*;
use prowess::replication::Status;
use prowess::save::Migration;
use prowess::{ActorId, Cue, GameplayEvent};

pub use crate::batch::EventBatch;

/// A [`Simulation`](crate::Simulation) has started, and actors that waited for it are spawned.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SimulationStarted;

/// The simulation that has just started was loaded from a save with
/// [predicted components](crate::PredictAppExt::predict) that could not be restored.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ComponentsDropped {
    /// Which, and why. It has been logged.
    pub migration: Migration,
}

/// The simulation has moved to new [content](crate::LoadedContent), so ids from before are stale.
///
/// Mirrors, and resources [made from content](crate::ContentAppExt), are already up to date.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct ContentReloaded {
    /// What could not be carried over. It has been logged.
    pub migration: Migration,
}

/// An actor is new, whether the game, a rule or a server spawned it. Add its visuals here.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActorSpawned {
    /// Its entity.
    pub entity: Entity,
    /// The actor.
    pub id: ActorId,
}

/// An actor has left the simulation, and its entity is about to be despawned. To keep the entity,
/// remove its [`Actor`](crate::Actor).
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActorDespawned {
    /// Its entity.
    pub entity: Entity,
    /// The actor that it was.
    pub id: ActorId,
}

/// Any event of an actor, including the kinds that have no type of their own here.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActorEvent {
    /// The actor's entity.
    pub entity: Entity,
    /// What happened, when and why.
    pub event: prowess::Event,
}

/// A cue, before any [handler](crate::CueAppExt) has seen it.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CueSent {
    /// The entity of the avatar that it plays on.
    pub entity: Entity,
    /// The cue.
    pub cue: Cue,
}

/// An actor was sent a gameplay event.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct GameplayEventSent {
    /// The receiver's entity.
    pub entity: Entity,
    /// Its tag and payload.
    pub event: GameplayEvent,
}

/// An actor sent a message.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct MessageSent {
    /// The sender's entity.
    pub entity: Entity,
    /// Its channel and body.
    pub message: prowess::Message,
}

/// On a client or under rollback: an event was predicted, confirmed or cancelled.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PredictionChanged {
    /// The actor's entity.
    pub entity: Entity,
    /// The event as it was first reported.
    pub event: prowess::Event,
    /// Its new status.
    pub status: Status,
}
