//! The one resource that holds the simulation.

mod changes;
mod entities;
mod input;
#[cfg(feature = "net")]
mod loopback;
mod mode;
#[cfg(feature = "net")]
mod networked;
mod reload;
mod rollback;
mod stepping;

use std::fmt;
use std::sync::Arc;

use bevy::platform::collections::HashSet;
use bevy::prelude::{Entity, Resource};
use entities::Entities;
pub(crate) use entities::{Changed, entity_of};
use mode::NetMode;
use prowess::host::HostTypes;
use prowess::replication::Ledger;
use prowess::save::Migration;
use prowess::{ActorId, ActorMut, ActorRef, Content, EventKind, FaultLimiter, World};
pub(crate) use stepping::Turn;

use crate::ProwessError;
use crate::batch::{EventBatch, log_faults};
use crate::tick::Registered;

/// The simulation, and which entity stands for each of its actors.
///
/// Insert one at any time. Replacing or removing it despawns the entities of its actors.
#[derive(Resource)]
pub struct Simulation {
    mode: NetMode,
    pub(crate) entities: Entities,
    /// Events that were taken from the world, or synthesised for it, and are yet to be delivered.
    pending: EventBatch,
    changes: changes::Changes,
    latest: input::Latest,
    faults: FaultLimiter,
    /// Mirrors that need filling although their actors have not changed.
    pub(crate) unmirrored: Vec<ActorId>,
    pub(crate) is_started: bool,
    pub(crate) turn: Turn,
    registered: Registered,
    /// It is a client whose host brings the server's state.
    is_hosted_client: bool,
}

impl Simulation {
    /// A game on one machine. The world may hold actors already, as a loaded game does.
    pub fn offline(world: World) -> Self {
        Self::new(NetMode::Offline(world))
    }

    fn new(mode: NetMode) -> Self {
        let (entities, pending, changes, latest, faults, unmirrored, turn, registered) =
            Default::default();
        let mut simulation = Self {
            mode,
            entities,
            pending,
            changes,
            latest,
            faults,
            unmirrored,
            turn,
            registered,
            is_hosted_client: false,
            is_started: false,
        };
        simulation.report_existing();
        simulation
    }

    /// The world that is shown. On a client, that is its prediction.
    #[inline]
    pub fn world(&self) -> &World {
        self.mode.world()
    }

    /// The authoritative world, to command. A client has none.
    ///
    /// Leave stepping, [restoring](Self::restore), [reloading](crate::LoadedContent), its events and
    /// its changed actors to the plugin. Load a saved game into a new simulation.
    #[inline]
    pub fn world_mut(&mut self) -> Option<&mut World> {
        let (turn, is_authority) = (self.turn, self.is_authority());
        let world = self.mode.authority().filter(|_| is_authority)?;
        if turn != Turn::Between {
            world.set_predictor(None);
        }
        Some(world)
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

    /// Gives what became of the components of a save that its world has loaded.
    pub(crate) fn start(&mut self, mut registered: Registered) -> Option<Migration> {
        // The client of a loopback needs what the game has declared to its server.
        if let Some(own) = self.mode.authority().and_then(|it| it.view().attached::<HostTypes>()) {
            registered.declare(own);
        }
        #[cfg(feature = "net")]
        if let Some(client) = self.as_client_mut() {
            client.set_host_types(registered.types.clone());
            registered.tolerance.iter().for_each(|it| client.set_tolerance(it.clone()));
        }
        let migration =
            self.mode.authority().map(|world| world.set_host_types(registered.types.clone()));
        (self.is_started, self.registered) = (true, registered);
        migration
    }

    /// Reports an actor and its lasting cues, if it exists.
    pub(crate) fn announce(&mut self, actor: ActorId) {
        self.entities.abandoned.remove(&actor);
        if self.mode.unread().all(|event| (event.actor, event.kind) != (actor, EventKind::Spawned))
        {
            let mut ledger = Ledger::new();
            ledger.reconcile(self.world().view(), &[actor]);
            self.pending.add(ledger.events(), &[]);
        }
    }

    /// Whether a tick's events are final as soon as it has run.
    pub(crate) fn reports_each_tick(&self) -> bool {
        match self.mode {
            NetMode::Offline(_) => true,
            #[cfg(feature = "net")]
            NetMode::Server(_) => true,
            _ => false,
        }
    }

    /// Fills the empty `batch` with all that is unreported, logs its faults, and lists the actors
    /// that changed.
    pub(crate) fn take_unreported(&mut self, batch: &mut EventBatch, changed: &mut Vec<ActorId>) {
        self.take_changed(changed);
        if self.pending.needs_delivery() {
            std::mem::swap(&mut self.pending, batch);
        }
        self.mode.take_events(batch);
        log_faults(batch, self.mode.world().content(), &mut self.faults);
    }

    /// Reports the actors and lasting cues that were there before the world's unread events.
    fn report_existing(&mut self) {
        let spawned = self.mode.unread().filter(|event| event.kind == EventKind::Spawned);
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
