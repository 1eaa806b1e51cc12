//! `prowess inspect`.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use prowess::scenario::{RunOptions, Scenario, Viewpoint};
use prowess::{Registry, TickRate, Time, World};
use prowess_inspect::{Inspector, InspectorOptions};
use prowess_net::scenario::{Machine, run_driven};
use prowess_net::{ClientId, Conditions, Server};

use crate::Status;
use crate::console::Console;
use crate::online::{Pacer, StopRequest, game_seconds, positive_seconds};
use crate::replay::{Recorded, is_recording};

#[derive(clap::Args)]
pub(crate) struct InspectArgs {
    /// A file with a [scenario] table, or what `--record` wrote
    file: PathBuf,
    /// Pause at this time, instead of at the end. Resuming plays on in real time
    #[arg(long, value_name = "SECONDS", value_parser = game_seconds)]
    at: Option<Time>,
    /// Seconds of history to keep
    #[arg(long, value_name = "S", default_value = "60", value_parser = positive_seconds)]
    history: Duration,
    /// The port on 127.0.0.1, instead of any free one
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// Give each player a client on a simulated network, as in rtt=200,jitter=20,loss=5
    #[arg(long, value_name = "CONDITIONS", help_heading = "With a scenario")]
    net: Option<Conditions>,
    /// The seed, instead of the scenario's own
    #[arg(long, value_name = "N", help_heading = "With a scenario")]
    seed: Option<u64>,
    /// Where the recorded content is now, if it has moved
    #[arg(long, value_name = "DIR", help_heading = "With a recording")]
    content: Option<PathBuf>,
}

enum Subject {
    Scenario(Scenario),
    Recording(Box<Recorded>),
}

pub(crate) fn options(title: impl Into<String>) -> InspectorOptions {
    InspectorOptions::new().with_title(title).with_nouns(crate::setup::noun)
}

/// For a world that may tick before the inspector is offered it.
pub(crate) fn trace_refusals(world: &mut World) {
    world.set_tracing(world.tracing().with_refusals(true));
}

pub(crate) fn announce(inspector: &Inspector, console: &mut Console<'_>) {
    console.notice(format_args!("inspector at {}", inspector.url()));
}

pub(crate) fn inspect(
    args: &InspectArgs,
    registry: &Registry,
    console: &mut Console<'_>,
) -> Status {
    let Some(subject) = args.open(registry, console) else { return Status::BadInput };
    args.play(subject, console)
        .map_err(|error| console.error(error))
        .map_or(Status::BadInput, |()| Status::Success)
}

impl InspectArgs {
    /// Gives nothing if the input is bad, and says why.
    fn open(&self, registry: &Registry, console: &mut Console<'_>) -> Option<Subject> {
        match (is_recording(&self.file), self.net.is_some() || self.seed.is_some(), &self.content) {
            (true, true, _) => console.error("a recording has its own network and seed"),
            (false, _, Some(_)) => console.error("`--content` is for a recording"),
            (true, false, content) => {
                let recorded = Recorded::open(&self.file, content.as_deref(), registry, console)?;
                return Some(Subject::Recording(recorded.into()));
            }
            (false, _, None) => {
                let scenario = Scenario::load_with(&self.file, registry);
                let scenario =
                    scenario.map_err(|error| console.diagnose(error.diagnostics())).ok()?;
                console.diagnose(scenario.content().warnings());
                return Some(Subject::Scenario(scenario));
            }
        }
        None
    }

    /// Returns after a signal.
    fn play(&self, subject: Subject, console: &mut Console<'_>) -> Result<(), Box<dyn Error>> {
        let options = options(self.file.display().to_string()).with_history(self.history);
        let inspector = Inspector::start(options.with_port(self.port.unwrap_or(0)))?;
        let (signal, pause_at) = (StopRequest::listen()?, self.at);
        let driver =
            &mut Driver { inspector, console, signal, pause_at, has_ended: false, pacer: None };
        let options = RunOptions::new().with_seed(self.seed);
        match (subject, self.net) {
            (Subject::Recording(recorded), _) => recorded.play(driver),
            (Subject::Scenario(scenario), None) => play_offline(&scenario, options, driver)?,
            (Subject::Scenario(scenario), Some(net)) => {
                play_networked(&scenario, options, net, driver)?
            }
        }
        Ok(())
    }
}

/// Plays at full speed up to the first pause, and from then on in real time, as the page says.
pub(crate) struct Driver<'a, 'c> {
    inspector: Inspector,
    console: &'a mut Console<'c>,
    signal: StopRequest,
    pause_at: Option<Time>,
    has_ended: bool,
    pacer: Option<Pacer>,
}

impl Driver<'_, '_> {
    pub(crate) fn inspector(&self) -> &Inspector {
        &self.inspector
    }

    /// It pauses once at the time that was asked for, and once at the end.
    pub(crate) fn pause_if_due(&mut self, world: &World, has_ended: bool) {
        let has_begun = world.tick() >= world.options().still_ticks();
        if self.pause_at.take_if(|at| has_begun && world.now() >= *at).is_some() {
            self.inspector.pause("");
        }
        if has_ended && !std::mem::replace(&mut self.has_ended, true) && self.pause_at.is_none() {
            self.inspector.pause("the scenario has ended");
        }
    }

    /// Waits until the next tick is due and `may_tick`. It returns `false` after a signal.
    pub(crate) fn wait(&mut self, rate: TickRate, mut may_tick: impl FnMut() -> bool) -> bool {
        while !self.signal.is_requested() {
            if may_tick() {
                self.pacer.iter_mut().for_each(|pacer| _ = pacer.wait());
                return true;
            }
            // The page is offered once there is something to see.
            if self.pacer.replace(Pacer::new(rate)).is_none() {
                announce(&self.inspector, self.console);
                self.console.notice("press Ctrl-C to stop");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        false
    }

    /// Comes between two ticks of a scenario, and returns whether to go on.
    fn drive(&mut self, world: &mut World, has_ended: bool) -> bool {
        self.pause_if_due(world, has_ended);
        let inspector = self.inspector.clone();
        self.wait(world.view().tick_rate(), || inspector.begin_tick(world))
    }
}

fn play_offline(
    scenario: &Scenario,
    options: RunOptions,
    driver: &mut Driver<'_, '_>,
) -> Result<(), Box<dyn Error>> {
    let (mut world, stage) = scenario.stage(options, 1)?;
    stage.cast().iter().for_each(|member| driver.inspector.name(member.id, &member.name));
    trace_refusals(&mut world);
    let mut judge = stage.judge(Viewpoint::Offline);
    for tick in 0.. {
        let outcomes = world.step_with(|sim| judge.play(sim, tick));
        judge.record(outcomes, world.events());
        driver.inspector.watch(&world, world.events());
        world.clear_events();
        let has_ended = judge.ends_after(tick, world.view());
        if !driver.drive(&mut world, has_ended) {
            break;
        }
    }
    Ok(())
}

fn play_networked(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
    driver: &mut Driver<'_, '_>,
) -> Result<(), Box<dyn Error>> {
    let (inspector, (_, stage)) = (driver.inspector.clone(), scenario.stage(options, 1)?);
    stage.cast().iter().for_each(|member| inspector.name(member.id, &member.name));
    let watch = |machine: Machine<'_>| match machine {
        Machine::Server(server) => inspector.watch(server.world(), server.events()),
        Machine::Client(player, client) => {
            inspector.watch_client(ClientId(player.to_bits()), client)
        }
        _ => {}
    };
    let drive = |server: &mut Server, has_ended| driver.drive(server.world_mut(), has_ended);
    run_driven(
        scenario,
        options,
        conditions,
        crate::setup::scenario_server(scenario),
        watch,
        drive,
    )?;
    Ok(())
}
