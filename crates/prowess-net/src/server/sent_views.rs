//! Which actors one client is to have, which of them it has an old view of, and what goes into a frame.

use prowess::ActorId;

use super::checkpoint::FrameContext;
use super::interest::Interest;
use super::priority::{Due, HEAD_START, Ranking, URGENCY};
use crate::history::Arrival;
use crate::protocol::bits::BitWriter;
use crate::protocol::frame::{Previous, Record, can_be_model};
use crate::protocol::{Checkpoint, Claim, ViewFlags};
use crate::sent::{Outcome, SentLog, Slot, SlotMap, Version};

/// What has no place counts as this many metres away.
pub(super) const NEAR: f32 = 10.0;

/// The low bits of a checkpoint's number, which are enough to tell a wait.
#[derive(Clone, Copy, Default)]
struct Stamp(u32);

impl Stamp {
    fn of(checkpoint: Checkpoint) -> Self {
        Self(checkpoint.0 as u32)
    }

    fn until(self, now: Checkpoint) -> u32 {
        Self::of(now).0.wrapping_sub(self.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Tracked {
    interest: Interest,
    /// Its interest before this one was `Shown`.
    was_shown: bool,
    is_own: bool,
    /// What it was last sent may be out of date. It is in the queue meanwhile.
    is_stale: bool,
    /// A lasting cue is starting or stopping on it, which its state must bear out.
    is_urgent: bool,
    distance: f32,
    stale_since: Stamp,
    sent_at: Stamp,
    /// The `stale_since` of what was sent then.
    was_stale_since: Stamp,
}

impl Tracked {
    fn mark_stale(&mut self, since: Checkpoint, slot: Slot, queue: &mut Vec<Slot>) {
        if !std::mem::replace(&mut self.is_stale, true) {
            self.stale_since = Stamp::of(since);
            queue.push(slot);
        }
    }
}

/// An actor that is the client's, or was so lately that it may not know.
struct Own {
    actor: ActorId,
    slot: Slot,
    /// As of the checkpoint in hand.
    view: Option<Version>,
}

#[derive(Default)]
pub(super) struct SentViews {
    tracked: SlotMap<Tracked>,
    /// They go together, whatever the budget, and in every frame until one arrives. Sorted by id.
    own: Vec<Own>,
    queue: Vec<Slot>,
}

/// Writes the records of one frame.
pub(super) struct Records<'a> {
    frame: &'a mut BitWriter,
    arrival: Arrival,
    previous: Previous,
    /// The last actor that was new to the client.
    model: Option<Version>,
}

impl<'a> Records<'a> {
    pub(super) fn new(frame: &'a mut BitWriter, arrival: Arrival) -> Self {
        Self { frame, arrival, previous: Previous::default(), model: None }
    }

    pub(super) fn len(&self) -> usize {
        self.frame.len()
    }

    #[inline]
    fn write(&mut self, context: &mut FrameContext<'_>, slot: Slot, view: Option<Version>) {
        let Some(actor) = context.slots.actor(slot) else { return };
        self.frame.flag(true);
        let record = Record { actor, is_gone: view.is_none(), waited: self.arrival.waited };
        record.write(self.frame, &mut self.previous);
        let Some(view) = view else { return };
        let (versions, baseline) = (&*context.versions, context.log.acknowledged(slot));
        let old = baseline.or(self.model);
        let ends = || [old.map_or(&[][..], |old| versions.view(old)), versions.view(view)];
        context.views.actor_patches.write(self.frame, (old, view), ends);
        if baseline.is_none() {
            self.model = Some(view).filter(|&view| can_be_model(versions.view(view)));
        }
    }
}

impl SentViews {
    pub(super) fn tracked(&self) -> impl Iterator<Item = Slot> {
        self.tracked.iter().map(|(slot, _)| slot)
    }

    pub(super) fn tracks(&self, slot: Slot) -> bool {
        self.tracked.get(slot).is_some()
    }

    pub(super) fn shown(&self) -> impl Iterator<Item = Slot> {
        self.tracked.iter().filter(|(_, it)| it.interest == Interest::Shown).map(|(slot, _)| slot)
    }

    /// Those that it takes for its own, and that are not among `assigned`.
    pub(super) fn former(&self, assigned: &[ActorId]) -> impl Iterator<Item = Slot> {
        let former = self.own.iter().filter(|own| assigned.binary_search(&own.actor).is_err());
        former.map(|own| own.slot)
    }

    /// Whether the client is to be shown all of the actor, or may still be showing it.
    pub(super) fn may_know(&self, slot: Slot) -> bool {
        self.tracked.get(slot).is_some_and(|it| it.interest != Interest::Outline)
    }

    /// How far off an actor is, if its events may go to the client. That includes one that has just
    /// been despawned.
    pub(super) fn audible(&self, context: &FrameContext<'_>, slot: Slot) -> Option<f32> {
        let tracked = self.tracked.get(slot)?;
        let has_just_gone =
            || context.cohort.despawned.contains_key(&slot) && context.log.latest(slot).is_some();
        (tracked.interest == Interest::Shown || tracked.was_shown && has_just_gone())
            .then_some(tracked.distance)
    }

    /// Whether the actor exists, and the game's rules keep the client from being shown it.
    pub(super) fn withholds(&self, context: &FrameContext<'_>, slot: Slot) -> bool {
        context.options.withholds()
            && context.index.get(slot).is_some()
            && self.tracked.get(slot).is_none_or(|it| it.interest != Interest::Shown)
    }

    pub(super) fn hurry(&mut self, slot: Slot) {
        self.tracked.get_mut(slot).into_iter().for_each(|it| it.is_urgent = it.is_stale);
    }

    /// Whether the client has yet to be sent the actor or, for a cue that `is_lasting`, its new state.
    pub(super) fn is_behind(&self, slot: Slot, is_lasting: bool, log: &SentLog) -> bool {
        let is_new = |it: &Tracked| it.interest == Interest::Shown && log.latest(slot).is_none();
        self.tracked.get(slot).is_some_and(|it| is_lasting && it.is_urgent || is_new(it))
    }

    /// Returns whether it differs from the last.
    #[inline]
    pub(super) fn set_interest(
        &mut self,
        now: Checkpoint,
        slot: Slot,
        (interest, distance): (Interest, f32),
        is_changed: bool,
    ) -> bool {
        let tracked = match self.tracked.get_mut(slot) {
            Some(tracked) => tracked,
            None if interest == Interest::Hidden => return false,
            None => self.tracked.entry(slot).get_or_insert_default(),
        };
        let is_new = tracked.interest != interest;
        if is_new || is_changed && interest != Interest::Hidden {
            tracked.mark_stale(now, slot, &mut self.queue);
        }
        if is_new {
            tracked.was_shown = tracked.interest == Interest::Shown;
        }
        (tracked.interest, tracked.distance) = (interest, distance);
        is_new
    }

    /// Settles every frame up to the last of `received`, which is sorted.
    pub(super) fn acknowledge(&mut self, received: &[Checkpoint], context: &mut FrameContext<'_>) {
        let (log, mut outcomes) = (&mut *context.log, Vec::new());
        log.acknowledge(received, context.versions, &mut outcomes);
        for (slot, outcome) in outcomes {
            match (outcome, self.tracked.get_mut(slot)) {
                // It gets its priority back, or a distant one would wait its long turn twice.
                (Outcome::Lost, Some(tracked)) => {
                    tracked.mark_stale(context.checkpoint, slot, &mut self.queue);
                    tracked.stale_since = tracked.was_stale_since;
                }
                _ => self.forget_if_gone(slot, log),
            }
        }
    }

    fn forget_if_gone(&mut self, slot: Slot, log: &mut SentLog) {
        let is_idle = |it: &Tracked| it.interest == Interest::Hidden && !it.is_own && !it.is_stale;
        if self.tracked.get(slot).is_some_and(is_idle) && log.forget(slot) {
            self.tracked.remove(slot);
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
            if let Err(at) = self.own.binary_search_by_key(&actor, |own| own.actor)
                && let Some(slot) = context.slots.get(actor)
            {
                self.own.insert(at, Own { actor, slot, view: None });
                let tracked = self.tracked.entry(slot).get_or_insert_default();
                (tracked.is_own, tracked.interest) = (true, Interest::Shown);
            }
        }
        self.own.retain_mut(|Own { actor, slot, view }| {
            let Some(tracked) = self.tracked.get_mut(*slot) else { return false };
            *view = context.view(*slot, tracked.interest);
            let is_changed = *view != context.log.latest(*slot);
            has_changes |= is_changed;
            tracked.was_stale_since = Stamp::of(context.checkpoint);
            tracked.is_own = assigned.binary_search(actor).is_ok()
                || is_changed
                || context.log.in_flight(*slot).next().is_some();
            if !tracked.is_own {
                tracked.mark_stale(context.checkpoint, *slot, &mut self.queue);
            }
            tracked.is_own
        });
        let views = self.own.iter().filter_map(|own| Some(context.versions.view(own.view?)));
        let predicted = views.filter(|view| ViewFlags::split(view).0.predicts);
        (has_changes, claim.is_some_and(|claim| claim.has_state(predicted)))
    }

    /// Writes each that has changed since the baseline, even one that has changed back: the client may
    /// hold a frame from in between. A claim that is right stands for those that it predicts.
    pub(super) fn write_own(
        &self,
        records: &mut Records<'_>,
        context: &mut FrameContext<'_>,
        is_claim_correct: bool,
    ) {
        for &Own { slot, view, .. } in &self.own {
            // Saying it again would keep it from ever being settled.
            let baseline = context.log.acknowledged(slot);
            if view == baseline && context.log.in_flight(slot).all(|sent| sent == baseline) {
                continue;
            }
            let is_predicted = |view| ViewFlags::split(context.versions.view(view)).0.predicts;
            if !(is_claim_correct && view.is_some_and(is_predicted)) {
                records.write(context, slot, view);
            }
            context.log.add(slot, view, &records.arrival, context.versions);
        }
    }

    /// Moves the other actors that are due and have changed from the queue to `ranking`. A frame with
    /// nothing in it would tell that something hidden has happened.
    pub(super) fn take_due(&mut self, context: &mut FrameContext<'_>, ranking: &mut Ranking) {
        let (now, mut queue) = (context.checkpoint, std::mem::take(&mut self.queue));
        queue.retain(|&slot| {
            let Some(tracked) = self.tracked.get_mut(slot) else { return false };
            let is_leaving = tracked.interest == Interest::Hidden;
            let period = 1 + u32::from(tracked.distance > context.options.full_rate_range);
            if !is_leaving && !tracked.is_urgent && tracked.sent_at.until(now) < period {
                return true;
            }
            let latest = context.log.latest(slot);
            let is_held_back = tracked.interest == Interest::LastSeen && latest.is_some();
            if tracked.is_own || is_held_back || context.view(slot, tracked.interest) == latest {
                (tracked.is_stale, tracked.is_urgent) = (false, false);
                self.forget_if_gone(slot, context.log);
                return false;
            }
            // Whole waits alone would round every rate down to a whole fraction of the frames.
            // What is new to the client goes strictly by distance.
            let dither = Stamp::of(now).0.wrapping_add(slot.0).wrapping_mul(3) % 8;
            let dither = if latest.is_some() { dither as f32 / 8.0 } else { 0.0 };
            let waited = tracked.stale_since.until(now) as f32 + 1.0 + dither;
            let waited = if tracked.is_urgent { waited + HEAD_START } else { waited };
            let waited = if is_leaving { waited * URGENCY } else { waited };
            ranking.due.push(Due { slot, waited, distance: tracked.distance });
            false
        });
        self.queue = queue;
    }

    /// Writes what is due until the frame has `room` bits. The first goes whatever its size, if
    /// the frame has room for anything.
    pub(super) fn write_others(
        &mut self,
        records: &mut Records<'_>,
        context: &mut FrameContext<'_>,
        ranking: &mut Ranking,
        room: usize,
    ) {
        let (now, first, mut due) = (context.checkpoint, records.len(), ranking.sorted());
        while records.len() < room
            && let Some(slot) = due.next()
        {
            let Some(tracked) = self.tracked.get_mut(slot) else { continue };
            let (view, start) = (context.view(slot, tracked.interest), records.len());
            let is_update = view.and(context.log.latest(slot)).is_some();
            records.arrival.waited =
                u64::from(is_update) * u64::from(tracked.stale_since.until(now));
            records.write(context, slot, view);
            if records.len() > room && start > first {
                records.frame.truncate(start);
                self.queue.push(slot);
                break;
            }
            context.log.add(slot, view, &records.arrival, context.versions);
            (tracked.is_stale, tracked.is_urgent) = (false, false);
            (tracked.sent_at, tracked.was_stale_since) = (Stamp::of(now), tracked.stale_since);
        }
        self.queue.extend(due);
    }
}
