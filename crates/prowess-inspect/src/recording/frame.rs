//! What one look at a world adds to the history. Each part keeps the content that it was made
//! with, so that it outlives a reload.

use std::sync::Arc;

use prowess::{ActorId, ActorSnapshot, Content, Event, Location, Role, Time, World, WorldOptions};
use prowess_net::ClientId;
use serde::Serialize;

use crate::report::{Lane, Mark};

/// What an allocation takes beyond its size, and an item's place in lists that grow by doubling.
const OVERHEAD: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Machine {
    Authority,
    Client(ClientId),
}

pub(crate) struct Frame {
    pub(super) machine: Machine,
    pub(super) tick: u64,
    pub(super) time: Time,
    pub(super) tick_length: Time,
    pub(super) content: Arc<Content>,
    /// The page's actor, and a client's own, which are always looked at.
    pub(super) focus: Option<ActorId>,
    pub(super) player: Option<ActorId>,
    /// Every other actor was looked at too.
    pub(super) is_complete: bool,
    /// Marks or notes were left out, for want of memory.
    pub(super) has_gaps: bool,
    pub(super) versions: Vec<(ActorId, Arc<Version>)>,
    pub(super) marks: Vec<(ActorId, Marked)>,
    pub(super) notes: Vec<(ActorId, Arc<Note>)>,
}

impl Frame {
    pub(super) fn new(
        machine: Machine,
        world: &World,
        focus: Option<ActorId>,
        player: Option<ActorId>,
    ) -> Self {
        let (tick, time, content) = (world.tick(), world.now(), world.content().clone());
        let (is_complete, has_gaps, versions, marks, notes) = Default::default();
        let tick_length = world.view().tick_rate().time_of(1);
        Self {
            machine,
            tick,
            time,
            tick_length,
            content,
            focus,
            player,
            is_complete,
            has_gaps,
            versions,
            marks,
            notes,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.versions.is_empty() && self.marks.is_empty() && self.notes.is_empty()
    }

    pub(super) fn is_favoured(&self, actor: ActorId) -> bool {
        [self.focus, self.player].contains(&Some(actor))
    }
}

/// An actor from one tick until its next version.
pub(crate) struct Version {
    pub(crate) tick: u64,
    pub(crate) time: Time,
    pub(crate) name: Arc<str>,
    /// `None` once it has left the world.
    pub(super) state: Option<State>,
}

pub(super) struct State {
    pub(super) content: Arc<Content>,
    pub(super) options: WorldOptions,
    pub(super) role: Role,
    pub(super) bytes: Box<[u8]>,
}

impl Version {
    pub(crate) fn is_present(&self) -> bool {
        self.state.is_some()
    }

    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + OVERHEAD + self.state.as_ref().map_or(0, |state| state.bytes.len())
    }

    /// A world with nothing in it, in which this can be [put](Self::put).
    pub(crate) fn empty_world(&self) -> Option<World> {
        let state = self.state.as_ref()?;
        Some(World::with_options(state.content.clone(), state.options))
    }

    /// Returns whether it could, which takes the same content.
    pub(crate) fn put(&self, world: &mut World) -> bool {
        self.state.as_ref().is_some_and(|state| {
            let snapshot = ActorSnapshot::from_bytes(&state.bytes, world.content());
            snapshot.and_then(|snapshot| world.put_actor(&snapshot, state.role)).is_ok()
        })
    }
}

/// An event that the charts mark.
#[derive(Clone)]
pub(crate) struct Marked {
    pub(super) event: Event,
    pub(crate) content: Arc<Content>,
    is_mispredicted: bool,
}

impl Marked {
    pub(super) const SIZE: usize = 2 * (size_of::<Self>() + 16);

    pub(super) fn new(event: Event, world: &World) -> Option<Self> {
        Lane::mark(event, world.content())?;
        Some(Self { event, content: world.content().clone(), is_mispredicted: false })
    }

    pub(super) fn mispredicted(self) -> Self {
        Self { is_mispredicted: true, ..self }
    }

    pub(crate) fn mark(&self) -> Option<(Lane, Mark)> {
        let (lane, mark) = Lane::mark(self.event, &self.content)?;
        Some((lane, if self.is_mispredicted { mark.mispredicted() } else { mark }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoteKind {
    Refusal,
    Correction,
    Fault,
    /// A reload, or a command from the page.
    Change,
}

/// An entry in an actor's history, explained while the facts were at hand.
pub(crate) struct Note {
    pub(crate) kind: NoteKind,
    pub(crate) time: Time,
    pub(crate) title: String,
    pub(crate) lines: Vec<String>,
    /// Each with a caption.
    pub(crate) sources: Vec<(String, Location)>,
}

impl Note {
    pub(super) fn new(kind: NoteKind, time: Time, title: String) -> Self {
        Self { kind, time, title, lines: Vec::new(), sources: Vec::new() }
    }

    /// `told` is as in `is corrected for input that came late: Mana 30 -> 50`.
    pub(super) fn correction(time: Time, told: &str) -> Self {
        let (cause, changes) = told.split_once(": ").unwrap_or((told, ""));
        let note = Self::new(NoteKind::Correction, time, format!("The client {cause}"));
        Self { lines: Vec::from_iter((!changes.is_empty()).then(|| changes.into())), ..note }
    }

    pub(super) fn size(&self) -> usize {
        let captions = self.sources.iter().flat_map(|(caption, place)| [caption, &place.file]);
        let texts = self.lines.iter().chain(captions).chain([&self.title]);
        size_of::<Self>()
            + self.sources.capacity() * size_of::<(String, Location)>()
            + texts.map(|text| text.capacity() + OVERHEAD).sum::<usize>()
    }
}
