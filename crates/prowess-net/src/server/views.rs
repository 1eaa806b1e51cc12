//! Encoded actors and events, made once and shared among all the clients that see them alike.

use prowess::replication::{Audience, Circle, Codec};
use prowess::{ActorId, ActorRef, Content, Events};
use rustc_hash::FxHashMap;

use crate::protocol::{Bytes, Rights};

#[derive(Default)]
pub(super) struct Views {
    codec: Codec,
    actors: FxHashMap<ActorId, Vec<(Audience, Rights, Bytes)>>,
    events: FxHashMap<(usize, Circle), Option<Bytes>>,
}

impl Views {
    pub(super) fn begin_checkpoint(&mut self, changed: &[ActorId]) {
        changed.iter().for_each(|actor| _ = self.actors.remove(actor));
        self.events.clear();
    }

    pub(super) fn actor(
        &mut self,
        actor: ActorRef<'_>,
        audience: Audience,
        rights: Rights,
    ) -> Bytes {
        let known = self.actors.entry(actor.id()).or_default();
        if let Some((.., bytes)) = known.iter().find(|view| (view.0, view.1) == (audience, rights))
        {
            return bytes.clone();
        }
        let bytes = rights.label(self.codec.encode_actor(actor, audience));
        known.push((audience, rights, bytes.clone()));
        bytes
    }

    pub(super) fn event(
        &mut self,
        content: &Content,
        events: &Events,
        at: usize,
        circle: Circle,
    ) -> Option<Bytes> {
        let encode = || self.codec.encode_event(content, events, at, circle).map(Bytes::from);
        self.events.entry((at, circle)).or_insert_with(encode).clone()
    }
}
