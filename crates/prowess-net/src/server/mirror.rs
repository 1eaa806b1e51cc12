//! What one client has been sent of the world, and how much of that it has acknowledged.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use prowess::ActorId;
use rustc_hash::FxHashMap;

use super::patches::Patches;
use crate::protocol::frame::Record;
use crate::protocol::{Bytes, Checkpoint, Rights, patch, put};

/// The views of one actor. `None` is that of an actor that is not shown.
#[derive(Default)]
struct Image {
    acknowledged: Option<Bytes>,
    latest: Option<Bytes>,
    changes_in_flight: usize,
}

#[derive(Default)]
pub(super) struct Mirror {
    images: FxHashMap<ActorId, Image>,
    /// The changes that lead from the acknowledged views to the latest, oldest first.
    in_flight: VecDeque<(Checkpoint, ActorId, Option<Bytes>)>,
    /// The actors that have changes in flight, and some that had at the last frame.
    touched: Vec<ActorId>,
}

impl Mirror {
    pub(super) fn view(&self, actor: ActorId) -> Option<&Bytes> {
        self.images.get(&actor)?.latest.as_ref()
    }

    /// In no particular order.
    pub(super) fn shown(&self) -> impl Iterator<Item = ActorId> {
        self.images.iter().filter(|(_, image)| image.latest.is_some()).map(|(&actor, _)| actor)
    }

    pub(super) fn is_settled(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Returns whether that is news to the client.
    pub(super) fn set(
        &mut self,
        checkpoint: Checkpoint,
        actor: ActorId,
        view: Option<&Bytes>,
    ) -> bool {
        let image = match self.images.entry(actor) {
            Entry::Vacant(_) if view.is_none() => return false,
            entry => entry.or_default(),
        };
        let latest = image.latest.as_ref();
        if latest.zip(view).is_some_and(|(a, b)| Bytes::ptr_eq(a, b)) || latest == view {
            return false;
        }
        if image.changes_in_flight == 0 {
            self.touched.push(actor);
        }
        image.latest = view.cloned();
        image.changes_in_flight += 1;
        self.in_flight.push_back((checkpoint, actor, view.cloned()));
        true
    }

    pub(super) fn acknowledge(&mut self, checkpoint: Checkpoint) {
        while let Some((_, actor, view)) =
            self.in_flight.pop_front_if(|(sent, ..)| *sent <= checkpoint)
        {
            let Some(image) = self.images.get_mut(&actor) else { continue };
            image.acknowledged = view;
            image.changes_in_flight -= 1;
            if image.changes_in_flight == 0 && image.latest.is_none() {
                self.images.remove(&actor);
            }
        }
    }

    /// Writes every actor that changed since the baseline, even one that has changed back: the
    /// client may hold a frame from in between. Nothing may follow in the frame.
    pub(super) fn write(
        &mut self,
        packet: &mut Vec<u8>,
        skips_predicted: bool,
        patches: &mut Patches,
    ) {
        self.touched.sort();
        self.touched.dedup();
        let is_predicted = |view: &Bytes| Rights::split(view).0.predicts;
        // Each record waits for the next, since the last one has a shorter form.
        let mut waiting = None::<(ActorId, &Image)>;
        self.touched.retain(|&actor| {
            let image = self.images.get(&actor).filter(|image| image.changes_in_flight > 0);
            let Some(image) = image else { return false };
            if !(skips_predicted && image.latest.as_ref().is_some_and(is_predicted))
                && let Some((actor, image)) = waiting.replace((actor, image))
            {
                image.write(packet, actor, patches);
            }
            true
        });
        if let Some((actor, image)) = waiting {
            image.write_last(packet, actor, patches);
        }
    }
}

impl Image {
    fn write(&self, packet: &mut Vec<u8>, actor: ActorId, patches: &mut Patches) {
        let Some(view) = &self.latest else { return Record::Gone(actor).write(packet) };
        Record::Actor(actor).write(packet);
        patches.write(packet, self.acknowledged.as_ref(), view);
    }

    fn write_last(&self, packet: &mut Vec<u8>, actor: ActorId, patches: &mut Patches) {
        let old = self.acknowledged.as_deref().unwrap_or_default();
        let overwrite = self.latest.as_ref().and_then(|view| patch::as_overwrite(old, view));
        let Some((kept, bytes)) = overwrite else { return self.write(packet, actor, patches) };
        Record::LastActor(actor).write(packet);
        put(packet, &kept);
        packet.extend_from_slice(bytes);
    }
}
