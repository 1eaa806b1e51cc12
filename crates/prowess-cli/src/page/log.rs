//! What one machine showed, tick by tick.

use std::collections::BTreeMap;

use prowess::{ActorRef, Event, Time, View};

use super::cast::{Cast, PartId};
use super::lane::{Lane, Level, Mark};

pub(super) type Row = (PartId, Lane);

#[derive(Default)]
pub(super) struct Track {
    /// An attribute's value before the first tick, which may change it at that same moment.
    pub(super) opening: Option<Level>,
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
    pub(super) fn note_opening(&mut self, part: PartId, actor: ActorRef<'_>) {
        Lane::levels(actor, |lane, level| {
            if let Lane::Attribute(_) = lane {
                self.tracks.entry((part, lane)).or_default().opening = Some(level);
            }
        });
    }

    pub(super) fn note_state<'w>(
        &mut self,
        world: View<'w>,
        actors: impl Iterator<Item = ActorRef<'w>>,
        cast: &mut Cast,
    ) {
        let mut levels = BTreeMap::new();
        for actor in actors {
            // Owners and summoners are named before those that are shown with them.
            actor
                .owner()
                .into_iter()
                .chain(actor.summoner())
                .for_each(|id| _ = cast.part(world, id));
            let Some(part) = cast.part(world, actor.id()) else { continue };
            Lane::levels(actor, |lane, level| {
                let join = |sum: &mut Level| {
                    sum.amount += level.amount;
                    sum.is_dormant &= level.is_dormant;
                };
                levels.entry((part, lane)).and_modify(join).or_insert(level);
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

    /// With `is_undone`, the event was predicted and then did not happen.
    pub(super) fn note_event(
        &mut self,
        world: View<'_>,
        event: Event,
        is_undone: bool,
        cast: &mut Cast,
    ) {
        let Some((lane, mut mark)) = Lane::mark(event, world.content()) else { return };
        let Some(part) = cast.part(world, event.actor) else { return };
        if is_undone {
            mark = Mark { text: format!("mispredicted: {}", mark.text), is_trouble: true, ..mark };
        }
        self.tracks.entry((part, lane)).or_default().marks.push(mark);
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
