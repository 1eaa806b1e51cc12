//! A host, with clients that come and go over simulated links.

use std::time::Duration;

use prowess::experience::LoadStep;
use prowess::{Error, Time, World};
use prowess_net::{Client, ClientId, ClientOptions, Conditions, Disconnect, Server, Session};
use prowess_shooter::game::{self, MatchOptions, MatchState};
use prowess_shooter::host::{Census, Host, HostEvent, HostOptions};
use prowess_shooter::movement::Motion;
use prowess_shooter::pawns::{self, Life};
use prowess_shooter::{Shooter, server_options};

/// The player, its pawn and its pistol.
const ACTORS_PER_PLAYER: usize = 3;

fn server() -> Server {
    let world = World::new(Shooter::new().stock_content().unwrap());
    Server::new(world, server_options().with_timeout(Duration::from_secs(1)))
}

fn start(server: &mut Server, options: HostOptions) -> Result<Host, Error> {
    let mode = server.world().content().find("TeamDeathmatch").unwrap();
    Host::start(server, mode, options.with_match(MatchOptions::new().with_warm_up(Time::ZERO)))
}

struct Hosted {
    session: Session,
    host: Host,
}

impl Hosted {
    fn new(options: HostOptions) -> Self {
        let mut server = server();
        let host = start(&mut server, options).unwrap();
        Self { session: Session::new(server), host }
    }

    fn join(&mut self) -> ClientId {
        self.session.join("rtt=60".parse().unwrap())
    }

    fn run(&mut self, ticks: u32) -> Vec<HostEvent> {
        for _ in 0..ticks {
            self.host.prepare(self.session.server_mut());
            self.session.step();
            assert_eq!(self.session.server().events().faults(), []);
        }
        std::iter::from_fn(|| self.host.poll_event()).collect()
    }

    fn world(&self) -> &World {
        self.session.server().world()
    }

    fn census(&self) -> Census {
        Census::of(self.world().view())
    }
}

fn departures(events: &[HostEvent]) -> Vec<(ClientId, Disconnect)> {
    let departure = |event: &HostEvent| match *event {
        HostEvent::Left { client, reason, .. } => (client, reason),
        other => panic!("{other:?} is no departure"),
    };
    let mut departures = Vec::from_iter(events.iter().map(departure));
    departures.sort_by_key(|(client, _)| *client);
    departures
}

#[test]
fn clients_that_leave_crash_or_are_kicked_leave_no_actor_behind() {
    let mut hosted = Hosted::new(HostOptions::new().with_bots(0));
    let empty = hosted.census();
    for _round in 0..3 {
        let clients @ [leaver, crasher, kicked] = [(); 3].map(|()| hosted.join());
        assert_eq!(hosted.run(45).len(), 3);
        assert_eq!(hosted.census().actors, empty.actors + 3 * ACTORS_PER_PLAYER);
        for id in clients {
            let (client, player) = (hosted.session.client(id).unwrap(), hosted.host.player(id));
            assert_eq!(Vec::from_iter(client.controlled()), [player.unwrap()]);
            let life = pawns::life(client.world().actor(player.unwrap()).unwrap());
            assert_eq!(life, Some(Life::Alive));
        }

        hosted.session.client_mut(leaver).unwrap().disconnect();
        hosted.session.unplug(crasher);
        hosted.session.server_mut().disconnect(kicked, Disconnect::Kicked);
        let reasons = [Disconnect::Left, Disconnect::TimedOut, Disconnect::Kicked];
        assert_eq!(departures(&hosted.run(90)), Vec::from_iter(clients.into_iter().zip(reasons)));
        assert_eq!(hosted.census(), empty);
        assert_eq!(clients.map(|client| hosted.host.player(client)), [None; 3]);
    }
}

#[test]
fn a_client_that_goes_before_the_host_has_heard_of_it_leaves_no_actor_behind() {
    let mut hosted = Hosted::new(HostOptions::new().with_bots(0));
    let (empty, client) = (hosted.census(), hosted.join());
    hosted.session.run_for(Duration::from_millis(200));
    assert!(hosted.session.server().clients().eq([client]));
    hosted.session.server_mut().disconnect(client, Disconnect::Kicked);
    let events = hosted.run(2);
    assert!(matches!(events[..], [HostEvent::Joined { .. }, HostEvent::Left { .. }]), "{events:?}");
    assert_eq!(hosted.census(), empty);
}

#[test]
fn a_client_with_other_content_is_given_no_player() {
    let mut hosted = Hosted::new(HostOptions::new().with_bots(0));
    let other = Shooter::new().stock_builder().load_str("more.toml", "tags = ['More']").build();
    let client = Client::new(other.unwrap(), ClientOptions::new());
    hosted.session.join_with(client, Conditions::default());
    let events = hosted.run(10);
    assert!(
        matches!(
            events[..],
            [HostEvent::Left { player: None, reason: Disconnect::OtherContent { .. }, .. }]
        ),
        "{events:?}"
    );
}

#[test]
fn a_client_that_joins_after_the_match_was_despawned_is_kicked() {
    let mut hosted = Hosted::new(HostOptions::new().with_bots(0));
    let (game, _) = hosted.world().view().with::<MatchState>().next().unwrap();
    let game = game.id();
    hosted.session.server_mut().world_mut().actor_mut(game).unwrap().despawn().unwrap();
    let (empty, client) = (hosted.census(), hosted.join());
    let events = hosted.run(10);
    assert!(matches!(events[0], HostEvent::Failed(Error::Rule(_))), "{events:?}");
    assert_eq!(departures(&events[1..]), [(client, Disconnect::Kicked)]);
    assert_eq!(hosted.census(), empty);
}

#[test]
fn the_modes_three_bots_join_and_move_and_one_that_is_removed_is_forgotten() {
    let mut hosted = Hosted::new(HostOptions::new());
    let places = |hosted: &Hosted| {
        let place = |bot| Motion::of(hosted.world().actor(bot).unwrap()).unwrap().position;
        Vec::from_iter(hosted.host.bots().map(place))
    };
    hosted.run(30);
    let before = places(&hosted);
    assert_eq!((before.len(), hosted.census().players), (3, 3));
    assert_eq!(hosted.run(180), []);
    assert!(before.iter().zip(places(&hosted)).all(|(before, now)| *before != now));

    let first = hosted.host.bots().next().unwrap();
    game::leave(&mut hosted.session.server_mut().world_mut().sim(), first).unwrap();
    assert_eq!(hosted.run(1), []);
    assert_eq!(hosted.host.bots().count(), 2);
}

#[test]
fn the_bots_seed_decides_where_they_go() {
    let places = |bot_seed| {
        let content = Shooter::new().stock_content().unwrap();
        let world = World::with_options(content, prowess::WorldOptions::new().with_seed(1));
        let mut server = Server::new(world, server_options());
        let host = start(&mut server, HostOptions::new().with_bot_seed(bot_seed)).unwrap();
        let mut hosted = Hosted { session: Session::new(server), host };
        hosted.run(240);
        let place = |bot| Motion::of(hosted.world().actor(bot).unwrap()).unwrap().position;
        Vec::from_iter(hosted.host.bots().map(place))
    };
    assert_eq!(places(5), places(5));
    assert_ne!(places(5), places(6));
}

#[test]
fn an_engine_is_taken_through_the_loading_of_the_experience() {
    let (mut server, mut features) = (server(), Vec::new());
    let mode = server.world().content().find("TeamDeathmatch").unwrap();
    let note = |step: LoadStep<'_>| {
        if let LoadStep::Feature(name) = step {
            features.push(name.to_owned());
        }
    };
    Host::start_with(&mut server, mode, HostOptions::new().with_bots(0), note).unwrap();
    assert_eq!(features, ["Shooter"]);
    assert!(MatchState::of(server.world().view()).is_some());
}

#[test]
fn a_second_match_is_refused_and_adds_no_bots() {
    let mut server = server();
    start(&mut server, HostOptions::new().with_bots(0)).unwrap();
    assert!(start(&mut server, HostOptions::new().with_bots(1)).is_err());
    assert_eq!(Census::of(server.world().view()).players, 0);
}

#[test]
fn too_many_bots_are_refused_before_the_match_starts() {
    let mut server = server();
    assert!(start(&mut server, HostOptions::new().with_bots(u32::MAX)).is_err());
    assert!(MatchState::of(server.world().view()).is_none());
}

/// An engine keeps these in resources, which cross threads.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Host, Session, Shooter, prowess_net::ServerOptions)>();
    crosses_threads::<(prowess_shooter::play::BotMatch, prowess_shooter::feedback::Feedback)>();
};

#[test]
fn bots_play_the_same_in_each_session_and_differently_on_each_server() {
    let options = || HostOptions::new().with_bots(4);
    let [first, second] = [(); 2].map(|()| {
        let mut hosted = Hosted::new(options());
        hosted.run(60);
        hosted.world().checksum()
    });
    assert_eq!(first, second);

    let [first, second] = [(); 2].map(|()| {
        let mut server = server();
        let mut host = start(&mut server, options()).unwrap();
        // With the world's own rolls made alike from here on, only the bots can differ.
        host.prepare(&mut server);
        server.world_mut().set_seed(0);
        (0..300).for_each(|_| host.step(&mut server));
        server.world().checksum()
    });
    assert_ne!(first, second);
}
