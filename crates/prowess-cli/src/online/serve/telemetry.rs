//! What a server logs and counts as it runs. A line's message is its kind, and the rest is fields.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::{Duration, Instant};

use prowess::{Content, FaultLimiter, FaultReport, Message, Tag, Team, Time, View};
use prowess_net::Server;
use prowess_net::udp::{ConnectRefusal, UdpServer};
use prowess_shooter::game::{self, MatchState, Outcome};
use prowess_shooter::health::{Elimination, Relation};
use prowess_shooter::host::{Census, Host, HostEvent};
use tracing::field::display;
use tracing::{error, info, warn};

use super::metrics::Metrics;
use super::stopping::StopReason;

/// Anyone can cause refusals, so each reason is logged no more often than this.
const REFUSAL_LOG_INTERVAL: Duration = Duration::from_secs(1);
/// The host may fail in the same way on every tick.
const HOST_FAILURE_LOG_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Telemetry<'a> {
    metrics: &'a Metrics,
    tick: u64,
    status_every: Time,
    last_status: Time,
    last_refusals: HashMap<ConnectRefusal, Instant>,
    last_host_failure: Option<Instant>,
    faults: FaultLimiter,
    phases: Vec<Tag>,
    outcome: Option<Outcome>,
}

impl<'a> Telemetry<'a> {
    pub(super) fn new(metrics: &'a Metrics, status_every: Time) -> Self {
        let (tick, last_refusals, phases, outcome) = Default::default();
        Self {
            metrics,
            tick,
            status_every,
            last_status: Time::ZERO,
            last_refusals,
            last_host_failure: None,
            faults: FaultLimiter::default(),
            phases,
            outcome,
        }
    }

    pub(super) fn start(&self, udp: &UdpServer, server: &Server) {
        let Census { players, actors, .. } = self.update_gauges(server);
        let (address, version) = (udp.address(), env!("CARGO_PKG_VERSION"));
        info!(%address, secure = udp.is_secure(), version, players, actors, "start");
    }

    pub(super) fn stop(&self, reason: StopReason, server: &Server) {
        let Census { players, actors, .. } = self.update_gauges(server);
        info!(tick = self.tick, reason = reason.name(), players, actors, "stop");
    }

    pub(super) fn stop_before_start(&self) {
        info!(tick = 0, reason = StopReason::Signal.name(), players = 0, actors = 0, "stop");
    }

    /// Logs and counts the tick that has just run.
    pub(super) fn record(&mut self, host: &mut Host, server: &Server) {
        let (world, events) = (server.world().view(), server.events());
        self.tick = world.tick();
        // Before the lines, so that whoever reads one finds the metrics up to date.
        let Census { players, actors, .. } = self.update_gauges(server);
        while let Some(event) = host.poll_event() {
            self.host_event(event);
        }
        for elimination in events.messages().iter().filter_map(Message::body) {
            self.kill(&elimination, world);
        }
        events.faults().iter().for_each(|report| self.content_fault(report, world.content()));
        self.progress(world);
        if world.now() - self.last_status >= self.status_every {
            self.last_status = world.now();
            info!(
                tick = self.tick,
                clients = self.metrics.clients.get(),
                players,
                actors,
                "status"
            );
        }
    }

    pub(super) fn tick_took(&self, length: Duration) {
        self.metrics.ticks.inc();
        self.metrics.tick_seconds.observe(length.as_secs_f64());
    }

    pub(super) fn stall(&self, lost: Duration) {
        self.metrics.stalled_seconds.inc_by(lost.as_secs_f64());
        warn!(tick = self.tick, seconds = lost.as_secs_f64(), "stall");
    }

    pub(super) fn transport(&mut self, udp: &UdpServer) {
        self.metrics.set_traffic(udp.traffic());
        for (address, refusal) in udp.refusals() {
            let reason = self.metrics.count_refusal(refusal);
            if self
                .last_refusals
                .get(&refusal)
                .is_none_or(|last| last.elapsed() >= REFUSAL_LOG_INTERVAL)
            {
                self.last_refusals.insert(refusal, Instant::now());
                warn!(tick = self.tick, %address, reason, "refused");
            }
        }
    }

    pub(super) fn fault(&self, error: impl Display) {
        self.metrics.faults.inc();
        error!(tick = self.tick, error = error.to_string(), "fault");
    }

    fn content_fault(&mut self, report: &FaultReport, content: &Content) {
        self.metrics.faults.inc();
        let Some(skipped) = self.faults.admit(report) else { return };
        let (actor, culprit) = (report.actor.map(display), report.culprit(content));
        let (culprit, error) = (culprit.as_deref(), report.describe(content));
        error!(tick = self.tick, actor, culprit, error, skipped, "fault");
    }

    fn update_gauges(&self, server: &Server) -> Census {
        let census = Census::of(server.world().view());
        self.metrics.clients.set(server.clients().count() as i64);
        self.metrics.players.set(census.players as i64);
        self.metrics.actors.set(census.actors as i64);
        census
    }

    /// Ids are logged as text, since many readers of JSON round a 64-bit number.
    fn host_event(&mut self, event: HostEvent) {
        let tick = self.tick;
        match event {
            HostEvent::Joined {
                client, player, census: Census { players, actors, .. }, ..
            } => {
                self.metrics.joins.inc();
                info!(tick, client = %client.0, %player, players, actors, "join");
            }
            HostEvent::Left {
                client,
                player,
                reason,
                census: Census { players, actors, .. },
                ..
            } => {
                let (player, reason) = (player.map(display), self.metrics.count_leave(reason));
                info!(tick, client = %client.0, player, reason, players, actors, "leave");
            }
            HostEvent::Failed(_)
                if self
                    .last_host_failure
                    .is_some_and(|it| it.elapsed() < HOST_FAILURE_LOG_INTERVAL) =>
            {
                self.metrics.faults.inc();
            }
            HostEvent::Failed(error) => {
                self.last_host_failure = Some(Instant::now());
                self.fault(error);
            }
            _ => {}
        }
    }

    fn kill(&self, elimination: &Elimination, world: View<'_>) {
        self.metrics.kills.inc();
        let team = |player| world.actor(player).ok()?.team().map(|Team(team)| team);
        let killer = elimination.instigator.filter(|_| elimination.relation != Relation::Itself);
        info!(
            tick = self.tick,
            victim = %elimination.victim,
            victim_team = team(elimination.victim),
            killer = killer.map(display),
            killer_team = killer.and_then(team),
            gun = elimination.gun.and_then(|gun| world.content().name(gun)),
            "kill"
        );
    }

    fn progress(&mut self, world: View<'_>) {
        let Some(state) = MatchState::of(world) else { return };
        let has_changed = std::mem::replace(&mut self.outcome, state.outcome) != state.outcome;
        if let Some(outcome) = state.outcome.filter(|_| has_changed) {
            self.metrics.games.inc();
            let winner = match outcome {
                Outcome::Victory(Team(team)) => Some(team),
                _ => None,
            };
            let scores = Vec::from_iter(state.scores.iter().map(u32::to_string)).join(",");
            info!(tick = self.tick, winner, scores, "result");
        }
        let earlier = std::mem::replace(&mut self.phases, game::current_phases(world).collect());
        for phase in game::current_phases(world).filter(|phase| !earlier.contains(phase)) {
            info!(tick = self.tick, phase = world.content().name(phase), "phase");
        }
    }
}
