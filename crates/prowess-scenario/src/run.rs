//! Running a scenario in one world.

use prowess_core::{Desync, Sim, TickRate, Time, World};

use crate::{Failure, Report, Scenario, Stage, StageError, Viewpoint};

/// How to run a [`Scenario`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct RunOptions {
    pub(crate) tick_rate: Option<TickRate>,
    pub(crate) seed: Option<u64>,
    sync_test: bool,
    trace: bool,
}

impl RunOptions {
    /// As the scenario's file says.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the scenario's own tick rate.
    pub fn with_tick_rate(self, rate: impl Into<Option<TickRate>>) -> Self {
        Self { tick_rate: rate.into(), ..self }
    }

    /// The tick rate that replaces the scenario's own, if any.
    pub fn tick_rate(self) -> Option<TickRate> {
        self.tick_rate
    }

    /// Replaces the scenario's own seed.
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Adds to the timeline each step with its targets and locals, and a client's corrections.
    pub fn with_trace(self, trace: bool) -> Self {
        Self { trace, ..self }
    }

    /// Whether the run is [traced](Self::with_trace).
    pub fn is_traced(self) -> bool {
        self.trace
    }

    /// Restores and redoes every tick, and fails at the first one that goes differently.
    pub fn with_sync_test(self, sync_test: bool) -> Self {
        Self { sync_test, ..self }
    }
}

impl Scenario {
    /// Runs it to its last entry or the end of its fight, whatever fails on the way.
    pub fn run(&self) -> Report {
        self.run_with(RunOptions::new()).unwrap_or_else(|error| Report {
            name: self.name().into(),
            tick_rate: self.tick_rate(),
            failures: vec![Failure::new(Time::ZERO, "the run to start", format!("that {error}"))],
            ..Report::default()
        })
    }

    /// Like [`run`](Self::run), with options.
    pub fn run_with(&self, options: RunOptions) -> Result<Report, StageError> {
        self.run_watched(options, |_| ())
    }

    /// Like [`run_with`](Self::run_with), and shows `watch` the world after each tick, with that
    /// tick's events in it.
    pub fn run_watched(
        &self,
        options: RunOptions,
        mut watch: impl FnMut(&World),
    ) -> Result<Report, StageError> {
        let (mut world, stage) = self.stage(options, 1)?;
        let mut judge = stage.judge(Viewpoint::Offline);
        let mut desync = None;
        for tick in 0.. {
            let play = |sim: &mut Sim<'_>| judge.play(sim, tick);
            let played =
                if options.sync_test { world.step_twice(play) } else { Ok(world.step_with(play)) };
            match played {
                Ok(outcomes) => judge.record(outcomes, world.events()),
                Err(found) => {
                    desync = Some(desync_failure(&stage, &found, world.now()));
                    break;
                }
            }
            watch(&world);
            world.clear_events();
            if judge.ends_after(tick, world.view()) {
                break;
            }
        }
        let mut report = Report::merge([judge], &world);
        report.failures.extend(desync);
        Ok(report)
    }
}

fn desync_failure(stage: &Stage, desync: &Desync, time: Time) -> Failure {
    let expected = "the sync test to get the same result from a restored tick";
    Failure {
        actor: desync.actor.map(|actor| stage.names().actor(actor)),
        ..Failure::new(time, expected, format!("a difference in the {}", desync.part))
    }
}
