//! The events that one client is told of.

use std::collections::VecDeque;

use prowess::replication::Reach;
use prowess::{ActorId, Event, EventKind, Tag};

use super::checkpoint::Scene;
use super::patches::Patches;
use super::views::Parties;
use crate::ClientId;
use crate::protocol::frame::{Record, Verdict};
use crate::protocol::{Bytes, Checkpoint, Claim, put};

/// The first cue that the client was sent with some tag. Later ones travel as patches to it.
struct Template {
    tag: Tag,
    bytes: Bytes,
    since: Checkpoint,
}

#[derive(Default)]
pub(super) struct Tidings {
    /// Sent with every frame until one is acknowledged.
    verdicts: VecDeque<(Checkpoint, Verdict)>,
    templates: Vec<Template>,
    /// Cues on other actors, which are sent once.
    glimpses: Vec<(Tag, Bytes)>,
}

enum Route {
    Reliable { could_predict: bool },
    Glimpse(Tag),
    Withheld,
}

fn route(
    client: ClientId,
    event: Event,
    parties: &Parties,
    is_shown: &impl Fn(ActorId) -> bool,
) -> Route {
    let is_own_doing = parties.doer == Some(client);
    let is_owner = parties.standing.client == Some(client);
    let is_reliable = match parties.reach {
        Reach::Predictor => parties.follower == Some(client),
        Reach::Owner => is_owner,
        Reach::Viewers => is_owner || is_own_doing && is_shown(event.actor),
        Reach::Relayed => true,
        _ => false,
    };
    match event.kind {
        _ if is_reliable => Route::Reliable { could_predict: is_own_doing },
        EventKind::Cue { tag, .. } if parties.reach == Reach::Viewers && is_shown(event.actor) => {
            Route::Glimpse(tag)
        }
        _ => Route::Withheld,
    }
}

impl Tidings {
    /// Judges the claim against the events since the last checkpoint. Returns whether the client
    /// needs to hear of the result soon.
    pub(super) fn gather(
        &mut self,
        scene: &mut Scene<'_>,
        claim: Option<&Claim>,
        is_shown: impl Fn(ActorId) -> bool,
    ) -> bool {
        let claimed = claim.map_or(&[][..], |claim| &claim.events);
        let mut unmatched: Vec<usize> = (0..claimed.len()).collect();
        let mut others = Vec::new();
        self.glimpses.clear();
        for (at, event) in scene.events.iter().enumerate() {
            match route(scene.client, event, &scene.views.parties[at], &is_shown) {
                Route::Reliable { could_predict } => {
                    let id = could_predict.then(|| event.id());
                    match unmatched.iter().position(|&claim| Some(claimed[claim]) == id) {
                        Some(matched) => _ = unmatched.remove(matched),
                        None => {
                            let cause = could_predict.then_some(event.cause);
                            others.extend(scene.event(at).map(|bytes| (cause, bytes)));
                        }
                    }
                }
                Route::Glimpse(tag) => {
                    self.glimpses.extend(scene.event(at).map(|bytes| (tag, bytes)))
                }
                Route::Withheld => {}
            }
        }
        let is_news = !(claimed.is_empty() && others.is_empty() && self.glimpses.is_empty());
        if claim.is_none() || !unmatched.is_empty() || !others.is_empty() {
            self.verdicts.push_back((
                scene.checkpoint,
                Verdict { refuted: claim.and(Some(unmatched)), others },
            ));
        }
        is_news
    }

    pub(super) fn is_settled(&self) -> bool {
        self.verdicts
            .iter()
            .all(|(_, verdict)| verdict.refuted.is_none() && verdict.others.is_empty())
    }

    pub(super) fn acknowledge(&mut self, checkpoint: Checkpoint) {
        while self.verdicts.pop_front_if(|(judged, _)| *judged <= checkpoint).is_some() {}
    }

    pub(super) fn write(
        &mut self,
        packet: &mut Vec<u8>,
        baseline: Checkpoint,
        checkpoint: Checkpoint,
        patches: &mut Patches,
    ) {
        for (judged, verdict) in &self.verdicts {
            Record::Verdict(checkpoint.0 - judged.0).write(packet);
            put(packet, verdict);
        }
        let number_of =
            |templates: &[Template], tag| templates.iter().position(|known| known.tag == tag);
        for (tag, bytes) in &self.glimpses {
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
        for (tag, bytes) in self.glimpses.drain(..) {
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
