//! The events to send to one client: reliable ones, and unreliable cues.

use std::collections::VecDeque;

use prowess::{Event, EventId, Tag};

use super::checkpoint::FrameContext;
use super::cohort::CueListing;
use super::interest::InterestSet;
use super::sent_views::SentViews;
use super::views::Source;
use crate::protocol::bits::BitWriter;
use crate::protocol::frame::EventDiff;
use crate::protocol::{Bytes, Checkpoint, Claim, patch};
use crate::sent::Slot;

/// About what a cue takes, in bits.
const USUAL_CUE: usize = 96;

/// The first cue that the client was sent with some tag. Later ones travel as patches to it.
struct Template {
    tag: Tag,
    bytes: Bytes,
    since: Checkpoint,
}

struct UnreliableCue {
    distance: f32,
    slot: Option<Slot>,
    template: usize,
    /// Its position among the events.
    at: usize,
    source: Source,
    is_lasting: bool,
}

#[derive(Default)]
pub(super) struct ClientEventQueue {
    /// Sent with every frame until one is acknowledged, each with whether that matters to the client.
    event_diffs: VecDeque<(Checkpoint, BitWriter, bool)>,
    templates: Vec<Template>,
    /// Cues on other actors, which are sent once.
    cues: Vec<UnreliableCue>,
    /// The reliable events in hand, with their positions.
    reliable: Vec<(usize, Event)>,
}

impl ClientEventQueue {
    /// Compares the claim with the events since the last checkpoint, and queues those to send.
    /// Returns whether the client needs a frame for them.
    pub(super) fn collect(
        &mut self,
        context: &mut FrameContext<'_>,
        claim: Option<Claim>,
        interest: &InterestSet,
        sent: &mut SentViews,
    ) -> bool {
        let (cohort, client) = (context.cohort, Some(context.peer.id));
        let event_at = |&at: &usize| Some((at, cohort.events.iter().nth(at)?));
        let distance_of = |context: &FrameContext<'_>, sent: &mut SentViews, cue: &CueListing| {
            let distance = cue.slot.and_then(|slot| sent.audible(context, slot));
            if let Some(slot) = cue.slot.filter(|_| distance.is_some() && cue.is_lasting) {
                sent.hurry(slot);
            }
            distance.or_else(|| interest.could_glimpse(context, cue.slot).then_some(0.0))
        };
        let private = cohort.private.get(&context.peer.id).into_iter().flatten();
        let is_audible = |&&at: &&usize| {
            let cue = cohort.cues.binary_search_by_key(&at, |cue| cue.at).ok();
            cohort.owners[at].ownership.client == client
                || cue.is_none_or(|cue| distance_of(context, sent, &cohort.cues[cue]).is_some())
        };
        self.reliable.clear();
        self.reliable
            .extend(private.filter(is_audible).chain(&cohort.relayed).filter_map(event_at));
        self.reliable.sort_by_key(|(at, _)| *at);

        self.cues.clear();
        for cue @ &CueListing { at, tag, slot, is_lasting, .. } in &cohort.cues {
            let (owners, now) = (&cohort.owners[at], context.checkpoint);
            if owners.ownership.client != client
                && owners.cause_predictor != client
                && !cue.victim.is_some_and(|it| sent.withholds(context, it))
                && let Some(distance) = distance_of(context, sent, cue)
                && let is_hidden = cue.source.is_some_and(|it| sent.withholds(context, it))
                && let source = if is_hidden { Source::Hidden } else { Source::Known }
                && let Some(bytes) = context.event(at, source)
            {
                let template = self.template_for(tag, bytes, now);
                self.cues.push(UnreliableCue { distance, slot, template, at, source, is_lasting });
            }
        }
        self.queue_diff(context, claim) || !self.cues.is_empty()
    }

    fn template_for(&mut self, tag: Tag, bytes: &Bytes, since: Checkpoint) -> usize {
        self.templates.iter().position(|known| known.tag == tag).unwrap_or_else(|| {
            self.templates.push(Template { tag, bytes: bytes.clone(), since });
            self.templates.len() - 1
        })
    }

    /// Returns whether there is anything to confirm or to tell.
    fn queue_diff(&mut self, context: &mut FrameContext<'_>, claim: Option<Claim>) -> bool {
        let (owners, client) = (&context.cohort.owners, Some(context.peer.id));
        let is_claimable = |at: usize| {
            owners[at].cause_predictor == client && owners[at].actor_predictor == client
        };
        let missing_from = |events: &[(usize, Event)]| {
            let claimable = events.iter().filter(|(at, _)| is_claimable(*at));
            claim?.missing_from(&claimable.map(|(_, event)| event.id()).collect::<Vec<EventId>>())
        };
        let missing = missing_from(&self.reliable).or_else(|| {
            // The client predicts nothing that it may not see.
            self.reliable.retain(|&(at, _)| context.event(at, Source::Known).is_some());
            missing_from(&self.reliable)
        });
        let mut diff = EventDiff { is_claim_correct: missing.is_some(), unclaimed: Vec::new() };
        let mut claimable = 0..;
        for &(at, event) in &self.reliable {
            let number = is_claimable(at).then(|| claimable.next()).flatten();
            if missing.as_ref().zip(number).is_none_or(|(missing, own)| missing.contains(&own)) {
                let cause = (owners[at].cause_predictor == client).then_some(event.cause);
                diff.unclaimed
                    .extend(context.event(at, Source::Known).map(|bytes| (cause, bytes.clone())));
            }
        }
        let is_news = !diff.unclaimed.is_empty() || claim.is_some() && !diff.is_claim_correct;
        if is_news || claim.is_none() {
            let mut written = BitWriter::default();
            diff.write(&mut written);
            self.event_diffs.push_back((context.checkpoint, written, is_news));
        }
        is_news || diff.is_claim_correct && claimable.start > 0
    }

    pub(super) fn is_acknowledged(&self) -> bool {
        self.event_diffs.iter().all(|(.., is_news)| !is_news)
    }

    pub(super) fn acknowledge(&mut self, checkpoint: Checkpoint) {
        while self.event_diffs.pop_front_if(|(diff_at, ..)| *diff_at <= checkpoint).is_some() {}
    }

    pub(super) fn has_reliable(&self, baseline: Checkpoint) -> bool {
        !self.event_diffs.is_empty() || self.templates.last().is_some_and(|it| it.since > baseline)
    }

    pub(super) fn write_reliable(
        &self,
        frame: &mut BitWriter,
        baseline: Checkpoint,
        now: Checkpoint,
    ) {
        for (diff_at, written, _) in &self.event_diffs {
            frame.flag(true);
            frame.number(now.0 - diff_at.0, 1);
            frame.append(written, 0..written.len());
        }
        frame.flag(false);
        for (number, template) in
            self.templates.iter().enumerate().filter(|(_, it)| it.since > baseline)
        {
            frame.flag(true);
            frame.count(number, 0);
            patch::write(frame, &[], &template.bytes);
        }
        frame.flag(false);
    }

    /// The bits to keep free for the cues, of a frame that has `room` left.
    pub(super) fn reserve(&self, room: usize) -> usize {
        (USUAL_CUE * self.cues.len()).min(room / 3)
    }

    /// Writes cues until the frame has `room` bits. If not all fit, the farthest are lost.
    pub(super) fn write_cues(
        &mut self,
        frame: &mut BitWriter,
        room: usize,
        sent: &SentViews,
        context: &mut FrameContext<'_>,
    ) {
        if frame.len() + 2 * USUAL_CUE * self.cues.len() > room {
            self.cues.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        }
        for cue in self.cues.drain(..) {
            let is_behind =
                cue.slot.is_some_and(|slot| sent.is_behind(slot, cue.is_lasting, context.log));
            let Some(bytes) = context.event(cue.at, cue.source).filter(|_| !is_behind).cloned()
            else {
                continue;
            };
            let (start, ends) = (frame.len(), [&*self.templates[cue.template].bytes, &*bytes]);
            frame.flag(true);
            frame.count(cue.template, 0);
            context.views.cue_patches.write(frame, ends.map(|it| it.as_ptr().addr()), || ends);
            if frame.len() > room {
                frame.truncate(start);
                break;
            }
        }
        frame.flag(false);
    }
}
