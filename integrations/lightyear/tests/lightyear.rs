//! A game with lightyear's input, movement and rollback, on links that take 6 frames each way and may lose packets.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_prowess::events::PredictionChanged;
use bevy_prowess::prelude::{CueAppExt, CueCall};
use bevy_prowess::prowess::replication::Status;
use bevy_prowess::prowess::{self, EventKind};
use bevy_prowess::{
    Actor, Actors, Attributes, ProwessPlugin, ProwessSystems, ProwessTick, Simulated, Simulation,
};
use lightyear::crossbeam::CrossbeamIo;
use lightyear::prelude::client::{ClientPlugins, RawClient};
use lightyear::prelude::input::native::{ActionState, InputMarker, InputPlugin};
use lightyear::prelude::server::{RawServer, ServerPlugins};
use lightyear::prelude::*;
use prowess_lightyear::ProwessLightyearPlugin;
use serde::{Deserialize, Serialize};

const CONTENT: &str = r#"
tags = ["State.Rooted", "Cue.Whoosh"]
attribute_sets.Vitals = { Stamina = 100, Secret = { base = 7, visible = "owner" } }
effects.Root = { duration = 2, grant_tags = ["State.Rooted"] }
ability_sets.Hero = { attribute_sets = ["Vitals"], abilities = ["Dash", "Throw"] }
effects.Shout.cues = ["Cue.Whoosh"]
abilities.Burst.steps = [{ do = "cue", tag = "Cue.Whoosh" }, { do = "despawn" }]
abilities.Throw.steps = [{ do = "spawn", abilities = ["Fuse"] }]
abilities.Fuse = { activation = "spawn", steps = [{ do = "wait", seconds = 0.5 }, { do = "cue", tag = "Cue.Whoosh" }, { do = "despawn" }] }

[abilities.Dash]
requires = "!State.Rooted"
cost = { Stamina = 30 }
cooldown = 5
steps = [{ do = "commit" }, { do = "cue", tag = "Cue.Whoosh" }, { do = "dash", distance = 3, seconds = 0.25 }]
"#;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const DELAY: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(no_auto_register)]
struct Keys {
    walk: bool,
    dash: bool,
    throw: bool,
}

impl MapEntities for Keys {
    fn map_entities<M: EntityMapper>(&mut self, _: &mut M) {}
}

/// Lightyear predicts it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Position(Vec3);

#[derive(Resource, Default)]
struct Heard {
    whooshes: usize,
    verdicts: Vec<Status>,
    replayed_ticks: u32,
}

#[derive(Resource, Default)]
struct Held(Keys);

fn press(heroes: Query<(Entity, &ActionState<Keys>), With<Actor>>, mut actors: Actors) -> Result {
    for (hero, keys) in &heroes {
        actors.set_aim(hero, Vec3::X)?;
        if keys.0.dash {
            actors.request(hero, "Dash", None)?;
        }
        if keys.0.throw {
            actors.request(hero, "Throw", None)?;
        }
    }
    Ok(())
}

fn walk(
    mut heroes: Query<(Entity, &ActionState<Keys>, &mut Position), With<Simulated>>,
    mut actors: Actors,
) -> Result {
    for (hero, keys, mut position) in &mut heroes {
        let mut actor = actors.predicted_mut(hero)?;
        position.0 += actor.take_displacement()? + Vec3::Z * f32::from(keys.0.walk) / 16.0;
        actor.set_position(position.0)?;
    }
    Ok(())
}

fn app<M>(
    lightyear: impl bevy::app::Plugins<M>,
    simulation: fn(prowess::World) -> Simulation,
) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, bevy::state::app::StatesPlugin))
        .add_plugins(lightyear)
        .add_plugins((
            InputPlugin::<Keys>::default(),
            ProwessPlugin::new(),
            ProwessLightyearPlugin::new(),
        ))
        .insert_resource(simulation(prowess::World::new(
            prowess::Content::from_toml(CONTENT).unwrap(),
        )))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .init_resource::<Heard>()
        .add_systems(FixedUpdate, press.in_set(ProwessSystems::First))
        .add_systems(ProwessTick, walk)
        .add_systems(
            FixedUpdate,
            (|mut heard: ResMut<Heard>| heard.replayed_ticks += 1).run_if(is_in_rollback),
        )
        .add_cue_handler("Cue.Whoosh", |_: CueCall, mut heard: ResMut<Heard>| heard.whooshes += 1)
        .add_observer(|news: On<PredictionChanged>, mut heard: ResMut<Heard>| {
            heard
                .verdicts
                .extend(matches!(news.event.kind, EventKind::Cue { .. }).then_some(news.status));
        });
    app.component::<Position>().replicate().predict();
    app
}

/// It is told whether this frame's packets are lost.
type Pipe = Box<dyn FnMut(bool)>;

/// The two ends of a link, and what carries its packets once a frame.
fn link() -> ([CrossbeamIo; 2], [Pipe; 2]) {
    let [(up_in, up_out, up), (down_in, down_out, down)] = [(); 2].map(|()| {
        let [(sender, taken), (given, receiver)] = [(); 2].map(|()| crossbeam_channel::unbounded());
        let mut on_the_way = VecDeque::from(vec![Vec::new(); DELAY]);
        let carry = move |is_lost: bool| {
            on_the_way.push_back(taken.try_iter().filter(|_| !is_lost).collect());
            on_the_way
                .pop_front()
                .into_iter()
                .flatten()
                .for_each(|packet| given.send(packet).unwrap());
        };
        (sender, receiver, Box::new(carry) as Pipe)
    });
    ([CrossbeamIo::new(up_in, down_out), CrossbeamIo::new(down_in, up_out)], [up, down])
}

/// The first client controls the hero, and the second watches.
struct Game {
    server: App,
    clients: [App; 2],
    pipes: Vec<Pipe>,
    /// Which frames lose their packets, over and over.
    losses: VecDeque<bool>,
    links: Vec<Entity>,
    hero: Entity,
    /// Lightyear has one clock for the whole process.
    _clock: MutexGuard<'static, ()>,
}

impl Game {
    fn new() -> Self {
        static CLOCK: Mutex<()> = Mutex::new(());
        let _clock = CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let mut server = app(ServerPlugins { tick_duration: TICK }, Simulation::offline);
        server.finish();
        let (listener, mut pipes, mut links) =
            (server.world_mut().spawn((RawServer, Linked)).id(), Vec::new(), Vec::new());
        let clients = [1, 2].map(|port| {
            let ([near, far], both) = link();
            let address = PeerAddr(([127, 0, 0, 1], port).into());
            let entity = server.world_mut().spawn((LinkOf { server: listener }, far, address, ReplicationSender)).id();
            server.world_mut().trigger(LinkStart { entity });
            links.push(entity);
            pipes.extend(both);

            let mut client = app(ClientPlugins { tick_duration: TICK }, Simulation::hosted_client);
            let write = |held: Res<Held>, mut keys: Single<&mut ActionState<Keys>, With<InputMarker<Keys>>>| keys.0 = held.0;
            client
                .init_resource::<Held>()
                .init_resource::<PredictionManager>()
                .add_systems(FixedPreUpdate, write.in_set(lightyear::prelude::client::input::InputSystems::WriteClientInputs))
                .add_observer(|mine: On<Add, Controlled>, mut commands: Commands| {
                    commands.entity(mine.entity).insert((InputMarker::<Keys>::default(), ActionState::<Keys>::default()));
                })
                .finish();
            let entity = client.world_mut().spawn((RawClient, near, ReplicationReceiver)).id();
            client.world_mut().trigger(Connect { entity });
            client
        });
        let (losses, owner) = ([false].into(), links[0]);
        let mut game =
            Self { server, clients, pipes, losses, links, hero: Entity::PLACEHOLDER, _clock };
        game.run(120);
        let ecs = game.server.world_mut();
        let control =
            (ControlledBy { owner, lifetime: default() }, PredictionTarget::manual(vec![owner]));
        let hero = (
            Actor::new().with_set("Hero"),
            Position::default(),
            Replicate::to_clients(NetworkTarget::All),
        );
        game.hero = ecs.spawn((hero, control)).id();
        ecs.resource_mut::<Simulation>()
            .actor_mut(game.hero)
            .unwrap()
            .set_moves_itself(true)
            .unwrap();
        game.run(240);
        game.clients[0].insert_resource(Heard::default());
        game
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            mock_instant::global::MockClock::advance(TICK);
            self.clients.iter_mut().chain([&mut self.server]).for_each(App::update);
            self.losses.rotate_left(1);
            self.pipes.iter_mut().for_each(|carry| carry(self.losses[0]));
        }
    }

    /// Holds the keys for two frames, so that a tick surely has them.
    fn tap(&mut self, keys: Keys) {
        self.clients[0].insert_resource(Held(keys));
        self.run(2);
        self.clients[0].insert_resource(Held::default());
    }

    fn apply(&mut self, effect: &str) {
        apply(self.server.world_mut(), self.hero, effect);
    }
}

fn apply(ecs: &mut World, actor: Entity, effect: &str) {
    let mut simulation = ecs.resource_mut::<Simulation>();
    let effect = prowess::Spec::new(simulation.content().find(effect).unwrap());
    simulation.actor_mut(actor).unwrap().apply(&effect).unwrap();
}

/// The hero's X in centimetres, its stamina, and whether its dash is on cooldown.
fn state(app: &mut App) -> (i32, Option<f64>, bool) {
    let ecs = app.world_mut();
    let (hero, position, values) =
        ecs.query::<(Entity, &Position, &Attributes)>().single(ecs).unwrap();
    let mut abilities = ecs.resource::<Simulation>().actor(hero).unwrap().abilities();
    (
        (position.0.x * 100.0).round() as i32,
        values.get("Stamina"),
        abilities.any(|it| it.cooldown_share() > 0.0),
    )
}

fn heard(app: &App) -> &Heard {
    app.world().resource()
}

#[test]
fn a_dash_is_predicted_with_the_movement_and_needs_no_rollback() {
    let mut game = Game::new();
    game.tap(Keys { walk: true, dash: true, throw: false });
    game.run(2);
    assert!(matches!(state(&mut game.clients[0]), (1.., Some(70.0), true)));
    assert_eq!(state(&mut game.server), (0, Some(100.0), false));
    game.run(90);
    assert_eq!([&mut game.server, &mut game.clients[0]].map(state), [(300, Some(70.0), true); 2]);
    assert_eq!(state(&mut game.clients[1]), (300, Some(70.0), false));
    assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [1, 1]);
    let own = heard(&game.clients[0]);
    assert_eq!(
        (&own.verdicts[..], own.replayed_ticks),
        (&[Status::Predicted, Status::Confirmed][..], 0)
    );
}

#[test]
fn a_dash_that_the_server_refuses_is_undone_with_its_cost_and_its_cooldown() {
    let mut game = Game::new();
    game.apply("Root");
    game.tap(Keys { dash: true, ..default() });
    game.run(2);
    assert!(matches!(state(&mut game.clients[0]), (1.., Some(70.0), true)));
    game.run(60);
    assert_eq!([&mut game.server, &mut game.clients[0]].map(state), [(0, Some(100.0), false); 2]);
    assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [1, 0]);
    assert_eq!(heard(&game.clients[0]).verdicts, [Status::Predicted, Status::Cancelled]);
}

#[test]
fn a_cue_plays_once_although_rollbacks_of_the_movement_run_its_tick_again() {
    let mut game = Game::new();
    for frame in 0..40 {
        game.server.world_mut().get_mut::<Position>(game.hero).unwrap().0.y += 1.0;
        game.tap(Keys { dash: frame == 10, ..default() });
    }
    game.run(60);
    let own = heard(&game.clients[0]);
    assert!(own.replayed_ticks > 100, "{}", own.replayed_ticks);
    assert_eq!((own.whooshes, &own.verdicts[..]), (1, &[Status::Predicted, Status::Confirmed][..]));
    assert_eq!(state(&mut game.clients[0]), (300, Some(70.0), true));
}

#[test]
fn only_its_owner_is_sent_what_an_actor_keeps_private() {
    let mut game = Game::new();
    let secrets = game.clients.each_mut().map(|app| {
        let ecs = app.world_mut();
        ecs.query::<&Attributes>().single(ecs).unwrap().get("Secret")
    });
    assert_eq!(secrets, [Some(7.0), None]);
}

#[test]
fn a_summon_is_predicted_and_its_last_cue_plays_once_for_everyone() {
    let mut game = Game::new();
    game.clients[0].insert_resource(Held(Keys { throw: true, ..default() }));
    game.run(1);
    game.tap(Keys::default());
    assert_eq!(game.clients[0].world().resource::<Simulation>().world().actors().count(), 2);
    game.run(90);
    assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [1, 1]);
    assert_eq!(heard(&game.clients[0]).replayed_ticks, 0);
}

#[test]
fn a_cue_from_a_frame_with_no_tick_reaches_everyone() {
    let mut game = Game::new();
    game.apply("Shout");
    game.server.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).update();
    game.server.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    game.run(30);
    assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [1, 1]);
}

#[test]
fn a_client_with_a_new_simulation_gets_the_idle_actors_unless_its_content_differs() {
    for (more, is_accepted) in [("", true), ("[effects.Other]", false)] {
        let mut game = Game::new();
        let content = prowess::Content::from_toml(&format!("{CONTENT}{more}")).unwrap();
        game.clients[1].insert_resource(Simulation::hosted_client(prowess::World::new(content)));
        game.run(30);
        let ecs = game.clients[1].world_mut();
        let actors = ecs.resource::<Simulation>().world().actors().count();
        let links = ecs.query_filtered::<(), (With<Client>, With<Connected>)>().iter(ecs).count();
        assert_eq!([actors, links], [usize::from(is_accepted); 2]);
    }
}

#[test]
fn a_corpse_is_no_actor_to_any_client_until_it_is_given_another() {
    for frames_dead in [0, 30] {
        let mut game = Game::new();
        game.tap(Keys { dash: true, ..default() });
        game.run(60);
        let actors = |game: &Game| {
            game.clients
                .each_ref()
                .map(|app| app.world().resource::<Simulation>().world().actors().count())
        };
        game.server.world_mut().entity_mut(game.hero).remove::<Actor>();
        game.run(frames_dead);
        assert!(frames_dead == 0 || actors(&game) == [0, 0]);

        let ecs = game.server.world_mut();
        ecs.entity_mut(game.hero).insert(Actor::new().with_set("Hero"));
        let mut simulation = ecs.resource_mut::<Simulation>();
        simulation.actor_mut(game.hero).unwrap().set_moves_itself(true).unwrap();
        game.run(60);
        assert_eq!(actors(&game), [1, 1]);
        assert_eq!(game.clients.each_mut().map(state), [(300, Some(100.0), false); 2]);
        game.tap(Keys { dash: true, ..default() });
        game.run(2);
        assert_eq!(state(&mut game.clients[0]).1, Some(70.0));
        assert_eq!(state(&mut game.server).1, Some(100.0));
    }
}

#[test]
fn each_cue_plays_once_although_packets_are_lost() {
    let mut game = Game::new();
    game.losses = [false, false, true, false, true, true, false].into();
    game.tap(Keys { dash: true, ..default() });
    for _ in 0..20 {
        game.apply("Shout");
        game.run(5);
    }
    game.run(60);
    assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [21, 21]);
    assert_eq!([&mut game.server, &mut game.clients[0]].map(state), [(300, Some(70.0), true); 2]);
}

#[test]
fn the_last_cues_of_an_actor_play_once_for_those_who_saw_it() {
    let by_a_rule: fn(&mut World, Entity) = |ecs, bomb| {
        let mut simulation = ecs.resource_mut::<Simulation>();
        let burst: prowess::AbilityId = simulation.content().find("Burst").unwrap();
        simulation.actor_mut(bomb).unwrap().activate(burst).unwrap();
    };
    let with_its_entity: fn(&mut World, Entity) = |ecs, bomb| {
        apply(ecs, bomb, "Shout");
        ecs.despawn(bomb);
    };
    let to_a_corpse: fn(&mut World, Entity) = |ecs, bomb| {
        apply(ecs, bomb, "Shout");
        ecs.entity_mut(bomb).remove::<Actor>();
    };
    for end in [by_a_rule, with_its_entity, to_a_corpse] {
        for losses in [&[false][..], &[false, true, true]] {
            let mut game = Game::new();
            let bomb = (Actor::new().with_ability("Burst"), Replicate::manual(vec![game.links[1]]));
            let bomb = game.server.world_mut().spawn(bomb).id();
            game.run(30);
            game.losses = losses.iter().copied().collect();
            apply(game.server.world_mut(), bomb, "Shout");
            game.run(2);
            end(game.server.world_mut(), bomb);
            game.run(90);
            assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [0, 2]);
            let ecs = game.server.world_mut();
            assert_eq!(
                ecs.query_filtered::<(), (With<Replicate>, Without<Actor>)>().iter(ecs).count(),
                usize::from(ecs.get_entity(bomb).is_ok())
            );
        }
    }
}

#[test]
fn the_last_cues_of_an_actor_are_kept_from_those_that_it_was_hidden_from() {
    let ways: [fn(&mut World, Entity, Entity); 3] = [
        World::lose_visibility,
        World::lose_visibility_retained,
        World::lose_visibility_always_present,
    ];
    for (hide, is_at_last_moment) in
        ways.map(|hide| (hide, false)).into_iter().chain([(ways[0], true)])
    {
        let mut game = Game::new();
        let ecs = game.server.world_mut();
        let bomb = ecs.spawn((Actor::new(), Replicate::to_clients(NetworkTarget::All))).id();
        game.run(if is_at_last_moment { 30 } else { 0 });
        hide(game.server.world_mut(), bomb, game.links[0]);
        game.run(if is_at_last_moment { 0 } else { 30 });
        apply(game.server.world_mut(), bomb, "Shout");
        game.server.world_mut().despawn(bomb);
        game.run(60);
        assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [0, 1]);
    }
}

#[test]
fn the_last_cue_of_a_hero_plays_once_for_its_owner_and_for_others() {
    let mut game = Game::new();
    game.apply("Shout");
    game.server.world_mut().despawn(game.hero);
    game.run(60);
    assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), [1, 1]);
}

#[test]
fn an_actor_of_the_next_match_is_not_taken_for_the_one_that_had_its_id() {
    for (is_sent, whooshes) in [(true, [1, 1]), (false, [0, 0])] {
        let mut game = Game::new();
        let content = game.server.world().resource::<Simulation>().content().clone();
        game.server.insert_resource(Simulation::offline(prowess::World::new(content)));
        game.run(1);
        let next = game.server.world_mut().spawn(Actor::new()).id();
        if is_sent {
            game.server
                .world_mut()
                .entity_mut(next)
                .insert(Replicate::to_clients(NetworkTarget::All));
        }
        game.run(3);
        apply(game.server.world_mut(), next, "Shout");
        game.server.world_mut().despawn(next);
        game.run(60);
        assert_eq!(game.clients.each_ref().map(|app| heard(app).whooshes), whooshes);
    }
}
