//! What a server prints as it runs: one line for each thing that happens.

use std::fmt::Display;

use prowess::{ActorId, Message, Tag, Team, Time, View};
use prowess_net::Server;
use prowess_shooter::game::{self, MatchState, Outcome};
use prowess_shooter::health::{Elimination, Relation};
use prowess_shooter::host::{Census, Host, HostEvent};

use crate::console::Console;

pub(super) struct Journal<'a, 'b> {
    console: &'a mut Console<'b>,
    now: Time,
    status_every: Time,
    last_status: Time,
    phases: Vec<Tag>,
    outcome: Option<Outcome>,
    joins: u64,
    kills: u64,
    faults: u64,
}

impl<'a, 'b> Journal<'a, 'b> {
    pub(super) fn open(console: &'a mut Console<'b>, server: &Server, status_every: Time) -> Self {
        let now = server.world().now();
        let mut journal = Self {
            console,
            now,
            status_every,
            last_status: now,
            phases: Vec::new(),
            outcome: None,
            joins: 0,
            kills: 0,
            faults: 0,
        };
        journal.status("start", server.world().view());
        journal
    }

    /// Tells of the tick that has just run.
    pub(super) fn record(&mut self, host: &mut Host, server: &Server) {
        let (world, events) = (server.world().view(), server.events());
        self.now = world.now();
        while let Some(event) = host.poll_event() {
            self.host_event(event);
        }
        for news in events.messages().iter().filter_map(Message::body) {
            self.kill(&news, world);
        }
        for report in events.faults() {
            let actor = report.actor.map(|actor| format!(" (actor {actor})")).unwrap_or_default();
            self.fault(format_args!("{}{actor}", report.fault));
        }
        self.progress(world);
        if self.now - self.last_status >= self.status_every {
            self.status("status", world);
        }
    }

    pub(super) fn close(mut self, server: &Server) {
        let world = server.world().view();
        self.status("stop", world);
        let Self { console, joins, kills, faults, .. } = self;
        let census = Census::of(world);
        console.field("ticks", world.tick());
        console.field("checksum", format!("{:016x}", server.world().checksum()));
        console.field("players", census.players);
        console.field("actors", census.actors);
        console.field("joins", joins);
        console.field("kills", kills);
        console.field("faults", faults);
    }

    fn host_event(&mut self, event: HostEvent) {
        match event {
            HostEvent::Joined { client, player, census, .. } => {
                self.joins += 1;
                self.line("join", format_args!("{client} as {player}; {}", counts(census)));
            }
            HostEvent::Left { client, player, reason, census, .. } => {
                let player = player.map(|player| format!(" as {player}")).unwrap_or_default();
                self.line("leave", format_args!("{client}{player}: {reason}; {}", counts(census)));
            }
            HostEvent::Failed(error) => self.fault(error),
            _ => {}
        }
    }

    fn kill(&mut self, news: &Elimination, world: View<'_>) {
        self.kills += 1;
        let victim = name(news.victim, world);
        let Some(killer) = news.instigator.filter(|_| news.relation != Relation::Itself) else {
            return self.line("kill", format_args!("{victim} died by itself"));
        };
        let gun = news.gun.and_then(|gun| world.content().name(gun));
        let gun = gun.map(|gun| format!(" with {gun}")).unwrap_or_default();
        self.line("kill", format_args!("{} eliminated {victim}{gun}", name(killer, world)));
    }

    fn progress(&mut self, world: View<'_>) {
        let Some(state) = MatchState::of(world) else { return };
        let has_changed = std::mem::replace(&mut self.outcome, state.outcome) != state.outcome;
        if let Some(outcome) = state.outcome.filter(|_| has_changed) {
            let scores = Vec::from_iter(state.scores.iter().map(u32::to_string)).join(" to ");
            match outcome {
                Outcome::Victory(Team(team)) => {
                    self.line("result", format_args!("team {team} wins, {scores}"));
                }
                _ => self.line("result", format_args!("a draw, {scores}")),
            }
        }
        let earlier = std::mem::replace(&mut self.phases, game::current_phases(world).collect());
        for phase in game::current_phases(world).filter(|phase| !earlier.contains(phase)) {
            self.line("phase", world.content().name(phase).unwrap_or_default());
        }
    }

    pub(super) fn fault(&mut self, fault: impl Display) {
        self.faults += 1;
        self.line("fault", fault);
    }

    fn status(&mut self, kind: &str, world: View<'_>) {
        self.last_status = self.now;
        self.line(kind, counts(Census::of(world)));
    }

    fn line(&mut self, kind: &str, text: impl Display) {
        self.console.text(format_args!("{:8.2}  {kind:6}  {text}", self.now.seconds()));
    }
}

fn counts(census: Census) -> String {
    format!("players {}, actors {}", census.players, census.actors)
}

fn name(player: ActorId, world: View<'_>) -> String {
    match world.actor(player).ok().and_then(|player| player.team()) {
        Some(Team(team)) => format!("{player} (team {team})"),
        None => player.to_string(),
    }
}
