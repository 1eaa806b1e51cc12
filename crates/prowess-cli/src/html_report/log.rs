//! One machine's levels and marks, tick by tick.

use std::collections::BTreeMap;

use prowess::{ActorRef, Event, Time, View};

use super::groups::{ActorGroups, GroupId};
use super::lane::{Lane, Level, Mark};

pub(super) type Row = (GroupId, Lane);

#[derive(Default)]
pub(super) struct Track {
    /// An attribute's value before the first tick, which may change it at that same moment.
    pub(super) initial: Option<Level>,
    /// Each lasts until the next.
    pub(super) levels: Vec<(Time, Option<Level>)>,
    pub(super) marks: Vec<Mark>,
}

#[derive(Default)]
pub(super) struct Log {
    pub(super) tracks: BTreeMap<Row, Track>,
    /// How many levels and marks it holds.
    pub(super) size: usize,
    latest: BTreeMap<Row, Level>,
}

impl Log {
    pub(super) fn record_initial(&mut self, group: GroupId, actor: ActorRef<'_>) {
        Lane::levels(actor, |lane, level| {
            if let Lane::Attribute(_) = lane {
                self.tracks.entry((group, lane)).or_default().initial = Some(level);
            }
        });
    }

    pub(super) fn record_state<'w>(
        &mut self,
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
            Lane::levels(actor, |lane, level| {
                let join = |sum: &mut Level| {
                    sum.amount += level.amount;
                    sum.is_inactive &= level.is_inactive;
                };
                levels.entry((group, lane)).and_modify(join).or_insert(level);
            });
        }
        let before = std::mem::take(&mut self.latest);
        for &row in before.keys().filter(|row| !levels.contains_key(row)) {
            self.set(row, world.now(), None);
        }
        for (&row, &level) in levels.iter().filter(|&(row, level)| before.get(row) != Some(level)) {
            self.set(row, world.now(), Some(level));
        }
        self.latest = levels;
    }

    /// With `is_mispredicted`, the event was predicted and then did not happen.
    pub(super) fn record_event(
        &mut self,
        world: View<'_>,
        event: Event,
        is_mispredicted: bool,
        groups: &mut ActorGroups,
    ) {
        let Some((lane, mut mark)) = Lane::mark(event, world.content()) else { return };
        let Some(group) = groups.group(world, event.actor) else { return };
        if is_mispredicted {
            mark = Mark { text: format!("mispredicted: {}", mark.text), is_failure: true, ..mark };
        }
        self.tracks.entry((group, lane)).or_default().marks.push(mark);
        self.size += 1;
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
