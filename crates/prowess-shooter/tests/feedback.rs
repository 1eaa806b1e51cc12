//! What a player sees and hears of a fight.

mod support;

use prowess::*;
use prowess_net::{Server, Session};
use prowess_shooter::feedback::{Feedback, Frame, HitMarker, Signal, Sound};
use prowess_shooter::game;
use prowess_shooter::movement::{Angle, Controls};
use prowess_shooter::pawns::Life;
use prowess_shooter::weapons::Shot;
use prowess_shooter::{health, items, server_options};
use support::Range;

const BODY: [f32; 3] = [0.0, 1.0, -10.0];
const HEAD: [f32; 3] = [0.0, 1.65, -10.0];

/// Guns with no spread, so that every pellet goes where it is aimed.
const GUNS: &str = r#"
[shooter.items.Laser]
stats = { "Ammo.Magazine" = 99, "Ammo.Loaded" = 99 }
equipment = { ability_sets = ["SemiAutomatic"] }
ranged = { damage = 18.75, interval = 0.01, materials = { "Surface.WeakSpot" = 2 } }

[shooter.items.Triple]
extends = "Laser"
ranged = { damage = 40, interval = 0.01, pellets = 3 }
"#;

fn flat(point: Vec3) -> Option<[f32; 2]> {
    Some([point.x, point.y])
}

fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds)
}

fn sounds(signals: &[Signal]) -> Vec<Sound> {
    signals
        .iter()
        .filter_map(|it| if let Signal::Sound(sound) = it { Some(*sound) } else { None })
        .collect()
}

fn lives(signals: &[Signal]) -> Vec<Life> {
    signals
        .iter()
        .filter_map(|it| if let Signal::Life(_, life) = it { Some(*life) } else { None })
        .collect()
}

/// A shooter at the origin, who aims at the body of an enemy 10 m ahead.
struct Duel {
    range: Range,
    shooter: ActorId,
    victim: ActorId,
}

impl Duel {
    fn with(gun: &str) -> Self {
        let mut range = Range::with(GUNS, WorldOptions::new());
        let (shooter, victim) = (range.player(0, [0.0; 3]), range.player(1, [0.0, 0.0, -10.0]));
        let gun = range.id(gun);
        let mut player = range.edit(shooter);
        let item = items::add_item(&mut player, gun).unwrap();
        items::put_in_slot(&mut player, 1, item).unwrap();
        items::select_slot(&mut player, 1).unwrap();
        range.aim_at(shooter, BODY);
        range.step();
        range.world.clear_events();
        Self { range, shooter, victim }
    }

    fn fire(&mut self) -> Events {
        self.range.world.clear_events();
        self.range.tap(self.shooter, "Input.Fire");
        self.range.world.events().clone()
    }

    fn show(&self, feedback: &mut Feedback, events: &Events, at: f64) -> Vec<Signal> {
        feedback.update(Frame::new(self.range.world.view(), events, seconds(at)), flat).to_vec()
    }

    fn wait(&self, feedback: &mut Feedback, at: f64) -> Vec<Signal> {
        self.show(feedback, &Events::default(), at)
    }

    /// The shot as a client would predict it, and the verdict on it.
    fn fire_unanswered(&mut self) -> (Events, Shot) {
        let (events, mut fired) = (self.fire(), Events::default());
        let wanted: Tag = self.range.id("Message.Shot.Fired");
        let is_fired = |event: &Event| matches!(event.kind, EventKind::Message { channel, .. } if channel == wanted);
        events.iter().filter(is_fired).for_each(|event| fired.push_from(&events, event));
        let shot = fired.messages()[0].body().unwrap();
        (fired, shot)
    }

    fn message(&mut self, channel: &str, shot: &impl MessageBody) -> Events {
        let channel = self.range.id(channel);
        self.range.world.clear_events();
        self.range.edit(self.shooter).send_message(channel, shot).unwrap();
        self.range.world.events().clone()
    }

    fn over_a_network(self) -> (Session, prowess_net::ClientId) {
        let mut session = Session::new(Server::new(self.range.world, server_options()));
        let client = session.join("rtt=200".parse().unwrap());
        session.server_mut().set_controller(self.shooter, client).unwrap();
        session.run_for(std::time::Duration::from_secs(2));
        session.client_mut(client).unwrap().clear_events();
        (session, client)
    }
}

#[test]
fn the_shooter_gets_a_whole_number_at_the_hit_which_is_critical_on_the_head_and_expires() {
    let mut duel = Duel::with("Laser");
    let mut feedback = Feedback::new(duel.shooter).with_pop_lifetime(seconds(2.0));
    for (at, point) in [(0.0, BODY), (1.0, HEAD)] {
        duel.range.aim_at(duel.shooter, point);
        let events = duel.fire();
        let signals = duel.show(&mut feedback, &events, at);
        let pop = feedback.pops().last().unwrap();
        assert_eq!(signals, [Signal::Pop(pop.clone()), Signal::Sound(Sound::Hit)]);
        assert!(pop.position.distance(point.into()) < 0.4, "{pop:?}");
        assert!(pop.source_tags.has(duel.range.id("Damage.Weapon")));
        assert!(pop.target_tags.has(duel.range.id("Status.Player")));
    }
    let numbers =
        |it: &Feedback| Vec::from_iter(it.pops().iter().map(|pop| (pop.amount, pop.is_critical)));
    assert_eq!(numbers(&feedback), [(18, false), (37, true)]);
    duel.wait(&mut feedback, 2.5);
    assert_eq!(numbers(&feedback), [(37, true)]);
}

#[test]
fn the_victim_hears_it_and_learns_the_bearing_and_a_bystander_gets_nothing() {
    let mut duel = Duel::with("Laser");
    let bystander = duel.range.player(1, [5.0, 0.0, 0.0]);
    // The shooter is towards positive Z, which is on the left of someone who faces negative X.
    for (yaw, bearing) in [(180.0, 0.0), (90.0, 90.0), (-90.0, -90.0)] {
        let controls = Controls::new().with_aim(Angle::from_degrees(yaw), Angle::default());
        duel.range.edit(duel.victim).submit_typed(&controls).unwrap();
        let events = duel.fire();
        let expected =
            [Signal::Sound(Sound::Hurt), Signal::DamageFrom(Angle::from_degrees(bearing))];
        assert_eq!(duel.show(&mut Feedback::new(duel.victim), &events, 0.0), expected);
        let mut feedback = Feedback::new(bystander);
        assert_eq!(duel.show(&mut feedback, &events, 0.0), []);
        assert_eq!(feedback.markers().count(), 0);
    }
}

#[test]
fn only_the_pellet_that_kills_sounds_like_a_kill_and_its_number_is_not_cut_to_the_health_left() {
    let mut duel = Duel::with("Triple");
    let (mut feedback, events) = (Feedback::new(duel.shooter), duel.fire());
    assert_eq!(
        sounds(&duel.show(&mut feedback, &events, 0.0)),
        [Sound::Hit, Sound::Hit, Sound::Kill]
    );
    assert_eq!(Vec::from_iter(feedback.pops().iter().map(|pop| pop.amount)), [40; 3]);
}

#[test]
fn missing_pawns_and_players_are_harmless() {
    let mut duel = Duel::with("Laser");
    let events = duel.fire();
    game::remove_pawn(&mut duel.range.edit(duel.victim)).unwrap();
    prowess_shooter::game::leave(&mut duel.range.world.sim(), duel.shooter).unwrap();
    let mut feedback = Feedback::new(duel.shooter);
    duel.show(&mut feedback, &events, 0.0);
    assert_eq!((feedback.pops().len(), feedback.reticle()), (1, None));
    assert_eq!(
        duel.show(&mut Feedback::new(duel.victim), &events, 0.0),
        [Signal::Sound(Sound::Hurt)]
    );
}

#[test]
fn markers_fade_and_are_cleared_by_a_later_hit_unless_it_comes_at_once() {
    let mut duel = Duel::with("Laser");
    let mut feedback = Feedback::new(duel.shooter);
    for (at, shots) in [(1.0, &[1][..]), (1.09, &[1, 2]), (1.2, &[3])] {
        let events = duel.fire();
        duel.show(&mut feedback, &events, at);
        assert_eq!(Vec::from_iter(feedback.markers().map(|marker| marker.shot)), shots);
    }
    let marker = feedback.markers().next().unwrap();
    assert_eq!((marker.opacity, marker.surface), (1.0, Some(duel.range.id("Surface.Flesh"))));
    assert!(marker.screen[0].abs() < 0.01 && (marker.screen[1] - 1.0).abs() < 0.05, "{marker:?}");
    duel.wait(&mut feedback, 1.5);
    assert!((feedback.markers().next().unwrap().opacity - 0.25).abs() < 1e-4);
    duel.wait(&mut feedback, 1.6);
    assert_eq!(feedback.markers().count(), 0);
}

#[test]
fn a_hit_on_a_teammate_gets_no_marker() {
    let mut duel = Duel::with("Laser");
    duel.range.edit(duel.victim).set_team(Team(0)).unwrap();
    let (mut feedback, (fired, shot)) = (Feedback::new(duel.shooter), duel.fire_unanswered());
    duel.show(&mut feedback, &fired, 0.0);
    assert_eq!((shot.hits().len(), feedback.provisional_markers().count()), (1, 0));
}

/// Reads as a [`Shot`].
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct EditedShot {
    id: u16,
    hits: Vec<prowess_shooter::weapons::Pellet>,
    ends: Vec<Vec3>,
}

impl MessageBody for EditedShot {
    const NAME: &'static str = Shot::NAME;
}

#[test]
fn a_verdict_leaves_out_replaced_hits_by_their_place_in_the_shot_even_if_one_was_off_screen() {
    let mut duel = Duel::with("Triple");
    let (mut feedback, (_, shot)) = (Feedback::new(duel.shooter), duel.fire_unanswered());
    let ends = vec![Vec3::NEG_X, Vec3::X, Vec3::X * 2.0];
    let mut shot = EditedShot { id: shot.id, hits: shot.hits().into(), ends };
    let fired = duel.message("Message.Shot.Fired", &shot);
    let frame = Frame::new(duel.range.world.view(), &fired, Time::ZERO);
    feedback.update(frame, |point| flat(point).filter(|_| point.x > 0.0));
    let place = |marker: HitMarker| (marker.pellet, marker.screen[0]);
    assert_eq!(Vec::from_iter(feedback.provisional_markers().map(place)), [(1, 1.0), (2, 2.0)]);
    assert_eq!(feedback.markers().count(), 0);

    shot.hits.remove(1);
    let verdict = duel.message("Message.Shot.Judged", &shot);
    for _ in 0..2 {
        duel.show(&mut feedback, &verdict, 0.2);
        assert_eq!(Vec::from_iter(feedback.markers().map(place)), [(2, 2.0)]);
        assert_eq!(feedback.provisional_markers().count(), 0);
    }
}

#[test]
fn verdicts_find_their_shots_across_the_wrap_and_unanswered_shots_expire() {
    let mut duel = Duel::with("Laser");
    let (mut feedback, (_, mut shot)) = (Feedback::new(duel.shooter), duel.fire_unanswered());
    for (channel, id) in [("Fired", u16::MAX), ("Fired", 0), ("Judged", 0)] {
        shot.id = id;
        let events = duel.message(&format!("Message.Shot.{channel}"), &shot);
        duel.show(&mut feedback, &events, 0.0);
    }
    assert_eq!(Vec::from_iter(feedback.markers().map(|marker| marker.shot)), [0]);
    assert_eq!(Vec::from_iter(feedback.provisional_markers().map(|it| it.shot)), [u16::MAX]);
    duel.wait(&mut feedback, 2.0);
    assert_eq!(feedback.provisional_markers().count(), 0);
}

#[test]
fn the_reticle_follows_the_spread_and_closes_for_a_steady_shot() {
    let mut range = Range::new();
    let player = range.player(0, [0.0; 3]);
    let reticle = |range: &Range| {
        let mut feedback = Feedback::new(player);
        feedback.update(Frame::new(range.world.view(), &Events::default(), Time::ZERO), flat);
        feedback.reticle().map(|reticle| (reticle.spread, reticle.is_perfectly_steady))
    };
    assert_eq!(reticle(&range), Some((7.25, false)));
    range.press(player, "Input.Aim");
    range.run_for(1.0);
    assert_eq!(reticle(&range), Some((0.0, true)));
    range.tap(player, "Input.Fire");
    let (spread, is_steady) = reticle(&range).unwrap();
    assert!((spread - 12.0 * 0.9 * 0.65).abs() < 0.02 && !is_steady, "{spread}");
}

#[test]
fn a_death_is_told_once_and_in_order_however_its_states_arrive() {
    let mut duel = Duel::with("Laser");
    let mut worlds = vec![duel.range.world.clone()];
    health::start_dying(&mut duel.range.edit(duel.victim)).unwrap();
    worlds.push(duel.range.world.clone());
    health::finish_death(&mut duel.range.edit(duel.victim)).unwrap();
    worlds.push(duel.range.world.clone());
    game::remove_pawn(&mut duel.range.edit(duel.victim)).unwrap();
    worlds.push(duel.range.world.clone());

    let [alive, dying, dead, gone] = [0, 1, 2, 3];
    let (none, both) = (&[][..], &[Life::Dying, Life::Dead][..]);
    for story in [
        [(alive, none), (dying, &[Life::Dying]), (dead, &[Life::Dead]), (gone, none)],
        [(alive, none), (dead, both), (dying, none), (dead, none)],
        [(dying, &[Life::Dying]), (alive, none), (dying, none), (gone, &[Life::Dead])],
        [(alive, none), (alive, none), (gone, both), (gone, none)],
    ] {
        let (mut feedback, events) = (Feedback::new(duel.shooter), Events::default());
        for (state, told) in story {
            let frame = Frame::new(worlds[state].view(), &events, Time::ZERO);
            assert_eq!(lives(feedback.update(frame, flat)), told, "{story:?}");
        }
    }

    let (mut feedback, events) = (Feedback::new(duel.shooter), Events::default());
    let pawn = worlds[alive].actor(duel.victim).unwrap().avatar().unwrap();
    let warnings = [dying, alive, alive, dying].map(|state| {
        let frame = Frame::new(worlds[state].view(), &events, Time::ZERO);
        feedback.update(frame, flat).contains(&Signal::StaleLife(pawn, Life::Alive))
    });
    assert_eq!(warnings, [false, true, false, false]);
}

/// Fires, and gives for each tick of the next second its signals and how many markers of each kind there are.
fn fire_from_client(
    session: &mut Session,
    client: prowess_net::ClientId,
    shooter: ActorId,
) -> Vec<(Vec<Signal>, [usize; 2])> {
    let fire = session.server().world().content().tag("Input.Fire").unwrap();
    session.client_mut(client).unwrap().submit(shooter, Input::Press(fire)).unwrap();
    let mut feedback = Feedback::new(shooter);
    let tick = |_| {
        session.step();
        let now = seconds(session.now().as_secs_f64());
        let client = session.client_mut(client).unwrap();
        let signals = feedback.update(Frame::of_client(client, now), flat).to_vec();
        client.clear_events();
        (signals, [feedback.provisional_markers().count(), feedback.markers().count()])
    };
    (0..60).map(tick).collect()
}

fn marker_stages(ticks: &[(Vec<Signal>, [usize; 2])]) -> Vec<[usize; 2]> {
    let mut stages = Vec::from_iter(ticks.iter().map(|tick| tick.1).skip_while(|it| *it == [0, 0]));
    stages.dedup();
    stages
}

#[test]
fn a_client_gets_provisional_markers_and_then_the_verdict_the_numbers_and_the_death() {
    let duel = Duel::with("Triple");
    let shooter = duel.shooter;
    let (mut session, client) = duel.over_a_network();
    let ticks = fire_from_client(&mut session, client, shooter);
    assert_eq!(marker_stages(&ticks), [[3, 0], [0, 3], [0, 0]]);

    let signals = Vec::from_iter(ticks.into_iter().flat_map(|tick| tick.0));
    let amounts = signals
        .iter()
        .filter_map(|it| if let Signal::Pop(pop) = it { Some(pop.amount) } else { None });
    assert_eq!(Vec::from_iter(amounts), [40; 3]);
    assert_eq!(sounds(&signals), [Sound::Hit, Sound::Hit, Sound::Kill]);
    assert_eq!(lives(&signals), [Life::Dying]);
}

#[test]
fn a_shot_that_the_server_refuses_loses_its_provisional_marker() {
    let duel = Duel::with("Laser");
    let (shooter, no_firing) = (duel.shooter, duel.range.id("Status.NoFiring"));
    let (mut session, client) = duel.over_a_network();
    session.server_mut().world_mut().actor_mut(shooter).unwrap().add_tag(no_firing).unwrap();
    let ticks = fire_from_client(&mut session, client, shooter);
    assert_eq!(marker_stages(&ticks), [[1, 0], [0, 0]]);
    assert!(ticks.iter().all(|(signals, _)| signals.is_empty()));
}
