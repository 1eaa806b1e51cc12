//! The registered handlers: finding them, and loading them on demand.

use std::collections::BTreeMap;

use super::handler::Body;
use super::instances::{Instance, Instances};
use super::{Call, Handler};
use prowess_core::{Cue, CueKind, Tag, TagTable, Time};

/// How long a passing moment is still worth playing, once its handler has loaded.
const PATIENCE: Time = Time::from_units(Time::UNITS_PER_SECOND);

/// What the loader of a lazy handler has to say.
#[derive(Debug)]
#[non_exhaustive]
pub enum Load<H: ?Sized> {
    /// Here it is.
    Ready(Handler<H>),
    /// Ask again on the next [`advance`](super::Router::advance).
    Pending,
    /// It cannot be loaded.
    Missing,
}

/// Why a handler was not registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegisterError {
    /// The tag came from other content than the router's.
    #[error("the tag belongs to other content")]
    ForeignTag,
    /// The tag has a handler already.
    #[error("the tag already has a handler")]
    Taken(Tag),
}

pub(super) type Loader<H> = dyn FnMut(&mut H) -> Load<H> + Send + Sync;

pub(super) enum Entry<H: ?Sized> {
    Ready(Handler<H>),
    Lazy { loader: Box<Loader<H>>, is_requested: bool },
    Missing,
}

/// A cue whose climb stopped at a handler that is loading.
pub(super) struct Waiting {
    pub(super) cue: Cue,
    pub(super) translated: Tag,
    pub(super) stopped_at: Tag,
    since: Time,
}

pub(super) struct Library<H: ?Sized> {
    entries: BTreeMap<Tag, Entry<H>>,
    /// The entries that are loading, or have instances to preallocate.
    unprepared: Vec<Tag>,
    pub(super) waiting: Vec<Waiting>,
    pub(super) missing: Vec<Tag>,
}

impl<H: ?Sized + 'static> Library<H> {
    pub(super) fn new() -> Self {
        let (entries, unprepared, waiting, missing) = Default::default();
        Self { entries, unprepared, waiting, missing }
    }

    pub(super) fn insert(&mut self, tag: Tag, entry: Entry<H>) -> Result<(), RegisterError> {
        if self.entries.contains_key(&tag) {
            return Err(RegisterError::Taken(tag));
        }
        if matches!(entry, Entry::Ready(_)) {
            self.unprepared.push(tag);
        }
        self.entries.insert(tag, entry);
        Ok(())
    }

    pub(super) fn handler(&mut self, tag: Tag) -> Option<&mut Handler<H>> {
        match self.entries.get_mut(&tag)? {
            Entry::Ready(handler) => Some(handler),
            _ => None,
        }
    }

    pub(super) fn recycle(&mut self, host: &mut H, instance: Instance<H>) {
        if let Some(handler) = self.handler(instance.matched) {
            instance.recycle(host, handler);
        }
    }

    /// Runs the handlers from the call's matched tag towards the root.
    pub(super) fn climb(
        &mut self,
        host: &mut H,
        call: Call<'_>,
        tags: &TagTable,
        instances: &mut Instances<H>,
    ) {
        for tag in tags.lineage(call.matched) {
            if let Some(Entry::Lazy { is_requested: false, .. }) = self.entries.get(&tag)
                && !self.prepare(host, tag)
            {
                self.unprepared.push(tag);
            }
            match self.entries.get_mut(&tag) {
                Some(Entry::Ready(handler)) if handler.kinds.has(call.kind) => {
                    instances.deliver(host, call.matching(tag), handler);
                    if handler.overrides {
                        return;
                    }
                }
                Some(Entry::Lazy { .. }) => return self.wait(call.matching(tag), instances.now),
                Some(Entry::Missing) => return,
                Some(Entry::Ready(_)) | None => {}
            }
        }
    }

    /// Asks each loader again, and returns the cues whose wait is over.
    pub(super) fn prepare_all(&mut self, host: &mut H) -> Vec<Waiting> {
        let mut unprepared = std::mem::take(&mut self.unprepared);
        unprepared.retain(|&tag| !self.prepare(host, tag));
        self.unprepared = unprepared;
        self.waiting.extract_if(.., |cue| !self.unprepared.contains(&cue.stopped_at)).collect()
    }

    pub(super) fn drop_stale(&mut self, now: Time) {
        self.waiting.retain(|w| w.cue.kind == CueKind::Present || now - w.since <= PATIENCE);
    }

    /// Forgets the start of the lasting cue that `removal` ends.
    pub(super) fn stop_waiting(&mut self, removal: &Cue) {
        self.waiting.retain(|w| w.cue.kind == CueKind::Executed || !is_same(&w.cue, removal));
    }

    /// Returns whether nothing is left to do for the entry.
    fn prepare(&mut self, host: &mut H, tag: Tag) -> bool {
        let Some(entry) = self.entries.get_mut(&tag) else { return true };
        if let Entry::Lazy { loader, is_requested } = entry {
            *is_requested = true;
            *entry = match loader(host) {
                Load::Ready(handler) => Entry::Ready(handler),
                Load::Pending => return false,
                Load::Missing => {
                    self.missing.push(tag);
                    Entry::Missing
                }
            };
        }
        if let Entry::Ready(Handler { body: Body::Instanced(pool), .. }) = entry {
            pool.stock(host);
        }
        true
    }

    fn wait(&mut self, call: Call<'_>, since: Time) {
        let is_repeat = |w: &Waiting| w.cue.kind == call.kind && is_same(&w.cue, call.cue);
        let is_wanted = match call.kind {
            CueKind::Added | CueKind::Present => !self.waiting.iter().any(is_repeat),
            CueKind::Executed => true,
            _ => false,
        };
        if is_wanted {
            let (cue, translated, stopped_at) = (call.cue.clone(), call.tag, call.matched);
            self.waiting.push(Waiting { cue, translated, stopped_at, since });
        }
    }
}

fn is_same(a: &Cue, b: &Cue) -> bool {
    (a.tag, a.actor, a.avatar) == (b.tag, b.actor, b.avatar)
}
