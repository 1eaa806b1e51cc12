//! One machine's levels and marks, tick by tick.

use std::collections::BTreeMap;

use prowess::Time;
use serde_json::{Value, json};

use super::lane::{Level, Mark};

#[derive(Default)]
struct Track {
    /// An attribute's value before the first tick, which may change it at that same moment.
    initial: Option<Level>,
    /// Each lasts until the next.
    levels: Vec<(Time, Option<Level>)>,
    marks: Vec<Mark>,
}

pub(crate) struct Log<Row> {
    tracks: BTreeMap<Row, Track>,
    /// How many levels and marks it has been given.
    pub(super) size: usize,
    latest: BTreeMap<Row, Level>,
}

impl<Row> Default for Log<Row> {
    fn default() -> Self {
        Self { tracks: BTreeMap::new(), size: 0, latest: BTreeMap::new() }
    }
}

impl<Row: Clone + Ord> Log<Row> {
    pub(super) fn record_initial(&mut self, row: Row, level: Level) {
        self.tracks.entry(row).or_default().initial = Some(level);
    }

    /// A row that `levels` lacks holds nothing from `now` on.
    pub(crate) fn record_levels(&mut self, now: Time, levels: BTreeMap<Row, Level>) {
        let before = std::mem::take(&mut self.latest);
        for row in before.keys().filter(|row| !levels.contains_key(row)) {
            self.set(row.clone(), now, None);
        }
        for (row, &level) in levels.iter().filter(|&(row, level)| before.get(row) != Some(level)) {
            self.set(row.clone(), now, Some(level));
        }
        self.latest = levels;
    }

    pub(crate) fn record_mark(&mut self, row: Row, mark: Mark) {
        self.tracks.entry(row).or_default().marks.push(mark);
        self.size += 1;
    }

    /// Keeps the levels that hold at `start`.
    pub(crate) fn forget_before(&mut self, start: Time) {
        self.tracks.retain(|_, Track { levels, marks, .. }| {
            levels.drain(..levels.partition_point(|&(time, _)| time <= start).saturating_sub(1));
            levels.iter_mut().take(1).for_each(|(time, _)| *time = start.max(*time));
            marks.retain(|mark| mark.time >= start);
            !marks.is_empty() || levels.iter().any(|(_, level)| level.is_some())
        });
    }

    /// For each row, the tracks of those of `logs` that have it, by their positions.
    pub(crate) fn side_by_side<'a>(
        logs: impl Iterator<Item = &'a Self>,
    ) -> BTreeMap<&'a Row, BTreeMap<usize, Value>> {
        let mut rows = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (machine, log) in logs.enumerate() {
            for (row, track) in &log.tracks {
                rows.entry(row).or_default().insert(machine, track_json(track));
            }
        }
        rows
    }

    fn set(&mut self, row: Row, time: Time, level: Option<Level>) {
        let levels = &mut self.tracks.entry(row).or_default().levels;
        // A client that is corrected shows one moment twice.
        while levels.pop_if(|(last, _)| *last >= time).is_some() {}
        if levels.last().and_then(|&(_, last)| last) != level {
            levels.push((time, level));
            self.size += 1;
        }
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
pub(crate) fn seconds(time: Time) -> f64 {
    (time.seconds() * 1e4).round() / 1e4
}
