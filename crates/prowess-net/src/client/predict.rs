//! Prediction and reconciliation: runs the client's own actors ahead of the server, and replays
//! them after a misprediction.

use std::mem::take;

use prowess::host::Tolerance;
use prowess::replication::{Audience, Codec};
use prowess::{ActorId, ActorSnapshot, Content, Role, Sim};

use super::state::{ClientOutput, ConnectedState, PredictedViews, Prediction, Replay};
use crate::Disconnect;
use crate::protocol::{Bytes, Checkpoint, Claim, SUBTICKS, ViewFlags};
use crate::rewind::Screens;

impl ConnectedState {
    /// Runs the rules for the next tick, for the first time or again.
    pub(super) fn begin_tick<T>(
        &mut self,
        output: &mut ClientOutput,
        commands: impl FnOnce(&mut Sim<'_>) -> T,
    ) -> T {
        self.commands.feed(&mut output.world);
        let next = self.view_ticks.binary_search_by_key(&(output.world.tick() + 1), |it| it.0);
        let view_tick = next.ok().map(|at| self.view_ticks[at].1);
        Screens::edit(&mut output.world, |screens| screens.own.view_tick = view_tick);
        output.world.step_with(commands)
    }

    pub(super) fn end_tick(&mut self, output: &mut ClientOutput) {
        output.world.set_predictor(None);
        self.collect_changes(output);
        if let Some(checkpoint) = self.cadence.at(output.world.tick()) {
            self.record_prediction(output, checkpoint);
        }
    }

    /// Notes what is on screen as `tick` is first run, rounded as it will be sent.
    pub(super) fn record_view_tick(&mut self, tick: u64) {
        // With no newer state, the last one is what stays on screen.
        let (newest, subticks) = (self.server_tick(), SUBTICKS as f64);
        let view_tick = (self.clock.view_tick().min(newest as f64) * subticks).floor() / subticks;
        while self.view_ticks.pop_front_if(|(own, _)| *own <= newest).is_some() {}
        self.view_ticks.push_back((tick, view_tick));
    }

    fn collect_changes(&mut self, ClientOutput { world, ledger, .. }: &mut ClientOutput) {
        ledger.record(world.tick(), world.events());
        world.clear_events();
        self.collect_changed_actors(world);
    }

    pub(super) fn collect_changed_actors(&mut self, world: &mut prowess::World) {
        let mut changed = Vec::new();
        world.take_changed(&mut changed);
        for &actor in &changed {
            if world.actor(actor).is_ok_and(|held| held.role() == Role::Predicted) {
                self.own.insert(actor);
            } else {
                self.own.remove(&actor);
            }
        }
        self.changed.append(&mut changed);
    }

    fn record_prediction(&mut self, output: &ClientOutput, checkpoint: Checkpoint) {
        let mut views = Vec::new();
        for actor in self.own.iter().filter_map(|&id| output.world.actor(id).ok()) {
            let view_flags =
                ViewFlags { predicts: true, ..self.received_views.view_flags(actor.id()) };
            views.push((
                actor.id(),
                view_flags.label(self.codec.encode_actor(actor, Audience::Predictor)),
            ));
        }
        if let Some(known) =
            self.predictions.iter_mut().find(|known| known.checkpoint == checkpoint)
        {
            known.views = views;
            return;
        }
        let tick = output.world.tick();
        let is_shown = |actor| output.world.actor(actor).is_ok_and(|it| it.role() == Role::Replica);
        let predicted =
            output.ledger.predictions(tick.saturating_sub(self.cadence.interval()), tick);
        let claimed_events = Vec::from_iter(
            predicted.filter(|event| !is_shown(event.actor)).map(|event| event.id()),
        );
        self.predictions.push_back(Prediction {
            checkpoint,
            claim: Claim::new(views.iter().map(|(_, view)| &**view), &claimed_events),
            claimed_views: views.clone(),
            claimed_events,
            views,
        });
    }

    /// Compares the newest frame with what was predicted for it, and begins a replay if need be.
    pub(super) fn reconcile(
        &mut self,
        output: &mut ClientOutput,
        tolerance: Option<&Tolerance>,
    ) -> Result<(), Disconnect> {
        self.needs_reconcile = false;
        self.collect_changes(output);
        let (checkpoint, tick) = (self.newest.checkpoint, self.server_tick());
        let mut prediction = None;
        while let Some(passed) =
            self.predictions.pop_front_if(|known| known.checkpoint <= checkpoint)
        {
            prediction = Some(passed).filter(|passed| passed.checkpoint == checkpoint);
        }
        let actual: PredictedViews =
            self.received_views.predicted.iter().map(|(&id, view)| (id, view.clone())).collect();
        let (has_late_input, lateness) =
            (self.commands.postpone_past(tick), self.commands.take_lateness(tick));
        self.commands.is_overdue |= has_late_input;
        let (was_surprised, was_late) = (take(&mut self.was_surprised), self.was_late);
        self.was_late = has_late_input;
        // Late input needs a replay only if the client predicts some actor.
        let is_correct = prediction.as_ref().is_some_and(|Prediction { views, .. }| {
            *views == actual
                || tolerance.is_some_and(|it| is_close(output.world.content(), it, views, &actual))
        });
        if !is_correct || has_late_input && !actual.is_empty() {
            let was_wrong = prediction.as_ref().is_some_and(|prediction| {
                !is_correct && is_misprediction(&prediction.views, &actual)
            });
            let causes = &mut output.stats.correction_causes;
            *match () {
                () if was_surprised => &mut causes.others,
                () if has_late_input || was_late => &mut causes.late_input,
                () => &mut causes.unexplained,
            } += u64::from(was_wrong);
            output.stats.corrections += u64::from(was_wrong);
            output.ledger.postpone(lateness);
            return self.begin_replay(output, &actual);
        }
        output.ledger.close_up_to(tick);
        self.has_world = true;
        Ok(())
    }

    fn begin_replay(
        &mut self,
        output: &mut ClientOutput,
        actual: &PredictedViews,
    ) -> Result<(), Disconnect> {
        let (tick, reached, world) = (self.server_tick(), output.world.tick(), &mut output.world);
        let states = actual.iter().map(|view| decode(world.content(), view));
        let states: Vec<_> = states.collect::<Option<_>>().ok_or(Disconnect::Malformed)?;
        let before: Vec<_> =
            self.own.iter().filter_map(|&id| Some(world.actor(id).ok()?.snapshot())).collect();
        for &actor in
            self.own.iter().filter(|actor| !self.received_views.predicted.contains_key(actor))
        {
            world.forget(actor);
        }
        world.adopt_predicted(tick, &states).or(Err(Disconnect::Malformed))?;
        output.ledger.rewind_unconfirmed(tick);
        self.collect_changes(output);
        self.replay =
            Some(Replay { ticks: (tick, self.commands.plan_replay(tick, reached)), before });
        Ok(())
    }

    pub(super) fn end_replay(
        &mut self,
        output: &mut ClientOutput,
        replay: &Replay,
    ) -> Result<(), Disconnect> {
        let own = self.own.iter().copied();
        output.world.end_replay(own, &replay.before).or(Err(Disconnect::Malformed))?;
        self.collect_changes(output);
        output.ledger.close_up_to(replay.ticks.0);
        self.has_world = true;
        Ok(())
    }

    /// Reports spawns, despawns and changes of lasting cues to the game.
    pub(super) fn publish(&mut self, output: &mut ClientOutput) {
        self.changed.sort_unstable();
        self.changed.dedup();
        output.ledger.reconcile(output.world.view(), &self.changed);
        output.changed_for_game.record(&self.changed);
        self.changed.clear();
    }
}

fn decode(content: &Content, (id, view): &(ActorId, Bytes)) -> Option<ActorSnapshot> {
    Codec::decode_predicted(content, *id, ViewFlags::split(view).1).ok()
}

fn is_close(
    content: &Content,
    tolerance: &Tolerance,
    predicted: &PredictedViews,
    actual: &PredictedViews,
) -> bool {
    let is_allowed = |(own, other): (&(ActorId, Bytes), &(ActorId, Bytes))| {
        let states = || decode(content, own).zip(decode(content, other));
        own == other || states().is_some_and(|(own, other)| tolerance.allows(&own, &other))
    };
    predicted.len() == actual.len() && predicted.iter().zip(actual).all(is_allowed)
}

/// Being given an actor, or losing one, changes the views too, but nothing was predicted wrongly.
fn is_misprediction(predicted: &PredictedViews, actual: &PredictedViews) -> bool {
    let differs_from = |(id, view): &(ActorId, Bytes), others: &PredictedViews| {
        let (view_flags, state) = ViewFlags::split(view);
        let other = others.iter().find(|(other, _)| other == id);
        other.map_or(!view_flags.controls, |(_, other)| ViewFlags::split(other).1 != state)
    };
    predicted.iter().any(|view| differs_from(view, actual))
        || actual.iter().any(|view| differs_from(view, predicted))
}
