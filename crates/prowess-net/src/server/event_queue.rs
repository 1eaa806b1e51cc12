//! The events to send to one client: reliable ones, and unreliable cues.

use std::collections::VecDeque;

use prowess::replication::Reach;
use prowess::{ActorId, Event, EventKind, Tag};

use super::checkpoint::FrameContext;
use super::patch_cache::PatchCache;
use super::views::EventOwners;
use crate::ClientId;
use crate::protocol::frame::{EventDiff, Record};
use crate::protocol::{Bytes, Checkpoint, Claim, put};

/// The first cue that the client was sent with some tag. Later ones travel as patches to it.
struct Template {
    tag: Tag,
    bytes: Bytes,
    since: Checkpoint,
}

#[derive(Default)]
pub(super) struct ClientEventQueue {
    /// Sent with every frame until one is acknowledged.
    event_diffs: VecDeque<(Checkpoint, EventDiff)>,
    templates: Vec<Template>,
    /// Cues on other actors, which are sent once.
    unreliable_cues: Vec<(Tag, Bytes)>,
}

enum Route {
    Reliable { could_predict: bool },
    UnreliableCue(Tag),
    Withheld,
}

fn route(
    client: ClientId,
    event: Event,
    owners: &EventOwners,
    is_shown: &impl Fn(ActorId) -> bool,
) -> Route {
    let predicts_cause = owners.cause_predictor == Some(client);
    let is_owner = owners.ownership.client == Some(client);
    let is_reliable = match owners.reach {
        Reach::Predictor => owners.actor_predictor == Some(client),
        Reach::Owner => is_owner,
        Reach::Viewers => is_owner || predicts_cause && is_shown(event.actor),
        Reach::Relayed => true,
        _ => false,
    };
    match event.kind {
        _ if is_reliable => Route::Reliable { could_predict: predicts_cause },
        EventKind::Cue { tag, .. } if owners.reach == Reach::Viewers && is_shown(event.actor) => {
            Route::UnreliableCue(tag)
        }
        _ => Route::Withheld,
    }
}

impl ClientEventQueue {
    /// Compares the claim with the events since the last checkpoint, and queues those to send.
    /// Returns whether the client needs a frame for them.
    pub(super) fn collect(
        &mut self,
        context: &mut FrameContext<'_>,
        claim: Option<&Claim>,
        is_shown: impl Fn(ActorId) -> bool,
    ) -> bool {
        let claimed = claim.map_or(&[][..], |claim| &claim.events);
        let mut unmatched: Vec<usize> = (0..claimed.len()).collect();
        let mut unclaimed = Vec::new();
        self.unreliable_cues.clear();
        for (at, event) in context.events.iter().enumerate() {
            match route(context.client, event, &context.views.owners[at], &is_shown) {
                Route::Reliable { could_predict } => {
                    let id = could_predict.then(|| event.id());
                    match unmatched.iter().position(|&claim| Some(claimed[claim]) == id) {
                        Some(matched) => _ = unmatched.remove(matched),
                        None => {
                            let cause = could_predict.then_some(event.cause);
                            unclaimed.extend(context.event(at).map(|bytes| (cause, bytes)));
                        }
                    }
                }
                Route::UnreliableCue(tag) => {
                    self.unreliable_cues.extend(context.event(at).map(|bytes| (tag, bytes)))
                }
                Route::Withheld => {}
            }
        }
        let is_changed =
            !(claimed.is_empty() && unclaimed.is_empty() && self.unreliable_cues.is_empty());
        if claim.is_none() || !unmatched.is_empty() || !unclaimed.is_empty() {
            self.event_diffs.push_back((
                context.checkpoint,
                EventDiff { mispredicted: claim.and(Some(unmatched)), unclaimed },
            ));
        }
        is_changed
    }

    pub(super) fn is_acknowledged(&self) -> bool {
        self.event_diffs
            .iter()
            .all(|(_, diff)| diff.mispredicted.is_none() && diff.unclaimed.is_empty())
    }

    pub(super) fn acknowledge(&mut self, checkpoint: Checkpoint) {
        while self.event_diffs.pop_front_if(|(diff_at, _)| *diff_at <= checkpoint).is_some() {}
    }

    pub(super) fn write(
        &mut self,
        packet: &mut Vec<u8>,
        baseline: Checkpoint,
        checkpoint: Checkpoint,
        patches: &mut PatchCache,
    ) {
        for (diff_at, diff) in &self.event_diffs {
            Record::EventDiff(checkpoint.0 - diff_at.0).write(packet);
            put(packet, diff);
        }
        let number_of =
            |templates: &[Template], tag| templates.iter().position(|known| known.tag == tag);
        for (tag, bytes) in &self.unreliable_cues {
            if number_of(&self.templates, *tag).is_none() {
                self.templates.push(Template {
                    tag: *tag,
                    bytes: bytes.clone(),
                    since: checkpoint,
                });
            }
        }
        for (number, template) in
            self.templates.iter().enumerate().filter(|(_, t)| t.since > baseline)
        {
            Record::Template(number).write(packet);
            put(packet, &template.bytes);
        }
        for (tag, bytes) in self.unreliable_cues.drain(..) {
            let Some(number) = number_of(&self.templates, tag) else { continue };
            if self.templates[number].bytes == bytes {
                Record::Repeat(number).write(packet);
            } else {
                Record::Variant(number).write(packet);
                patches.write(packet, Some(&self.templates[number].bytes), &bytes);
            }
        }
    }
}
