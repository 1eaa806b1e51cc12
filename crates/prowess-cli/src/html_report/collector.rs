//! Collects a run's data for the report's script to draw.

use std::collections::BTreeMap;

use prowess::replication::Status;
use prowess::{ActorId, Content, Events, Role, Time, View};
use prowess_net::Client;
use serde_json::{Value, json};

use super::groups::{ActorGroups, GroupId};
use super::lane::{Level, Mark};
use super::log::{Log, Row, Track};

/// The most levels and marks. A browser cannot handle a page with many more.
const MAX_SIZE: usize = 2_000_000;
/// A fault that comes on every tick would bury everything else.
const MAX_NOTES: usize = 100;

struct ClientLog {
    log: Log,
    corrections: Vec<Time>,
    corrections_counted: u64,
    watched_until: Time,
}

#[derive(Default)]
pub(crate) struct ReportCollector {
    groups: ActorGroups,
    authority: Log,
    /// By player.
    clients: BTreeMap<ActorId, ClientLog>,
    only_predictions: bool,
    notes: Vec<(Time, String)>,
    end: Time,
    is_full: bool,
}

impl ReportCollector {
    /// Leaves out what clients see of others, which grows with the square of their number.
    pub(crate) fn only_predictions(self) -> Self {
        Self { only_predictions: true, ..self }
    }

    pub(crate) fn name(&mut self, actor: ActorId, name: impl Into<String>) {
        self.groups.name(actor, name.into());
    }

    /// Call it before a first tick that takes no time, so that charts show what that tick changes.
    pub(crate) fn open(&mut self, world: View<'_>) {
        for actor in world.actors_and_world() {
            if let Some(group) = self.groups.known(actor.id()) {
                self.authority.record_initial(group, actor);
            }
        }
    }

    /// Lists something that went wrong at the top of the page.
    pub(crate) fn note(&mut self, time: Time, text: String) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push((time, text));
        }
    }

    /// Call it after each tick of the server, or of the only world, with that tick's events.
    pub(crate) fn watch(&mut self, world: View<'_>, events: &Events) {
        if self.is_full {
            return;
        }
        self.end = world.now();
        self.authority.record_state(world, world.actors_and_world(), &mut self.groups);
        for event in events {
            self.authority.record_event(world, event, false, &mut self.groups);
        }
        for report in events.faults() {
            let text = format!("at {}, {}", report.time, report.describe(world.content()));
            self.note(report.time, text);
        }
        let logs = self.clients.values().map(|client| &client.log).chain([&self.authority]);
        self.is_full = logs.map(|log| log.size).sum::<usize>() > MAX_SIZE;
    }

    pub(crate) fn watch_client(&mut self, player: ActorId, client: &Client) {
        if self.is_full {
            return;
        }
        let (world, corrections) = (client.world().view(), client.stats().corrections);
        let own = self.clients.entry(player).or_insert_with(|| ClientLog {
            log: Log::default(),
            corrections: Vec::new(),
            corrections_counted: corrections,
            watched_until: Time::ZERO,
        });
        let new = std::mem::replace(&mut own.corrections_counted, corrections)..corrections;
        own.corrections.extend(new.map(|_| world.now()));

        let is_shown = |id: ActorId| {
            !self.only_predictions || world.actor(id).is_ok_and(|it| it.role() == Role::Predicted)
        };
        let actors = world.actors_and_world().filter(|actor| is_shown(actor.id()));
        own.log.record_state(world, actors, &mut self.groups);
        let mispredicted =
            client.notifications().iter().filter(|it| it.status == Status::Cancelled);
        let events = client.events().iter().map(|event| (event, false));
        let watched_until = std::mem::replace(&mut own.watched_until, world.now());
        for (mut event, is_mispredicted) in events.chain(mispredicted.map(|it| (it.event, true))) {
            // An event from the server is marked at the time when the client received it, as its
            // state is.
            if !is_mispredicted && event.time < watched_until {
                event.time = world.now();
            }
            if is_shown(event.actor) {
                own.log.record_event(world, event, is_mispredicted, &mut self.groups);
            }
        }
    }

    /// `verdict` is shown beside the title, in red unless the run `is_good`.
    pub(crate) fn finish(
        mut self,
        content: &Content,
        title: &str,
        verdict: &str,
        is_good: bool,
    ) -> Value {
        if self.is_full {
            self.notes.push((self.end, format!("the page is full, so it stops at {}", self.end)));
        }
        self.notes.sort_by_key(|&(time, _)| time);
        let logs = std::iter::once(&self.authority).chain(self.clients.values().map(|it| &it.log));
        let mut rows = BTreeMap::<Row, BTreeMap<usize, Value>>::new();
        for (machine, log) in logs.enumerate() {
            for (&row, track) in &log.tracks {
                rows.entry(row).or_default().insert(machine, track_json(track));
            }
        }
        let row = |((GroupId(group), lane), tracks): (Row, _)| {
            let (kind, name) = lane.kind_and_name(content);
            json!({ "part": group, "kind": kind, "name": name, "tracks": tracks })
        };
        let client = |(&player, own): (_, &ClientLog)| {
            let corrections = Vec::from_iter(own.corrections.iter().copied().map(seconds));
            json!({ "part": self.groups.known(player).map(|it| it.0), "corrections": corrections })
        };
        let groups = self.groups.all.iter();
        json!({
            "title": title,
            "verdict": verdict,
            "isGood": is_good,
            "end": seconds(self.end),
            "onlyPredictions": self.only_predictions,
            "notes": Vec::from_iter(self.notes.iter().map(|(at, text)| (seconds(*at), text))),
            "parts": Vec::from_iter(groups.map(|it| json!({ "name": it.name, "leader": it.parent.0 }))),
            "clients": Vec::from_iter(self.clients.iter().map(client)),
            "rows": Vec::from_iter(rows.into_iter().map(row)),
        })
    }
}

fn track_json(Track { initial, levels, marks }: &Track) -> Value {
    let level = |&(time, level): &(Time, Option<Level>)| match level {
        Some(Level { amount, is_inactive: true }) => json!([seconds(time), amount, true]),
        _ => json!([seconds(time), level.map(|level| level.amount)]),
    };
    let mark = |mark: &Mark| match mark.is_failure {
        true => json!([seconds(mark.time), mark.text, true]),
        false => json!([seconds(mark.time), mark.text]),
    };
    let is_replaced = |_: &_| levels.first().is_some_and(|&(_, first)| first != *initial);
    let initial = initial.filter(is_replaced).map(|level| (Time::ZERO, Some(level)));
    json!({
        "levels": Vec::from_iter(initial.iter().chain(levels).map(level)),
        "marks": Vec::from_iter(marks.iter().map(mark)),
    })
}

/// To a tenth of a millisecond, which is the shortest tick.
fn seconds(time: Time) -> f64 {
    (time.seconds() * 1e4).round() / 1e4
}
