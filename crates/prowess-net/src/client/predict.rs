//! Running the client's own actors ahead of the server, and doing it again when it was wrong.

use prowess::replication::{Audience, Codec};
use prowess::{ActorId, Role, Sim};

use super::game::{Forecast, Game, OwnViews, Shown};
use crate::Disconnect;
use crate::protocol::{Bytes, Checkpoint, Command, Rights};
use crate::rewind::ViewMoment;

/// The server sends any further events whole, so this only trades one direction for the other.
const EVENTS_PER_CLAIM: usize = 96;

impl Game {
    /// Runs the next tick, for the first time or again.
    pub(super) fn run_tick<T>(
        &mut self,
        shown: &mut Shown,
        commands: impl FnOnce(&mut Sim<'_>) -> T,
    ) -> T {
        self.commands.feed(&mut shown.world);
        let result = shown.world.step_with(commands);
        self.take_stock(shown);
        if let Some(checkpoint) = Checkpoint::at(shown.world.tick(), self.interval) {
            self.make_forecast(shown, checkpoint);
        }
        result
    }

    /// Says which moment the player is looking at, if the game uses lag compensation.
    pub(super) fn note_view(&mut self, world: &prowess::World) {
        // Ticks that are only being caught up on are past, so a moment for them would come late.
        let is_newest = (world.tick() + 2) as f64 > self.clock.tick();
        if !self.server_rewinds || !(is_newest || self.commands.has_any_for(world.tick() + 1)) {
            return;
        }
        // With no newer state, the last one is what stays on screen.
        let moment = ViewMoment::at(self.clock.view_tick().min(self.server_tick() as f64));
        let Ok(input) = prowess::Input::typed(world.content(), &moment) else { return };
        for (&actor, view) in &self.versions.predicted {
            if Rights::split(view).0.controls && !self.commands.is_full() {
                let command = Command { tick: world.tick() + 1, actor, input: input.clone() };
                self.commands.push(world.content(), command);
            }
        }
    }

    fn take_stock(&mut self, Shown { world, ledger, .. }: &mut Shown) {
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

    fn make_forecast(&mut self, shown: &Shown, checkpoint: Checkpoint) {
        let mut views = Vec::new();
        for actor in self.own.iter().filter_map(|&id| shown.world.actor(id).ok()) {
            let rights = Rights { predicts: true, ..self.versions.rights(actor.id()) };
            views.push((
                actor.id(),
                rights.label(self.codec.encode_actor(actor, Audience::Predictor)),
            ));
        }
        if let Some(known) = self.forecasts.iter_mut().find(|known| known.checkpoint == checkpoint)
        {
            known.views = views;
            return;
        }
        let tick = shown.world.tick();
        let claimed_events =
            shown.ledger.predictions(tick - self.interval, tick).take(EVENTS_PER_CLAIM).collect();
        self.forecasts.push_back(Forecast {
            checkpoint,
            claimed_views: views.clone(),
            claimed_events,
            views,
        });
    }

    /// Compares the newest frame with what was predicted for it, and corrects the world if need be.
    pub(super) fn reconcile(&mut self, shown: &mut Shown) -> Result<(), Disconnect> {
        if !std::mem::take(&mut self.is_unchecked) {
            return Ok(());
        }
        self.take_stock(shown);
        let (checkpoint, tick) = (self.newest.checkpoint, self.server_tick());
        let mut forecast = None;
        while let Some(passed) = self.forecasts.pop_front_if(|known| known.checkpoint <= checkpoint)
        {
            forecast = Some(passed).filter(|passed| passed.checkpoint == checkpoint);
        }
        let actual: OwnViews =
            self.versions.predicted.iter().map(|(&id, view)| (id, view.clone())).collect();
        let (has_late_input, lateness) =
            (self.commands.postpone_past(tick), self.commands.take_lateness(tick));
        // An actor that the client only controls has no prediction for late input to spoil.
        let is_right = forecast.as_ref().is_some_and(|forecast| forecast.views == actual);
        if !is_right || has_late_input && !actual.is_empty() {
            let was_wrong = forecast
                .as_ref()
                .is_some_and(|forecast| is_misprediction(&forecast.views, &actual));
            shown.stats.corrections += u64::from(was_wrong);
            shown.ledger.postpone(lateness);
            self.replay(shown, &actual)?;
        }
        shown.ledger.settle(tick);
        self.has_world = true;
        Ok(())
    }

    fn replay(&mut self, shown: &mut Shown, actual: &OwnViews) -> Result<(), Disconnect> {
        let (tick, reached, world) = (self.server_tick(), shown.world.tick(), &mut shown.world);
        let decode = |(id, view): &(ActorId, Bytes)| {
            Codec::decode_predicted(world.content(), *id, Rights::split(view).1)
        };
        let states: Vec<_> =
            actual.iter().map(decode).collect::<Result<_, _>>().or(Err(Disconnect::Malformed))?;
        let before: Vec<_> =
            self.own.iter().filter_map(|&id| Some(world.actor(id).ok()?.snapshot())).collect();
        for &actor in self.own.iter().filter(|actor| !self.versions.predicted.contains_key(actor)) {
            world.forget(actor);
        }
        world.adopt_predicted(tick, &states).or(Err(Disconnect::Malformed))?;
        shown.ledger.rewind_unconfirmed(tick);
        self.take_stock(shown);
        for _ in tick..reached {
            self.run_tick(shown, |_| ());
            shown.stats.replayed_ticks += 1;
        }
        shown.world.end_replay(self.own.iter().copied(), &before).or(Err(Disconnect::Malformed))?;
        self.take_stock(shown);
        Ok(())
    }

    /// Tells the game of the actors and lasting cues that have come and gone.
    pub(super) fn publish(&mut self, shown: &mut Shown) {
        self.changed.sort_unstable();
        self.changed.dedup();
        shown.ledger.reconcile(shown.world.view(), &self.changed);
        shown.watch.note(&self.changed);
        self.changed.clear();
    }
}

/// Being given an actor, or losing one, changes the views too, but nothing was predicted wrongly.
fn is_misprediction(predicted: &OwnViews, actual: &OwnViews) -> bool {
    let differs_from = |(id, view): &(ActorId, Bytes), others: &OwnViews| {
        let (rights, state) = Rights::split(view);
        let other = others.iter().find(|(other, _)| other == id);
        other.map_or(!rights.controls, |(_, other)| Rights::split(other).1 != state)
    };
    predicted.iter().any(|view| differs_from(view, actual))
        || actual.iter().any(|view| differs_from(view, predicted))
}
