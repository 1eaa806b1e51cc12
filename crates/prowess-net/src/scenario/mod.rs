//! Running a designer's scenario with a client for each player, over a simulated network.

use std::collections::BTreeMap;
use std::time::Duration;

use prowess::replication::Status;
use prowess::scenario::{
    Judge, Outcomes, Report, RunOptions, Scenario, Stage, StageError, Viewpoint,
};
use prowess::{ActorId, Events, TickRate, Time};

use crate::*;

/// Why a scenario could not be played over the network.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// It could not be set up.
    #[error(transparent)]
    Stage(#[from] StageError),
    /// The network is so bad that a player's client was not playing by time 0, or was dropped later.
    #[error("the client of `{0}` could not stay connected over this network")]
    Connection(String),
    /// A player's client could not send its input.
    #[error("the input of `{0}` could not be sent: {1}")]
    Input(String, SubmitError),
}

/// The result of a networked run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NetReport {
    /// The server's timeline and final state, with the verdicts of the server and the clients.
    pub report: Report,
    /// What each player's client measured, by the player's name.
    pub clients: Vec<(String, ClientStats)>,
}

/// One machine of a networked run, with the events that it has not shown before.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Machine<'a> {
    /// The server, after a tick.
    Server(&'a Server),
    /// The client of this player, after a tick or after an update from the server.
    Client(ActorId, &'a Client),
}

type Watch<'a> = &'a mut dyn FnMut(Machine<'_>);

struct Player {
    name: String,
    actor: ActorId,
    judge: Judge,
    /// The first of the scenario's ticks that it has not played.
    next_tick: u64,
    failure: Option<SubmitError>,
    /// Only in a traced run.
    corrections: Option<Corrections>,
}

/// Runs `scenario` on a server, giving each of its players to a client of its own.
///
/// Time stands still while the clients connect. On a link without loss, the server ends in the very
/// state that an offline run does.
pub fn run(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
) -> Result<NetReport, RunError> {
    run_with(scenario, options, conditions, ServerOptions::new())
}

/// Like [`run`], on a server with a game's own options, such as its lag compensation. Their time limits
/// and range are replaced, and the built-in searches do not rewind.
pub fn run_with(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
    server: ServerOptions,
) -> Result<NetReport, RunError> {
    run_watched(scenario, options, conditions, server, |_| ())
}

/// Like [`run_with`], and shows `watch` each machine as it goes.
pub fn run_watched(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
    server: ServerOptions,
    watch: impl FnMut(Machine<'_>),
) -> Result<NetReport, RunError> {
    run_driven(scenario, options, conditions, server, watch, |_, has_ended| !has_ended)
}

/// Like [`run_watched`], for a debugger. After each tick `drive` gets the server and whether the
/// scenario ends there, and returns whether to go on.
#[doc(hidden)]
pub fn run_driven(
    scenario: &Scenario,
    options: RunOptions,
    conditions: Conditions,
    server: ServerOptions,
    mut watch: impl FnMut(Machine<'_>),
    mut drive: impl FnMut(&mut Server, bool) -> bool,
) -> Result<NetReport, RunError> {
    let rate = options.tick_rate().unwrap_or(scenario.tick_rate());
    let (margin, slowest) =
        (input_margin(conditions, rate), conditions.round_trip + conditions.jitter);
    let cycle = slowest + margin + Duration::from_secs_f64(2.0 * rate.time_of(1).seconds());
    let warm_up = Duration::from_secs(4) + 8 * cycle;
    let (world, stage) =
        scenario.stage(options, rate.ticks_to_reach(Time::from_seconds(warm_up.as_secs_f64())))?;
    // An ability may wait for as long as the scenario says, as it would offline.
    let server = server.with_timeout(Duration::MAX).with_wait_limit(Duration::MAX);
    // Its entries name any actor, at the place that it has at that time.
    let server = server.with_interest_range(f32::INFINITY).with_lag_compensation(false);
    let client = ClientOptions::new()
        .with_input_margin(margin)
        .with_prediction_limit(warm_up)
        .with_timeout(warm_up * 3);
    let mut session = Session::new(Server::new(world, server));
    let mut players = BTreeMap::new();
    for member in stage.cast().iter().filter(|member| member.is_player) {
        let id =
            session.join_with(Client::new(scenario.content().clone(), client.clone()), conditions);
        let (name, actor) = (member.name.clone(), member.id);
        let _may_have_despawned_itself = session.server_mut().set_controller(actor, id);
        let judge = stage.judge(Viewpoint::Client(actor));
        let corrections = options.is_traced().then(Corrections::default);
        players.insert(id, Player { name, actor, judge, next_tick: 0, failure: None, corrections });
    }
    let mut judge = stage.judge(Viewpoint::Server);
    let last_tick = loop {
        let tick = stage.tick_of(session.server().world().tick() + 1);
        let outcomes = step(&mut session, &stage, &judge, &mut players, &mut watch, |sim| {
            tick.map(|tick| judge.play(sim, tick))
        })?;
        judge.record(outcomes.unwrap_or_default(), session.server().events());
        watch(Machine::Server(session.server()));
        session.server_mut().clear_events();
        let world = session.server().world().view();
        let has_ended = tick.is_some_and(|tick| judge.ends_after(tick, world));
        if !drive(session.server_mut(), has_ended) {
            break tick.unwrap_or(0);
        }
    };
    let world = session.server().world().clone();
    // A client that fell behind still has its own expectations to judge.
    while players.values().any(|player| player.next_tick <= last_tick) {
        step(&mut session, &stage, &judge, &mut players, &mut watch, |_| ())?;
    }
    let stats =
        |(&id, player): (_, &Player)| Some((player.name.clone(), session.client(id)?.stats()));
    let clients = players.iter().filter_map(stats).collect();
    let judges = std::iter::once(judge).chain(players.into_values().map(|player| player.judge));
    Ok(NetReport { report: Report::merge(judges, &world), clients })
}

/// The conditions are known here, so the clients need not learn them from late input first.
fn input_margin(conditions: Conditions, rate: TickRate) -> Duration {
    const ACCEPTED_RISK: f64 = 1e-4;
    let chance_of_another_loss = conditions.loss.max(1.0 - 1.0 / conditions.burst.max(1.0));
    let losses = if conditions.loss > 0.0 {
        ACCEPTED_RISK.log(chance_of_another_loss).abs().min(30.0)
    } else {
        0.0
    };
    conditions.jitter + Duration::from_secs_f64(rate.time_of(1).seconds() * (1.0 + losses.floor()))
}

fn step<T>(
    session: &mut Session,
    stage: &Stage,
    server: &Judge,
    players: &mut BTreeMap<ClientId, Player>,
    watch: Watch<'_>,
    commands: impl FnOnce(&mut prowess::Sim<'_>) -> T,
) -> Result<T, RunError> {
    let play = |id, client: &mut Client| {
        players
            .get_mut(&id)
            .into_iter()
            .for_each(|player| player.play(stage, server, client, watch))
    };
    let result = session.step_with(play, commands);
    let has_begun = stage.tick_of(session.server().world().tick()).is_some();
    for (&id, player) in players.iter() {
        if let Some(error) = player.failure {
            return Err(RunError::Input(player.name.clone(), error));
        }
        if has_begun && session.client(id).map(Client::connection) != Some(Connection::Playing) {
            return Err(RunError::Connection(player.name.clone()));
        }
    }
    Ok(result)
}

impl Player {
    fn play(&mut self, stage: &Stage, server: &Judge, client: &mut Client, watch: Watch<'_>) {
        self.record(client, Vec::new(), watch);
        while client.is_tick_due() {
            // If the client has had to jump ahead, the ticks that it missed are played now.
            let reached = stage.tick_of(client.world().tick() + 1);
            let ticks = self.next_tick..reached.map_or(0, |tick| tick + 1).max(self.next_tick);
            self.next_tick = ticks.end;
            let world = client.world().view();
            if ticks.contains(&0) {
                self.judge.catch_up(server, world);
            }
            let inputs =
                ticks.clone().flat_map(|tick| self.judge.stage().inputs(world, self.actor, tick));
            for input in Vec::from_iter(inputs) {
                match client.submit(self.actor, input) {
                    // The server's judge reports an entry for an actor that has been despawned.
                    Ok(()) | Err(SubmitError::NotControlled(_)) => {}
                    Err(error) => self.failure = Some(error),
                }
            }
            let outcomes =
                client.step_with(|sim| ticks.map(|tick| self.judge.play(sim, tick)).collect());
            self.record(client, outcomes.unwrap_or_default(), watch);
        }
    }

    /// Counts what the client's handlers would have seen, which is each event once.
    fn record(&mut self, client: &mut Client, outcomes: Vec<Outcomes>, watch: Watch<'_>) {
        outcomes.into_iter().for_each(|outcomes| self.judge.record(outcomes, &Events::default()));
        self.judge.record(Outcomes::default(), client.events());
        let cancelled =
            client.notifications().iter().filter(|note| note.status == Status::Cancelled);
        cancelled.for_each(|note| self.judge.retract(&note.event));
        if let Some(text) = self.corrections.as_mut().and_then(|it| it.watch(client, self.actor)) {
            self.judge.note(client.world().now(), text);
        }
        watch(Machine::Client(self.actor, client));
        client.clear_events();
    }
}
