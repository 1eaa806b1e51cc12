//! What one client has been sent of the world, and how much of that it has acknowledged.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use prowess::ActorId;
use rustc_hash::FxHashMap;

use super::patch_cache::PatchCache;
use crate::protocol::frame::Record;
use crate::protocol::{Bytes, Checkpoint, ViewFlags, patch, put};

/// The views of one actor. `None` means that the client is not sent the actor.
#[derive(Default)]
struct SentView {
    acknowledged: Option<Bytes>,
    latest: Option<Bytes>,
    changes_in_flight: usize,
}

#[derive(Default)]
pub(super) struct SentViews {
    by_actor: FxHashMap<ActorId, SentView>,
    /// The changes that lead from the acknowledged views to the latest, oldest first.
    in_flight: VecDeque<(Checkpoint, ActorId, Option<Bytes>)>,
    /// The actors that have changes in flight, and some that had at the last frame.
    touched: Vec<ActorId>,
}

impl SentViews {
    pub(super) fn view(&self, actor: ActorId) -> Option<&Bytes> {
        self.by_actor.get(&actor)?.latest.as_ref()
    }

    /// In no particular order.
    pub(super) fn shown(&self) -> impl Iterator<Item = ActorId> {
        self.by_actor.iter().filter(|(_, sent)| sent.latest.is_some()).map(|(&actor, _)| actor)
    }

    pub(super) fn is_acknowledged(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Returns whether the view differs from the last one that was sent.
    pub(super) fn set(
        &mut self,
        checkpoint: Checkpoint,
        actor: ActorId,
        view: Option<&Bytes>,
    ) -> bool {
        let sent = match self.by_actor.entry(actor) {
            Entry::Vacant(_) if view.is_none() => return false,
            entry => entry.or_default(),
        };
        let latest = sent.latest.as_ref();
        if latest.zip(view).is_some_and(|(a, b)| Bytes::ptr_eq(a, b)) || latest == view {
            return false;
        }
        if sent.changes_in_flight == 0 {
            self.touched.push(actor);
        }
        sent.latest = view.cloned();
        sent.changes_in_flight += 1;
        self.in_flight.push_back((checkpoint, actor, view.cloned()));
        true
    }

    pub(super) fn acknowledge(&mut self, checkpoint: Checkpoint) {
        while let Some((_, actor, view)) =
            self.in_flight.pop_front_if(|(sent, ..)| *sent <= checkpoint)
        {
            let Some(sent) = self.by_actor.get_mut(&actor) else { continue };
            sent.acknowledged = view;
            sent.changes_in_flight -= 1;
            if sent.changes_in_flight == 0 && sent.latest.is_none() {
                self.by_actor.remove(&actor);
            }
        }
    }

    /// Writes every actor that changed since the baseline, even one that has changed back: the
    /// client may hold a frame from in between. Nothing may follow in the frame.
    pub(super) fn write(
        &mut self,
        packet: &mut Vec<u8>,
        skips_predicted: bool,
        patches: &mut PatchCache,
    ) {
        self.touched.sort();
        self.touched.dedup();
        let is_predicted = |view: &Bytes| ViewFlags::split(view).0.predicts;
        // Each record waits for the next, since the last one has a shorter form.
        let mut waiting = None::<(ActorId, &SentView)>;
        self.touched.retain(|&actor| {
            let sent = self.by_actor.get(&actor).filter(|sent| sent.changes_in_flight > 0);
            let Some(sent) = sent else { return false };
            if !(skips_predicted && sent.latest.as_ref().is_some_and(is_predicted))
                && let Some((actor, sent)) = waiting.replace((actor, sent))
            {
                sent.write(packet, actor, patches);
            }
            true
        });
        if let Some((actor, sent)) = waiting {
            sent.write_last(packet, actor, patches);
        }
    }
}

impl SentView {
    fn write(&self, packet: &mut Vec<u8>, actor: ActorId, patches: &mut PatchCache) {
        let Some(view) = &self.latest else { return Record::Gone(actor).write(packet) };
        Record::Actor(actor).write(packet);
        patches.write(packet, self.acknowledged.as_ref(), view);
    }

    fn write_last(&self, packet: &mut Vec<u8>, actor: ActorId, patches: &mut PatchCache) {
        let old = self.acknowledged.as_deref().unwrap_or_default();
        let overwrite = self.latest.as_ref().and_then(|view| patch::as_overwrite(old, view));
        let Some((kept, bytes)) = overwrite else { return self.write(packet, actor, patches) };
        Record::LastActor(actor).write(packet);
        put(packet, &kept);
        packet.extend_from_slice(bytes);
    }
}
