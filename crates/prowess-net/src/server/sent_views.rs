//! What one client has of each actor, what it still lacks, and which of that goes into a frame.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use prowess::ActorId;
use rustc_hash::FxHashMap;

use super::checkpoint::FrameContext;
use super::interest::Interest;
use super::patch_cache::PatchCache;
use crate::history::{Arrival, History};
use crate::protocol::bits::BitWriter;
use crate::protocol::frame::{Previous, Record, as_model};
use crate::protocol::{Bytes, Cadence, Checkpoint, Claim, ViewFlags};

/// What has no place counts as this many metres away.
pub(super) const NEAR: f32 = 10.0;
/// This many of the nearest have the full priority. That of the rest falls with their distance, but
/// not below a least one, so that none starves.
const NEAREST: usize = 56;
const LEAST_WEIGHT: f32 = 1.0 / 256.0;
/// More than fit in a frame.
const CANDIDATES: usize = 512;

/// A view of `None` means that the client lacks the actor.
#[derive(Default)]
struct SentView {
    interest: Interest,
    distance: f32,
    acknowledged: Option<Bytes>,
    latest: Option<Bytes>,
    sent_at: Checkpoint,
    /// Since when `latest` may be out of date. It is in the queue meanwhile.
    stale_since: Option<Checkpoint>,
    /// The frames with a record of it that may yet arrive.
    in_flight: u32,
    is_own: bool,
    /// A lasting cue is starting or stopping on it, which its state must bear out.
    is_urgent: bool,
}

#[derive(Default)]
pub(super) struct SentViews {
    by_actor: FxHashMap<ActorId, SentView>,
    /// The records that may yet arrive, oldest first.
    in_flight: VecDeque<(Checkpoint, ActorId, Option<Bytes>)>,
    /// The actors that are the client's, or were so lately that it may not know. They go together,
    /// whatever the budget, and in every frame until one arrives. Sorted.
    own: Vec<ActorId>,
    queue: Vec<ActorId>,
    /// Those of the queue that are due, with their priorities and distances.
    ranked: Vec<(f32, f32, ActorId)>,
    /// Of the frame that is being written: its last new actor, and its records.
    written: (Option<Bytes>, Previous),
}

fn is_same(a: Option<&Bytes>, b: Option<&Bytes>) -> bool {
    a.zip(b).is_some_and(|(a, b)| Bytes::ptr_eq(a, b)) || a == b
}

impl SentView {
    fn is_settled(&self) -> bool {
        self.in_flight == 0 && is_same(self.latest.as_ref(), self.acknowledged.as_ref())
    }

    fn is_forgotten(&self) -> bool {
        let is_wanted = self.interest != Interest::Hidden || self.is_own;
        !is_wanted && self.stale_since.is_none() && self.latest.is_none() && self.is_settled()
    }

    /// Takes it off the queue, and returns whether it can be forgotten.
    fn catch_up(&mut self) -> bool {
        (self.stale_since, self.is_urgent) = (None, false);
        self.is_forgotten()
    }

    fn mark_stale(&mut self, since: Checkpoint, actor: ActorId, queue: &mut Vec<ActorId>) {
        if self.stale_since.is_none() {
            self.stale_since = Some(since);
            queue.push(actor);
        }
    }

    fn write(
        &self,
        frame: &mut BitWriter,
        (record, view): (Record, Option<&Bytes>),
        (model, previous): &mut (Option<Bytes>, Previous),
        patches: &mut PatchCache,
    ) {
        frame.flag(true);
        record.write(frame, previous);
        if let Some(view) = view {
            patches.write(frame, self.acknowledged.as_ref().or(model.as_ref()), view);
            if self.acknowledged.is_none() {
                *model = as_model(view);
            }
        }
    }
}

impl SentViews {
    /// In no particular order.
    pub(super) fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.by_actor.keys().copied()
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = ActorId> {
        self.by_actor
            .iter()
            .filter(|(_, sent)| sent.interest == Interest::Shown)
            .map(|(&actor, _)| actor)
    }

    /// Those that it takes for its own, and that are not among `assigned`.
    pub(super) fn former(&self, assigned: &[ActorId]) -> impl Iterator<Item = ActorId> {
        self.own.iter().copied().filter(|actor| assigned.binary_search(actor).is_err())
    }

    /// Whether the client is to be shown all of the actor, or may still be showing it.
    pub(super) fn may_know(&self, actor: ActorId) -> bool {
        self.by_actor.get(&actor).is_some_and(|sent| sent.interest != Interest::Outline)
    }

    /// How far off an actor is, if its events may go to the client. That includes one that has just
    /// been despawned.
    pub(super) fn audible(&self, context: &FrameContext<'_>, actor: ActorId) -> Option<f32> {
        let sent = self.by_actor.get(&actor)?;
        let has_just_gone =
            || sent.latest.is_some() && context.cohort.despawned.contains_key(&actor);
        (sent.interest == Interest::Shown || has_just_gone()).then_some(sent.distance)
    }

    pub(super) fn hurry(&mut self, actor: ActorId) {
        self.by_actor.entry(actor).and_modify(|sent| sent.is_urgent = sent.stale_since.is_some());
    }

    /// Whether the client has yet to be sent the actor, or what it was hurried for.
    pub(super) fn is_behind(&self, actor: ActorId) -> bool {
        let is_new = |sent: &SentView| sent.latest.is_none() && sent.interest == Interest::Shown;
        self.by_actor.get(&actor).is_some_and(|sent| sent.is_urgent || is_new(sent))
    }

    pub(super) fn is_acknowledged(&self) -> bool {
        self.in_flight.is_empty()
    }

    pub(super) fn set_interest(
        &mut self,
        now: Checkpoint,
        actor: ActorId,
        (interest, distance): (Interest, f32),
        is_changed: bool,
    ) {
        let sent = match self.by_actor.entry(actor) {
            Entry::Vacant(_) if interest == Interest::Hidden => return,
            entry => entry.or_default(),
        };
        if sent.interest != interest || is_changed && interest != Interest::Hidden {
            sent.mark_stale(now, actor, &mut self.queue);
        }
        (sent.interest, sent.distance) = (interest, distance);
    }

    /// Settles every frame up to the first of `received`, which is sorted from the newest.
    pub(super) fn acknowledge(
        &mut self,
        received: &[Checkpoint],
        cadence: Cadence,
        history: &mut History,
    ) {
        let is_settled =
            |record: &mut (_, _, _)| received.first().is_some_and(|it| record.0 <= *it);

        while let Some((at, actor, view)) = self.in_flight.pop_front_if(is_settled) {
            let Entry::Occupied(mut entry) = self.by_actor.entry(actor) else { continue };
            let sent = entry.get_mut();
            sent.in_flight -= 1;
            if received.binary_search_by(|own| at.cmp(own)).is_ok() {
                sent.acknowledged = view;
            } else {
                history.lose(actor, cadence.tick(at));
                if sent.in_flight == 0 && !sent.is_own {
                    sent.latest.clone_from(&sent.acknowledged);
                    sent.mark_stale(at, actor, &mut self.queue);
                }
            }
            if sent.is_forgotten() {
                entry.remove();
            }
        }
    }

    /// Looks at the client's own actors. Returns whether any has changed, and whether the claim is right.
    pub(super) fn compare_own(
        &mut self,
        context: &mut FrameContext<'_>,
        claim: Option<Claim>,
    ) -> (bool, bool) {
        let (assigned, mut has_changes) = (context.peer.actors, false);
        for &actor in assigned {
            if let Err(at) = self.own.binary_search(&actor) {
                self.own.insert(at, actor);
                let sent = self.by_actor.entry(actor).or_default();
                (sent.is_own, sent.interest) = (true, Interest::Shown);
                context.history.remove(actor);
            }
        }
        self.own.retain(|&actor| {
            let Entry::Occupied(mut entry) = self.by_actor.entry(actor) else { return false };
            let (sent, now) = (entry.get_mut(), context.checkpoint);
            let view = context.view(actor, sent.interest);
            if !is_same(sent.latest.as_ref(), view) {
                (sent.latest, has_changes) = (view.cloned(), true);
            }
            sent.is_own = !sent.is_settled() || assigned.binary_search(&actor).is_ok();
            if !sent.is_own {
                sent.mark_stale(now, actor, &mut self.queue);
            }
            sent.is_own
        });
        let views = self.own.iter().filter_map(|actor| self.by_actor.get(actor)?.latest.as_ref());
        let predicted = views.filter(|view| ViewFlags::split(view).0.predicts);
        (has_changes, claim.is_some_and(|claim| claim.has_state(predicted)))
    }

    /// Writes each that has changed since the baseline, even one that has changed back: the client may
    /// hold a frame from in between. A claim that is right stands for those that it predicts.
    pub(super) fn write_own(
        &mut self,
        frame: &mut BitWriter,
        context: &mut FrameContext<'_>,
        is_claim_correct: bool,
    ) {
        self.written = Default::default();
        for &actor in &self.own {
            let Some(sent) = self.by_actor.get_mut(&actor) else { continue };
            // Saying it again would keep it from ever being settled.
            let is_repeated = self.in_flight.iter().rev().take_while(|_| sent.in_flight > 0);
            let mut unsettled =
                is_repeated.filter(|record| record.1 == actor).take(sent.in_flight as usize);
            let is_held = |view: &Option<Bytes>| is_same(view.as_ref(), sent.acknowledged.as_ref());
            if is_held(&sent.latest) && unsettled.all(|(.., view)| is_held(view)) {
                continue;
            }
            let view = sent.latest.as_ref();
            if !(is_claim_correct && view.is_some_and(|view| ViewFlags::split(view).0.predicts)) {
                let record = Record { actor, is_gone: view.is_none(), waited: 0 };
                sent.write(frame, (record, view), &mut self.written, &mut context.views.patches);
            }
            sent.in_flight += 1;
            self.in_flight.push_back((context.checkpoint, actor, sent.latest.clone()));
        }
    }

    /// Orders the other actors that are due by how long they have waited and how near they are.
    /// Returns whether any of them has changed.
    pub(super) fn rank(&mut self, context: &mut FrameContext<'_>) -> bool {
        let Self { by_actor, queue, ranked, .. } = self;
        ranked.clear();
        queue.retain(|&actor| {
            let Entry::Occupied(mut entry) = by_actor.entry(actor) else { return false };
            let (sent, now) = (entry.get_mut(), context.checkpoint.0);
            if sent.is_own {
                (sent.stale_since, sent.is_urgent) = (None, false);
            }
            let Some(since) = sent.stale_since else { return false };
            let period = 1 + u64::from(sent.distance > context.options.full_rate_range);
            if sent.is_urgent || sent.interest == Interest::Hidden {
                ranked.push((f32::MAX, sent.distance, actor));
            } else if now >= sent.sent_at.0 + period {
                // Whole waits alone would round every rate down to a whole fraction of the frames.
                // What is new to the client goes strictly by distance.
                let dither = (now.wrapping_add(actor.to_bits()).wrapping_mul(3) % 8) as f32 / 8.0;
                let dither = if sent.latest.is_some() { dither } else { 0.0 };
                ranked.push(((now + 1 - since.0) as f32 + dither, sent.distance, actor));
            } else {
                return true;
            }
            false
        });
        if ranked.len() > NEAREST {
            let (_, &mut (_, near, _), rest) =
                ranked.select_nth_unstable_by(NEAREST, |a, b| a.1.total_cmp(&b.1));
            for (priority, distance, _) in rest.iter_mut().filter(|it| it.1 > near) {
                *priority *= (near / *distance).powi(4).max(LEAST_WEIGHT);
            }
        }
        // Neither number is negative, so their bits are in their order.
        let order = |&(priority, distance, actor): &(f32, f32, ActorId)| {
            u128::from(!priority.to_bits()) << 96
                | u128::from(distance.to_bits()) << 64
                | u128::from(actor.to_bits())
        };
        if ranked.len() > CANDIDATES {
            ranked.select_nth_unstable_by_key(CANDIDATES, order);
            queue.extend(ranked.drain(CANDIDATES..).map(|(.., actor)| actor));
        }
        ranked.sort_unstable_by_key(order);
        // A frame with nothing in it would tell that something hidden has happened.
        ranked.iter().any(|&(.., actor)| {
            let sent = by_actor.get(&actor);
            sent.is_some_and(|sent| {
                !is_same(sent.latest.as_ref(), context.view(actor, sent.interest))
            })
        })
    }

    /// Takes what was ranked for up to date.
    pub(super) fn skip_others(&mut self) {
        for (.., actor) in self.ranked.drain(..) {
            let Entry::Occupied(mut entry) = self.by_actor.entry(actor) else { continue };
            if entry.get_mut().catch_up() {
                entry.remove();
            }
        }
    }

    /// Writes what was ranked until the frame has `room` bits. The first goes whatever its size, if
    /// the frame has room for anything.
    pub(super) fn write_others(
        &mut self,
        frame: &mut BitWriter,
        context: &mut FrameContext<'_>,
        room: usize,
        mut arrival: Arrival,
    ) {
        let (first, mut is_full) = (frame.len(), frame.len() >= room);

        for (.., actor) in self.ranked.drain(..) {
            if is_full {
                self.queue.push(actor);
                continue;
            }
            let Entry::Occupied(mut entry) = self.by_actor.entry(actor) else { continue };
            let (sent, now, start) = (entry.get_mut(), context.checkpoint, frame.len());
            let view = context.view(actor, sent.interest).cloned();
            if !is_same(sent.latest.as_ref(), view.as_ref()) {
                let since = sent.stale_since.filter(|_| sent.latest.is_some() && view.is_some());
                arrival.waited = since.map_or(0, |since| now.0 - since.0);
                let record = Record { actor, is_gone: view.is_none(), waited: arrival.waited };
                sent.write(
                    frame,
                    (record, view.as_ref()),
                    &mut self.written,
                    &mut context.views.patches,
                );
                is_full = frame.len() > room;
                if is_full && start > first {
                    frame.truncate(start);
                    self.queue.push(actor);
                    continue;
                }
                match view
                    .as_ref()
                    .and_then(|_| context.views.seen(context.world, actor, context.options))
                {
                    Some(seen) => context.history.add(actor, seen, arrival),
                    None => context.history.remove(actor),
                }
                (sent.sent_at, sent.in_flight) = (now, sent.in_flight + 1);
                sent.latest.clone_from(&view);
                self.in_flight.push_back((now, actor, view));
            }
            if sent.catch_up() {
                entry.remove();
            }
        }
    }
}
