//! Playing a scenario's entries in one world, and keeping the results.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use prowess_core::internal::moving_ticks;
use prowess_core::replication::Circle;
use prowess_core::trace::TracedStep;
use prowess_core::{
    ActorId, ApplyError, Error, Event, Events, Fault, FaultReport, Sim, Time, View,
};

use crate::narrate::{self, CauseFirst, Narrator};
use crate::script::{Directive, Entry, Part};
use crate::tally::{Counter, Tally};
use crate::{CastMember, Failure, Line, Stage, Verdict, perform, trace};

/// Keeps a long run's memory in bounds. Failures are kept however long the timeline is.
const MAX_LINES: usize = 100_000;

/// Which share of a scenario one world plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// The only world. It submits all input, and judges every entry.
    Offline,
    /// Runs every entry, and judges those without `on`. The caller submits the players' input.
    Server,
    /// Runs only this player's input, which the caller submits, and judges the entries whose `on`
    /// names this player.
    Client(ActorId),
}

/// What came of one tick's entries. The default is that of a tick before the scenario begins.
#[derive(Clone, Debug, Default)]
#[must_use = "pass it to `Judge::record`"]
pub struct Outcomes {
    moving_ticks: u64,
    time: Time,
    list: Vec<Outcome>,
    /// The named summons, as the tick left them.
    summons: Option<Arc<[CastMember]>>,
    fallen: Vec<(ActorId, f64)>,
    /// Of the formulas in priority lists.
    failures: Vec<Failure>,
}

/// How many events and traced steps a tick has had so far.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    events: usize,
    steps: usize,
}

impl Progress {
    fn of(events: &Events) -> Self {
        Self { events: events.len(), steps: events.trace().steps().len() }
    }
}

#[derive(Clone, Debug)]
struct Outcome {
    entry: usize,
    /// The part of the tick's events that the entry led to.
    events: Range<Progress>,
    /// How many faults there had been in the whole run.
    faults: usize,
    verdict: Option<Verdict>,
}

/// Plays and checks a scenario from one [`Viewpoint`].
#[derive(Clone, Debug)]
pub struct Judge {
    pub(crate) stage: Stage,
    viewpoint: Viewpoint,
    tally: Tally,
    /// Each fault, and whether an `expect` has accounted for it.
    faults: Vec<(FaultReport, bool)>,
    pub(crate) lines: Vec<Line>,
    pub(crate) failures: Vec<Failure>,
    pub(crate) checks: usize,
    /// It keeps no timeline and gives no verdicts, and fails only on a fault or a broken formula.
    pub(crate) is_silent: bool,
}

impl Stage {
    /// A judge that has seen nothing yet.
    pub fn judge(&self, viewpoint: Viewpoint) -> Judge {
        let (tally, faults, lines, failures) = Default::default();
        let (stage, checks, is_silent) = (self.clone(), 0, false);
        Judge { stage, viewpoint, tally, faults, lines, failures, checks, is_silent }
    }

    /// For one run of many. The timeline's expectations hold only for its own seed.
    pub(crate) fn silent_judge(&self) -> Judge {
        Judge { is_silent: true, ..self.judge(Viewpoint::Offline) }
    }
}

impl Judge {
    /// Its stage, with the summons that it has seen named.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Runs this viewpoint's share of the scenario's `tick`. Call it inside
    /// [`World::step_with`](prowess_core::World::step_with).
    ///
    /// It changes only the world, so it may be called again when a tick is replayed. It counts the
    /// world's events on top of those recorded, so the world must hold none that were recorded.
    pub fn play(&self, sim: &mut Sim<'_>, tick: u64) -> Outcomes {
        let (moving_ticks, time) = (moving_ticks(sim), sim.view().now());
        let mut outcomes = Outcomes { moving_ticks, time, ..Outcomes::default() };
        let mut stage = Cow::Borrowed(&self.stage);
        outcomes.fallen = stage.fallen_after_regeneration(sim);
        if outcomes.fallen != stage.fallen {
            stage.to_mut().fallen.clone_from(&outcomes.fallen);
        }
        name_summons(&mut stage, sim);
        let due = self.stage.entries_at(tick);
        if !due.is_empty() {
            outcomes.list = self.play_entries(sim, &mut stage, due, tick);
        }
        // What starts on the last tick would count as cast, with no time to its name.
        if self.client().is_none() && tick < stage.last_tick() {
            stage.follow_priorities(sim, &mut outcomes.failures);
            name_summons(&mut stage, sim);
        }
        if let Cow::Owned(stage) = stage {
            outcomes.summons = Some(stage.summons);
        }
        outcomes
    }

    fn play_entries(
        &self,
        sim: &mut Sim<'_>,
        stage: &mut Cow<'_, Stage>,
        due: Range<usize>,
        tick: u64,
    ) -> Vec<Outcome> {
        let begin = |member: &CastMember| self.begin_tick(sim, stage, member, tick);
        let (begun, mut list) = (Vec::from_iter(self.stage.cast().iter().map(begin)), Vec::new());
        for at in due {
            let (entry, first) = (&self.stage.entries()[at], Progress::of(sim.events()));
            let is_judged = self.judges(entry);
            let result = match &*entry.directive {
                Directive::Input(part, request) if self.simulates(self.stage.id(*part)) => begun
                    [part.0]
                    .and_then(|()| sim.actor_mut(self.stage.id(*part)))
                    .and_then(|actor| perform::request(stage, actor, request)),
                Directive::Call(part, call) if self.client().is_none() => sim
                    .actor_mut(stage.id(*part))
                    .and_then(|actor| perform::call(stage, actor, call)),
                Directive::Expect(part, expectation) if is_judged => {
                    let (actor, tally) = (stage.id(*part), self.tally.with(sim.events()));
                    Ok(Some(expectation.judge(stage.about(sim.view(), actor), &tally)))
                }
                Directive::ExpectFaults(part, count) if is_judged => {
                    Ok(Some(self.judge_faults(sim.events(), *part, *count)))
                }
                _ => continue,
            };
            list.push(Outcome {
                entry: at,
                events: first..Progress::of(sim.events()),
                faults: self.faults.len() + sim.events().faults().len(),
                verdict: result
                    .unwrap_or_else(|e| Some(impossible(stage, e)))
                    .filter(|_| is_judged),
            });
            name_summons(stage, sim);
        }
        list
    }

    /// Keeps a finished tick's outcomes and events. Call it once a tick, and not for replays.
    pub fn record(&mut self, outcomes: Outcomes, events: &Events) {
        self.faults.extend(events.faults().iter().map(|&fault| (fault, false)));
        let Outcomes { moving_ticks, time, list, summons, fallen, failures } = outcomes;
        self.stage.fallen = fallen;
        summons.into_iter().for_each(|named| self.stage.summons = named);
        failures.into_iter().for_each(|failure| self.fail_once(failure));
        if self.is_silent {
            return;
        }
        if self.lines.len() <= MAX_LINES {
            self.stage.label_summons(events);
        }
        let mut told = Progress::default();
        for outcome in list {
            self.record_events(events, told..outcome.events.start, moving_ticks);
            let stage = self.stage.clone();
            let entry = &stage.entries()[outcome.entry];
            if let Some(text) = narrate::directive(&entry.directive, stage.names())
                && self.client().is_none()
            {
                self.add_line(time, self.actor_of(entry), text);
            }
            self.record_events(events, outcome.events.clone(), moving_ticks);
            told = outcome.events.end;
            self.record_verdict(entry, outcome, time);
        }
        self.record_events(events, told..Progress::of(events), moving_ticks);
        for report in events.faults() {
            if self.client().is_none() {
                let names = self.stage.names();
                let actor = report.actor.map(|actor| names.actor(actor));
                self.add_line(report.time, actor, report.describe(names.content));
            }
        }
    }

    /// Adds a line to the timeline, about the player if this is a client's judge.
    pub fn note(&mut self, time: Time, text: impl Into<String>) {
        self.add_line(time, self.client_name(), text.into());
    }

    /// A formula that fails does so on every tick.
    pub(crate) fn fail_once(&mut self, failure: Failure) {
        let place = |it: &Failure| it.location.as_ref().map(|at| (at.line, at.column));
        let is_same = |it: &Failure| place(it) == place(&failure) && it.actor == failure.actor;
        if !self.failures.iter().any(is_same) {
            self.failures.push(failure);
        }
    }

    /// Makes a client's judge count what happened before the client connected, as far as it may
    /// know of it. Call it once, before the scenario's first tick, with the server's judge.
    pub fn catch_up(&mut self, server: &Self, world: View<'_>) {
        let Some(player) = self.client() else { return };
        let team = |actor| world.actor(actor).ok()?.team();
        let may_know = |actor, counter| {
            let circle = match team(actor) {
                _ if actor == player => Circle::Owner,
                own @ Some(_) if own == team(player) => Circle::Teammate,
                _ => Circle::Stranger,
            };
            match counter {
                Counter::Commits(_) => actor == player,
                Counter::Event(tag) => {
                    actor == player && world.content().visibility(tag).includes(circle)
                }
                Counter::CueExecuted(tag) | Counter::CueAdded(tag) | Counter::CueRemoved(tag) => {
                    world.content().visibility(tag).includes(circle)
                }
            }
        };
        self.tally.raise_to(&server.tally, may_know);
    }

    /// Says that a recorded event was a prediction that did not come true.
    pub fn retract(&mut self, event: &Event) {
        self.tally.retract(event.actor, event.kind);
    }

    /// The faults that no `expect` accounts for. A client's are left to the server to report.
    pub(crate) fn fault_failures(&self) -> impl Iterator<Item = Failure> {
        let names = self.stage.names();
        let unexpected = self.faults.iter().filter(|(report, known)| {
            !known && self.client().is_none() && !is_ordinary(report.fault)
        });
        unexpected.map(move |(report, _)| Failure {
            actor: report.actor.map(|actor| names.actor(actor)),
            ..Failure::new(report.time, "no fault", report.describe(names.content))
        })
    }

    fn client(&self) -> Option<ActorId> {
        match self.viewpoint {
            Viewpoint::Client(player) => Some(player),
            Viewpoint::Offline | Viewpoint::Server => None,
        }
    }

    fn simulates(&self, actor: ActorId) -> bool {
        self.client().is_none_or(|player| player == actor)
    }

    fn judges(&self, entry: &Entry) -> bool {
        match self.viewpoint {
            Viewpoint::Offline => !self.is_silent,
            _ => entry.on.map(|on| self.stage.id(on)) == self.client(),
        }
    }

    /// Queues the actor's input and runs up to its first barrier, which restarts held abilities
    /// that are due now unless their release is in the queue.
    fn begin_tick(
        &self,
        sim: &mut Sim<'_>,
        stage: &Stage,
        member: &CastMember,
        tick: u64,
    ) -> Result<(), Error> {
        if !self.simulates(member.id) {
            return Ok(());
        }
        let mut actor = sim.actor_mut(member.id)?;
        if self.viewpoint == Viewpoint::Offline || !member.is_player {
            let inputs = stage.inputs(actor.read()?.world(), member.id, tick);
            inputs.into_iter().try_for_each(|input| actor.submit(input))?;
        }
        actor.flush_input().map(drop)
    }

    fn is_about(&self, part: Option<Part>, fault: &FaultReport) -> bool {
        part.is_none_or(|part| fault.actor == Some(self.stage.id(part)))
    }

    fn judge_faults(&self, events: &Events, part: Option<Part>, wanted: u32) -> Verdict {
        let all = self.faults.iter().map(|(fault, _)| fault).chain(events.faults());
        let count = all.filter(|fault| self.is_about(part, fault)).count();
        let passed = count == wanted as usize;
        Verdict { expected: format!("faults = {wanted}"), actual: count.to_string(), passed }
    }

    fn record_events(&mut self, events: &Events, range: Range<Progress>, moving_ticks: u64) {
        let (Range { start, end }, mut order) = (range, CauseFirst::default());
        let steps = events.trace().steps().iter().take(end.steps).skip(start.steps);
        let (mut steps, cues) = (steps.peekable(), &OnceCell::new());
        for (at, event) in events.iter().enumerate().take(end.events).skip(start.events) {
            while let Some(step) = steps.next_if(|step| step.earlier_events <= at) {
                self.record_step(step);
                order = CauseFirst::default();
            }
            let counted = self.tally.add(event.actor, event.kind, events);
            if self.client().is_none() && self.lines.len() <= MAX_LINES {
                let narrator = Narrator { stage: &self.stage, events, moving_ticks, cues };
                let place = order.place(event, self.lines.len());
                if let Some(text) = narrator.event(at, event, counted) {
                    self.add_line(event.time, Some(self.stage.names().actor(event.actor)), text);
                    if self.lines.len() <= MAX_LINES {
                        self.lines[place..].rotate_right(1);
                    }
                }
            }
        }
        steps.for_each(|step| self.record_step(step));
    }

    fn record_step(&mut self, step: &TracedStep) {
        let names = self.stage.names();
        self.add_line(step.time, Some(names.actor(step.actor)), trace::step_line(step, names));
    }

    fn record_verdict(&mut self, entry: &Entry, outcome: Outcome, time: Time) {
        let Some(Verdict { expected, actual, passed }) = outcome.verdict else { return };
        let actor = self.actor_of(entry);
        self.checks += 1;
        if !passed {
            let text = format!("FAILED: expected {expected}, found {actual}");
            self.add_line(time, actor.clone(), text);
            let (location, on) = (entry.location.clone(), self.client_name());
            self.failures.push(Failure { location, actor, on, time, expected, actual });
            return;
        }
        if let Directive::ExpectFaults(part, _) = *entry.directive {
            for at in 0..outcome.faults.min(self.faults.len()) {
                self.faults[at].1 |= self.is_about(part, &self.faults[at].0);
            }
        }
        // The events already show an action that went as it should, but a client's are not told.
        if entry.directive.is_expectation() || self.client().is_some() {
            self.add_line(time, actor, format!("ok: {expected}"));
        }
    }

    fn actor_of(&self, entry: &Entry) -> Option<String> {
        let part = match *entry.directive {
            Directive::Input(part, _) | Directive::Call(part, _) | Directive::Expect(part, _) => {
                Some(part)
            }
            Directive::ExpectFaults(part, _) => part,
        };
        part.map(|part| self.stage.names().actor(self.stage.id(part)))
    }

    fn client_name(&self) -> Option<String> {
        self.client().map(|player| self.stage.names().actor(player))
    }

    fn add_line(&mut self, time: Time, actor: Option<String>, text: String) {
        let (actor, text) = match self.lines.len() {
            ..MAX_LINES => (actor, text),
            MAX_LINES => (None, "the rest of the timeline is left out".into()),
            _ => return,
        };
        self.lines.push(Line { time, actor, on: self.client_name(), text });
    }
}

/// Most scenarios name no summons, and their ticks copy nothing.
fn name_summons(stage: &mut Cow<'_, Stage>, sim: &Sim<'_>) {
    if stage.has_free_names() {
        stage.to_mut().name_summons(sim);
    }
}

fn impossible(stage: &Stage, error: Error) -> Verdict {
    let actual = match error {
        Error::NoSuchActor(id) => format!("that {} is not in the world", stage.names().actor(id)),
        other => format!("that {other}"),
    };
    Verdict::new("the entry to run", actual, false)
}

/// Whether it is a rule of play that a scenario may rely on, so that it is told but fails nothing.
fn is_ordinary(fault: Fault) -> bool {
    matches!(fault, Fault::Cycle(_) | Fault::EffectFailed(_, ApplyError::MissingCaller(_)))
}
