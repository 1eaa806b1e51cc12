//! Setting a scenario's actors up in a world.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use prowess_core::trace::Tracing;
use prowess_core::*;

use crate::names::Names;
use crate::script::{ActorSetup, Directive, Entry, MAX_TICKS, Mark, Part, Request};
use crate::{InputContext, RunOptions, Scenario};

/// One of a scenario's actors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CastMember {
    /// Its key under `actors`.
    pub name: String,
    /// Its id, which is the same in every world that the scenario is staged in.
    pub id: ActorId,
    /// Whether a client of its own controls it.
    pub is_player: bool,
}

/// Why a scenario could not start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StageError {
    /// The tick rate that was asked for makes the run too long.
    #[error("at this tick rate the scenario lasts {0} ticks, and the limit is {MAX_TICKS}")]
    TooLong(u64),
    /// An actor could not be given what it starts with, as when an ability despawns it at once.
    #[error("the actor `{actor}` could not be set up: {error}")]
    #[non_exhaustive]
    Setup {
        /// Its name.
        actor: String,
        /// What went wrong.
        error: Error,
    },
}

/// A scenario laid out for one tick rate: who is in it, and what falls on each tick.
///
/// Its ticks count from 0, which is time 0. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(crate) scenario: Scenario,
    cast: Arc<[CastMember]>,
    pub(crate) summons: Arc<[CastMember]>,
    /// The fallen whose health has regenerated, each with how far that has brought it.
    pub(crate) fallen: Vec<(ActorId, f64)>,
    /// The tick of each entry.
    ticks: Arc<[u64]>,
    last_tick: u64,
    still_ticks: u64,
    /// The position in the cast of the actor that was spawned first.
    first_spawned: usize,
    /// What a trace calls the summons that have no name.
    pub(crate) labels: Arc<BTreeMap<ActorId, String>>,
    pub(crate) first_grants: Arc<[AbilityHandle]>,
}

impl Scenario {
    /// Makes a world with the actors set up, on which no tick has run.
    ///
    /// Time stands at zero for `still_ticks` ticks, at least one. The last of those is the
    /// scenario's tick 0, and the earlier ones give clients time to connect.
    pub fn stage(
        &self,
        options: RunOptions,
        still_ticks: u64,
    ) -> Result<(World, Stage), StageError> {
        let (script, still_ticks) = (&self.script, still_ticks.max(1));
        let rate = options.tick_rate.unwrap_or(script.tick_rate);
        let ticks: Arc<[u64]> = script.entries.iter().map(|e| rate.ticks_to_reach(e.at)).collect();
        let duration = script.fight.as_ref().map(|fight| rate.ticks_to_reach(fight.duration));
        let last_tick = duration.or(ticks.last().copied()).unwrap_or(0);
        if last_tick > MAX_TICKS {
            return Err(StageError::TooLong(last_tick));
        }
        let seed = options.seed.unwrap_or(script.seed);
        let clock = WorldOptions::new().with_tick_rate(rate).with_still_ticks(still_ticks);
        let mut world = World::with_options(self.content().clone(), clock.with_seed(seed));
        world.set_tracing(Tracing::new().with_steps(options.is_traced()));
        // Ties go to the lower id, so in a fight each actor gets that for its share of the seeds.
        let count = script.actors.len();
        let first_spawned = duration.and(seed.checked_rem(count as u64)).unwrap_or(0) as usize;
        let mut ids = Vec::from_iter((0..count).map(|_| world.spawn().id()));
        ids.rotate_right(first_spawned);
        let member = |(actor, id): (&ActorSetup, _)| CastMember {
            name: actor.name.clone(),
            id,
            is_player: actor.is_player,
        };
        let mut stage = Stage {
            scenario: self.clone(),
            cast: script.actors.iter().zip(ids).map(member).collect(),
            summons: crate::summons::unnamed(&script.summons),
            fallen: Vec::new(),
            ticks,
            last_tick,
            still_ticks,
            first_spawned,
            labels: Arc::default(),
            first_grants: Arc::default(),
        };
        // Everyone has attributes and tags before any ability or effect can reach for them.
        for set_up in [Stage::describe, Stage::equip] {
            for (setup, member) in script.actors.iter().zip(stage.cast()) {
                let done =
                    world.actor_mut(member.id).and_then(|actor| set_up(&stage, actor, setup));
                done.map_err(|error| StageError::Setup { actor: setup.name.clone(), error })?;
            }
        }
        let grants = world.view().actors().flat_map(ActorRef::abilities);
        stage.first_grants = grants.map(AbilityRef::handle).collect();
        Ok((world, stage))
    }
}

impl Stage {
    /// The actors, in file order.
    pub fn cast(&self) -> &[CastMember] {
        &self.cast
    }

    /// The tick of the last entry, or of a fight's `duration`. No run goes on past it.
    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// The positions in the cast, in the order of their ids.
    pub(crate) fn spawn_order(&self) -> impl Iterator<Item = usize> {
        (self.first_spawned..self.cast.len()).chain(0..self.first_spawned)
    }

    /// The scenario's tick while [`View::tick`] is `world_tick`, or `None` before it begins.
    pub fn tick_of(&self, world_tick: u64) -> Option<u64> {
        world_tick.checked_sub(self.still_ticks)
    }

    /// All of one actor's input for a tick, to submit before [`Judge::play`](crate::Judge::play).
    ///
    /// It is empty, or else has a barrier before and after the input of each entry. `world` is
    /// the one that the actor's controller sees. Only a [judge's own](crate::Judge::stage) stage
    /// knows whom the names of summons stand for.
    pub fn inputs(&self, world: View<'_>, actor: ActorId, tick: u64) -> Vec<Input> {
        let mut inputs = Vec::new();
        for entry in &self.entries()[self.entries_at(tick)] {
            if let Directive::Input(part, request) = &*entry.directive
                && self.id(*part) == actor
            {
                if inputs.is_empty() {
                    inputs.push(Input::Barrier);
                }
                inputs.extend(self.registered_input(world, actor, request, &inputs));
                self.push_request(request, &mut inputs);
                inputs.push(Input::Barrier);
            }
        }
        inputs
    }

    fn registered_input(
        &self,
        world: View<'_>,
        actor: ActorId,
        request: &Request,
        earlier: &[Input],
    ) -> Option<Input> {
        let Request::Registered { make, target, .. } = request else { return None };
        let (actor, target) = (world.actor(actor).ok()?, target.map(|part| self.id(part)));
        make(&InputContext { actor, target, earlier }).ok()
    }

    fn push_request(&self, request: &Request, inputs: &mut Vec<Input>) {
        let input = match *request {
            Request::Activate(ref it) => Input::Activate(it.ability, self.target(it.target)),
            Request::CancelAbility(ability) => Input::CancelAbility(ability),
            Request::Press { input, target, .. } => {
                inputs.extend(target.map(|_| Input::Choose(self.target(target))));
                Input::Press(input)
            }
            Request::Release(input) => Input::Release(input),
            Request::Aim(direction) => Input::Aim(direction),
            Request::Confirm => Input::Confirm,
            Request::Cancel => Input::Cancel,
            Request::Registered { .. } => return,
        };
        inputs.push(input);
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.scenario.script.entries
    }

    pub(crate) fn entries_at(&self, tick: u64) -> Range<usize> {
        self.ticks.partition_point(|&at| at < tick)..self.ticks.partition_point(|&at| at <= tick)
    }

    pub(crate) fn id(&self, Part(at): Part) -> ActorId {
        let member = self.cast.get(at).or_else(|| self.summons.get(at - self.cast.len()));
        member.map_or(ActorId::WORLD, |member| member.id)
    }

    pub(crate) fn target(&self, mark: Option<Mark>) -> Option<Target> {
        mark.map(|mark| match mark {
            Mark::Actor(part) => self.id(part).into(),
            Mark::Point(point) => Target::Point(point),
        })
    }

    pub(crate) fn names(&self) -> Names<'_> {
        let Self { scenario, cast, summons, labels, .. } = self;
        Names { content: scenario.content(), cast, summons, labels }
    }

    fn describe(&self, mut actor: ActorMut<'_>, setup: &ActorSetup) -> Result<(), Error> {
        setup.position.iter().try_for_each(|&position| actor.set_position(position))?;
        setup.team.iter().try_for_each(|&team| actor.set_team(team))?;
        setup.relationships.iter().try_for_each(|&table| actor.set_relationships(table))?;
        if setup.target.is_some() {
            actor.submit(Input::Choose(self.target(setup.target.map(Mark::Actor))))?;
            actor.flush_input()?;
        }
        if let Some(direction) = setup.aim {
            actor.submit(Input::Aim(direction))?;
            actor.flush_input()?;
        }
        actor.grant_attributes_with(&setup.attribute_sets, &setup.bases)?;
        setup.tags.iter().try_for_each(|&tag| actor.add_tag(tag))
    }

    fn equip(&self, mut actor: ActorMut<'_>, setup: &ActorSetup) -> Result<(), Error> {
        setup.commands.iter().try_for_each(|run| run(&mut actor))?;
        setup.ability_sets.iter().try_for_each(|&set| actor.grant_set(set).map(drop))?;
        setup.abilities.iter().try_for_each(|&grant| actor.grant(grant).map(drop))
    }
}
