use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Grant, Group};
use crate::abilities::handlers::Handling;
use crate::actors::ActorState;
use crate::clocks::Timebase;
use crate::effects::Adjustments;
use crate::events::{EventKind, GameplayEvent};
use crate::formula::Bindings;
use crate::ids::{RunKey, *};
use crate::input::InputState;
use crate::montages::MontageState;
use crate::sim::{Due, Order};
use crate::store::{Blank, Key, Lazy, Packed, Recycled, blank};
use crate::{Content, Tag, Target, Time};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Granted {
    pub(crate) serial: Serial,
    pub(crate) ability: AbilityId,
    pub(crate) level: f64,
    pub(crate) input: Option<Tag>,
    pub(crate) source_object: Option<ObjectId>,
    /// How often it has started.
    pub(crate) starts: Serial,
    pub(crate) last_start: Option<Time>,
    /// It is an on-spawn ability that has yet to start for this grant or avatar.
    pub(crate) owes_start: bool,
    /// It is revoked as soon as it is not running.
    pub(crate) is_leaving: bool,
}

impl Granted {
    pub(crate) fn new(
        serial: Serial,
        Grant { ability, level, input, source_object }: Grant,
    ) -> Self {
        let (starts, last_start, owes_start, is_leaving) = Default::default();
        Self {
            serial,
            ability,
            level,
            input,
            source_object,
            starts,
            last_start,
            owes_start,
            is_leaving,
        }
    }
}

/// One branch of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(super) run: RunKey,
    pub(super) branch: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    #[default]
    Idle,
    /// It is queued to take its next step.
    Ready,
    /// It waits for the branches that it started.
    Joining,
    /// It waits for whatever its step says.
    Waiting,
    /// It waits for this play of the actor's montage.
    Watching(u32),
    /// It waits for a gameplay event, on behalf of a registered step.
    Listening(Tag),
    /// It waits for the first tick after this moment.
    Ticking(Time),
}

/// How far one branch of a run has come.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(super) struct Thread {
    pub(super) status: Status,
    pub(super) pc: usize,
    pub(super) cause: Cause,
    /// When it began to wait at this step.
    pub(super) since: Option<Time>,
    pub(super) due: Option<Time>,
    /// What `since` and `due` are readings of.
    pub(super) timebase: Timebase,
    /// The state of a registered step.
    pub(super) memo: Packed,
}
blank!(Thread);

impl Thread {
    /// Makes it idle, and keeps its memory.
    #[inline]
    pub(super) fn clear(&mut self) {
        let Self { status, pc, cause, since, due, timebase, memo } = self;
        (*status, *pc, *cause, *since, *due, *timebase) = Default::default();
        memo.clear();
    }

    pub(super) fn moment_due(&self, owner: &ActorState) -> Option<Time> {
        self.due.map(|due| owner.moment(self.timebase, due))
    }
}

/// What has happened to a run's input, in its owner's own time, kept until a step asks for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Button {
    pub(super) down_at: Time,
    pub(super) unseen_press: Option<Time>,
    pub(super) unseen_release: Option<Time>,
}

/// A running ability.
#[derive(Debug, Serialize, Deserialize, educe::Educe)]
#[educe(Clone, PartialEq)]
pub(crate) struct Run {
    pub(crate) key: RunKey,
    pub(crate) ability: AbilityId,
    pub(super) cause: Cause,
    pub(crate) level: f64,
    pub(super) source_object: Option<ObjectId>,
    pub(super) group: Group,
    pub(crate) is_cancellable: bool,
    /// Its clean-up steps are running. It no longer counts as active.
    pub(super) is_ending: bool,
    pub(crate) started_at: Time,
    pub(super) button: Button,
    /// Laps of its loops since it last waited.
    pub(super) laps: u32,
    /// By branch.
    pub(super) threads: Recycled<Thread>,
    pub(crate) locals: Vec<f64>,
    pub(super) captures: Vec<Option<f64>>,
    /// The captures that read `target`, by their positions, for each actor that it began aimed at.
    pub(super) target_captures: Vec<(ActorId, usize, f64)>,
    /// One is kept in place, so that checking an ability allocates nothing.
    pub(crate) targets: SmallVec<[Target; 1]>,
    pub(crate) event: Lazy<GameplayEvent>,
    /// Stacks to take back when it ends.
    pub(super) held_effects: Vec<(EffectHandle, u32)>,
    /// The parameters that it was given, and its locals that are lists.
    pub(crate) bindings: Bindings,
    pub(crate) adjustments: Adjustments,
    /// It has no cost and no cooldown.
    pub(super) is_free: bool,
    /// Only the run of a handler has this, and no state holds one of those.
    #[serde(skip)]
    pub(crate) handling: Lazy<Handling>,
    /// For [`Listeners`](super::Listeners). It means nothing once the queues are empty.
    #[serde(skip)]
    #[educe(PartialEq(ignore))]
    pub(crate) start_order: u64,
}

blank!(
    Run = Run {
        key: RunKey::default(),
        ability: AbilityId::unset(),
        cause: Cause::default(),
        level: 1.0,
        source_object: None,
        group: Group::Independent,
        is_cancellable: true,
        is_ending: false,
        started_at: Time::ZERO,
        button: Button::default(),
        laps: 0,
        threads: Recycled::default(),
        locals: Vec::new(),
        captures: Vec::new(),
        target_captures: Vec::new(),
        targets: SmallVec::new(),
        event: Lazy::default(),
        held_effects: Vec::new(),
        bindings: Bindings::default(),
        adjustments: Adjustments::default(),
        is_free: false,
        handling: Lazy::default(),
        start_order: 0,
    }
);

blank!(Box<Run>);

impl Run {
    /// Makes it blank, and keeps its memory. Copying a blank one over it takes longer.
    #[inline]
    pub(super) fn clear(&mut self) {
        let Self {
            key,
            ability,
            cause,
            level,
            source_object,
            group,
            is_cancellable,
            is_ending,
            started_at,
            button,
            laps,
            threads,
            locals,
            captures,
            target_captures,
            targets,
            event,
            held_effects,
            bindings,
            adjustments,
            is_free,
            handling,
            start_order,
        } = self;
        (*key, *cause, *source_object, *button, *laps, *is_ending, *is_free) = Default::default();
        (*ability, *level, *group) = (AbilityId::unset(), 1.0, Group::Independent);
        (*is_cancellable, *started_at, *start_order) = (true, Time::ZERO, 0);
        threads.clear();
        locals.clear();
        captures.clear();
        target_captures.clear();
        targets.clear();
        event.clear();
        held_effects.clear();
        bindings.clear();
        adjustments.clear();
        handling.clear();
    }
}

impl Default for Run {
    fn default() -> Self {
        Self::blank().clone()
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
// In this order, what a cast reads lies together.
#[repr(C)]
pub(crate) struct AbilityState {
    /// Oldest first.
    pub(crate) grants: Vec<Granted>,
    pub(crate) last_grant: Serial,
    /// Oldest first. They are boxed so that a short run can use one that is warm from the last.
    pub(crate) runs: Recycled<Box<Run>>,
    pub(crate) relationships: Option<RelationshipsId>,
    pub(crate) is_inhibited: bool,
    pub(crate) input: InputState,
    pub(crate) montage: MontageState,
}
blank!(AbilityState);

impl AbilityState {
    pub(crate) fn grant(&self, serial: Serial) -> Option<&Granted> {
        self.grants.iter().find(|grant| grant.serial == serial)
    }

    pub(crate) fn grant_mut(&mut self, serial: Serial) -> Option<&mut Granted> {
        self.grants.iter_mut().find(|grant| grant.serial == serial)
    }

    /// The next grant newer than `cursor`, which moves on to it. It survives grants and revocations.
    #[inline]
    pub(crate) fn next_grant(&self, cursor: &mut Serial) -> Option<Granted> {
        let grant = *self.grants.get(self.grants.partition_point(|g| g.serial <= *cursor))?;
        *cursor = grant.serial;
        Some(grant)
    }

    /// The newest run is the one that is mostly asked for.
    #[inline(always)]
    pub(super) fn run_position(&self, key: RunKey) -> Option<usize> {
        let last = self.runs.len().checked_sub(1)?;
        if self.runs[last].key == key { Some(last) } else { self.search_runs(key) }
    }

    #[cold]
    #[inline(never)]
    fn search_runs(&self, key: RunKey) -> Option<usize> {
        self.runs.iter().position(|run| run.key == key)
    }

    #[inline(always)]
    pub(super) fn run(&self, key: RunKey) -> Option<&Run> {
        self.run_position(key).map(|at| &*self.runs[at])
    }

    #[inline(always)]
    pub(super) fn run_mut(&mut self, key: RunKey) -> Option<&mut Run> {
        self.run_position(key).map(|at| &mut *self.runs[at])
    }

    #[inline(always)]
    pub(super) fn thread_mut(&mut self, position: Position) -> Option<&mut Thread> {
        self.run_mut(position.run)?.threads.get_mut(position.branch)
    }

    pub(crate) fn active(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !run.is_ending).map(|run| &**run)
    }

    pub(crate) fn is_active(&self, grant: Serial) -> bool {
        self.active().any(|run| run.key.grant == grant)
    }

    pub(super) fn has_blocker(&self) -> bool {
        self.active().any(|run| run.group == Group::Blocking)
    }

    pub(super) fn table<'a>(&self, content: &'a Content) -> Option<&'a super::Relationships> {
        self.relationships.map(|id| &content.relationships[id])
    }

    /// Whether an ability could react to `event`. It may err towards yes.
    #[inline]
    pub(crate) fn listens_to(&self, event: &EventKind) -> bool {
        match event {
            EventKind::Cue { .. }
            | EventKind::Message { .. }
            | EventKind::AbilityRefused { .. } => false,
            EventKind::Gameplay { .. } => true,
            _ if event.tag_toggled().is_some() => true,
            _ => !self.runs.is_empty() || self.grants.iter().any(|grant| grant.owes_start),
        }
    }

    fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.runs.iter().flat_map(|run| run.threads.iter())
    }

    pub(crate) fn wants_ticks(&self) -> bool {
        self.threads().any(|thread| matches!(thread.status, Status::Ticking(_)))
    }

    pub(crate) fn next_due(&self, owner: &ActorState) -> Due {
        let first = self.threads().filter_map(|thread| thread.moment_due(owner)).min();
        first.map_or(Due::NEVER, |time| Due(time, Order::Waits))
    }

    /// Whether state from outside can be used without a further check.
    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        let grant_is_valid =
            |grant: &Granted| content.check(grant.ability).is_ok() && grant.level.is_finite();
        let run_is_valid = |run: &Run| {
            let Some(def) = content.abilities.get(run.ability) else { return false };
            let numbers =
                run.locals.iter().chain(run.captures.iter().flatten()).chain([&run.level]);
            !run.is_ending
                && def.handler.is_none()
                && run.bindings.validate(content).is_ok()
                && def.program.fits(&run.threads, &run.locals)
                && { numbers }.all(|number| number.is_finite())
                && run.targets.iter().all(|target| target.validate().is_ok())
                && run.event.validate(content).is_ok()
                && self.runs.iter().filter(|other| other.key == run.key).count() == 1
        };
        self.grants.is_sorted_by(|a, b| a.serial < b.serial)
            && self
                .grants
                .iter()
                .all(|grant| grant_is_valid(grant) && grant.serial <= self.last_grant)
            && self.runs.len() <= crate::limits::RUNS_PER_ACTOR
            && self.runs.iter().all(|run| run_is_valid(run))
            && self.relationships.is_none_or(|id| content.relationships.has(id))
            && self.input.is_valid(content)
            && self.montage.is_valid(content)
    }
}
