//! Random play over a bad network, after which everyone must agree.

mod agreement;
mod witness;

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use prowess::replication::Circle;
use prowess::*;
use prowess_net::*;
use witness::{Tally, Witness};

use crate::play::{Dice, PREDICTED, hands_off, random_input, seeds};
use crate::rig::{Diary, Rig};

const TICKS_OF_PLAY: usize = 480;
const RANGE: f32 = 150.0;

struct Member {
    witness: Witness,
    /// These stay with it for as long as it is connected.
    heroes: Vec<ActorId>,
    taps: BTreeMap<ActorId, u32>,
    waves: usize,
}

struct Match {
    rig: Rig,
    dice: Dice,
    members: BTreeMap<ClientId, Member>,
    /// Every hero, whether or not its client is still there.
    cast: Vec<ActorId>,
    /// It is handed from client to client.
    mount: ActorId,
    mode: ReplicationMode,
    /// Decides what is relevant to whom. At zero, everything is.
    fog: Arc<AtomicUsize>,
    /// The fog decides what is perceived instead, and this always relevant actor has a stray as its body.
    lord: Option<ActorId>,
    /// They wander in and out of range, and are often more than the budget has room for.
    crowd: Vec<ActorId>,
    served: Tally,
    /// Everyone's health on recent ticks.
    history: VecDeque<(u64, BTreeMap<ActorId, Option<f64>>)>,
}

fn is_relevant(fog: &AtomicUsize, client: ClientId, actor: ActorId) -> bool {
    let fog = fog.load(Ordering::Relaxed) as u64;
    fog == 0 || !Dice::new(fog ^ client.0 << 32 ^ actor.to_bits() << 8).one_in(4)
}

impl Match {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mode = dice.pick(&[
            ReplicationMode::Full,
            ReplicationMode::Full,
            ReplicationMode::Mixed,
            ReplicationMode::Mixed,
            ReplicationMode::Minimal,
        ]);
        let mut options =
            ServerOptions::new().with_mode(mode).with_send_rate(dice.pick(&[60, 30, 30, 12]));
        let fog = Arc::new(AtomicUsize::new(dice.below(2)));
        let (is_foggy, shared) = (fog.load(Ordering::Relaxed) != 0, fog.clone());
        let conceals = is_foggy && dice.one_in(2);
        let rule = move |peer: Peer<'_>, it: ActorRef<'_>| is_relevant(&shared, peer.id, it.id());
        if is_foggy {
            options =
                if conceals { options.with_perception(rule) } else { options.with_relevance(rule) };
        }
        let options = options.with_interest_range(RANGE).with_budget(dice.pick(&[24, 48, 256]));
        let mut rig = Rig::with("", options);
        let mount = rig.spawn();
        let mut crowd = Vec::from_iter((0..dice.pick(&[0, 3, 12])).map(|_| rig.spawn()));
        let lord = conceals.then(|| {
            let (body, server) = (rig.spawn(), rig.session.server_mut());
            let lord = server.world_mut().spawn().id();
            server.set_always_relevant(lord, true).unwrap();
            rig.edit(lord).set_avatar(body).unwrap();
            rig.edit(body).summon().unwrap();
            crowd.push(body);
            lord
        });
        let (members, served, history) = Default::default();
        Self {
            rig,
            dice,
            members,
            cast: vec![mount],
            mount,
            mode,
            fog,
            lord,
            crowd,
            served,
            history,
        }
    }

    fn bad_link(&mut self) -> Conditions {
        let mut up_to = |most: usize| self.dice.below(most + 1);
        let text = format!(
            "rtt={},jitter={},loss={},burst={},duplicate={},reorder={},seed={}",
            up_to(400),
            up_to(100),
            up_to(20),
            up_to(6),
            up_to(10),
            up_to(10),
            up_to(1 << 30),
        );
        text.parse().unwrap()
    }

    fn join(&mut self) {
        let conditions = self.bad_link();
        let id = self.rig.session.join(conditions);
        let witness = Witness::new(&self.rig.content);
        self.members.insert(id, Member { witness, heroes: vec![], taps: [].into(), waves: 0 });
    }

    /// Puts the actor well inside or well outside the range of any other place.
    fn wander(&mut self, actor: ActorId) {
        let place = Vec3::X * (self.dice.pick(&[0, 60, 400, 460]) + self.dice.below(20)) as f32;
        self.rig.edit(actor).set_position(place).unwrap();
    }

    fn welcome(&mut self, id: ClientId) {
        let team = Team(self.dice.below(2) as u32);
        for _ in 0..self.dice.pick(&[1, 1, 2]) {
            let hero = self.rig.spawn();
            self.rig.edit(hero).set_team(team).unwrap();
            self.wander(hero);
            self.rig.session.server_mut().set_controller(hero, id).unwrap();
            self.members.entry(id).and_modify(|member| member.heroes.push(hero));
            self.cast.push(hero);
        }
    }

    fn give_input(&mut self) {
        let abilities = [PREDICTED, &["Count", "Decree", "Judge"]].concat();
        let [count, wave]: [AbilityId; 2] = ["Count", "Wave"].map(|name| self.rig.id(name));
        for (&id, member) in &mut self.members {
            let client = self.rig.session.client_mut(id).unwrap();
            for actor in Vec::from_iter(client.controlled()) {
                while self.dice.one_in(6) {
                    let content = &self.rig.content;
                    let mut input = random_input(&mut self.dice, content, &abilities, &self.cast);
                    match input {
                        // With a target, it could be refused for being out of sight.
                        Input::Activate(ability, _) if ability == count => {
                            input = Input::Activate(count, None);
                            *member.taps.entry(actor).or_default() += 1;
                        }
                        Input::Activate(ability, _) if ability == wave => {
                            if actor == self.mount {
                                continue;
                            }
                            member.waves += 1;
                        }
                        _ => {}
                    }
                    client.submit(actor, input).unwrap();
                }
            }
        }
    }

    fn interfere(&mut self) {
        let (actor, clients) = (self.dice.pick(&self.cast), Vec::from_iter(self.members.keys()));
        let client = *self.dice.pick(&clients);
        match self.dice.below(300) {
            0..20 => {
                let effects = ["Stun", "Burn", "Hit", "Aura", "Plot", "Watch", "Rage"];
                self.rig.apply(actor, self.dice.pick(&effects));
            }
            20..24 => {
                let query =
                    EffectQuery::new().effect(self.rig.id(self.dice.pick(&["Aura", "Burn"])));
                self.rig.edit(actor).remove_effects(&query, None).unwrap();
            }
            24..30 => {
                let ability: AbilityId = self.rig.id(self.dice.pick(&["Decree", "Judge", "Throw"]));
                let _may_be_refused = self.rig.edit(actor).activate(ability);
            }
            30..32 => self.rig.edit(actor).insert(Diary(self.dice.below(99) as f64)).unwrap(),
            32 => self.rig.edit(actor).set_team(Team(self.dice.below(2) as u32)).unwrap(),
            33..36 if self.fog.load(Ordering::Relaxed) != 0 => {
                self.fog.fetch_add(1, Ordering::Relaxed);
            }
            36..38 => {
                let rider = Some(client).filter(|_| !self.dice.one_in(3));
                self.rig.session.server_mut().set_controller(self.mount, rider).unwrap();
            }
            38..40 => {
                let conditions = self.bad_link();
                self.rig.session.set_conditions(client, conditions);
            }
            42..45 if actor != self.mount => self.wander(actor),
            45..200 if !self.crowd.is_empty() => {
                let stray = self.dice.pick(&self.crowd);
                self.wander(stray);
                self.rig.apply(stray, self.dice.pick(&["Hit", "Rage"]));
            }
            40 if self.members.len() < 4 => self.join(),
            41 if self.members.len() > 2 => {
                self.rig.session.server_mut().disconnect(client, Disconnect::Left);
                let mut gone = self.rig.session.unplug(client).unwrap();
                gone.disconnect();
                let mut member = self.members.remove(&client).unwrap();
                member.witness.watch(&mut gone);
                member.witness.assert_nothing_is_pending(&gone);
            }
            _ => {}
        }
    }

    fn step(&mut self) {
        self.rig.session.step();
        while let Some(event) = self.rig.session.server_mut().poll_event() {
            match event {
                ServerEvent::Joined { client: id, .. } => self.welcome(id),
                ServerEvent::Left { client, reason, .. } => {
                    assert!(!self.members.contains_key(&client), "{client} was dropped: {reason}");
                }
                _ => {}
            }
        }
        let (server, health) = (self.rig.session.server_mut(), self.rig.content.find("Health"));
        assert_eq!(server.events().faults(), []);
        server.events().iter().for_each(|event| self.served.add(event, 1));
        server.clear_events();
        let health: AttributeId = health.unwrap();
        let all = server.world().view().actors().map(|actor| (actor.id(), actor.attribute(health)));
        self.history.push_front((server.world().tick(), all.collect()));
        for (&id, member) in &mut self.members {
            let client = self.rig.session.client_mut(id).unwrap();
            member.witness.watch(client);
            // An actor may lag, but never shows what it has not been by the newest frame.
            let past = || self.history.iter().filter(|(tick, _)| *tick <= client.server_tick());
            for shown in client.world().view().actors().filter(|a| a.role() == Role::Replica) {
                let seen = shown.attribute(health);
                assert!(past().any(|(_, then)| then.get(&shown.id()) == Some(&seen)), "{id}");
            }
        }
    }

    fn play(mut self) {
        (0..2 + self.dice.below(2)).for_each(|_| self.join());
        for _ in 0..TICKS_OF_PLAY {
            self.give_input();
            self.interfere();
            self.step();
        }
        self.members.keys().for_each(|&id| self.rig.set_link(id, "rtt=50"));
        (0..90).for_each(|_| self.step());
        for &id in self.members.keys() {
            let client = self.rig.session.client_mut(id).unwrap();
            for actor in Vec::from_iter(client.controlled()) {
                for input in hands_off(&self.rig.content) {
                    client.submit(actor, input).unwrap();
                }
            }
        }
        let stick = hands_off(&self.rig.content)[2].clone();
        for &actor in &self.cast {
            if self.rig.server().controller(actor).is_none() {
                self.rig.edit(actor).submit(stick.clone()).unwrap();
            }
        }
        (0..300).for_each(|_| self.step());
        self.members.iter().for_each(|(&id, member)| self.judge(id, member));
    }

    fn judge(&self, id: ClientId, member: &Member) {
        let (server, client) = (self.rig.server(), self.rig.client(id));
        assert_eq!(client.connection(), Connection::Playing);
        let actors = || server.world().view().actors();
        let is_own = |actor: ActorRef<'_>| server.controller(actor.id()) == Some(id);
        let team = actors().filter(|&actor| is_own(actor)).find_map(ActorRef::team);
        let mut relevant = Vec::new();
        let places =
            Vec::from_iter(client.controlled().filter_map(|own| self.rig.truth(own).position()));
        let is_friend = |actor: ActorRef<'_>| team.is_some() && actor.team() == team;
        let is_near = |at: Vec3| places.iter().any(|own| own.distance(at) <= RANGE);
        let is_shown = |mut actor| loop {
            let is_clear = |actor| is_relevant(&self.fog, id, actor);
            let summoner = ActorRef::summoner(actor)
                .map(|_| actor.credited())
                .and_then(|it| server.world().actor(it).ok());
            match (actor.position(), summoner) {
                _ if is_own(actor) => break true,
                (place, _) if self.lord.is_none() => {
                    break (place.is_none_or(is_near) || is_friend(actor)) && is_clear(actor.id());
                }
                _ if is_friend(actor) => break true,
                (Some(place), _) => break is_near(place) && is_clear(actor.avatar().unwrap()),
                (None, Some(summoner)) => actor = summoner,
                (None, None) => break true,
            }
        };
        for actor in actors().filter(|&actor| is_shown(actor) || Some(actor.id()) == self.lord) {
            relevant.push(actor.id());
            if !is_shown(actor) {
                assert_eq!(self.rig.seen(id, actor.id()).avatar(), None);
                continue;
            }
            let circle = match actor.team() {
                _ if is_own(actor) => Circle::Owner,
                Some(side) if Some(side) == team => Circle::Teammate,
                _ => Circle::Stranger,
            };
            agreement::assert_agrees(actor, self.rig.seen(id, actor.id()), circle, self.mode);
        }
        assert_eq!(Vec::from_iter(client.world().view().actors().map(ActorRef::id)), relevant);
        member.witness.assert_nothing_is_pending(client);
        let local = ["Cue.Wave", "Loop.Wave"].map(|name| self.rig.id(name));
        member.witness.assert_played_once(&self.served, &member.heroes, local);
        let waves = member.witness.plays_of(self.rig.id("Cue.Wave"));
        assert!(waves <= member.waves, "{id} waved {waves} times for {} requests", member.waves);
        for hero in &member.heroes {
            let taps = member.taps.get(hero).copied().unwrap_or_default();
            assert_eq!(self.rig.truth(*hero).attribute(self.rig.id("Taps")), Some(taps.into()));
        }
    }
}

#[test]
fn after_random_play_over_a_bad_network_everyone_agrees_and_nothing_has_happened_twice() {
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| Match::new(seed).play())).is_err();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let failed: Vec<u64> = std::thread::scope(|scope| {
        let share =
            move |first| seeds(24).skip(first).step_by(threads).filter(fails).collect::<Vec<_>>();
        let workers = Vec::from_iter((0..threads).map(|first| scope.spawn(move || share(first))));
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
