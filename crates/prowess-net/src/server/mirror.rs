//! What one client has been sent of the world, and how much of that it has acknowledged.

use std::collections::VecDeque;

use prowess::ActorId;
use rustc_hash::FxHashMap;

use crate::protocol::frame::Record;
use crate::protocol::{Bytes, Checkpoint, Rights, patch, put};

#[derive(Default)]
pub(super) struct Mirror {
    acknowledged: FxHashMap<ActorId, Bytes>,
    latest: FxHashMap<ActorId, Bytes>,
    /// The changes that lead from the one to the other, oldest first.
    in_flight: VecDeque<(Checkpoint, ActorId, Option<Bytes>)>,
    touched: Vec<ActorId>,
}

impl Mirror {
    pub(super) fn view(&self, actor: ActorId) -> Option<&Bytes> {
        self.latest.get(&actor)
    }

    /// In no particular order.
    pub(super) fn shown(&self) -> impl Iterator<Item = ActorId> {
        self.latest.keys().copied()
    }

    pub(super) fn is_settled(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Returns whether that is news to the client.
    pub(super) fn set(
        &mut self,
        checkpoint: Checkpoint,
        actor: ActorId,
        view: Option<Bytes>,
    ) -> bool {
        let is_news = self.latest.get(&actor) != view.as_ref();
        if is_news {
            assign(&mut self.latest, actor, view.clone());
            self.in_flight.push_back((checkpoint, actor, view));
        }
        is_news
    }

    pub(super) fn acknowledge(&mut self, checkpoint: Checkpoint) {
        while let Some((_, actor, view)) =
            self.in_flight.pop_front_if(|(sent, ..)| *sent <= checkpoint)
        {
            assign(&mut self.acknowledged, actor, view);
        }
    }

    /// Writes every actor that changed since the baseline, even one that has changed back: the
    /// client may hold a frame from in between. Nothing may follow in the frame.
    pub(super) fn write(&mut self, packet: &mut Vec<u8>, skips_predicted: bool) {
        self.touched.extend(self.in_flight.iter().map(|(_, actor, _)| *actor));
        self.touched.sort_unstable();
        self.touched.dedup();
        let is_predicted = |view: &Bytes| Rights::split(view).0.predicts;
        self.touched
            .retain(|actor| !(skips_predicted && self.latest.get(actor).is_some_and(is_predicted)));
        let last = self.touched.last().copied();
        for actor in self.touched.drain(..) {
            let Some(view) = self.latest.get(&actor) else {
                Record::Gone(actor).write(packet);
                continue;
            };
            let old = self.acknowledged.get(&actor).map_or(&[][..], |old| old);
            if Some(actor) == last
                && let Some((kept, bytes)) = patch::as_overwrite(old, view)
            {
                Record::LastActor(actor).write(packet);
                put(packet, &kept);
                packet.extend_from_slice(bytes);
            } else {
                Record::Actor(actor).write(packet);
                patch::write(packet, old, view);
            }
        }
    }
}

fn assign(views: &mut FxHashMap<ActorId, Bytes>, actor: ActorId, view: Option<Bytes>) {
    match view {
        Some(view) => views.insert(actor, view),
        None => views.remove(&actor),
    };
}
