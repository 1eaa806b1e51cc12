//! Prediction and reconciliation: runs the client's own actors ahead of the server, and replays
//! them after a misprediction.

use prowess::replication::{Audience, Codec};
use prowess::{ActorId, Role, Sim};

use super::state::{ClientOutput, ConnectedState, PredictedViews, Prediction};
use crate::Disconnect;
use crate::protocol::{Bytes, Checkpoint, Command, ViewFlags};
use crate::rewind::ViewTime;

/// The server sends unclaimed events in full, so this limit only trades upstream for downstream
/// bytes.
const EVENTS_PER_CLAIM: usize = 96;

impl ConnectedState {
    /// Runs the next tick, for the first time or again.
    pub(super) fn run_tick<T>(
        &mut self,
        output: &mut ClientOutput,
        commands: impl FnOnce(&mut Sim<'_>) -> T,
    ) -> T {
        self.commands.feed(&mut output.world);
        let result = output.world.step_with(commands);
        self.collect_changes(output);
        if let Some(checkpoint) = Checkpoint::at(output.world.tick(), self.interval) {
            self.record_prediction(output, checkpoint);
        }
        result
    }

    /// Queues the view time as input, if the game uses lag compensation.
    pub(super) fn send_view_time(&mut self, world: &prowess::World) {
        // Skip catch-up ticks that have no input: their view time would arrive late.
        let is_newest = (world.tick() + 2) as f64 > self.clock.tick();
        if !self.server_rewinds || !(is_newest || self.commands.has_any_for(world.tick() + 1)) {
            return;
        }
        // With no newer state, the last one is what stays on screen.
        let view_time = ViewTime::at(self.clock.view_tick().min(self.server_tick() as f64));
        let Ok(input) = prowess::Input::typed(world.content(), &view_time) else { return };
        for (&actor, view) in &self.received_views.predicted {
            if ViewFlags::split(view).0.controls && !self.commands.is_full() {
                let command = Command { tick: world.tick() + 1, actor, input: input.clone() };
                self.commands.push(world.content(), command);
            }
        }
    }

    fn collect_changes(&mut self, ClientOutput { world, ledger, .. }: &mut ClientOutput) {
        ledger.record(world.tick(), world.events());
        world.clear_events();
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
        let claimed_events =
            output.ledger.predictions(tick - self.interval, tick).take(EVENTS_PER_CLAIM).collect();
        self.predictions.push_back(Prediction {
            checkpoint,
            claimed_views: views.clone(),
            claimed_events,
            views,
        });
    }

    /// Compares the newest frame with what was predicted for it, and corrects the world if need be.
    pub(super) fn reconcile(&mut self, output: &mut ClientOutput) -> Result<(), Disconnect> {
        if !std::mem::take(&mut self.needs_reconcile) {
            return Ok(());
        }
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
        // Late input needs a replay only if the client predicts some actor.
        let is_correct = prediction.as_ref().is_some_and(|prediction| prediction.views == actual);
        if !is_correct || has_late_input && !actual.is_empty() {
            let was_wrong = prediction
                .as_ref()
                .is_some_and(|prediction| is_misprediction(&prediction.views, &actual));
            output.stats.corrections += u64::from(was_wrong);
            output.ledger.postpone(lateness);
            self.replay(output, &actual)?;
        }
        output.ledger.close_up_to(tick);
        self.has_world = true;
        Ok(())
    }

    fn replay(
        &mut self,
        output: &mut ClientOutput,
        actual: &PredictedViews,
    ) -> Result<(), Disconnect> {
        let (tick, reached, world) = (self.server_tick(), output.world.tick(), &mut output.world);
        let decode = |(id, view): &(ActorId, Bytes)| {
            Codec::decode_predicted(world.content(), *id, ViewFlags::split(view).1)
        };
        let states: Vec<_> =
            actual.iter().map(decode).collect::<Result<_, _>>().or(Err(Disconnect::Malformed))?;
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
        for _ in tick..reached {
            self.run_tick(output, |_| ());
            output.stats.replayed_ticks += 1;
        }
        output
            .world
            .end_replay(self.own.iter().copied(), &before)
            .or(Err(Disconnect::Malformed))?;
        self.collect_changes(output);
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
