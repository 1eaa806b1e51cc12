//! What an `expect` entry claims, and whether it holds.

use std::sync::Arc;

use prowess_base::source;
use prowess_core::internal::ResultType;
use prowess_core::*;

use crate::action::{Inspect, Verdict};
use crate::formula::{About, Bound};
use crate::names::place;
use crate::quantity::{Quantity, Wanted, tolerance};
use crate::read::Context;
use crate::tally::{Counter, Tally};

const SUBJECTS: [&str; 14] = [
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
    "formula",
];

/// One or more claims about one subject.
pub(crate) enum Expectation {
    Claims(Vec<Claim>),
    Registered(Arc<Inspect>),
}

pub(crate) enum Claim {
    Number(Quantity, Wanted),
    Tags(Condition, String),
    Active(AbilityId, bool),
    /// With how far off it may be.
    Position(Vec3, f64),
    Exists(bool),
}

fn has_bounds(keys: &Keys<'_, '_>) -> bool {
    Bound::ALL.iter().any(|(key, _)| keys.has(key))
}

/// A bound can stand in for `key`.
fn require_unless_bounded(keys: &mut Keys<'_, '_>, key: &str) {
    if !has_bounds(keys) {
        keys.require(key);
    }
}

fn require_one_of(keys: &mut Keys<'_, '_>, subject: &str, choices: &[&str]) {
    if !choices.iter().any(|key| keys.has(key)) && !has_bounds(keys) {
        let choices = choices.join("` or `");
        keys.reject(
            subject,
            format!("`{subject}` needs `{choices}`, or a bound such as `at_least`"),
        );
    }
}

fn written(keys: &Keys<'_, '_>, key: &str) -> String {
    keys.node().get(key).and_then(source::Node::text).unwrap_or_default().into()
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
                    let is_common = ["at", "do", "actor", "on", "repeat"].contains(&&*entry.key);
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

    pub(crate) fn read(subject: &str, keys: &mut Keys<'_, '_>, context: &Context) -> Option<Self> {
        let claim = match subject {
            "tags" => Claim::Tags(keys.required("tags")?, written(keys, "tags")),
            "exists" => Claim::Exists(keys.required("exists")?),
            "position" => {
                let within = tolerance(keys);
                Claim::Position(keys.required("position")?, within)
            }
            "time_scale" => {
                let [scale] = context.approximate(keys, ["time_scale"]);
                Claim::Number(Quantity::TimeScale, scale.into_iter().next()?)
            }
            _ => return Self::read_numbers(subject, keys, context),
        };
        Some(Self::Claims(vec![claim]))
    }

    /// The bounds are on the first of the subject's quantities.
    fn read_numbers(subject: &str, keys: &mut Keys<'_, '_>, context: &Context) -> Option<Self> {
        let (bounds, mut claims) = (context.bounds(keys), Vec::new());
        let mut quantities = match subject {
            "attribute" => {
                require_one_of(keys, subject, &["equals", "base"]);
                let [current, base] = context.approximate(keys, ["equals", "base"]);
                let id = keys.required("attribute")?;
                vec![(Quantity::Attribute(id), current), (Quantity::Base(id), base)]
            }
            "effect" => {
                if !keys.has("pool") && !keys.has("remaining") {
                    require_unless_bounded(keys, "stacks");
                    keys.forbid(&["within"], "`pool` or `remaining`");
                }
                let [pool, remaining] = context.approximate(keys, ["pool", "remaining"]);
                let (stacks, id) = (Wanted::count(keys, "stacks"), keys.required("effect")?);
                vec![
                    (Quantity::Stacks(id), stacks),
                    (Quantity::Pool(id), pool),
                    (Quantity::Remaining(id), remaining),
                ]
            }
            "ability" => {
                require_one_of(keys, subject, &["active", "commits", "cooldown", "charges"]);
                if !keys.has("cooldown") {
                    keys.forbid(&["within"], "`cooldown`");
                }
                let [cooldown] = context.approximate(keys, ["cooldown"]);
                let [commits, charges] = ["commits", "charges"].map(|key| Wanted::count(keys, key));
                let (active, id) = (keys.optional("active"), keys.required("ability")?);
                claims.extend(active.map(|active| Claim::Active(id, active)));
                vec![
                    (Quantity::Count(Counter::Commits(id)), commits),
                    (Quantity::Cooldown(id), cooldown),
                    (Quantity::Charges(id), charges),
                ]
            }
            "clock" => {
                require_unless_bounded(keys, "turn");
                let turn = Wanted::count(keys, "turn");
                vec![(Quantity::Turn(keys.required("clock")?), turn)]
            }
            "variable" => {
                keys.require("variable");
                require_unless_bounded(keys, "equals");
                let [value] = context.approximate(keys, ["equals"]);
                vec![(Quantity::Variable(keys.with("variable", internal::number_variable)?), value)]
            }
            "formula" => {
                let [mut value] = context.approximate(keys, ["equals"]);
                value.extend((value.is_empty() && bounds.is_empty()).then_some(Wanted::NotZero));
                vec![(
                    Quantity::Formula(context.formula(keys, "formula", ResultType::Test)?.into()),
                    value,
                )]
            }
            "cue" => {
                require_one_of(keys, subject, &["executed", "added", "removed"]);
                let counts = ["executed", "added", "removed"].map(|key| Wanted::count(keys, key));
                let tag = keys.required("cue")?;
                let counters =
                    [Counter::CueExecuted(tag), Counter::CueAdded(tag), Counter::CueRemoved(tag)];
                counters.map(Quantity::Count).into_iter().zip(counts).collect()
            }
            _ => {
                require_unless_bounded(keys, "count");
                let count = Wanted::count(keys, "count");
                let quantity = match subject {
                    "summons" => {
                        Quantity::Summons(keys.required("summons")?, written(keys, subject))
                    }
                    _ => Quantity::Count(Counter::Event(keys.required("event")?)),
                };
                vec![(quantity, count)]
            }
        };
        quantities.first_mut()?.1.extend(bounds);
        for (quantity, all) in quantities {
            claims.extend(all.into_iter().map(|wanted| Claim::Number(quantity.clone(), wanted)));
        }
        Some(Self::Claims(claims))
    }

    pub(crate) fn judge(&self, about: About<'_>, tally: &Tally) -> Verdict {
        match (self, about.world.actor(about.actor)) {
            (Self::Claims(claims), _) => {
                Verdict::all(claims.iter().map(|claim| claim.judge(about, tally)).collect())
            }
            (Self::Registered(inspect), Ok(actor)) => Verdict::all(inspect(actor)),
            (Self::Registered(_), Err(_)) => Verdict::new(
                format!("{} to be in the world", about.stage.names().actor(about.actor)),
                "that it is not",
                false,
            ),
        }
    }
}

impl Claim {
    fn judge(&self, about: About<'_>, tally: &Tally) -> Verdict {
        let (actor, names) = (about.world.actor(about.actor).ok(), about.stage.names());
        let absent = || {
            let lack = if actor.is_some() { "has none" } else { "is not in the world" };
            format!("that {} {lack}", names.actor(about.actor))
        };
        let flag = |actual: bool, wanted| (actual.to_string(), actual == wanted);
        let (expected, found) = match *self {
            Self::Number(ref quantity, ref wanted) => {
                return wanted.judge(quantity, about, tally, absent);
            }
            Self::Tags(ref condition, ref text) => {
                let found = actor.map(|actor| {
                    let held = Vec::from_iter(actor.tags().iter().map(|tag| names.of(tag)));
                    let held = if held.is_empty() { "no tags".into() } else { held.join(", ") };
                    (held, condition.allows(actor.tags()))
                });
                (format!("tags matching `{text}`"), found)
            }
            Self::Active(ability, wanted) => (
                format!("{} active = {wanted}", names.of(ability)),
                actor.map(|actor| flag(actor.is_active(ability), wanted)),
            ),
            Self::Position(wanted, within) => (
                format!("position = {}", place(wanted)),
                (actor.and_then(ActorRef::position))
                    .map(|at| (place(at), f64::from(at.distance(wanted)) <= within)),
            ),
            Self::Exists(wanted) => {
                (format!("exists = {wanted}"), Some(flag(actor.is_some(), wanted)))
            }
        };
        let (actual, passed) = found.unwrap_or_else(|| (absent(), false));
        Verdict { expected, actual, passed }
    }
}
