//! The one resource that holds the simulation.

mod entities;
mod form;
mod input;
#[cfg(feature = "net")]
mod loopback;
#[cfg(feature = "net")]
mod networked;
mod reload;
mod rollback;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bevy::platform::collections::HashSet;
use bevy::prelude::{Entity, Resource};
use entities::Entities;
pub(crate) use entities::{Changed, entity_of};
use form::Form;
use prowess::replication::Ledger;
use prowess::{ActorId, ActorMut, ActorRef, Content, EventKind, FaultLimiter, World};

use crate::ProwessError;
use crate::batch::{EventBatch, log_faults};

/// The simulation, and which entity stands for each of its actors.
///
/// Insert one at any time. Replacing or removing it despawns the entities of its actors.
#[derive(Resource)]
pub struct Simulation {
    form: Form,
    pub(crate) entities: Entities,
    /// Events that were taken from the form, or made up for it, and are yet to be delivered.
    pending: EventBatch,
    latest: input::Latest,
    faults: FaultLimiter,
    /// Mirrors that need filling although their actors have not changed.
    pub(crate) unmirrored: Vec<ActorId>,
    pub(crate) is_started: bool,
}

impl Simulation {
    /// A game on one machine. The world may hold actors already, as a loaded game does.
    pub fn offline(world: World) -> Self {
        Self::new(Form::Offline(world))
    }

    fn new(form: Form) -> Self {
        let (entities, pending, latest, faults, unmirrored) = Default::default();
        let mut simulation =
            Self { form, entities, pending, latest, faults, unmirrored, is_started: false };
        simulation.introduce();
        simulation
    }

    /// The world that is shown. On a client, that is its prediction.
    #[inline]
    pub fn world(&self) -> &World {
        self.form.world()
    }

    /// The world that decides, to command. A client has none.
    ///
    /// Leave stepping, [restoring](Self::restore), [reloading](crate::LoadedContent), its events and
    /// its changed actors to the plugin. Load a saved game into a new simulation.
    #[inline]
    pub fn world_mut(&mut self) -> Option<&mut World> {
        self.form.authority()
    }

    /// The definitions that it runs on.
    #[inline]
    pub fn content(&self) -> &Arc<Content> {
        self.world().content()
    }

    /// The entity of an actor. One that the simulation spawns has an entity from the next writeback.
    #[inline]
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.entity(actor)
    }

    /// The actor of an entity.
    #[inline]
    pub fn id(&self, entity: Entity) -> Option<ActorId> {
        self.entities.actor(entity)
    }

    /// An entity's actor, to read.
    #[inline]
    pub fn actor(&self, entity: Entity) -> Result<ActorRef<'_>, ProwessError> {
        self.world().actor(self.require(entity)?).map_err(|_| ProwessError::NotAnActor(entity))
    }

    /// An entity's actor, to command.
    #[inline(always)]
    pub fn actor_mut(&mut self, entity: Entity) -> Result<ActorMut<'_>, ProwessError> {
        let id = self.require(entity)?;
        let Some(world) = self.world_mut() else { return Err(ProwessError::NotAuthority) };
        world.actor_mut(id).map_err(|_| ProwessError::NotAnActor(entity))
    }

    #[inline]
    pub(crate) fn require(&self, entity: Entity) -> Result<ActorId, ProwessError> {
        // Made only when needed, since dropping an error takes a call.
        let Some(id) = self.id(entity) else { return Err(ProwessError::NotAnActor(entity)) };
        Ok(id)
    }

    /// The simulation, unless it is absent or the plugin has yet to start it.
    pub(crate) fn running(ecs: &bevy::prelude::World) -> Option<&Self> {
        ecs.get_resource::<Self>().filter(|simulation| simulation.is_started)
    }

    pub(crate) fn step(&mut self, now: Duration) {
        if self.form.authority().is_some() {
            self.submit_latest(..);
        }
        self.form.step(now);
    }

    /// Whether a tick's events are final as soon as it has run.
    pub(crate) fn reports_each_tick(&self) -> bool {
        match self.form {
            Form::Offline(_) => true,
            #[cfg(feature = "net")]
            Form::Server(_) => true,
            _ => false,
        }
    }

    /// Fills the empty `batch` with all that is unreported, logs its faults, and lists the actors
    /// that changed.
    pub(crate) fn take_news(&mut self, batch: &mut EventBatch, changed: &mut Vec<ActorId>) {
        self.form.take_changed(changed);
        if self.pending.has_news() {
            std::mem::swap(&mut self.pending, batch);
        }
        self.form.take_events(batch);
        log_faults(batch, self.form.world().content(), &mut self.faults);
    }

    /// Reports the actors and lasting cues that were there before the world's unread events.
    fn introduce(&mut self) {
        let spawned = self.form.unread().filter(|event| event.kind == EventKind::Spawned);
        let announced: HashSet<_> = spawned.map(|event| event.actor).collect();
        let mut ledger = Ledger::new();
        ledger.reconcile_all(self.world().view());
        for event in ledger.events().iter().filter(|event| !announced.contains(&event.actor)) {
            self.pending.events.push_from(ledger.events(), event);
        }
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("world", self.world()).finish_non_exhaustive()
    }
}
