//! The result of a run.

use std::fmt;

use prowess_core::{Location, Printable, TickRate, Time, World};

use crate::names::number;
use crate::{CastMember, Judge};

/// One thing that happened in a run, or was checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// When.
    pub time: Time,
    /// The name of the actor that it is about.
    pub actor: Option<String>,
    /// The player on whose client it was checked.
    pub on: Option<String>,
    /// What.
    pub text: String,
}

/// Something that did not go as the scenario said.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The entry. A fault or a failed sync test has none.
    pub location: Option<Location>,
    /// When.
    pub time: Time,
    /// The name of the actor that it is about.
    pub actor: Option<String>,
    /// The player on whose client it was checked.
    pub on: Option<String>,
    /// What should have been.
    pub expected: String,
    /// What was found instead.
    pub actual: String,
}

impl Failure {
    /// A failure of the run as a whole, rather than of one entry.
    pub fn new(time: Time, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        let (expected, actual) = (expected.into(), actual.into());
        Self { location: None, time, actor: None, on: None, expected, actual }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        write!(f, "at {}", self.time)?;
        self.actor.iter().try_for_each(|actor| write!(f, ", {}", Printable(actor)))?;
        self.on
            .iter()
            .try_for_each(|player| write!(f, ", on the client of {}", Printable(player)))?;
        write!(f, ": expected {}, found {}", Printable(&self.expected), Printable(&self.actual))
    }
}

/// One of the scenario's actors, as the run left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FinalActor {
    /// Its name.
    pub name: String,
    /// The names and current values of its attributes, without meta attributes. It is empty if
    /// the actor was despawned.
    pub attributes: Vec<(String, f64)>,
}

/// What happened in a run, and whether that was expected. Displaying it gives all of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use = "a failed scenario goes unnoticed unless its report is looked at"]
#[non_exhaustive]
pub struct Report {
    /// The path of the scenario's file.
    pub name: String,
    /// The rate that it ran at.
    pub tick_rate: TickRate,
    /// What happened, in order.
    pub timeline: Vec<Line>,
    /// How many entries were judged.
    pub checks: usize,
    /// All that went wrong, in order.
    pub failures: Vec<Failure>,
    /// The world's [checksum](World::checksum) at the end.
    pub checksum: u64,
    /// The actors at the end, in file order.
    pub actors: Vec<FinalActor>,
}

impl Report {
    /// Joins what the judges of one run recorded. `world` is the authority's, as the run left it.
    pub fn merge(judges: impl IntoIterator<Item = Judge>, world: &World) -> Self {
        let (tick_rate, checksum) = (world.view().tick_rate(), world.checksum());
        let mut report = Self { tick_rate, checksum, ..Self::default() };
        for judge in judges {
            report.name = judge.stage.scenario.name().into();
            report.actors = judge.stage.cast().iter().map(|own| final_actor(own, world)).collect();
            report.checks += judge.checks;
            report.failures.extend(judge.fault_failures());
            report.failures.extend(judge.failures);
            report.timeline.extend(judge.lines);
        }
        report.timeline.sort_by_key(|line| line.time);
        report.failures.sort_by_key(|failure| failure.time);
        report
    }

    /// Whether nothing went wrong.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// For a game's own tests.
    ///
    /// # Panics
    ///
    /// If the scenario failed, with the whole report as the message.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }

    fn write_timeline(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.timeline.iter().filter_map(|line| line.actor.as_deref());
        // The formatter accepts no wider padding, and nobody would want it.
        let width = names.map(|name| name.chars().count()).max().unwrap_or(0).min(40);
        let mut last_time = None;
        for Line { time, actor, on, text } in &self.timeline {
            let is_new = last_time.replace(time) != Some(time);
            let time = if is_new { time.to_string() } else { String::new() };
            let actor = Printable(actor.as_deref().unwrap_or_default()).to_string();
            write!(f, "{time:>10}  {actor:width$}  {}", Printable(text))?;
            on.iter()
                .try_for_each(|player| write!(f, " (on the client of {})", Printable(player)))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn final_actor(member: &CastMember, world: &World) -> FinalActor {
    let content = world.content();
    let values = world.actor(member.id).into_iter().flat_map(|actor| actor.attributes());
    let shown = values.filter(|&(id, _)| !content.is_meta(id));
    let named = shown.filter_map(|(id, value)| Some((content.name(id)?.into(), value)));
    FinalActor { name: member.name.clone(), attributes: named.collect() }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = Printable(&self.name);
        writeln!(f, "{title} at {} Hz", self.tick_rate.per_second())?;
        self.write_timeline(f)?;
        for actor in self.actors.iter().filter(|actor| !actor.attributes.is_empty()) {
            let values = actor.attributes.iter().map(|(name, n)| format!("{name} {}", number(*n)));
            let values = Printable(Vec::from_iter(values).join(", "));
            writeln!(f, "{} ends with {values}", Printable(&actor.name))?;
        }
        self.failures.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        let count = |n: usize, noun| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        let checks = count(self.checks, "check");
        match self.failures.len() {
            0 => write!(f, "PASSED {title}: {checks}"),
            failures => write!(f, "FAILED {title}: {checks}, {}", count(failures, "failure")),
        }
    }
}
