//! A session driven by names.

use std::sync::Arc;
use std::time::Duration;

use prowess::replication::Status;
use prowess::*;
use prowess_net::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stick(pub i8);

/// It moves by the stick's value each tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place(pub f64);

impl Interpolate for Place {
    fn interpolate(&self, to: &Self, fraction: f32) -> Self {
        Self(self.0.interpolate(&to.0, fraction))
    }
}

/// Only its owner may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diary(pub f64);

fn walk(sim: &mut Sim<'_>) -> Result<(), Error> {
    sim.for_each::<Stick>(|actor| {
        let speed = actor.read()?.get::<Stick>().map_or(0, |stick| stick.0);
        if speed != 0
            && let Some(place) = actor.get_mut::<Place>()
        {
            place.0 += f64::from(speed);
        }
        Ok(())
    })
}

/// The common content, and `more`.
pub fn content(more: &str) -> Arc<Content> {
    let mut registry = Registry::new();
    registry
        .input::<Stick>("test.stick")
        .state_visible_to::<Place>("test.place", Visibility::All)
        .state_visible_to::<Diary>("test.diary", Visibility::Owner)
        .system("test.walk", Phase::Movement, |_| Some(walk));
    let mut builder = Content::builder();
    builder.register(&registry).load_str("content.toml", include_str!("content.toml"));
    builder.load_str("more.toml", more).build().unwrap()
}

pub fn spawn_hero(world: &mut World) -> ActorId {
    let set: AbilitySetId = world.content().find("Hero").unwrap();
    let mut actor = world.spawn();
    actor.grant_set(set).unwrap();
    actor.insert(Place(0.0)).unwrap();
    actor.id()
}

pub fn count(events: &Events, actor: ActorId, is_wanted: impl Fn(EventKind) -> bool) -> usize {
    events.iter().filter(|event| event.actor == actor && is_wanted(event.kind)).count()
}

#[derive(Clone, Copy)]
pub struct Player {
    pub id: ClientId,
    pub actor: ActorId,
}

pub struct Rig {
    pub session: Session,
    pub content: Arc<Content>,
}

impl Rig {
    pub fn new() -> Self {
        Self::with("", ServerOptions::new())
    }

    pub fn with(more: &str, options: ServerOptions) -> Self {
        let content = content(more);
        Self { session: Session::new(Server::new(World::new(content.clone()), options)), content }
    }

    #[track_caller]
    pub fn id<T: Named>(&self, name: &str) -> T {
        self.content.find(name).unwrap()
    }

    pub fn spawn(&mut self) -> ActorId {
        spawn_hero(self.session.server_mut().world_mut())
    }

    /// A client with a hero of its own, once its clock is in step.
    pub fn join(&mut self, conditions: &str) -> Player {
        let (id, actor) = (self.session.join(conditions.parse().unwrap()), self.spawn());
        self.session.server_mut().set_controller(actor, id).unwrap();
        self.run(4.0);
        assert_eq!(self.client(id).connection(), Connection::Playing);
        Player { id, actor }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds * 60.0).round() as u32).for_each(|_| self.session.step());
    }

    pub fn server(&self) -> &Server {
        self.session.server()
    }

    #[track_caller]
    pub fn client(&self, id: ClientId) -> &Client {
        self.session.client(id).unwrap()
    }

    /// The actor as the server has it.
    #[track_caller]
    pub fn truth(&self, actor: ActorId) -> ActorRef<'_> {
        self.server().world().actor(actor).unwrap()
    }

    /// The actor as a client has it.
    #[track_caller]
    pub fn seen(&self, by: ClientId, actor: ActorId) -> ActorRef<'_> {
        self.client(by).world().actor(actor).unwrap()
    }

    #[track_caller]
    pub fn edit(&mut self, actor: ActorId) -> ActorMut<'_> {
        self.session.server_mut().world_mut().actor_mut(actor).unwrap()
    }

    #[track_caller]
    pub fn apply(&mut self, actor: ActorId, effect: &str) {
        let spec = Spec::new(self.id(effect));
        self.edit(actor).apply(&spec).unwrap();
    }

    #[track_caller]
    pub fn grant(&mut self, actor: ActorId, ability: &str) {
        let ability: AbilityId = self.id(ability);
        self.edit(actor).grant(ability).unwrap();
    }

    #[track_caller]
    pub fn submit(&mut self, player: Player, input: Input) {
        self.session.client_mut(player.id).unwrap().submit(player.actor, input).unwrap();
    }

    #[track_caller]
    pub fn activate(&mut self, player: Player, ability: &str) {
        self.submit(player, Input::Activate(self.id(ability), None));
    }

    #[track_caller]
    pub fn press(&mut self, player: Player, button: &str) {
        self.submit(player, Input::Press(self.id(button)));
    }

    #[track_caller]
    pub fn release(&mut self, player: Player, button: &str) {
        self.submit(player, Input::Release(self.id(button)));
    }

    /// Changes a client's link. What is already on its way is not affected.
    pub fn set_link(&mut self, id: ClientId, conditions: &str) {
        self.session.set_conditions(id, conditions.parse().unwrap());
    }

    /// The stages of one cue on one actor, in order.
    pub fn cues(&self, events: &Events, actor: ActorId, tag: &str) -> Vec<CueKind> {
        let is_wanted = |cue: &&Cue| cue.actor == actor && cue.tag == self.id(tag);
        events.cues().iter().filter(is_wanted).map(|cue| cue.kind).collect()
    }

    pub fn cues_seen(&self, by: ClientId, actor: ActorId, tag: &str) -> Vec<CueKind> {
        self.cues(self.client(by).events(), actor, tag)
    }

    pub fn commits(&self, actor: ActorId) -> usize {
        let is_commit = |kind| matches!(kind, EventKind::AbilityCommitted { .. });
        count(self.server().events(), actor, is_commit)
    }

    pub fn notified(&self, id: ClientId, status: Status) -> usize {
        self.client(id).notifications().iter().filter(|note| note.status == status).count()
    }

    pub fn departures(&mut self) -> Vec<(ClientId, Disconnect)> {
        let events = std::iter::from_fn(|| self.session.server_mut().poll_event());
        let departure = |event| match event {
            ServerEvent::Left { client, reason, .. } => Some((client, reason)),
            _ => None,
        };
        events.filter_map(departure).collect()
    }
}

pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}
