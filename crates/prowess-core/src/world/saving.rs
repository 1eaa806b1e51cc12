//! Saving and loading.

use std::collections::{BTreeMap, BTreeSet};

use super::{World, restore};
use crate::actors::{ActorState, lifecycle, migrate::migrate};
use crate::cues::send;
use crate::events::EventKind;
use crate::grants::Globals;
use crate::host::HostTypes;
use crate::save::{ActorIdRemap, Loader, Migration, Repair, Save, SaveError, Saver, format};
use crate::sim::{Clock, Shared};
use crate::{ActorId, Content, Role, TickRate};

/// A save's state with the ids of some content, checked and ready to be put into a world.
pub(super) struct Loaded {
    shared: Shared,
    actors: Vec<(ActorState, Vec<Repair>)>,
    migration: Migration,
    /// The state is just as it was saved, under the same content.
    is_exact: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    Whole,
    ActorIdRemap,
}

/// # Saves
impl World {
    /// Saves every actor, the clock, the seed and the global registry. Like a snapshot, it leaves
    /// out events, roles and attachments.
    pub fn save(&self) -> Result<Save, SaveError> {
        self.save_with(self.saver()).map(Save)
    }

    pub(super) fn host_types(&self) -> Option<&HostTypes> {
        self.view().attached()
    }

    pub(super) fn saver(&self) -> Saver<'_> {
        Saver::new(&self.content, self.host_types(), self.now())
    }

    pub(super) fn save_with(&self, saver: Saver<'_>) -> Result<format::Body, SaveError> {
        let Shared { clock: Clock { rate, still_ticks, tick }, seed, next_actor, ref globals } =
            self.rt.shared;
        let world = format::World {
            ticks_per_second: rate.per_second(),
            still_ticks,
            tick,
            seed,
            next_actor: next_actor.into(),
            globals: globals.save(&saver),
        };
        let all = self.view().actors_and_world().map(|actor| actor.id());
        Ok(format::Body { world: Some(world), ..self.save_chosen(saver, all.collect())? })
    }

    /// Saves only these actors, for [`load_actors`](Self::load_actors). List avatars and summons
    /// too, if they are to come along.
    pub fn save_actors(
        &self,
        actors: impl IntoIterator<Item = ActorId>,
    ) -> Result<Save, SaveError> {
        self.save_chosen(self.saver(), BTreeSet::from_iter(actors)).map(Save)
    }

    fn save_chosen(
        &self,
        saver: Saver<'_>,
        chosen: BTreeSet<ActorId>,
    ) -> Result<format::Body, SaveError> {
        let state = |&id| self.rt.actors.state_of(id).ok_or(SaveError::NoSuchActor(id));
        let actors = chosen.iter().map(|id| Ok(state(id)?.save(&saver)));
        let left_out = self.view().actors_and_world().filter(|actor| !chosen.contains(&actor.id()));
        let loans = left_out.flat_map(|actor| actor.state().abilities.loans());
        let loans = loans.filter(|(effect, _)| chosen.contains(&effect.actor));
        let body = format::Body {
            content: self.content.fingerprint(),
            world: None,
            actors: actors.collect::<Result<_, SaveError>>()?,
            loans: loans.map(|loan| saver.stacks(loan)).collect(),
        };
        saver.finish().and(Ok(body))
    }

    /// Replaces all state with that of a whole saved world, migrating it to this world's content.
    /// Under the content that it was saved with, it goes on exactly as the saved world would have
    /// once its controllers had left: each actor's [input ends](crate::ActorMut::clear_input).
    ///
    /// Actors keep their ids, and become [`Role::Local`]. Earlier events are cleared. The old
    /// actors are then reported as despawned and the new as spawned, with their lasting cues.
    pub fn load(&mut self, save: &Save) -> Result<Migration, SaveError> {
        let loaded = Loaded::world(&save.0, &self.content, self.host_types())?;
        self.remove_all(|_| false);
        (self.reloads, self.game) = Default::default();
        Ok(self.take_in_saved(loaded, Arrival::Whole))
    }

    /// Adds a save's actors to those that are here, under new ids that the [`Migration`] gives.
    /// Their references to each other follow, and their timers keep the time that they had left.
    /// Their [input ends](crate::ActorMut::clear_input).
    pub fn load_actors(&mut self, save: &Save) -> Result<Migration, SaveError> {
        let remap = ActorIdRemap::new(&self.rt.actors, self.rt.shared.next_actor);
        // This world counts its own turns.
        let ids = save.actors().filter(|&id| id != ActorId::WORLD);
        let loader = Loader::new(&self.content, self.host_types(), self.now(), ids, Some(remap));
        let loaded = Loaded::actors(&save.0, self.rt.shared.clone(), loader)?;
        Ok(self.take_in_saved(loaded, Arrival::ActorIdRemap))
    }

    fn take_in_saved(&mut self, loaded: Loaded, arrival: Arrival) -> Migration {
        let migration = self.take_in(loaded, arrival, &BTreeMap::new());
        for (_, id) in migration.actors() {
            let _may_be_gone = self.actor_mut(id).and_then(|mut actor| actor.clear_input());
        }
        migration
    }

    /// Reports those that are not about to return as despawned.
    pub(super) fn remove_all(&mut self, returns: impl Fn(ActorId) -> bool) {
        self.clear_events();
        let (sim, mut all) = (&mut self.sim(), Vec::new());
        sim.rt.actors.sort_into(&mut all);
        for (id, slot) in all {
            if !returns(id) && id != ActorId::WORLD {
                send::hide_all(sim, slot);
                sim.edit(slot).abilities = Default::default();
                sim.emit(slot, EventKind::Despawned);
            }
            lifecycle::discard(sim, slot);
        }
    }

    /// `known` has the roles of the actors that the game knows. The rest are local, and are reported.
    pub(super) fn take_in(
        &mut self,
        loaded: Loaded,
        arrival: Arrival,
        known: &BTreeMap<ActorId, Role>,
    ) -> Migration {
        let Loaded { shared, actors, migration, is_exact } = loaded;
        let (sim, mut simulated) = (&mut self.sim(), Vec::new());
        sim.rt.shared = shared;
        sim.rt.rest();
        for (state, repairs) in actors {
            let role = known.get(&state.id).copied().unwrap_or_default();
            let slot = sim.rt.actors.insert(state.id, role);
            if !known.contains_key(&state.id) && state.id != ActorId::WORLD {
                sim.emit(slot, EventKind::Spawned);
            }
            restore::put(sim, &state, role);
            send::present_all(sim, slot);
            simulated.extend((role != Role::Replica).then_some((slot, repairs)));
        }
        restore::relink_followers(sim);
        if !is_exact || arrival == Arrival::ActorIdRemap {
            migrate(sim, &simulated, arrival == Arrival::ActorIdRemap);
        }
        migration
    }
}

impl Loaded {
    /// Has it migrated even under the content that it was saved with.
    pub(super) fn inexact(self) -> Self {
        Self { is_exact: false, ..self }
    }

    pub(super) fn world(
        body: &format::Body,
        content: &Content,
        host: Option<&HostTypes>,
    ) -> Result<Self, SaveError> {
        let &format::World { ticks_per_second, still_ticks, tick, seed, next_actor, ref globals } =
            body.world.as_ref().ok_or(SaveError::NotAWorld)?;
        let rate = TickRate::new(ticks_per_second).or(Err(SaveError::Damaged))?;
        let (clock, next_actor) = (Clock { rate, still_ticks, tick }, ActorId::from(next_actor));
        let ids = body.actors.iter().map(|actor| actor.id.into());
        let mut loader = Loader::new(content, host, clock.boundary(), ids, None);
        let globals = Globals::load(globals, &mut loader);
        let shared = Shared { clock, seed, next_actor, globals };
        loader.require(shared.is_valid(content).then_some(()));
        Self::actors(body, shared, loader)
    }

    fn actors(
        body: &format::Body,
        shared: Shared,
        mut loader: Loader<'_>,
    ) -> Result<Self, SaveError> {
        loader.require(body.actors.is_sorted_by(|a, b| a.id < b.id).then_some(()));
        let mut actors = Vec::new();
        let saved =
            Vec::from_iter(body.actors.iter().filter(|it| loader.if_it_came(it.id).is_some()));
        for saved in &saved {
            let state = ActorState::load(saved, &mut loader).ok_or(SaveError::Damaged)?;
            actors.push((state, std::mem::take(&mut loader.repairs)));
        }
        for loan in &body.loans {
            let holder = saved.binary_search_by_key(&loan.actor, |actor| actor.id);
            let (effect, stacks) = loader.stacks(loan);
            actors[holder.or(Err(SaveError::Damaged))?].1.push(Repair::TakeBack(effect, stacks));
        }
        let shared =
            Shared { next_actor: loader.next_actor().unwrap_or(shared.next_actor), ..shared };
        let is_same_content = body.content == loader.content.fingerprint();
        let migration = loader.finish()?;
        let is_exact = is_same_content
            && migration.losses().is_empty()
            && actors.iter().all(|(_, repairs)| repairs.is_empty());
        Ok(Self { shared, actors, migration, is_exact })
    }
}
