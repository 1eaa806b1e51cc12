//! Enemies that a player can neither see nor hear.

use prowess::*;
use prowess_net::{ClientId, Server, Session};
use prowess_shooter::game::{self, MatchOptions};
use prowess_shooter::geometry::scenery;
use prowess_shooter::items::{Pad, QuickBar};
use prowess_shooter::movement::{self, Controls};
use prowess_shooter::pawns::{Controller, Player};
use prowess_shooter::{Shooter, server_options};

/// A wall runs along X from -40 to 20, between the two players.
const WALLED: &str = r#"
shooter.modes.Walled = { extends = "TeamDeathmatch", map = "Walled" }
shooter.maps.Walled.blocks = [{ min = [-99, -1, -99], max = [99, 0, 99] }, { min = [-40, 0, -1], max = [20, 9, 1] }]
shooter.maps.Walled.pads = [{ at = [-20, 0, -10], item = "Rifle" }]
"#;

struct Yard {
    session: Session,
    client: ClientId,
    own: ActorId,
    enemy: ActorId,
}

impl Yard {
    fn new() -> Self {
        Self::with("")
    }

    fn with(more: &str) -> Self {
        let text = [WALLED, more].concat();
        let content =
            Shooter::new().stock_builder().load_str("walled.toml", &text).build().unwrap();
        let mut world = World::new(content.clone());
        let options = MatchOptions::new().with_warm_up(Time::ZERO);
        game::start(&mut world.sim(), content.find("Walled").unwrap(), options).unwrap();
        let [own, enemy] = [10.0, -10.0].map(|z| {
            let player = game::join(&mut world.sim(), Controller::Bot).unwrap();
            (0..200).for_each(|_| world.step());
            movement::teleport(&mut world.actor_mut(player).unwrap(), Vec3::Z * z).unwrap();
            player
        });
        let mut session = Session::new(Server::new(world, server_options()));
        let client = session.join("rtt=150".parse().unwrap());
        session.server_mut().set_controller(own, client).unwrap();
        (0..120).for_each(|_| session.step());
        Self { session, client, own, enemy }
    }

    fn enemy(&mut self) -> ActorMut<'_> {
        self.session.server_mut().world_mut().actor_mut(self.enemy).unwrap()
    }

    fn tap(&mut self, button: &str) {
        let button = self.session.server().world().content().tag(button).unwrap();
        for input in [Input::Press(button), Input::Release(button)] {
            self.enemy().submit(input).unwrap();
        }
    }

    fn truth(&self) -> ActorRef<'_> {
        self.session.server().world().actor(self.enemy).unwrap()
    }

    fn shown(&self) -> &World {
        self.session.client(self.client).unwrap().world()
    }

    fn shows_the_pawn(&self) -> bool {
        self.shown().actor(self.truth().avatar().unwrap()).is_ok()
    }
}

#[test]
fn a_clients_bytes_are_the_same_whatever_a_hidden_enemy_does() {
    let bytes = |is_busy: bool| {
        let mut yard = Yard::new();
        yard.session.take_sent();
        for (tick, button) in
            (0..300).zip(["Input.Crouch", "Input.Jump", "Input.Melee"].iter().cycle())
        {
            if is_busy && tick % 20 == 0 {
                yard.enemy().submit_typed(&Controls::new().moving(Vec3::NEG_X / 2.0)).unwrap();
                yard.tap(button);
                let blow = Spec::new(yard.shown().content().find("Damage").unwrap());
                yard.enemy().apply(&blow).unwrap();
            }
            yard.session.step();
        }
        assert_eq!(yard.truth().position().unwrap().x < -3.0, is_busy);
        assert!(!yard.shows_the_pawn());
        let outline = yard.shown().actor(yard.enemy).unwrap();
        assert_eq!(outline.get::<Player>(), yard.truth().get::<Player>());
        yard.session.take_sent()
    };
    assert!(bytes(false) == bytes(true));
}

#[test]
fn a_clients_bytes_do_not_tell_that_a_hidden_enemy_took_a_gun_from_a_pad() {
    let bytes = |x: f32| {
        let mut yard = Yard::new();
        yard.session.take_sent();
        movement::teleport(&mut yard.enemy(), Vec3::new(x, 0.0, -10.0)).unwrap();
        (0..60).for_each(|_| yard.session.step());
        let guns = yard.truth().get::<QuickBar>().unwrap().slots().iter().flatten().count();
        (guns, yard.session.take_sent())
    };
    let [(with_one, missed), (with_two, taken)] = [-10.0, -20.0].map(bytes);
    assert_eq!([with_one, with_two], [1, 2]);
    assert!(missed == taken);
}

#[test]
fn a_pad_that_was_taken_out_of_sight_is_empty_once_it_is_seen() {
    let mut yard = Yard::new();
    movement::teleport(&mut yard.enemy(), Vec3::new(-20.0, 0.0, -10.0)).unwrap();
    for (z, is_stocked) in [(10.0, true), (-20.0, false)] {
        let mut own = yard.session.server_mut().world_mut().actor_mut(yard.own).unwrap();
        movement::teleport(&mut own, Vec3::Z * z).unwrap();
        (0..40).for_each(|_| yard.session.step());
        let (_, pad) = yard.shown().view().with::<Pad>().next().unwrap();
        assert_eq!(pad.is_stocked(yard.shown().now()), is_stocked);
    }
}

#[test]
fn a_clients_bytes_do_not_tell_where_a_hidden_enemy_respawned() {
    let bytes = |x: f32| {
        let mut yard = Yard::with(&format!(
            "shooter.maps.Walled.spawns = [{{ at = [-15, 0, -10] }}, {{ at = [{x}, 0, -12] }}]"
        ));
        yard.session.take_sent();
        game::reset_player(&mut yard.enemy()).unwrap();
        (0..60).for_each(|_| yard.session.step());
        (yard.truth().position().unwrap().z, yard.session.take_sent())
    };
    // It takes the point that is farthest from its enemy.
    let [(first, at_first), (second, at_second)] = [0.0, -20.0].map(bytes);
    assert_eq!([first, second], [-10.0, -12.0]);
    assert!(at_first == at_second);
}

#[test]
fn an_enemy_is_sent_while_its_shots_are_heard() {
    let mut yard = Yard::new();
    yard.tap("Input.Fire");
    (0..20).for_each(|_| yard.session.step());
    assert!(yard.shows_the_pawn());
    (0..120).for_each(|_| yard.session.step());
    assert!(!yard.shows_the_pawn());
}

#[test]
fn an_enemy_has_arrived_before_either_player_runs_or_dashes_round_the_corner() {
    for (runs_itself, dashes_at) in (0..12).map(|at| (at % 2 == 0, 24.0 + 2.5 * at as f32)) {
        let (mut yard, run) = (Yard::new(), Controls::new().moving(Vec3::X));
        match runs_itself {
            true => {
                yard.session.client_mut(yard.client).unwrap().submit_typed(yard.own, &run).unwrap()
            }
            false => yard.enemy().submit_typed(&run).unwrap(),
        }
        let dash = yard.shown().content().tag("Input.Dash").unwrap();
        let mut has_dashed = false;
        loop {
            yard.session.step();
            let eye = yard.shown().actor(yard.own).unwrap().position().unwrap();
            let head = yard.truth().position().unwrap();
            if scenery(yard.shown().view()).trace(eye, head).is_none() {
                break;
            }
            if eye.x.max(head.x) > dashes_at && !std::mem::replace(&mut has_dashed, true) {
                match runs_itself {
                    true => yard
                        .session
                        .client_mut(yard.client)
                        .unwrap()
                        .submit(yard.own, Input::Press(dash))
                        .unwrap(),
                    false => yard.tap("Input.Dash"),
                }
            }
        }
        assert!(yard.shows_the_pawn(), "runs itself: {runs_itself}, dashes at {dashes_at}");
    }
}
