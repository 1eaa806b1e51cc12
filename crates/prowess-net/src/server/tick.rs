//! One tick on the server: input in, the world's step, state out.

use prowess::{ActorId, Input, Sim, Target, Time};

use super::checkpoint::FrameContext;
use super::connection::Stage;
use super::{Peer, Server};
use crate::Disconnect;
use crate::protocol::{Command, Control};
use crate::rewind::Screens;
use crate::sent::Sent;

/// Beyond this many events that wait for [`Server::poll_event`], the oldest are dropped.
const UNPOLLED_EVENTS: usize = 1 << 16;

impl Server {
    /// Runs one tick with the input that is due, and makes the packets for it.
    pub fn step(&mut self) {
        self.step_with(|_| ());
    }

    /// Like [`step`](Self::step), with `commands` run as in [`World::step_with`](prowess::World::step_with).
    pub fn step_with<T>(&mut self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        let result = self.run_rules(commands);
        self.end_step();
        result
    }

    /// The first half of [`step`](Self::step), which runs the rules. A game with
    /// [state of its own](prowess::host) then steps that, and saves it in the actors.
    pub fn begin_step(&mut self) {
        self.run_rules(|_| ());
    }

    fn run_rules<T>(&mut self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        self.end_step();
        self.feed_input();
        self.is_in_step = true;
        self.world.step_with(commands)
    }

    /// The second half of [`step`](Self::step), which makes the packets. It does nothing unless a step
    /// has begun.
    pub fn end_step(&mut self) {
        if !std::mem::take(&mut self.is_in_step) {
            return;
        }
        self.world.set_predictor(None);
        self.limit_waits();
        self.control.assign_summons(&mut self.world);
        self.control.assign_avatars(&mut self.world);
        self.events.extend_from(self.world.events());
        self.limit_connection_events();
        for cohort in self.cohorts.iter_mut().filter(|cohort| cohort.clients > 0) {
            cohort.add_events(&self.world, &self.control);
        }
        self.world.clear_events();
        self.send_frames();
        if self.rates.is_new_second(self.world.tick()) {
            self.free_slots();
        }
        self.keep_connections();
    }

    /// Call it in place of [`step`](Self::step) while the game is paused, a few times a second or more,
    /// and send its packets. The clients then wait, however long that takes.
    pub fn hold(&mut self) {
        for (&id, client) in &mut self.clients {
            let hold = (client.stage == Stage::Joined).then_some(Control::Hold);
            if let Some(control) = hold.or(client.restart_notice()) {
                self.outbox.push(id, &mut client.stats, control.encode());
            }
        }
    }

    fn feed_input(&mut self) {
        let tick = self.world.tick() + 1;
        self.feeder.begin_tick();
        self.follow_viewers();
        for (&id, client) in &mut self.clients {
            let mut acted_at = None;
            for _ in 0..client.inbox.count_due(tick) {
                let Some(command) = client.inbox.take_next(tick) else { break };
                // Control may have been taken away while the command was in flight, so this is no
                // protocol error.
                let actor = self.world.actor(command.actor).ok();
                let Some(actor) = actor.filter(|it| self.control.view_flags(id, it.id()).controls)
                else {
                    continue;
                };
                let is_allowed = |target: &Target| {
                    let is_hidden = |other: ActorId| {
                        let slot = Screens::sent(&self.world).and_then(|it| it.slots.get(other));
                        slot.is_some_and(|it| {
                            self.index.get(it).is_some() && !client.sent_views.may_know(it)
                        })
                    };
                    !target.actor().is_some_and(is_hidden)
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
                    input => input,
                };
                if matches!(input, Input::Press(_) | Input::Activate(..) | Input::Confirm) {
                    acted_at = acted_at.or(Some(command.tick));
                }
                self.feeder.feed(&mut self.world, Command { input, ..command });
            }
            // What comes late is judged by what was on screen when it was given.
            let view_tick = client.view_tick(acted_at.unwrap_or(tick), tick, self.rates);
            Screens::edit(&mut self.world, |screens| _ = screens.view_ticks.insert(id, view_tick));
        }
    }

    pub(super) fn follow_viewers(&mut self) {
        Screens::edit(&mut self.world, |screens| {
            for &actor in &self.control.reassigned {
                match self.control.client_of(actor) {
                    Some(client) => screens.viewers.insert(actor, client),
                    None => screens.viewers.remove(&actor),
                };
            }
        });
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

    fn send_frames(&mut self) {
        let tick = self.world.tick();
        let due =
            self.cohorts.iter().enumerate().find_map(|(at, it)| Some((at, it.cadence.at(tick)?)));
        let is_wanted = |&(at, _): &(usize, _)| at == 0 || self.cohorts[at].clients > 0;
        let Some((at, checkpoint)) = due.filter(is_wanted) else { return };
        self.follow_changes();

        let cohort = &mut self.cohorts[at];
        Screens::with_sent(&mut self.world, |world, Sent { slots, versions, logs }| {
            cohort.list_cues(slots);
            self.views.begin_checkpoint(cohort);
            for (&id, client) in &mut self.clients {
                let is_due =
                    client.cadence.phase == cohort.cadence.phase && checkpoint > client.baseline();
                if !is_due || client.stage != Stage::Joined {
                    continue;
                }
                let (actors, round_trip) = (self.control.actors_of(id), client.stats.round_trip);
                let input_buffer = self.rates.duration_of(client.buffer_ticks.unwrap_or_default());
                let mut context = FrameContext {
                    checkpoint,
                    peer: Peer { id, actors, round_trip, input_buffer },
                    team: self.control.team_of(id, world),
                    world,
                    cohort,
                    index: &self.index,
                    control: &self.control,
                    options: &self.options,
                    rates: self.rates,
                    slots,
                    views: &mut self.views,
                    versions,
                    log: logs.entry(id).or_default(),
                };
                client.send_frame(&mut context, &mut self.scratch, &mut self.outbox);
            }
        });
        cohort.clear();
    }

    fn keep_connections(&mut self) {
        let (tick, rates) = (self.world.tick(), self.rates);
        let (timeout, mut dropped) = (rates.ticks_in(self.options.timeout), Vec::new());
        for (&id, client) in &mut self.clients {
            client.packet_budget =
                (client.packet_budget + rates.packets_per_tick()).min(rates.packet_burst());
            client.send_fragments(id, tick, rates, &mut self.outbox);
            if let Some(notice) = client.cadence.at(tick).and(client.restart_notice()) {
                self.outbox.push(id, &mut client.stats, notice.encode());
            }
            dropped.extend(client.is_timed_out(tick, timeout, rates).then_some(id));
        }
        dropped.into_iter().for_each(|client| self.disconnect(client, Disconnect::TimedOut));
    }
}
