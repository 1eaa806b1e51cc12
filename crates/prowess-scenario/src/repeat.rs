//! An entry's `repeat`, which stands for many entries.

use std::num::NonZeroU32;

use prowess_core::{Keys, TickRate, Time};

use crate::read::Context;
use crate::script::{Entry, MAX_TICKS};

/// The most entries that a timeline's repeats may add, so that a slip is an error instead of a hang.
const MOST_REPEATS: i64 = 100_000;

pub(crate) struct Repeats {
    rate: TickRate,
    /// Of the fight.
    duration: Option<Time>,
    left: i64,
}

impl Repeats {
    pub(crate) fn new(rate: TickRate, duration: Option<Time>) -> Self {
        Self { rate, duration, left: MOST_REPEATS }
    }

    /// The entry, at each of its times.
    pub(crate) fn read(
        &mut self,
        keys: &mut Keys<'_, '_>,
        entry: Option<Entry>,
        context: &Context,
    ) -> Option<Vec<Entry>> {
        let node = keys.node();
        let is_registered =
            node.get("do").and_then(|it| it.text()).is_some_and(|it| it.contains('.'));
        // A game's action may have a key of that name.
        if is_registered && node.get("repeat").is_some_and(|it| it.table().is_none()) {
            return Some(vec![entry?]);
        }
        let first = entry.as_ref().map_or(Time::ZERO, |entry| entry.at);
        let repeat = keys.with("repeat", |node, reader| {
            reader.table(node, |keys| self.interval_and_count(keys, first, context))
        });
        let ((every, more), entry) = (repeat.unwrap_or_default(), entry?);
        let at = |lap: i64| Entry {
            at: first + Time::from_units(every.units() * lap),
            is_repeat: lap > 0,
            ..entry.clone()
        };
        Some((0..=more).map(at).collect())
    }

    /// The count leaves out the first time.
    fn interval_and_count(
        &mut self,
        keys: &mut Keys<'_, '_>,
        first: Time,
        context: &Context,
    ) -> Option<(Time, i64)> {
        let (every, times) = (keys.required::<Time>("every"), keys.optional::<NonZeroU32>("times"));
        let until = context.time(keys, "until", self.rate);
        let end = until.into_iter().chain(self.duration).min();
        let problem = match (every?, end) {
            (Time::ZERO, _) => "`every` must be more than 0".into(),
            _ if until.is_some_and(|until| until < first) => "`until` is before `at`".into(),
            (_, None) if !keys.has("times") && !keys.has("until") => {
                "outside a fight, `repeat` needs `times` or `until`".into()
            }
            (every, end) => {
                let by_time = end.map(|end| (end - first).units().max(0) / every.units());
                let more =
                    times.map(|it| i64::from(it.get()) - 1).into_iter().chain(by_time).min()?;
                let last = first + Time::from_units(every.units().saturating_mul(more));
                if more > self.left {
                    format!("a timeline's entries may repeat {MOST_REPEATS} times in all")
                } else if more > 0 && self.rate.ticks_to_reach(last) > MAX_TICKS {
                    format!("a scenario may last {MAX_TICKS} ticks, and this goes on for longer")
                } else {
                    self.left -= more;
                    return Some((every, more));
                }
            }
        };
        keys.reject("every", problem);
        None
    }
}
