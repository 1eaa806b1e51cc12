//! Applying a frame from the server.

use std::collections::BTreeMap;
use std::time::Duration;

use prowess::replication::Codec;
use prowess::{ActorId, Events, Role};

use super::state::{ClientOutput, ConnectedState, Received};
use crate::Disconnect;
use crate::history::StateHistory;
use crate::protocol::frame::{BaselineBits, EventDiff, Header, Record};
use crate::protocol::{Bytes, Checkpoint, Reader, ViewFlags, patch};

/// The highest valid tick. No real server reaches it, and below it tick arithmetic cannot overflow.
const LAST_TICK: u64 = 1 << 52;
/// A server times a client out long before its frames are this far past their baseline.
const LONGEST_GAP: Duration = Duration::from_secs(300);
/// Frames further apart than this cannot be told apart as baselines.
const BASELINES_KEPT: usize = 4096;

#[derive(Default)]
struct Body {
    views: Vec<(ActorId, Option<Bytes>)>,
    event_diffs: BTreeMap<Checkpoint, EventDiff>,
    unreliable_cues: Vec<Bytes>,
}

impl ConnectedState {
    /// A frame older than the newest is ignored: its state and reliable events are in the newer one
    /// too.
    pub(super) fn apply_frame(
        &mut self,
        output: &mut ClientOutput,
        frame: &[u8],
        now: Duration,
    ) -> Result<(), Disconnect> {
        let mut reader = Reader(frame);
        let header = Header::read(&mut reader)?;
        let held = || self.earlier.iter().copied().chain([self.newest]);
        let Some(baseline) =
            held().rfind(|held| BaselineBits::from(held.checkpoint) == header.baseline)
        else {
            return Ok(());
        };
        let checkpoint = Checkpoint(baseline.checkpoint.0.saturating_add(header.advance));
        if checkpoint <= self.newest.checkpoint {
            return Ok(());
        }
        let gap = header.advance.saturating_mul(self.interval) as f64;
        if checkpoint.tick(self.interval) > LAST_TICK || gap > self.clock.ticks_in(LONGEST_GAP) {
            return Err(Disconnect::Malformed);
        }
        let mut body = self.read_body(reader, baseline.checkpoint, checkpoint)?;
        if header.is_claim_correct {
            let claimed = &self.prediction(checkpoint).ok_or(Disconnect::Malformed)?.claimed_views;
            body.views.extend(claimed.iter().map(|(actor, view)| (*actor, Some(view.clone()))));
        }
        let commands_run = baseline.commands_run.saturating_add(header.commands);
        self.commands.acknowledge(commands_run)?;
        self.apply_views(output, body.views, checkpoint)?;
        self.apply_events(output, body.event_diffs, &body.unreliable_cues, checkpoint)?;

        self.clock.record_frame(checkpoint.tick(self.interval), now);
        if let Some(timing) = header.timing {
            self.clock.report(timing.needed_offset);
            output.stats.round_trip = Duration::from_millis(timing.round_trip_ms.into());
        }
        self.earlier
            .push_back(std::mem::replace(&mut self.newest, Received { checkpoint, commands_run }));
        self.earlier.retain(|held| held.checkpoint >= baseline.checkpoint);
        if self.earlier.len() > BASELINES_KEPT {
            return Err(Disconnect::TimedOut);
        }
        self.received_views.prune(baseline.checkpoint);
        self.reassembly.forget_through(checkpoint);
        (self.needs_reconcile, self.needs_send) = (true, true);
        Ok(())
    }

    fn read_body(
        &mut self,
        mut reader: Reader<'_>,
        baseline: Checkpoint,
        checkpoint: Checkpoint,
    ) -> Result<Body, Disconnect> {
        let mut body = Body::default();
        while !reader.0.is_empty() {
            let template = |number: usize| self.templates.get(number).ok_or(Disconnect::Malformed);
            match Record::read(&mut reader)? {
                // Ascending order means that no view can be copied twice, to make a small packet large.
                Record::Actor(actor) | Record::LastActor(actor) | Record::Gone(actor)
                    if body.views.last().is_some_and(|(last, _)| *last >= actor) =>
                {
                    return Err(Disconnect::Malformed);
                }
                Record::Actor(actor) => {
                    let old = self.received_views.at(actor, baseline).map_or(&[][..], |old| old);
                    body.views.push((actor, Some(patch::apply(&mut reader, old)?.into())));
                }
                Record::LastActor(actor) => {
                    let old = self.received_views.at(actor, baseline).map_or(&[][..], |old| old);
                    body.views.push((actor, Some(patch::overwrite(&mut reader, old)?.into())));
                }
                Record::Gone(actor) => body.views.push((actor, None)),
                Record::EventDiff(age) => {
                    let diff_at = checkpoint.0.checked_sub(age).ok_or(Disconnect::Malformed)?;
                    body.event_diffs.insert(Checkpoint(diff_at), reader.take()?);
                }
                Record::Template(number) if number > self.templates.len() => {
                    return Err(Disconnect::Malformed);
                }
                Record::Template(number) => {
                    let bytes = reader.take()?;
                    if number == self.templates.len() {
                        self.templates.push(bytes);
                    }
                }
                Record::Repeat(number) => body.unreliable_cues.push(template(number)?.clone()),
                Record::Variant(number) => {
                    body.unreliable_cues.push(patch::apply(&mut reader, template(number)?)?.into())
                }
            }
        }
        Ok(body)
    }

    /// Replicas change at once. Predicted actors wait for the comparison with the prediction.
    fn apply_views(
        &mut self,
        output: &mut ClientOutput,
        views: Vec<(ActorId, Option<Bytes>)>,
        checkpoint: Checkpoint,
    ) -> Result<(), Disconnect> {
        let ClientOutput { world, ledger, .. } = output;
        let tick = checkpoint.tick(self.interval);
        let time = world.options().time_of(tick);
        // A long gap more likely means that nothing changed than that many frames were lost.
        let unchanged_until = self.server_tick().max(tick.saturating_sub(3 * self.interval));
        for (actor, view) in views {
            if !self.received_views.put(actor, checkpoint, view.clone()) {
                continue;
            }
            match view.as_deref().map(ViewFlags::split) {
                Some((view_flags, _)) if view_flags.predicts => {
                    StateHistory::edit(world, |history| history.remove(actor))
                }
                Some((_, bytes)) => {
                    let state = Codec::decode_shown(world.content(), actor, bytes)
                        .or(Err(Disconnect::Malformed))?;
                    ledger.observe(world.view(), &state, time);
                    world.adopt_replica(&state).or(Err(Disconnect::Malformed))?;
                    // Keep a second more, since a replay rewinds to times before the current view
                    // time.
                    let oldest =
                        self.clock.view_tick() - self.clock.ticks_in(Duration::from_secs(1));
                    StateHistory::edit(world, |history| {
                        history.add(tick, state.into(), unchanged_until, oldest)
                    });
                }
                None if world.actor(actor).is_ok_and(|held| held.role() == Role::Predicted) => {}
                None => {
                    world.forget(actor);
                    StateHistory::edit(world, |history| history.remove(actor));
                }
            }
        }
        Ok(())
    }

    fn apply_events(
        &mut self,
        output: &mut ClientOutput,
        mut event_diffs: BTreeMap<Checkpoint, EventDiff>,
        unreliable_cues: &[Bytes],
        checkpoint: Checkpoint,
    ) -> Result<(), Disconnect> {
        let is_new =
            |diff_at: Checkpoint| self.newest.checkpoint < diff_at && diff_at <= checkpoint;
        for prediction in self.predictions.iter().filter(|prediction| is_new(prediction.checkpoint))
        {
            event_diffs
                .entry(prediction.checkpoint)
                .or_insert(EventDiff { mispredicted: Some(Vec::new()), unclaimed: Vec::new() });
        }
        let time_of =
            |diff_at: Checkpoint| output.world.options().time_of(diff_at.tick(self.interval));
        let (content, mut events) = (output.world.content(), Events::default());
        for (diff_at, EventDiff { mispredicted, unclaimed }) in
            event_diffs.into_iter().filter(|(diff_at, _)| is_new(*diff_at))
        {
            if let Some((mispredicted, prediction)) = mispredicted.zip(self.prediction(diff_at)) {
                let confirmed = prediction
                    .claimed_events
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| !mispredicted.contains(at));
                confirmed.for_each(|(_, &id)| _ = output.ledger.confirm(id));
            }
            for (cause, bytes) in unclaimed {
                Codec::decode_event(content, &bytes, time_of(diff_at), cause, &mut events)
                    .or(Err(Disconnect::Malformed))?;
            }
        }
        for bytes in unreliable_cues {
            Codec::decode_event(content, bytes, time_of(checkpoint), None, &mut events)
                .or(Err(Disconnect::Malformed))?;
        }
        output.ledger.receive(&events);
        Ok(())
    }
}
