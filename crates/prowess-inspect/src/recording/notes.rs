//! Turning events into marks for the charts, and refusals and faults into notes.

use std::sync::Arc;

use prowess::explain::{Attempt, Granter, Hindrance, Obstacle};
use prowess::trace::TracedRefusal;
use prowess::{
    AbilityId, ActorId, ActorRef, Content, Event, EventKind, Events, FaultLimiter, Location,
    Reason, Time, World,
};
use rustc_hash::FxHashMap;

use super::Credit;
use super::frame::{Frame, Marked, Note, NoteKind};
use super::labels::Labels;
use crate::explain::{Names, ability};
use crate::report::Lane;

/// A button that is hammered would fill the list, so a repeat within this time is only marked.
const REPEAT: Time = Time::from_units(Time::UNITS_PER_SECOND / 4);

pub(super) struct NoteWriter {
    for_marks: Credit,
    for_notes: Credit,
    /// When each kind of refusal was last noted, if that was lately.
    noted: FxHashMap<(ActorId, Lane, Option<Reason>), Time>,
    faults: FaultLimiter,
}

impl Default for NoteWriter {
    fn default() -> Self {
        let (for_marks, for_notes, noted) = Default::default();
        Self { for_marks, for_notes, noted, faults: FaultLimiter::new(Time::from_seconds(1.0)) }
    }
}

impl NoteWriter {
    /// For marks, and as much again for notes.
    pub(super) fn earn(&mut self, bytes_per_second: f64, seconds: f64) {
        self.for_marks.earn(bytes_per_second, seconds);
        self.for_notes.earn(bytes_per_second, seconds);
    }

    /// It passes over the first `seen` events.
    pub(super) fn write(
        &mut self,
        world: &World,
        (events, seen): (&Events, usize),
        labels: &Labels,
        frame: &mut Frame,
    ) {
        let mut traces = events.trace().refusals().iter().peekable();
        for (at, mut event) in events.iter().enumerate() {
            let refused = refusal_of(event);
            let trace = refused.and_then(|(lane, _)| {
                traces.next_if(|it| {
                    (it.time, it.actor) == (event.time, event.actor)
                        && Lane::Ability(it.ability) == lane
                })
            });
            if at < seen {
                continue;
            }
            let is_favoured = frame.is_favoured(event.actor) || trace.is_some_and(|it| it.is_input);
            // An event from the server is shown at the time when a client received it, as its state is.
            if frame.player.is_some() && event.time + frame.tick_length < world.now() {
                event.time = world.now();
            }
            if !(is_favoured || self.for_marks.is_left()) {
                frame.has_gaps = true;
            } else if let Some(marked) = Marked::new(event, world) {
                self.for_marks.spend(Marked::SIZE);
                frame.marks.push((event.actor, marked));
            }
            let Some((lane, reason)) = refused else { continue };
            if !(is_favoured || self.for_notes.is_left()) {
                frame.has_gaps = true;
            } else if self
                .noted
                .get(&(event.actor, lane, reason))
                .is_none_or(|&last| event.time - last >= REPEAT)
                && let Some(note) = explain(event, trace, world, labels)
            {
                self.noted.insert((event.actor, lane, reason), event.time);
                self.add(event.actor, note, frame);
            }
        }
        self.noted.retain(|_, &mut time| world.now() - time < REPEAT);
        for report in events.faults() {
            if self.faults.admit(report).is_some() {
                let note =
                    Note::new(NoteKind::Fault, report.time, report.describe(world.content()));
                self.add(report.actor.unwrap_or(ActorId::WORLD), note, frame);
            }
        }
    }

    fn add(&mut self, actor: ActorId, note: Note, frame: &mut Frame) {
        self.for_notes.spend(note.size());
        frame.notes.push((actor, Arc::new(note)));
    }
}

/// What was refused, and why if it is an ability.
fn refusal_of(event: Event) -> Option<(Lane, Option<Reason>)> {
    match event.kind {
        EventKind::AbilityRefused { ability, refusal, .. }
        | EventKind::CommitFailed { ability, refusal, .. } => {
            Some((Lane::Ability(ability), Some(refusal.reason)))
        }
        EventKind::EffectRefused { effect, .. } => Some((Lane::Effect(effect), None)),
        _ => None,
    }
}

fn explain(
    event: Event,
    trace: Option<&TracedRefusal>,
    world: &World,
    labels: &Labels,
) -> Option<Note> {
    let content = world.content();
    let (lane, mark) = Lane::mark(event, content)?;
    let title = format!("{} {}", lane.kind_and_name(content).1, mark.text);
    let mut note = Note::new(NoteKind::Refusal, event.time, title);
    match (event.kind, refusal_of(event)?) {
        (_, (Lane::Ability(ability), Some(reason))) => {
            let mut tell = |actor: ActorRef<'_>, obstacles: &[Obstacle<'_>]| {
                let names = Names {
                    content,
                    world: actor.world(),
                    label: &|id| labels.text(id),
                    shows_lines: false,
                };
                for obstacle in obstacles {
                    note.lines.extend(ability::obstacle(obstacle, names).lines);
                    note.sources.extend(sources(ability, obstacle, content));
                }
            };
            if trace.and_then(|trace| trace.explain(world, &mut tell)).is_none() {
                let caveat = explain_late(world, event.actor, ability, reason, tell);
                note.lines.push(caveat.into());
            }
            if let Some(effect) = trace.and_then(|trace| trace.stopped_by) {
                let name = content.name(effect).unwrap_or_default();
                note.lines.push(format!(
                    "It passed its checks, and a `before_cast` handler of {name} stopped it"
                ));
                note.sources.extend(captioned(content, effect, &["handlers"], "has its handlers"));
            }
            if note.sources.is_empty() {
                note.sources.extend(captioned(content, ability, keys(reason), "is defined"));
            }
        }
        (EventKind::EffectRefused { effect, source, reason, .. }, _) => {
            note.lines.push(format!("It came from {}: {reason}", labels.text(source)));
            note.sources.extend(captioned(content, effect, &[], "is defined"));
        }
        _ => {}
    }
    Some(note)
}

/// For a refusal that the world did not trace, as on a client. Returns how far to trust it.
fn explain_late(
    world: &World,
    actor: ActorId,
    ability: AbilityId,
    reason: Reason,
    tell: impl FnOnce(ActorRef<'_>, &[Obstacle<'_>]),
) -> &'static str {
    if let Ok(actor) = world.actor(actor) {
        let mut obstacles = actor.obstacles(ability, Attempt::new().by_input());
        obstacles.retain(|obstacle| obstacle.refusal.reason == reason);
        if !obstacles.is_empty() {
            tell(actor, &obstacles);
            return "(as this machine had it at the end of that tick)";
        }
    }
    "By the end of that tick, this machine's state did not show the cause."
}

fn captioned<T: prowess::Named>(
    content: &Content,
    id: T,
    keys: &[&str],
    verb: &str,
) -> Option<(String, Location)> {
    Some((format!("{} {verb} here", content.name(id)?), content.source_of(id, keys)?))
}

/// The keys of an ability that can lead to `reason`.
fn keys(reason: Reason) -> &'static [&'static str] {
    match reason {
        Reason::Networking => &["security", "net"],
        Reason::Cooldown => &["cooldown"],
        Reason::Cost => &["cost", "custom_costs"],
        Reason::TagsMissing | Reason::TagsBlocked => {
            &["requires", "source_requires", "target_requires"]
        }
        Reason::Blocked => &["tags"],
        Reason::TargetKind
        | Reason::InvalidTarget
        | Reason::OutOfRange
        | Reason::TooManyTargets
        | Reason::NoTarget => &["targeting"],
        Reason::Check => &["only_if", "requires", "checks"],
        Reason::Group => &["group"],
        Reason::Active => &["instancing"],
        _ => &[],
    }
}

/// The rule that refused, and then the definitions of what stands in the way.
fn sources(
    ability: AbilityId,
    obstacle: &Obstacle<'_>,
    content: &Content,
) -> Vec<(String, Location)> {
    let own = match (&obstacle.hindrance, obstacle.refusal.reason) {
        (Some(Hindrance::Registered(_)), Reason::Cost) => &["custom_costs"],
        (Some(Hindrance::Registered(_)), _) => &["checks"],
        (_, reason) => keys(reason),
    };
    let verb = match own {
        [] => "is defined".into(),
        _ => format!("has its `{}` check", obstacle.refusal.reason),
    };
    let mut all = vec![captioned(content, ability, own, &verb)];
    match &obstacle.hindrance {
        Some(
            Hindrance::Tags { forbidden: grants, .. } | Hindrance::Cooldown { tags: grants, .. },
        ) => {
            all.extend(grants.iter().map(|grant| {
                let verb = format!("grants {}", content.name(grant.tag)?);
                match grant.by {
                    Granter::Effect(held) => captioned(content, held.id(), &["grant_tags"], &verb),
                    Granter::Ability(running) => {
                        captioned(content, running, &["owned_tags"], &verb)
                    }
                    _ => None,
                }
            }));
        }
        Some(Hindrance::Blocked { abilities, effects, .. }) => {
            let keys = [if obstacle.refusal.reason == Reason::Group { "group" } else { "blocks" }];
            all.extend(abilities.iter().map(|&id| captioned(content, id, &keys, "blocks it")));
            all.extend(
                effects.iter().map(|held| captioned(content, held.id(), &keys, "blocks it")),
            );
        }
        _ => {}
    }
    all.into_iter().flatten().collect()
}
