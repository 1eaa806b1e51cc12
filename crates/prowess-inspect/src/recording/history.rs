//! The recent past of each machine, by actor. The oldest goes first, by age or for room.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use prowess::{ActorId, Content, Time};

use super::frame::{Frame, Machine, Marked, Note, Version};
use crate::InspectorOptions;

/// Numbers frames in the order in which they came. Several may be of one tick.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(pub(crate) u64);

/// What is left of a frame once its parts have gone to their actors.
pub(crate) struct Moment {
    pub(crate) serial: Serial,
    pub(crate) tick: u64,
    pub(crate) time: Time,
    pub(crate) has_gaps: bool,
    is_complete: bool,
    favoured: [Option<ActorId>; 2],
    touched: Box<[ActorId]>,
}

impl Moment {
    /// Whether the actor's latest version is known to hold at this moment.
    pub(crate) fn is_exact_for(&self, actor: ActorId) -> bool {
        self.is_complete || self.favoured.contains(&Some(actor))
    }

    fn size(&self) -> usize {
        2 * size_of::<Self>() + size_of_val(&*self.touched)
    }
}

/// One actor's past, oldest first. Its first version may be older than any moment.
#[derive(Default)]
pub(crate) struct Track {
    pub(crate) versions: VecDeque<(Serial, Arc<Version>)>,
    pub(crate) marks: VecDeque<(Serial, Marked)>,
    pub(crate) notes: VecDeque<(Serial, Arc<Note>)>,
}

impl Track {
    /// With its place in the map, and the least room that its lists take.
    const SIZE: usize = 2 * size_of::<Self>() + 4 * size_of::<(Serial, Marked)>() + 128;

    pub(crate) fn version_at(&self, serial: Serial) -> Option<&Arc<Version>> {
        let begun = self.versions.partition_point(|&(own, _)| own <= serial);
        Some(&self.versions[begun.checked_sub(1)?].1)
    }

    /// Keeps the version that holds at `serial`. Returns the bytes that it freed.
    fn forget_up_to(&mut self, serial: Serial) -> usize {
        let begun = self.versions.partition_point(|&(own, _)| own <= serial);
        let is_needed = self.version_at(serial).is_some_and(|version| version.is_present());
        let versions = self.versions.drain(..begun - usize::from(is_needed));
        let mut freed = versions.map(|(_, version)| version.size()).sum();
        while self.marks.pop_front_if(|(own, _)| *own <= serial).is_some() {
            freed += Marked::SIZE;
        }
        while let Some((_, note)) = self.notes.pop_front_if(|(own, _)| *own <= serial) {
            freed += note.size();
        }
        freed
    }

    /// Returns the bytes that it freed.
    fn forget_from(&mut self, serial: Serial) -> usize {
        let mut freed = 0;
        while let Some((_, version)) = self.versions.pop_back_if(|(own, _)| *own >= serial) {
            freed += version.size();
        }
        while self.marks.pop_back_if(|(own, _)| *own >= serial).is_some() {
            freed += Marked::SIZE;
        }
        while let Some((_, note)) = self.notes.pop_back_if(|(own, _)| *own >= serial) {
            freed += note.size();
        }
        freed
    }
}

/// A list that was busy once must not keep its room for good.
fn shrink<T>(list: &mut VecDeque<T>) {
    if list.capacity() > 3 * list.len() + 4 {
        list.shrink_to(list.len() * 3 / 2);
    }
}

/// One machine's past. It has at least one moment.
pub(crate) struct Recording {
    pub(crate) moments: VecDeque<Moment>,
    pub(crate) tracks: BTreeMap<ActorId, Track>,
    /// The latest.
    pub(crate) content: Arc<Content>,
    pub(crate) tick_length: Time,
    /// A client's own actor.
    pub(crate) player: Option<ActorId>,
    /// The frame at which its time last went back, or else its first.
    pub(crate) since: Serial,
    bytes: usize,
}

impl Recording {
    /// The last by `time`, unless that is before them all. With no time, the latest.
    pub(crate) fn moment_at(&self, time: Option<Time>) -> Option<&Moment> {
        let begun = self.moments.partition_point(|it| time.is_none_or(|time| it.time <= time));
        self.moments.get(begun.checked_sub(1)?)
    }

    /// The times of its first and last moments.
    pub(crate) fn span(&self) -> [Time; 2] {
        [self.moments.front(), self.moments.back()].map(|it| it.map_or(Time::ZERO, |it| it.time))
    }

    pub(crate) fn name(&self, actor: ActorId) -> Option<&Arc<str>> {
        Some(&self.tracks.get(&actor)?.versions.back()?.1.name)
    }

    fn add(&mut self, serial: Serial, mut frame: Frame) {
        if self.moments.back().is_some_and(|last| last.tick > frame.tick) {
            self.rewind(serial, &mut frame);
        }
        let mut touched = Vec::new();
        let Self { tracks, bytes, .. } = self;
        let mut add = |actor, size, push: &mut dyn FnMut(&mut Track)| {
            touched.push(actor);
            *bytes += size;
            push(tracks.entry(actor).or_insert_with(|| {
                *bytes += Track::SIZE;
                Track::default()
            }));
        };
        for (actor, version) in &frame.versions {
            add(*actor, version.size(), &mut |it| it.versions.push_back((serial, version.clone())));
        }
        for (actor, marked) in &frame.marks {
            add(*actor, Marked::SIZE, &mut |it| it.marks.push_back((serial, marked.clone())));
        }
        for (actor, note) in &frame.notes {
            add(*actor, note.size(), &mut |it| it.notes.push_back((serial, note.clone())));
        }
        let Frame { tick, time, has_gaps, is_complete, focus, player, content, .. } = frame;
        let (favoured, touched) = ([focus, player], touched.into());
        let moment = Moment { serial, tick, time, has_gaps, is_complete, favoured, touched };
        (self.content, self.player, self.tick_length) = (content, player, frame.tick_length);
        self.bytes += moment.size();
        self.moments.push_back(moment);
    }

    /// Forgets the ticks after the frame's, as when an earlier save is loaded. Each actor then counts
    /// as gone until it is seen again.
    fn rewind(&mut self, serial: Serial, frame: &mut Frame) {
        while let Some(moment) = self.moments.pop_back_if(|last| last.tick > frame.tick) {
            self.forget(&moment, Track::forget_from);
        }
        let gone = self.tracks.iter().filter_map(|(&actor, track)| {
            let name = track.versions.back().filter(|(_, it)| it.is_present())?.1.name.clone();
            Some((
                actor,
                Arc::new(Version { tick: frame.tick, time: frame.time, name, state: None }),
            ))
        });
        frame.versions.splice(..0, gone);
        self.since = serial;
    }

    fn forget_oldest(&mut self) {
        if let Some(moment) = self.moments.pop_front() {
            self.forget(&moment, Track::forget_up_to);
        }
    }

    fn forget(&mut self, moment: &Moment, forget: fn(&mut Track, Serial) -> usize) {
        self.bytes -= moment.size();
        for actor in &moment.touched {
            let Some(track) = self.tracks.get_mut(actor) else { continue };
            self.bytes -= forget(track, moment.serial);
            shrink(&mut track.versions);
            shrink(&mut track.marks);
            shrink(&mut track.notes);
            if track.versions.is_empty() && track.marks.is_empty() && track.notes.is_empty() {
                self.tracks.remove(actor);
                self.bytes -= Track::SIZE;
            }
        }
    }
}

pub(crate) struct History {
    length: Time,
    max_bytes: usize,
    next: Serial,
    /// The first is the one that the page is about: the authority, or else the only client.
    pub(crate) machines: BTreeMap<Machine, Recording>,
}

impl History {
    pub(crate) fn new(options: &InspectorOptions) -> Self {
        let (length, max_bytes) = (options.history, options.max_bytes);
        Self { length, max_bytes, next: Serial(1), machines: BTreeMap::new() }
    }

    pub(crate) fn main(&self) -> Option<&Recording> {
        self.machines.values().next()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.machines.values().map(|recording| recording.bytes).sum()
    }

    pub(crate) fn add(&mut self, frame: Frame) {
        let (serial, oldest) = (self.next, frame.time - self.length);
        self.next.0 += 1;
        let recording = self.machines.entry(frame.machine).or_insert_with(|| {
            let (moments, tracks, tick_length, player, bytes) = Default::default();
            Recording {
                moments,
                tracks,
                content: frame.content.clone(),
                tick_length,
                player,
                since: serial,
                bytes,
            }
        });
        recording.add(serial, frame);
        while recording.moments.len() > 1 && recording.span()[0] < oldest {
            recording.forget_oldest();
        }
        while self.bytes() > self.max_bytes {
            let long = self.machines.values_mut().filter(|it| it.moments.len() > 1);
            let Some(first) = long.min_by_key(|it| it.moments[0].serial) else { break };
            first.forget_oldest();
        }
    }
}
