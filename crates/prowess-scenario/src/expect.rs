//! What an `expect` entry claims, and whether it holds.

use std::fmt::Display;
use std::sync::Arc;

use prowess_base::source;
use prowess_core::*;

use crate::action::{Inspect, Verdict};
use crate::names::{Names, number, place};
use crate::tally::{Counter, Tally};

const SUBJECTS: [&str; 13] = [
    "attribute",
    "tags",
    "effect",
    "ability",
    "cue",
    "event",
    "faults",
    "clock",
    "time_scale",
    "position",
    "summons",
    "exists",
    "variable",
];
const DEFAULT_TOLERANCE: f64 = 0.001;

/// One or more claims about one subject.
pub(crate) enum Expectation {
    Claims(Vec<Claim>),
    Registered(Arc<Inspect>),
}

pub(crate) enum Claim {
    Attribute(AttributeId, Approximate),
    Base(AttributeId, Approximate),
    Tags(Condition, String),
    Stacks(EffectId, u32),
    Pool(EffectId, Approximate),
    Active(AbilityId, bool),
    Cooldown(AbilityId, Approximate),
    Charges(AbilityId, u32),
    Count(Counter, u32),
    Remaining(EffectId, Approximate),
    Turn(ClockId, u64),
    TimeScale(Approximate),
    /// With how far off it may be.
    Position(Vec3, f64),
    Summons(Condition, String, u32),
    Exists(bool),
    Variable(String, Approximate),
}

#[derive(Clone, Copy)]
pub(crate) struct Approximate {
    value: f64,
    within: f64,
}

impl Approximate {
    fn read<const N: usize>(keys: &mut Keys, names: [&'static str; N]) -> [Option<Self>; N] {
        let within = tolerance(keys);
        names.map(|key| keys.optional(key).map(|value| Self { value, within }))
    }

    fn compare(self, actual: f64) -> (String, bool) {
        // The slack keeps a difference of exactly `within` from failing by a rounding error.
        let passed = (actual - self.value).abs() <= self.within * (1.0 + 1e-9);
        let is_told_apart = number(actual) != number(self.value);
        (if is_told_apart { number(actual) } else { actual.to_string() }, passed)
    }
}

impl Display for Approximate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.within {
            DEFAULT_TOLERANCE => write!(f, "{}", self.value),
            within => write!(f, "{} (within {within})", self.value),
        }
    }
}

fn tolerance(keys: &mut Keys<'_, '_>) -> f64 {
    keys.number_in("within", 0.0..=f64::INFINITY).unwrap_or(DEFAULT_TOLERANCE)
}

fn require_one_of(keys: &mut Keys<'_, '_>, subject: &str, choices: &[&str]) {
    if !choices.iter().any(|key| keys.has(key)) {
        keys.reject(subject, format!("`{subject}` needs `{}`", choices.join("` or `")));
    }
}

impl Expectation {
    /// The one key that says what the entry is about.
    pub(crate) fn subject(keys: &mut Keys<'_, '_>) -> Option<&'static str> {
        let given = Vec::from_iter(SUBJECTS.into_iter().filter(|key| keys.has(key)));
        match given[..] {
            [subject] => return Some(subject),
            [first, second, ..] => {
                let message = format!("an `expect` has one subject, not `{first}` and `{second}`");
                keys.reject(second, message);
            }
            [] => {
                let message = format!("an `expect` needs one of: {}", SUBJECTS.join(", "));
                let mut written = keys.node().table().unwrap_or_default().iter();
                let slip = written.find_map(|entry| {
                    let is_common = ["at", "do", "actor", "on"].contains(&&*entry.key);
                    let spelling = source::nearest(&entry.key, SUBJECTS).filter(|_| !is_common)?;
                    Some((entry, spelling))
                });
                let problem = match slip {
                    Some((entry, spelling)) => {
                        let message = format!("unknown key `{}`: {message}", entry.key);
                        source::Problem::error(entry.key_span, message).suggest(Some(spelling))
                    }
                    None => source::Problem::error(keys.node().span, message),
                };
                keys.reader().report(problem);
            }
        }
        keys.accept_all();
        None
    }

    pub(crate) fn read(subject: &str, keys: &mut Keys<'_, '_>) -> Option<Self> {
        let claims = match subject {
            "attribute" => {
                require_one_of(keys, subject, &["equals", "base"]);
                let [current, base] = Approximate::read(keys, ["equals", "base"]);
                let id = keys.required("attribute")?;
                vec![current.map(|n| Claim::Attribute(id, n)), base.map(|n| Claim::Base(id, n))]
            }
            "tags" => {
                let text = keys.node().get("tags").and_then(source::Node::text).unwrap_or_default();
                vec![Some(Claim::Tags(keys.required("tags")?, text.into()))]
            }
            "effect" => {
                if !keys.has("pool") && !keys.has("remaining") {
                    keys.require("stacks");
                    keys.forbid(&["within"], "`pool` or `remaining`");
                }
                let [pool, remaining] = Approximate::read(keys, ["pool", "remaining"]);
                let (stacks, id) = (keys.optional("stacks"), keys.required("effect")?);
                vec![
                    stacks.map(|n| Claim::Stacks(id, n)),
                    pool.map(|left| Claim::Pool(id, left)),
                    remaining.map(|left| Claim::Remaining(id, left)),
                ]
            }
            "clock" => {
                let (clock, turn) = (keys.required("clock"), keys.required("turn"));
                vec![Some(Claim::Turn(clock?, turn?))]
            }
            "time_scale" => {
                Approximate::read(keys, ["time_scale"]).map(|n| n.map(Claim::TimeScale)).into()
            }
            "position" => {
                let within = tolerance(keys);
                vec![Some(Claim::Position(keys.required("position")?, within))]
            }
            "summons" => {
                let text =
                    keys.node().get("summons").and_then(source::Node::text).unwrap_or_default();
                let (tags, count) = (keys.required("summons"), keys.required("count"));
                vec![Some(Claim::Summons(tags?, text.into(), count?))]
            }
            "variable" => {
                keys.require("variable");
                keys.require("equals");
                let [value] = Approximate::read(keys, ["equals"]);
                let name = keys.with("variable", internal::number_variable)?;
                vec![value.map(|value| Claim::Variable(name, value))]
            }
            "exists" => vec![Some(Claim::Exists(keys.required("exists")?))],
            "ability" => Self::read_ability(keys)?,
            "cue" => {
                require_one_of(keys, subject, &["executed", "added", "removed"]);
                let counts = ["executed", "added", "removed"].map(|key| keys.optional(key));
                let tag = keys.required("cue")?;
                let counters =
                    [Counter::CueExecuted(tag), Counter::CueAdded(tag), Counter::CueRemoved(tag)];
                let claim = |(counter, count): (_, Option<_>)| Some(Claim::Count(counter, count?));
                counters.into_iter().zip(counts).map(claim).collect()
            }
            _ => {
                let (tag, count) = (keys.required("event"), keys.required("count"));
                vec![Some(Claim::Count(Counter::Event(tag?), count?))]
            }
        };
        Some(Self::Claims(claims.into_iter().flatten().collect()))
    }

    fn read_ability(keys: &mut Keys<'_, '_>) -> Option<Vec<Option<Claim>>> {
        require_one_of(keys, "ability", &["active", "commits", "cooldown", "charges"]);
        if !keys.has("cooldown") {
            keys.forbid(&["within"], "`cooldown`");
        }
        let [cooldown] = Approximate::read(keys, ["cooldown"]);
        let (active, commits, charges) =
            (keys.optional("active"), keys.optional("commits"), keys.optional("charges"));
        let id = keys.required("ability")?;
        Some(vec![
            active.map(|active| Claim::Active(id, active)),
            commits.map(|count| Claim::Count(Counter::Commits(id), count)),
            cooldown.map(|seconds| Claim::Cooldown(id, seconds)),
            charges.map(|charges| Claim::Charges(id, charges)),
        ])
    }

    pub(crate) fn judge(&self, actor: ActorId, view: View, tally: &Tally, names: Names) -> Verdict {
        let judge = |claim: &Claim| {
            let (actual, passed) = claim.check(actor, view, tally, names).unwrap_or_else(|| {
                let is_there = view.actor(actor).is_ok();
                let lack = if is_there { "has none" } else { "is not in the world" };
                (format!("that {} {lack}", names.actor(actor)), false)
            });
            Verdict { expected: claim.describe(names), actual, passed }
        };
        match (self, view.actor(actor)) {
            (Self::Claims(claims), _) => Verdict::all(claims.iter().map(judge).collect()),
            (Self::Registered(inspect), Ok(actor)) => Verdict::all(inspect(actor)),
            (Self::Registered(_), Err(_)) => Verdict::new(
                format!("{} to be in the world", names.actor(actor)),
                "that it is not",
                false,
            ),
        }
    }
}

fn exactly<T: PartialEq + Display>(actual: T, wanted: T) -> (String, bool) {
    (actual.to_string(), actual == wanted)
}

impl Claim {
    fn describe(&self, names: Names) -> String {
        match self {
            Self::Attribute(id, value) => format!("{} = {value}", names.of(*id)),
            Self::Base(id, value) => format!("base {} = {value}", names.of(*id)),
            Self::Tags(_, text) => format!("tags matching `{text}`"),
            Self::Stacks(id, stacks) => format!("stacks of {} = {stacks}", names.of(*id)),
            Self::Pool(id, left) => format!("pool of {} = {left}", names.of(*id)),
            Self::Active(id, active) => format!("{} active = {active}", names.of(*id)),
            Self::Cooldown(id, seconds) => format!("cooldown of {} = {seconds}", names.of(*id)),
            Self::Charges(id, charges) => format!("charges of {} = {charges}", names.of(*id)),
            Self::Remaining(id, left) => format!("remaining of {} = {left}", names.of(*id)),
            Self::Turn(id, turn) => format!("turn of {} = {turn}", names.of(*id)),
            Self::TimeScale(scale) => format!("time scale = {scale}"),
            Self::Position(point, _) => format!("position = {}", place(*point)),
            Self::Summons(_, text, count) => format!("summons matching `{text}` = {count}"),
            Self::Variable(name, value) => format!("{name} = {value}"),
            Self::Exists(exists) => format!("exists = {exists}"),
            Self::Count(counter, count) => match *counter {
                Counter::Commits(id) => format!("commits of {} = {count}", names.of(id)),
                Counter::CueExecuted(tag) => format!("{} executed = {count}", names.of(tag)),
                Counter::CueAdded(tag) => format!("{} added = {count}", names.of(tag)),
                Counter::CueRemoved(tag) => format!("{} removed = {count}", names.of(tag)),
                Counter::Event(tag) => format!("count of {} = {count}", names.of(tag)),
            },
        }
    }

    /// What was found, and whether that is right. `None` if there is nothing to look at.
    fn check(
        &self,
        id: ActorId,
        view: View,
        tally: &Tally,
        names: Names,
    ) -> Option<(String, bool)> {
        let actor = view.actor(id).ok();
        Some(match *self {
            Self::Attribute(attribute, wanted) => wanted.compare(actor?.attribute(attribute)?),
            Self::Base(attribute, wanted) => wanted.compare(actor?.base(attribute)?),
            Self::Tags(ref condition, _) => {
                let held = Vec::from_iter(actor?.tags().iter().map(|tag| names.of(tag)));
                let held = if held.is_empty() { "no tags".into() } else { held.join(", ") };
                (held, condition.allows(actor?.tags()))
            }
            Self::Stacks(effect, wanted) => exactly(actor?.stacks(effect), wanted),
            Self::Pool(effect, wanted) => {
                internal::has_pool(view.content(), effect).then_some(())?;
                let held = actor?.effects().filter(|held| held.id() == effect);
                wanted.compare(held.filter_map(EffectRef::pool).fold(0.0, |sum, left| sum + left))
            }
            Self::Active(ability, wanted) => exactly(actor?.is_active(ability), wanted),
            Self::Cooldown(ability, wanted) => {
                let own = actor?.ability(ability)?;
                wanted.compare(
                    own.cooldown_turns().map_or(own.cooldown_remaining().seconds(), f64::from),
                )
            }
            Self::Remaining(effect, wanted) => {
                let left = |held: EffectRef<'_>| {
                    let seconds = held.remaining().map_or(f64::INFINITY, Time::seconds);
                    held.turns_left().map_or(seconds, f64::from)
                };
                let held = actor?.effects().filter(|held| held.id() == effect);
                wanted.compare(held.map(left).fold(0.0, f64::max))
            }
            Self::Turn(clock, wanted) => exactly(actor?.turn(clock), wanted),
            Self::TimeScale(wanted) => wanted.compare(actor?.time_scale()),
            Self::Position(wanted, within) => {
                let position = actor?.position()?;
                (place(position), f64::from(position.distance(wanted)) <= within)
            }
            Self::Summons(ref tags, _, wanted) => {
                let summons = view.actors().filter(|other| other.summoner() == Some(id));
                exactly(
                    summons.filter(|summon| tags.allows(summon.tags())).count(),
                    wanted as usize,
                )
            }
            Self::Variable(ref name, wanted) => {
                wanted.compare(actor?.variable(name).unwrap_or(0.0))
            }
            Self::Exists(wanted) => exactly(actor.is_some(), wanted),
            Self::Charges(ability, wanted) => exactly(actor?.ability(ability)?.charges()?, wanted),
            Self::Count(counter, wanted) => exactly(tally.count(id, counter), wanted.into()),
        })
    }
}
