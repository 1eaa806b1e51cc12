//! Applying a frame from the server.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::time::Duration;

use prowess::replication::{Codec, Status};
use prowess::{ActorId, ActorRef, Events, Role};

use super::state::{ClientOutput, ConnectedState, Received};
use crate::Disconnect;
use crate::history::{Arrival, Seen};
use crate::protocol::bits::BitReader;
use crate::protocol::frame::{BaselineBits, EventDiff, Header, Previous, Record, as_model};
use crate::protocol::repeats::Reference;
use crate::protocol::{Bytes, Checkpoint, ViewFlags, patch};
use crate::rewind::Screens;

/// The highest valid tick. No real server reaches it, and below it tick arithmetic cannot overflow.
const LAST_TICK: u64 = 1 << 52;
/// A server times a client out long before its frames are this far past their baseline.
const LONGEST_GAP: Duration = Duration::from_secs(300);
/// Frames further apart than this cannot be told apart as baselines.
const BASELINES_KEPT: usize = 4096;

#[derive(Default)]
struct Body {
    /// With the checkpoints that each has waited for.
    views: BTreeMap<ActorId, (Option<Bytes>, u64)>,
    event_diffs: BTreeMap<Checkpoint, EventDiff>,
    unreliable_cues: Vec<Bytes>,
}

impl ConnectedState {
    fn find_baseline(&self, is_named: impl Fn(BaselineBits) -> bool) -> Option<Received> {
        let mut held = self.earlier.iter().copied().chain([self.newest]);
        held.rfind(|held| is_named(self.baseline_origin.of(held.checkpoint)))
    }

    pub(super) fn apply_reference(
        &mut self,
        output: &mut ClientOutput,
        reference: Reference,
        now: Duration,
    ) -> Result<(), Disconnect> {
        let baseline = self.find_baseline(|bits| reference.has_baseline(bits));
        let Some(Received { checkpoint, .. }) = baseline else { return Ok(()) };
        let frame =
            self.repeats.expand(reference, (checkpoint, self.baseline_origin.of(checkpoint)))?;
        self.apply_frame(output, &frame, now)
    }

    /// A frame older than the newest counts as lost, since the server may have been told so.
    pub(super) fn apply_frame(
        &mut self,
        output: &mut ClientOutput,
        frame: &[u8],
        now: Duration,
    ) -> Result<(), Disconnect> {
        let reader = &mut BitReader::new(frame);
        let header = Header::read(reader)?;
        let Some(baseline) = self.find_baseline(|bits| bits == header.baseline) else {
            return Ok(());
        };
        let checkpoint = Checkpoint(baseline.checkpoint.0.saturating_add(header.advance));
        if checkpoint <= self.newest.checkpoint {
            return Ok(());
        }
        let gap = header.advance.saturating_mul(self.cadence.interval()) as f64;
        if self.cadence.tick(checkpoint) > LAST_TICK || gap > self.clock.ticks_in(LONGEST_GAP) {
            return Err(Disconnect::Malformed);
        }
        let mut body = Body::default();
        if header.has_events {
            self.read_events(reader, checkpoint, &mut body)?;
        }
        self.read_actors(reader, baseline.checkpoint, &mut body)?;
        while reader.flag()? {
            let template = self.templates.get(reader.count(0)?).ok_or(Disconnect::Malformed)?;
            body.unreliable_cues.push(patch::apply(reader, template)?.into());
        }
        reader.finish()?;
        if header.is_claim_correct {
            let claimed = &self.prediction(checkpoint).ok_or(Disconnect::Malformed)?.claimed_views;
            body.views
                .extend(claimed.iter().map(|(actor, view)| (*actor, (Some(view.clone()), 0))));
        }
        let commands_run = baseline.commands_run.saturating_add(header.commands);
        self.commands.acknowledge(commands_run)?;
        self.apply_views(output, body.views, checkpoint)?;
        self.apply_events(output, body.event_diffs, &body.unreliable_cues, checkpoint)?;

        self.clock.record_frame(self.cadence.tick(checkpoint), now);
        if let Some(timing) = header.timing {
            self.clock.report(timing.needed_offset);
            output.stats.round_trip = Duration::from_millis(timing.round_trip_ms);
        }
        self.earlier
            .push_back(std::mem::replace(&mut self.newest, Received { checkpoint, commands_run }));
        self.earlier.retain(|held| held.checkpoint >= baseline.checkpoint);
        if self.earlier.len() > BASELINES_KEPT {
            return Err(Disconnect::TimedOut);
        }
        self.repeats.add(checkpoint, frame, baseline.checkpoint);
        self.received_views.prune(baseline.checkpoint);
        self.reassembly.forget_through(checkpoint);
        (self.needs_reconcile, self.newest_at) = (true, now);
        Ok(())
    }

    fn read_events(
        &mut self,
        reader: &mut BitReader<'_>,
        checkpoint: Checkpoint,
        body: &mut Body,
    ) -> Result<(), Disconnect> {
        while reader.flag()? {
            let diff_at =
                checkpoint.0.checked_sub(reader.number(1)?).ok_or(Disconnect::Malformed)?;
            body.event_diffs.insert(Checkpoint(diff_at), EventDiff::read(reader)?);
        }
        while reader.flag()? {
            let (number, template) = (reader.count(0)?, patch::apply(reader, &[])?);
            match number.cmp(&self.templates.len()) {
                Ordering::Less => {}
                Ordering::Equal => self.templates.push(template.into()),
                Ordering::Greater => return Err(Disconnect::Malformed),
            }
        }
        Ok(())
    }

    fn read_actors(
        &self,
        reader: &mut BitReader<'_>,
        baseline: Checkpoint,
        body: &mut Body,
    ) -> Result<(), Disconnect> {
        let (mut model, mut previous) = (None::<Bytes>, Previous::default());
        while reader.flag()? {
            let (Record { actor, is_gone, waited }, mut view) =
                (Record::read(reader, &mut previous)?, None);
            if !is_gone {
                let old = self.received_views.at(actor, baseline);
                let new = patch::apply(reader, old.or(model.as_ref()).map_or(&[], |old| old))?;
                let new = view.insert(new.into());
                model = if old.is_none() { as_model(new) } else { model };
            }
            // No view may be copied twice, to make a small packet large.
            if body.views.insert(actor, (view, waited)).is_some() {
                return Err(Disconnect::Malformed);
            }
        }
        Ok(())
    }

    /// Replicas change at once. Predicted actors wait for the comparison with the prediction.
    fn apply_views(
        &mut self,
        output: &mut ClientOutput,
        views: BTreeMap<ActorId, (Option<Bytes>, u64)>,
        checkpoint: Checkpoint,
    ) -> Result<(), Disconnect> {
        let ClientOutput { world, ledger, .. } = output;
        let (tick, interval) = (self.cadence.tick(checkpoint), self.cadence.interval());
        let time = world.options().time_of(tick);
        // Keep a second more, since a replay rewinds to times before the current view time.
        let oldest = self.clock.view_tick() - self.clock.ticks_in(Duration::from_secs(1));
        let previous = self.server_tick();
        for (actor, (view, waited)) in views {
            let is_new = self.received_views.put(actor, checkpoint, view.clone());
            let view = view.as_deref().map(ViewFlags::split);
            // A replica that has changed and changed back is a keyframe, as it is for the server.
            if !is_new && view.is_none_or(|(view_flags, _)| view_flags.predicts) {
                continue;
            }
            match view {
                Some((view_flags, _)) if view_flags.predicts => {
                    Screens::edit(world, |screens| screens.own.history.remove(actor))
                }
                Some((_, bytes)) => {
                    let state = Codec::decode_shown(world.content(), actor, bytes)
                        .or(Err(Disconnect::Malformed))?;
                    ledger.observe(world.view(), &state, time);
                    world.adopt_replica(&state).or(Err(Disconnect::Malformed))?;
                    let place = world.actor(actor).ok().and_then(ActorRef::position);
                    let seen = Seen { place, state: Some(state.into()) };
                    let arrival = Arrival { tick, interval, waited, previous };
                    Screens::edit(world, |screens| {
                        screens.own.history.add(actor, seen, arrival, oldest)
                    });
                }
                None if world.actor(actor).is_ok_and(|held| held.role() == Role::Predicted) => {}
                None => {
                    world.forget(actor);
                    Screens::edit(world, |screens| screens.own.history.remove(actor));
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
                .or_insert(EventDiff { is_claim_correct: true, unclaimed: Vec::new() });
        }
        let time_of =
            |diff_at: Checkpoint| output.world.options().time_of(self.cadence.tick(diff_at));
        let (content, mut events) = (output.world.content(), Events::default());
        for (diff_at, EventDiff { is_claim_correct, unclaimed }) in
            event_diffs.into_iter().filter(|(diff_at, _)| is_new(*diff_at))
        {
            if let Some(prediction) = self.prediction(diff_at).filter(|_| is_claim_correct) {
                prediction.claimed_events.iter().for_each(|&id| _ = output.ledger.confirm(id));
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
        let earlier = output.ledger.notifications().len();
        output.ledger.receive(&events);
        self.was_surprised |=
            output.ledger.notifications().iter().skip(earlier).any(|news| {
                news.status == Status::Unforeseen && self.own.contains(&news.event.actor)
            });
        Ok(())
    }
}
