//! One server, and client slots whose bots connect to it as clients.

use std::error::Error;

use prowess::{Input, Message, TickRate, Time, World, WorldOptions};
use prowess_net::{Client, ClientId, Conditions, Connection, Disconnect, Server, Session};
use prowess_shooter::bot::{Bot, Navigation};
use prowess_shooter::game::{MatchOptions, MatchState};
use prowess_shooter::health::Elimination;
use prowess_shooter::host::{Host, HostEvent, HostOptions};
use prowess_shooter::movement::Pose;
use prowess_shooter::{Shooter, server_options};

use crate::audit::{ServerState, pose_of};
use crate::period::Period;

/// Clients take these in turn.
const LINKS: [&str; 3] = [
    "rtt=40,jitter=5,loss=1",
    "rtt=120,jitter=20,loss=5,duplicate=1,reorder=1",
    "rtt=250,jitter=40,loss=5,burst=3",
];
/// The ticks between comparisons.
const AUDIT_EVERY: u64 = 60;
/// The ticks that a slot stays empty, in which a disconnect packet can reach the server.
const EMPTY_SLOT_TICKS: u64 = 30;

#[derive(Clone, Copy)]
pub struct Plan {
    pub bots: u64,
    pub rate: TickRate,
    pub game: MatchOptions,
    pub period: Time,
    pub seed: u64,
}

struct ClientSlot {
    client: ClientId,
    bot: Bot,
    /// Half of the bots never leave, so that a leak in a connection has time to show.
    leaves_on: Option<u64>,
    /// Its own pawn on a tick that the server has yet to run.
    prediction: Option<(u64, Pose)>,
}

pub struct Harness {
    plan: Plan,
    session: Session,
    host: Host,
    navigation: Navigation,
    slots: Vec<ClientSlot>,
    arrivals: u64,
    server_state: ServerState,
    is_game_over: bool,
    inputs: Vec<Input>,
}

impl Harness {
    pub fn open(plan: Plan) -> Result<Self, Box<dyn Error>> {
        let content = Shooter::new().stock_content()?;
        let (mode, health) = (content.find("TeamDeathmatch")?, content.find("Health")?);
        let navigation = Navigation::new(&content, mode)?;
        let options = WorldOptions::new().with_tick_rate(plan.rate).with_seed(plan.seed);
        let mut server = Server::new(World::with_options(content, options), server_options());
        let options = HostOptions::new().with_bots(0).with_match(plan.game);
        let mut harness = Self {
            plan,
            host: Host::start(&mut server, mode, options)?,
            server_state: ServerState::new(health),
            session: Session::new(server),
            navigation,
            slots: Vec::new(),
            arrivals: 0,
            is_game_over: false,
            inputs: Vec::new(),
        };
        for number in 0..plan.bots {
            let slot = harness.connect(number % 2 == 1)?;
            harness.slots.push(slot);
        }
        Ok(harness)
    }

    pub fn now(&self) -> Time {
        self.world().now()
    }

    pub fn step(&mut self, period: &mut Period) -> Result<(), Box<dyn Error>> {
        self.replace_clients()?;
        let Self { session, slots, server_state, navigation, inputs, .. } = self;
        let (mut played, is_due) =
            (Ok(()), session.server().world().tick().is_multiple_of(AUDIT_EVERY));
        session.step_clients(|id, client| {
            let slot = slots.iter_mut().find(|slot| slot.client == id);
            if let (Some(slot), Ok(())) = (slot, &played) {
                let audited = if is_due { server_state.audit(client) } else { Ok(false) };
                played = audited.map_err(Into::into).and_then(|was_due| {
                    period.audits += u64::from(was_due);
                    slot.play(client, navigation, inputs)
                });
            }
        });
        played?;
        self.host.prepare(self.session.server_mut());
        self.session.step_server(|_| ());
        self.count_joins_and_leaves(period)?;
        self.count_play(period)?;
        self.session.server_mut().clear_events();
        Ok(())
    }

    fn world(&self) -> &World {
        self.session.server().world()
    }

    fn connect(&mut self, will_leave: bool) -> Result<ClientSlot, Box<dyn Error>> {
        self.arrivals += 1;
        let mut link: Conditions = LINKS[self.arrivals as usize % LINKS.len()].parse()?;
        link.seed = self.plan.seed;
        // From a tenth of a period to half of one.
        let tenths = 1 + self.arrivals % 5;
        let stay = self.plan.rate.ticks_to_reach(self.plan.period) * tenths / 10;
        Ok(ClientSlot {
            client: self.session.join(link),
            bot: Bot::new(self.plan.seed << 32 | self.arrivals),
            leaves_on: will_leave.then(|| self.world().tick() + stay + self.arrivals % 47),
            prediction: None,
        })
    }

    /// Every other client disconnects cleanly, and the rest stop sending.
    fn replace_clients(&mut self) -> Result<(), Box<dyn Error>> {
        let tick = self.world().tick();
        for at in 0..self.slots.len() {
            let ClientSlot { client, leaves_on: Some(leaves_on), .. } = self.slots[at] else {
                continue;
            };
            if tick == leaves_on && client.0 % 4 < 2 {
                self.session.client_mut(client).into_iter().for_each(Client::disconnect);
            } else if tick == leaves_on + EMPTY_SLOT_TICKS {
                self.session.unplug(client);
                self.slots[at] = self.connect(true)?;
            }
        }
        Ok(())
    }

    fn count_joins_and_leaves(&mut self, period: &mut Period) -> Result<(), String> {
        while let Some(event) = self.host.poll_event() {
            match event {
                HostEvent::Joined { .. } => period.joins += 1,
                HostEvent::Left { reason: Disconnect::Left, .. } => period.leaves += 1,
                HostEvent::Left { reason: Disconnect::TimedOut, client, .. }
                    if self.session.client(client).is_none() =>
                {
                    period.timeouts += 1;
                }
                other => return Err(format!("the host reports {other:?}")),
            }
        }
        Ok(())
    }

    fn count_play(&mut self, period: &mut Period) -> Result<(), String> {
        let (world, events) = (self.session.server().world(), self.session.server().events());
        if let Some(fault) = events.faults().first() {
            return Err(format!("the server reports {fault:?}"));
        }
        period.kills +=
            events.messages().iter().filter_map(Message::body::<Elimination>).count() as u64;
        let is_over = MatchState::of(world.view()).is_some_and(|state| state.outcome.is_some());
        period.games += u64::from(is_over && !self.is_game_over);
        self.is_game_over = is_over;

        self.server_state.record(world);
        for slot in &mut self.slots {
            if let Some((_, pose)) = slot.prediction.take_if(|(tick, _)| *tick == world.tick()) {
                let real = self.host.player(slot.client).and_then(|player| pose_of(world, player));
                period.predictions += 1;
                period.right_predictions += u64::from(real == Some(pose));
            }
        }
        Ok(())
    }
}

impl ClientSlot {
    fn play(
        &mut self,
        client: &mut Client,
        navigation: &Navigation,
        inputs: &mut Vec<Input>,
    ) -> Result<(), Box<dyn Error>> {
        if let Connection::Ended(reason) = client.connection()
            && reason != Disconnect::Left
        {
            return Err(format!("{} was dropped: {reason}", self.client).into());
        }
        let player = client.controlled().next();
        while client.is_tick_due() {
            if let Some(player) = player {
                self.bot.think(client.world().actor(player)?, navigation, inputs);
                inputs.drain(..).try_for_each(|input| client.submit(player, input))?;
            }
            client.step_with(|_| ());
            let world = client.world();
            if world.tick().is_multiple_of(AUDIT_EVERY) {
                let pose = player.and_then(|player| pose_of(world, player));
                self.prediction = pose.map(|pose| (world.tick(), pose));
            }
        }
        if let Some(fault) = client.events().faults().first() {
            return Err(format!("{} reports {fault:?}", self.client).into());
        }
        client.clear_events();
        Ok(())
    }
}
