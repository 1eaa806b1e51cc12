//! The [`World`], which owns a simulation, and the ways to save, restore and check one.

mod observer;
mod reload;
pub(crate) mod restore;
mod saving;
mod snapshot;
mod sync_test;

use std::any::Any;
use std::sync::Arc;

pub use observer::Observer;
pub use snapshot::{ActorSnapshot, Snapshot, SnapshotError};
pub use sync_test::Desync;

use crate::save::ReloadHistory;
use crate::sim::{Clock, Runtime, step};
use crate::{ActorId, ActorMut, ActorRef, Content, Error, Events, Role, Sim, TickRate, Time, View};

/// How a [`World`] keeps time and draws random numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct WorldOptions {
    clock: Clock,
    seed: Option<u64>,
}

impl WorldOptions {
    /// 60 ticks a second, and no seed of its own.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many ticks make a second.
    pub fn with_tick_rate(mut self, rate: TickRate) -> Self {
        self.clock.rate = rate;
        self
    }

    /// Sets the seed. With none, a world runs on 0, and a server gives it a secret one.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The seed, if there is one.
    pub fn seed(self) -> Option<u64> {
        self.seed
    }

    /// How many ticks make a second.
    pub fn tick_rate(self) -> TickRate {
        self.clock.rate
    }

    /// For how many ticks time stands at zero.
    pub fn still_ticks(self) -> u64 {
        self.clock.still_ticks
    }

    /// The time at the end of `tick`.
    pub fn time_of(self, tick: u64) -> Time {
        self.clock.boundary_of(tick)
    }

    /// Makes time stand at zero for the first `ticks` ticks, in which input and systems still run.
    pub fn with_still_ticks(mut self, ticks: u64) -> Self {
        self.clock.still_ticks = ticks;
        self
    }
}

/// A simulation: actors, a clock, and the content that they run on.
///
/// Command its actors, call [`step`](Self::step) once a tick, read its [`events`](Self::events),
/// and then [clear](Self::clear_events) them. The same content, seed and calls give the same bits.
pub struct World {
    content: Arc<Content>,
    pub(crate) rt: Runtime,
    /// Tells a seed of 0 that was given from the default one.
    is_seeded: bool,
    reloads: ReloadHistory,
    observer: Option<Arc<dyn Observer>>,
    /// A new one for each load.
    game: Arc<()>,
}

impl World {
    /// An empty world with the default options.
    pub fn new(content: Arc<Content>) -> Self {
        Self::with_options(content, WorldOptions::new())
    }

    /// An empty world.
    pub fn with_options(content: Arc<Content>, options: WorldOptions) -> Self {
        let mut rt = Runtime::default();
        (rt.shared.clock, rt.shared.seed) = (options.clock, options.seed.unwrap_or(0));
        rt.rest();
        if content.vocabulary.clocks.iter().any(|(_, clock)| clock.keeper == crate::Keeper::World) {
            crate::clocks::world_keeper(&mut Sim { content: &content, rt: &mut rt });
        }
        let (is_seeded, reloads) = (options.seed.is_some(), ReloadHistory::default());
        Self { content, rt, is_seeded, reloads, observer: None, game: Arc::default() }
    }

    /// The definitions that it runs on.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The options that it runs with.
    pub fn options(&self) -> WorldOptions {
        let seed = Some(self.rt.shared.seed).filter(|&seed| self.is_seeded || seed != 0);
        WorldOptions { clock: Clock { tick: 0, ..self.rt.shared.clock }, seed }
    }

    /// Changes the seed, for the actors that are here as well as those to come.
    pub fn set_seed(&mut self, seed: u64) {
        (self.rt.shared.seed, self.is_seeded) = (seed, true);
        let (sim, mut all) = (&mut self.sim(), Vec::new());
        sim.rt.actors.sort_into(&mut all);
        all.into_iter().for_each(|(id, slot)| sim.edit(slot).random.reseed(seed, id));
    }

    /// Replaces `changed` with the actors that were spawned, written to or despawned since the
    /// last call, sorted. The first call gives every actor. An actor may be listed without differing,
    /// and [`ActorId::WORLD`] counts as one.
    pub fn take_changed(&mut self, changed: &mut Vec<ActorId>) {
        self.rt.actors.take_changed(changed, drop);
    }

    /// Like [`take_changed`](Self::take_changed), for a networking layer. It also adds to `shown` those
    /// that may look different to a client other than their own.
    pub fn take_changed_and_shown(&mut self, changed: &mut Vec<ActorId>, shown: &mut Vec<ActorId>) {
        self.rt.actors.take_changed(changed, |id| shown.push(id));
    }

    /// The whole world, to read.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View { content: &self.content, rt: &self.rt }
    }

    /// The whole world, to command.
    #[inline]
    pub fn sim(&mut self) -> Sim<'_> {
        self.rt.events.limit_backlog(self.rt.actors.len(), self.rt.now);
        Sim { content: &self.content, rt: &mut self.rt }
    }

    /// Adds an actor with nothing on it, which is its own avatar.
    pub fn spawn(&mut self) -> ActorMut<'_> {
        self.sim().into_spawned()
    }

    /// Every actor, in the order of their ids. Short for [`View::actors`].
    pub fn actors(&self) -> impl Iterator<Item = ActorRef<'_>> {
        self.view().actors()
    }

    /// One actor, to read.
    #[inline]
    pub fn actor(&self, id: ActorId) -> Result<ActorRef<'_>, Error> {
        self.view().actor(id)
    }

    /// One actor, to command.
    #[inline]
    pub fn actor_mut(&mut self, id: ActorId) -> Result<ActorMut<'_>, Error> {
        self.sim().into_actor(id)
    }

    /// Says what this machine does with an actor. Each starts as [`Role::Local`].
    pub fn set_role(&mut self, id: ActorId, role: Role) -> Result<(), Error> {
        let slot = self.actor(id)?.slot;
        self.rt.actors.edit_whole(slot).role = role;
        restore::reindex(&mut self.sim(), slot);
        Ok(())
    }

    /// The time at the end of the last tick.
    pub fn now(&self) -> Time {
        self.rt.now
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.view().tick()
    }

    /// Runs one tick: all that is due, at its exact time and in order; then what asks for every
    /// tick; then input; then the registered systems; then auras.
    ///
    /// It does nothing while an inspector that the game has attached is paused.
    pub fn step(&mut self) {
        if self.may_tick() {
            self.run_tick(|_| ());
        }
    }

    /// Runs one tick, calling `commands` after all that is due and before the input.
    pub fn step_with<T>(&mut self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        let _cannot_be_skipped = self.may_tick();
        self.run_tick(commands)
    }

    fn run_tick<T>(&mut self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        let sim = &mut self.sim();
        let earlier = sim.rt.events.backlog();
        let result = step::step(sim, commands);
        sim.rt.events.note_tick(sim.rt.events.backlog() - earlier);
        result
    }

    /// All that has happened since [`clear_events`](Self::clear_events).
    pub fn events(&self) -> &Events {
        &self.rt.events
    }

    /// Forgets the events. Stepping does not, so call it once they are handled.
    ///
    /// A world in which over a million have piled up drops them, and reports
    /// [`Fault::EventsDropped`](crate::Fault::EventsDropped).
    pub fn clear_events(&mut self) {
        self.show_events();
        self.rt.events.clear();
    }

    /// Frees the memory that actors keep for later, which changes no state. It copies every actor.
    ///
    /// An actor takes over the memory of one that was despawned, so in time each has room for the
    /// largest. Call this now and then in a world that runs for hours, as between two levels.
    pub fn shrink_to_fit(&mut self) {
        self.rt.actors.shrink_to_fit();
    }

    /// Replaces `events` with the world's, which it forgets. The two trade memory, so nothing is copied.
    pub fn take_events(&mut self, events: &mut Events) {
        self.show_events();
        events.clear();
        std::mem::swap(&mut self.rt.events, events);
    }
}

/// # Attachments
impl World {
    /// Keeps `value` beside the world, replacing any of its type, for rules to read through
    /// [`View::attached`]. It suits a physics scene or a history of past states.
    ///
    /// It is not state: restoring leaves it alone, so the host must keep it right for a replay.
    pub fn attach<T: Any + Clone + Send + Sync>(&mut self, value: T) {
        self.rt.attachments.insert(value);
    }

    /// Lets `space` answer in place of the content's, until it is replaced. It suits a copy of an
    /// engine's colliders. Like an attachment, it is not state.
    pub fn set_space(&mut self, space: Arc<dyn crate::Space>) {
        self.rt.attachments.space = Some(space);
    }

    /// Takes the attachments and the space of a world that this one replaces.
    pub fn inherit_attachments(&mut self, from: &mut Self) {
        self.rt.attachments = std::mem::take(&mut from.rt.attachments);
    }

    /// What was [attached](Self::attach), to change.
    pub fn attached_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.rt.attachments.get_mut()
    }
}

brief_debug!(World, |it| tick: it.tick(), actors: it.view().actor_count());
