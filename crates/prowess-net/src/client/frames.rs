//! Applying a frame from the server.

use std::collections::BTreeMap;
use std::time::Duration;

use prowess::replication::Codec;
use prowess::{ActorId, Events, Role};

use super::game::{Game, Received, Shown};
use crate::Disconnect;
use crate::protocol::frame::{BaselineBits, Header, Record, Verdict};
use crate::protocol::{Bytes, Checkpoint, Reader, Rights, patch};
use crate::timelines::Timelines;

/// No honest server comes near it, and below it tick arithmetic cannot overflow.
const LAST_TICK: u64 = 1 << 52;
/// A server gives up on a client long before its frames are this far past their baseline.
const LONGEST_GAP: Duration = Duration::from_secs(300);
/// Frames further apart than this cannot be told apart as baselines.
const BASELINES_KEPT: usize = 4096;

#[derive(Default)]
struct Body {
    views: Vec<(ActorId, Option<Bytes>)>,
    verdicts: BTreeMap<Checkpoint, Verdict>,
    glimpses: Vec<Bytes>,
}

impl Game {
    /// A frame older than the newest is ignored: all that matters in it is in the newer one too.
    pub(super) fn apply_frame(
        &mut self,
        shown: &mut Shown,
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
        if header.is_claim_right {
            let claimed = &self.forecast(checkpoint).ok_or(Disconnect::Malformed)?.claimed_views;
            body.views.extend(claimed.iter().map(|(actor, view)| (*actor, Some(view.clone()))));
        }
        let commands_run = baseline.commands_run.saturating_add(header.commands);
        self.commands.acknowledge(commands_run)?;
        self.apply_views(shown, body.views, checkpoint)?;
        self.apply_events(shown, body.verdicts, &body.glimpses, checkpoint)?;

        self.clock.note_frame(checkpoint.tick(self.interval), now);
        if let Some(timing) = header.timing {
            self.clock.report(timing.needed_offset);
            shown.stats.round_trip = Duration::from_millis(timing.round_trip_ms.into());
        }
        self.earlier
            .push_back(std::mem::replace(&mut self.newest, Received { checkpoint, commands_run }));
        self.earlier.retain(|held| held.checkpoint >= baseline.checkpoint);
        if self.earlier.len() > BASELINES_KEPT {
            return Err(Disconnect::TimedOut);
        }
        self.versions.prune(baseline.checkpoint);
        self.reassembly.forget_through(checkpoint);
        (self.is_unchecked, self.has_news) = (true, true);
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
                    let old = self.versions.at(actor, baseline).map_or(&[][..], |old| old);
                    body.views.push((actor, Some(patch::apply(&mut reader, old)?.into())));
                }
                Record::LastActor(actor) => {
                    let old = self.versions.at(actor, baseline).map_or(&[][..], |old| old);
                    body.views.push((actor, Some(patch::overwrite(&mut reader, old)?.into())));
                }
                Record::Gone(actor) => body.views.push((actor, None)),
                Record::Verdict(age) => {
                    let judged = checkpoint.0.checked_sub(age).ok_or(Disconnect::Malformed)?;
                    body.verdicts.insert(Checkpoint(judged), reader.take()?);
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
                Record::Repeat(number) => body.glimpses.push(template(number)?.clone()),
                Record::Variant(number) => {
                    body.glimpses.push(patch::apply(&mut reader, template(number)?)?.into())
                }
            }
        }
        Ok(body)
    }

    /// Replicas change at once. Predicted actors wait for the comparison with the prediction.
    fn apply_views(
        &mut self,
        shown: &mut Shown,
        views: Vec<(ActorId, Option<Bytes>)>,
        checkpoint: Checkpoint,
    ) -> Result<(), Disconnect> {
        let Shown { world, ledger, .. } = shown;
        let tick = checkpoint.tick(self.interval);
        let time = world.options().time_of(tick);
        // A long gap more likely means that nothing changed than that many frames were lost.
        let unchanged_until = self.server_tick().max(tick.saturating_sub(3 * self.interval));
        for (actor, view) in views {
            if !self.versions.put(actor, checkpoint, view.clone()) {
                continue;
            }
            match view.as_deref().map(Rights::split) {
                Some((rights, _)) if rights.predicts => {
                    Timelines::edit(world, |timelines| timelines.remove(actor))
                }
                Some((_, bytes)) => {
                    let state = Codec::decode_shown(world.content(), actor, bytes)
                        .or(Err(Disconnect::Malformed))?;
                    ledger.observe(world.view(), &state, time);
                    world.adopt_replica(&state).or(Err(Disconnect::Malformed))?;
                    // A replay rewinds to moments that are no longer shown.
                    let oldest =
                        self.clock.view_tick() - self.clock.ticks_in(Duration::from_secs(1));
                    Timelines::edit(world, |timelines| {
                        timelines.add(tick, state.into(), unchanged_until, oldest)
                    });
                }
                None if world.actor(actor).is_ok_and(|held| held.role() == Role::Predicted) => {}
                None => {
                    world.forget(actor);
                    Timelines::edit(world, |timelines| timelines.remove(actor));
                }
            }
        }
        Ok(())
    }

    fn apply_events(
        &mut self,
        shown: &mut Shown,
        mut verdicts: BTreeMap<Checkpoint, Verdict>,
        glimpses: &[Bytes],
        checkpoint: Checkpoint,
    ) -> Result<(), Disconnect> {
        let is_new = |judged: Checkpoint| self.newest.checkpoint < judged && judged <= checkpoint;
        for forecast in self.forecasts.iter().filter(|forecast| is_new(forecast.checkpoint)) {
            verdicts
                .entry(forecast.checkpoint)
                .or_insert(Verdict { refuted: Some(Vec::new()), others: Vec::new() });
        }
        let time_of =
            |judged: Checkpoint| shown.world.options().time_of(judged.tick(self.interval));
        let (content, mut events) = (shown.world.content(), Events::default());
        for (judged, Verdict { refuted, others }) in
            verdicts.into_iter().filter(|(judged, _)| is_new(*judged))
        {
            if let Some((refuted, forecast)) = refuted.zip(self.forecast(judged)) {
                let upheld = forecast
                    .claimed_events
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| !refuted.contains(at));
                upheld.for_each(|(_, &id)| _ = shown.ledger.confirm(id));
            }
            for (cause, bytes) in others {
                Codec::decode_event(content, &bytes, time_of(judged), cause, &mut events)
                    .or(Err(Disconnect::Malformed))?;
            }
        }
        for bytes in glimpses {
            Codec::decode_event(content, bytes, time_of(checkpoint), None, &mut events)
                .or(Err(Disconnect::Malformed))?;
        }
        shown.ledger.receive(&events);
        Ok(())
    }
}
