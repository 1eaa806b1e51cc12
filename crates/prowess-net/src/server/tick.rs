//! One tick on the server: input in, the world's step, state out.

use prowess::{ActorRef, Input, Sim, Target, Time};

use super::checkpoint::FrameContext;
use super::{Server, Stage};
use crate::Disconnect;
use crate::history::StateHistory;
use crate::protocol::{Checkpoint, Command};
use crate::rewind::ViewTime;

/// Beyond this many events that wait for [`Server::poll_event`], the oldest are dropped.
const UNPOLLED_EVENTS: usize = 1 << 16;

impl Server {
    /// Runs one tick with the input that is due, and makes the packets for it.
    pub fn step(&mut self) {
        self.step_with(|_| ());
    }

    /// Like [`step`](Self::step), with `commands` run as in [`World::step_with`](prowess::World::step_with).
    pub fn step_with<T>(&mut self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        self.replace_stale_view_times();
        self.feed_input();
        let result = self.world.step_with(commands);
        self.limit_waits();
        self.control.assign_summons(&mut self.world);
        self.control.assign_avatars(&mut self.world);
        self.events.extend_from(self.world.events());
        self.limit_connection_events();
        self.unsent_events.extend_from(self.world.events());
        self.world.clear_events();
        let mut dropped = Vec::new();
        if let Some(checkpoint) = Checkpoint::at(self.world.tick(), self.rates.interval) {
            self.send_frames(checkpoint, &mut dropped);
        }
        self.keep_connections(&mut dropped);
        dropped.into_iter().for_each(|(client, reason)| self.disconnect(client, reason));
        result
    }

    fn feed_input(&mut self) {
        let tick = self.world.tick() + 1;
        self.feeder.begin_tick();
        for (&id, client) in &mut self.clients {
            for _ in 0..client.inbox.count_due(tick) {
                let Some(command) = client.inbox.take_next(tick) else { break };
                // Control may have been taken away while the command was in flight, so this is no
                // protocol error.
                let actor = self.world.actor(command.actor).ok();
                let Some(actor) =
                    actor.filter(|actor| self.control.view_flags(id, actor.id()).controls)
                else {
                    continue;
                };
                let is_allowed = |target: &Target| {
                    let is_hidden = |other: ActorRef<'_>| {
                        self.options.relevance.is_some()
                            && client.sent_views.view(other.id()).is_none()
                    };
                    !target
                        .actor()
                        .and_then(|other| self.world.actor(other).ok())
                        .is_some_and(is_hidden)
                        && self
                            .options
                            .target_check
                            .as_ref()
                            .is_none_or(|check| check(actor, target))
                };
                let input = match command.input {
                    Input::Choose(Some(target)) if !is_allowed(&target) => Input::Choose(None),
                    Input::Activate(_, Some(target)) | Input::ChooseAlso(target)
                        if !is_allowed(&target) =>
                    {
                        continue;
                    }
                    input => match input.as_typed(self.world.content()) {
                        Some(claimed) => {
                            let view_report = client.view_report(claimed, command.tick, tick);
                            let view_time = client.view_lag.validate(view_report, self.rates);
                            client.view_lag.update_usual_lag(view_report, self.rates);
                            Input::typed(self.world.content(), &view_time).unwrap_or(input)
                        }
                        None => input,
                    },
                };
                self.feeder.feed(&mut self.world, Command { input, ..command });
            }
        }
    }

    /// A view time stays until the next one arrives, so a client could rewind far back by sending
    /// none.
    fn replace_stale_view_times(&mut self) {
        let tick = self.world.tick() + 1;
        for (&id, client) in self.clients.iter().filter(|_| !self.options.rewind.is_empty()) {
            for &actor in self.control.actors_of(id) {
                let held = self.world.actor(actor).ok().and_then(|actor| actor.get::<ViewTime>());
                let Some(&held) = held else { continue };
                let view_time =
                    client.view_lag.validate(client.view_report(held, tick, tick), self.rates);
                if view_time != held {
                    let _is_there =
                        self.world.actor_mut(actor).and_then(|mut a| a.insert(view_time));
                }
            }
        }
    }

    fn limit_connection_events(&mut self) {
        if self.connection_events.len() > UNPOLLED_EVENTS {
            self.connection_events.drain(..self.connection_events.len() - UNPOLLED_EVENTS / 2);
            self.events.report_dropped(self.world.now());
        }
    }

    fn limit_waits(&mut self) {
        if !self.rates.is_new_second(self.world.tick()) {
            return;
        }
        let limit = Time::from_seconds(self.options.wait_limit.as_secs_f64());
        for &actor in self.clients.keys().flat_map(|&client| self.control.actors_of(client)) {
            let _may_be_gone =
                self.world.actor_mut(actor).and_then(|mut actor| actor.cancel_input_waits(limit));
        }
    }

    fn send_frames(
        &mut self,
        checkpoint: Checkpoint,
        dropped: &mut Vec<(crate::ClientId, Disconnect)>,
    ) {
        self.world.take_changed(&mut self.changed);
        self.changed_for_game.record(&self.changed);
        self.changed.append(&mut self.unsent_changes);
        self.changed.append(&mut self.control.reassigned);
        // An avatar with no team of its own is on its owner's, so who may see it changes with the
        // owner.
        for at in 0..self.changed.len() {
            let owner = self.world.actor(self.changed[at]).ok();
            self.changed
                .extend(owner.and_then(|owner| owner.avatar().filter(|&body| body != owner.id())));
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        self.record_history();
        self.views.begin_checkpoint(
            checkpoint,
            &self.world,
            &self.control,
            &self.changed,
            &self.unsent_events,
        );
        for (&id, client) in
            self.clients.iter_mut().filter(|(_, client)| client.stage == Stage::Joined)
        {
            let mut context = FrameContext {
                checkpoint,
                client: id,
                team: self.control.team_of(id, &self.world),
                world: &self.world,
                changed: &self.changed,
                events: &self.unsent_events,
                control: &self.control,
                options: &self.options,
                views: &mut self.views,
            };
            let result = client.send_frame(&mut context, self.rates, &mut self.outbox);
            dropped.extend(result.err().map(|reason| (id, reason)));
        }
        self.unsent_events.clear();
        for &actor in self.changed.iter().filter(|&&actor| self.world.actor(actor).is_err()) {
            self.control.forget(actor);
        }
    }

    /// History is recorded at checkpoints only, so that it matches the states that clients
    /// interpolate.
    fn record_history(&mut self) {
        if self.options.rewind.is_empty() {
            return;
        }
        let is_wanted = |actor: ActorRef<'_>| self.options.rewind.iter().any(|picks| picks(actor));
        let tick = self.world.tick();
        let oldest = tick as f64 - self.rates.ticks_in(std::time::Duration::from_secs(1)) as f64;
        let mut history =
            self.world.attached_mut().map_or_else(StateHistory::default, std::mem::take);
        for &id in &self.changed {
            match self.world.actor(id).ok().filter(|&actor| is_wanted(actor)) {
                Some(actor) => {
                    let state = history.copy_of(actor);
                    history.add(tick, state, tick - self.rates.interval, oldest);
                }
                None => history.remove(id),
            }
        }
        StateHistory::edit(&mut self.world, |attached| *attached = history);
    }

    fn keep_connections(&mut self, dropped: &mut Vec<(crate::ClientId, Disconnect)>) {
        let (tick, rates) = (self.world.tick(), self.rates);
        let timeout = rates.ticks_in(self.options.timeout);
        for (&id, client) in &mut self.clients {
            client.packet_budget =
                (client.packet_budget + rates.packets_per_tick()).min(rates.packet_burst());
            client.send_fragments(id, tick, rates, &mut self.outbox);
            if client.is_timed_out(tick, timeout, rates) {
                dropped.push((id, Disconnect::TimedOut));
            }
        }
    }
}
