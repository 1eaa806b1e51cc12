//! Collects a run's data for the report's script to draw.

use std::collections::BTreeMap;

use prowess::replication::Status;
use prowess::{ActorId, ActorRef, Content, Event, Events, Role, Time, View};
use prowess_net::Client;
use serde_json::{Value, json};

use super::groups::{ActorGroups, GroupId};
use super::lane::Lane;
use super::log::{Log, seconds};

type Row = (GroupId, Lane);

/// The most levels and marks. A browser cannot handle a page with many more.
const MAX_SIZE: usize = 2_000_000;
/// A fault that comes on every tick would bury everything else.
const MAX_NOTES: usize = 100;

struct ClientLog {
    log: Log<Row>,
    corrections: Vec<Time>,
    corrections_counted: u64,
    watched_until: Time,
}

/// The data of one run, for [`Page::TIMELINE`](crate::page::Page::TIMELINE).
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "it is internal")]
pub struct ReportCollector {
    groups: ActorGroups,
    authority: Log<Row>,
    /// By player.
    clients: BTreeMap<ActorId, ClientLog>,
    only_predictions: bool,
    notes: Vec<(Time, String)>,
    end: Time,
    is_full: bool,
}

impl ReportCollector {
    /// `noun` says what an actor with no name is, as in `Player`.
    pub fn new(noun: fn(ActorRef<'_>) -> Option<&'static str>) -> Self {
        Self { groups: ActorGroups::new(noun), ..Self::default() }
    }

    /// Leaves out what clients see of others, which grows with the square of their number.
    pub fn only_predictions(self) -> Self {
        Self { only_predictions: true, ..self }
    }

    /// Says what the page calls an actor.
    pub fn name(&mut self, actor: ActorId, name: impl Into<String>) {
        self.groups.name(actor, name.into());
    }

    /// Call it before a first tick that takes no time, so that charts show what that tick changes.
    pub fn open(&mut self, world: View<'_>) {
        for actor in world.actors_and_world() {
            if let Some(group) = self.groups.known(actor.id()) {
                Lane::levels(actor, |lane, level| {
                    if let Lane::Attribute(_) = lane {
                        self.authority.record_initial((group, lane), level);
                    }
                });
            }
        }
    }

    /// Lists something that went wrong at the top of the page.
    pub fn note(&mut self, time: Time, text: String) {
        if self.notes.len() < MAX_NOTES {
            self.notes.push((time, text));
        }
    }

    /// Call it after each tick of the server, or of the only world, with that tick's events.
    pub fn watch(&mut self, world: View<'_>, events: &Events) {
        if self.is_full {
            return;
        }
        self.end = world.now();
        record_state(&mut self.authority, world, world.actors_and_world(), &mut self.groups);
        for event in events {
            record_event(&mut self.authority, world, event, false, &mut self.groups);
        }
        for report in events.faults() {
            let text = format!("at {}, {}", report.time, report.describe(world.content()));
            self.note(report.time, text);
        }
        let logs = self.clients.values().map(|client| &client.log).chain([&self.authority]);
        self.is_full = logs.map(|log| log.size).sum::<usize>() > MAX_SIZE;
    }

    /// Call it just before the events of that player's client are cleared.
    pub fn watch_client(&mut self, player: ActorId, client: &Client) {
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
        record_state(&mut own.log, world, actors, &mut self.groups);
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
                record_event(&mut own.log, world, event, is_mispredicted, &mut self.groups);
            }
        }
    }

    /// `verdict` is shown beside the title, in red unless the run `is_good`.
    pub fn finish(mut self, content: &Content, title: &str, verdict: &str, is_good: bool) -> Value {
        if self.is_full {
            self.notes.push((self.end, format!("the page is full, so it stops at {}", self.end)));
        }
        self.notes.sort_by_key(|&(time, _)| time);
        let logs = std::iter::once(&self.authority).chain(self.clients.values().map(|it| &it.log));
        let rows = Log::side_by_side(logs);
        let row = |(&(GroupId(group), lane), tracks): (&Row, _)| {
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

fn record_state<'w>(
    log: &mut Log<Row>,
    world: View<'w>,
    actors: impl Iterator<Item = ActorRef<'w>>,
    groups: &mut ActorGroups,
) {
    let mut levels = BTreeMap::new();
    for actor in actors {
        // Owners and summoners are named before those that are shown with them.
        actor
            .owner()
            .into_iter()
            .chain(actor.summoner())
            .for_each(|id| _ = groups.group(world, id));
        let Some(group) = groups.group(world, actor.id()) else { continue };
        Lane::levels(actor, |lane, level| level.add_to(&mut levels, (group, lane)));
    }
    log.record_levels(world.now(), levels);
}

/// With `is_mispredicted`, the event was predicted and then did not happen.
fn record_event(
    log: &mut Log<Row>,
    world: View<'_>,
    event: Event,
    is_mispredicted: bool,
    groups: &mut ActorGroups,
) {
    let Some((lane, mark)) = Lane::mark(event, world.content()) else { return };
    let Some(group) = groups.group(world, event.actor) else { return };
    log.record_mark((group, lane), if is_mispredicted { mark.mispredicted() } else { mark });
}
