//! The ranges that a fight expects its figures to lie in.

use prowess_core::internal::Keyword;
use prowess_core::{AbilityId, AttributeId, EffectId, FromContent, Keys, Location, Named};

use super::{Check, Figure, Metric, Subject, Summary};
use crate::formula::Bound;
use crate::names::number;
use crate::read::Context;

type Statistic = (&'static str, fn(&Summary) -> f64);

const STATISTICS: [Statistic; 7] = [
    ("mean", |it| it.mean.value),
    ("std_dev", |it| it.std_dev),
    ("min", |it| it.min),
    ("p5", |it| it.p5),
    ("median", |it| it.median),
    ("p95", |it| it.p95),
    ("max", |it| it.max),
];

const SUBJECTS: [&str; 3] = ["ability", "effect", "attribute"];

/// An item of `fight.expect`.
pub(crate) struct ExpectedRange {
    pub(super) figure: Figure,
    statistic: Statistic,
    bounds: Vec<(Bound, f64)>,
    location: Option<Location>,
}

impl ExpectedRange {
    pub(crate) fn read(
        keys: &mut Keys<'_, '_>,
        context: &Context,
        has_health: bool,
    ) -> Option<Self> {
        keys.require("figure");
        let metric = keys.with("figure", Metric::read_keyword);
        let actor = context.cast_name(keys, "actor");
        let subjects = [
            name::<AbilityId>(keys, "ability", context).map(Subject::Ability),
            name::<EffectId>(keys, "effect", context).map(Subject::Effect),
            name::<AttributeId>(keys, "attribute", context).map(Subject::Attribute),
        ];
        let statistic = keys.choice("statistic", &STATISTICS.map(|it| (it.0, it)));
        let bounds = Bound::ALL.map(|(key, bound)| keys.optional(key).map(|limit| (bound, limit)));
        let (metric, bounds) = (metric?, Vec::from_iter(bounds.into_iter().flatten()));
        check_keys(metric, keys, has_health);
        for (key, bound) in Bound::ALL.into_iter().filter(|_| metric.is_share()) {
            if bounds.iter().any(|&(own, limit)| own == bound && limit > 1.0) {
                keys.reject(key, format!("`{metric}` is a share from 0 to 1, so 45% is 0.45"));
            }
        }
        Some(Self {
            figure: Figure { actor, metric, subject: subjects.into_iter().flatten().next() },
            statistic: statistic.unwrap_or(STATISTICS[0]),
            bounds,
            location: context.locate(keys.node()),
        })
    }

    /// There is no summary of a time to kill if the actor never fell.
    pub(super) fn check(&self, summary: Option<&Summary>) -> Check {
        let (name, pick) = self.statistic;
        let bounds = self.bounds.iter().map(|(bound, limit)| format!("{bound} {limit}"));
        let bounds = Vec::from_iter(bounds).join(" and ");
        let allows = |value| self.bounds.iter().all(|(bound, limit)| bound.allows(value, *limit));
        let actual = match summary {
            Some(summary) => match summary.mean.interval.filter(|_| name == "mean") {
                Some([low, high]) if allows(low) != allows(high) => {
                    let [value, low, high] = [pick(summary), low, high].map(number);
                    format!(
                        "{value}, but it may be {low} to {high}, so more runs could change this"
                    )
                }
                _ => number(pick(summary)),
            },
            None => "that it never fell".into(),
        };
        Check {
            location: self.location.clone(),
            expected: format!("{name} {} {bounds}", self.figure),
            actual,
            passed: summary.map(pick).is_some_and(allows),
        }
    }
}

fn name<T: Named + FromContent>(
    keys: &mut Keys<'_, '_>,
    key: &'static str,
    context: &Context,
) -> Option<String> {
    Some(context.content().name(keys.optional::<T>(key)?)?.into())
}

/// Rejects a range that is about nothing, since it would be held against 0.
fn check_keys(metric: Metric, keys: &mut Keys<'_, '_>, has_health: bool) {
    let allowed: &[&str] = match metric {
        Metric::Dps | Metric::Hps => &["ability", "effect"],
        Metric::Casts | Metric::DamagePerCast => &["ability"],
        Metric::Uptime => &["effect"],
        Metric::Spent | Metric::Wasted => &["attribute"],
        _ => &[],
    };
    if let [only] = allowed {
        keys.require(only);
    }
    for key in SUBJECTS.into_iter().filter(|key| !allowed.contains(key)) {
        keys.forbid(&[key], &format!("another `figure` than `{metric}`"));
    }
    if allowed.len() > 1 && allowed.iter().all(|key| keys.has(key)) {
        keys.reject("effect", "give an `ability` or an `effect`, not both");
    }
    match metric {
        Metric::Length | Metric::DrawRate => keys.forbid(&["actor"], "a figure of one actor"),
        _ => keys.require("actor"),
    }
    if !has_health
        && matches!(metric, Metric::Dps | Metric::Hps | Metric::Dtps | Metric::DamagePerCast)
    {
        keys.reject("figure", "there is no attribute `Health`: name one as the fight's `health`");
    }
    if !Bound::ALL.iter().any(|(key, _)| keys.has(key)) {
        keys.reject("figure", "a range needs `at_least`, `at_most`, `greater_than` or `less_than`");
    }
}
