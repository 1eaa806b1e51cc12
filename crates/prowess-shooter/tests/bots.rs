//! Bots, playing through inputs alone.

use std::sync::{Arc, LazyLock};

use prowess::*;
use prowess_net::{Server, Session};
use prowess_shooter::bot::{Bot, Navigation};
use prowess_shooter::game::{self, MatchOptions, MatchState, Outcome};
use prowess_shooter::items::{self, Inventory, QuickBar};
use prowess_shooter::movement::{self, Controls, Motion};
use prowess_shooter::pawns::{self, Controller, Life, Player};
use prowess_shooter::{Shooter, health, server_options};

struct Stage {
    content: Arc<Content>,
    mode: Def<game::Mode>,
    navigation: Navigation,
}

impl Stage {
    fn new(mode: &str, toml: &str) -> Self {
        let content = Shooter::new().stock_builder().load_str("test.toml", toml).build().unwrap();
        let mode = content.find(mode).unwrap();
        Self { navigation: Navigation::new(&content, mode).unwrap(), mode, content }
    }
}

/// A floor with a ledge 3 m up at one end, and a ramp to it along one side. The rifle is on the ledge,
/// and the shotgun on a pillar that nothing leads to.
const LEDGE: &str = r#"
[shooter.modes.Ledge]
experience = "TeamDeathmatch"
map = "Ledge"

[shooter.maps.Ledge]
blocks = [
  { min = [-10, -1, -10], max = [10, 0, 10] },
  { min = [4, 2.7, -10], max = [10, 3, 10] },
  { min = [-4, 0, 7], max = [4, 3, 10], rises = "+x" },
  { min = [-3, 0, -9], max = [-1, 5, -7] },
]
spawns = [{ at = [-2, 0, -5] }]
pads = [{ at = [7, 3, -7], item = "Rifle" }, { at = [-2, 5, -8], item = "Shotgun" }]
"#;

/// Bare ground, and a pawn whose `fire` is another tag and which has no other buttons.
const FIELD: &str = r#"
tags = ["Input.Zap"]
prowess.experiences.Zapping = { pawn = "Zapper", action_sets = ["Shooter"], actions = [{ to = "Actor.Match", ability_set = "Phases" }] }
prowess.pawns.Zapper = { body = "Zapper", ability_sets = ["Hero"], inputs = { fire = "Input.Zap" } }
ability_sets.Zapping.abilities = [{ ability = "FireOnce", input = "Input.Zap" }]

[shooter]
modes.Field = { experience = "TeamDeathmatch", map = "Field" }
modes.Zapping = { experience = "Zapping", map = "Field" }
bodies.Zapper = { starting_items = ["Zapper"] }

[shooter.items.Zapper]
stats = { "Ammo.Loaded" = 99 }
equipment = { ability_sets = ["Zapping"] }
ranged = { damage = 50, interval = 0.1 }

[shooter.maps.Field]
blocks = [{ min = [-15, -1, -15], max = [15, 0, 15] }]
spawns = [{ at = [0, 0, 5] }, { at = [0, 0, -5] }]
"#;

static OPEN: LazyLock<Stage> = LazyLock::new(|| Stage::new("Field", FIELD));
static YARD: LazyLock<Stage> = LazyLock::new(|| Stage::new("TeamDeathmatch", ""));

struct Game<'a> {
    stage: &'a Stage,
    world: World,
    bots: Vec<(ActorId, Bot)>,
    /// What the bots submitted before the last tick.
    inputs: Vec<Input>,
}

impl<'a> Game<'a> {
    /// A match to five kills, with no warm-up.
    fn new(stage: &'a Stage, bots: u64, seed: u64) -> Self {
        let mut world = World::new(stage.content.clone());
        let options = MatchOptions::new().with_warm_up(Time::ZERO).with_limits(Some(5), None);
        game::start(&mut world.sim(), stage.mode, options).unwrap();
        let mut join = || game::join(&mut world.sim(), Controller::Bot).unwrap();
        let bots = (0..bots).map(|number| (join(), Bot::new(seed * 100 + number))).collect();
        Self { stage, world, bots, inputs: Vec::new() }
    }

    fn step(&mut self) {
        self.inputs.clear();
        for (player, bot) in &mut self.bots {
            let earlier = self.inputs.len();
            bot.think(self.world.actor(*player).unwrap(), &self.stage.navigation, &mut self.inputs);
            for input in &self.inputs[earlier..] {
                self.world.actor_mut(*player).unwrap().submit(input.clone()).unwrap();
            }
        }
        self.world.step();
        assert_eq!(self.world.events().faults(), []);
    }

    /// Whether `is_done` came true within the time.
    fn run_until(&mut self, seconds: f64, mut is_done: impl FnMut(&Self) -> bool) -> bool {
        let end = self.world.now() + Time::from_seconds(seconds);
        while self.world.now() < end {
            self.step();
            if is_done(self) {
                return true;
            }
        }
        false
    }

    fn player(&self, number: usize) -> ActorRef<'_> {
        self.world.actor(self.bots[number].0).unwrap()
    }

    fn edit(&mut self, player: ActorId) -> ActorMut<'_> {
        self.world.actor_mut(player).unwrap()
    }

    /// Adds a player that does nothing, to the smallest team.
    fn add_dummy(&mut self) -> ActorId {
        game::join(&mut self.world.sim(), Controller::Bot).unwrap()
    }

    /// Lets the spawn effects wear off while the bots do nothing.
    fn settle(&mut self) {
        while self.world.now() < Time::from_seconds(3.5) {
            self.world.step();
        }
    }

    /// Gives the first bot more guns, and leaves the pistol in its hands.
    fn arm(&mut self, guns: &[&str]) {
        for (slot, gun) in (1..).zip(guns) {
            let gun = self.id(gun);
            let mut player = self.edit(self.bots[0].0);
            let item = items::add_item(&mut player, gun).unwrap();
            items::put_in_slot(&mut player, slot, item).unwrap();
        }
    }

    fn pressed(&self, input: &str) -> bool {
        self.inputs.contains(&Input::Press(self.id(input)))
    }

    fn released(&self, input: &str) -> bool {
        self.inputs.contains(&Input::Release(self.id(input)))
    }

    fn id<T: Named>(&self, name: &str) -> T {
        self.stage.content.find(name).unwrap()
    }

    fn has(&self, item: &str) -> bool {
        self.player(0).get::<Inventory>().unwrap().of_kind(self.id(item)).next().is_some()
    }

    fn outcome(&self) -> Option<Outcome> {
        MatchState::of(self.world.view()).unwrap().outcome
    }
}

#[test]
fn a_bot_picks_up_a_rifle() {
    assert!(Game::new(&YARD, 1, 1).run_until(10.0, |game| game.has("Rifle")));
}

#[test]
fn four_bots_play_to_a_winner_and_none_gets_stuck() {
    let mut game = Game::new(&YARD, 4, 1);
    let mut last_moves = [(Vec3::ZERO, Time::ZERO); 4];
    game.run_until(120.0, |game| {
        let now = game.world.now();
        for (number, (place, since)) in last_moves.iter_mut().enumerate() {
            let player = game.player(number);
            let feet = Motion::of(player).map_or(Vec3::ZERO, |motion| motion.position);
            if pawns::life(player) != Some(Life::Alive) || feet.distance(*place) > 1.0 {
                (*place, *since) = (feet, now);
            }
            // A new pawn cannot move for its first two seconds.
            assert!((now - *since).seconds() < 4.0, "bot {number} is stuck at {feet}");
        }
        game.outcome().is_some()
    });
    assert!(matches!(game.outcome(), Some(Outcome::Victory(_))), "{:?}", game.outcome());
}

#[test]
fn the_seed_alone_decides_how_a_match_goes() {
    let checksum = |seed| {
        let mut game = Game::new(&YARD, 4, seed);
        game.run_until(10.0, |_| false);
        game.world.checksum()
    };
    let first = checksum(1);
    assert_eq!(first, checksum(1));
    assert_ne!(first, checksum(2));
}

#[test]
fn a_bot_climbs_to_a_pad_and_gives_up_on_one_that_it_cannot_reach() {
    let stage = Stage::new("Ledge", LEDGE);
    let mut game = Game::new(&stage, 1, 1);
    assert!(game.run_until(20.0, |game| game.has("Rifle")));
    assert!(!game.has("Shotgun"));
    assert_eq!(game.player(0).get::<Player>().unwrap().deaths, 0);
}

#[test]
fn a_hurt_bot_goes_for_health() {
    let mut game = Game::new(&YARD, 1, 1);
    game.settle();
    let health = game.id("Health");
    game.edit(game.bots[0].0).set_base(health, 20.0).unwrap();
    assert!(game.run_until(7.0, |game| game.player(0).attribute(health) > Some(20.0)));
}

#[test]
fn a_bot_holds_its_fire_at_allies_and_the_immune() {
    let mut game = Game::new(&OPEN, 1, 1);
    let (enemy, _ally) = (game.add_dummy(), game.add_dummy());
    game.settle();
    let immune = game.id("Status.Immune");
    game.edit(enemy).add_tag(immune).unwrap();
    assert!(!game.run_until(5.0, |game| game.pressed("Input.Fire")));

    game.edit(enemy).remove_tag(immune).unwrap();
    assert!(!game.run_until(0.15, |game| game.pressed("Input.Fire")), "it needs time to react");
    assert!(game.run_until(2.0, |game| game.pressed("Input.Fire")));
    assert!(game.released("Input.Fire"), "a pistol is tapped");
}

#[test]
fn a_bot_holds_its_fire_until_it_has_come_round_a_wall() {
    let mut game = Game::new(&YARD, 1, 1);
    let (bot, enemy) = (game.bots[0].0, game.add_dummy());
    game.settle();
    game.arm(&["Rifle", "Shotgun"]);
    // The screen between them reaches from -6 to 6 along Z.
    movement::teleport(&mut game.edit(bot), Vec3::new(-22.0, 0.0, 0.0)).unwrap();
    movement::teleport(&mut game.edit(enemy), Vec3::new(-19.0, 0.0, 0.0)).unwrap();
    assert!(game.run_until(6.0, |game| game.pressed("Input.Fire")));
    assert!(Motion::of(game.player(0)).unwrap().position.x > -21.0);
}

#[test]
fn a_bot_takes_the_shotgun_up_close_and_the_rifle_from_afar() {
    for (apart, gun) in [(3.0, "Shotgun"), (25.0, "Rifle")] {
        let mut game = Game::new(&OPEN, 1, 1);
        let (bot, enemy) = (game.bots[0].0, game.add_dummy());
        game.settle();
        game.arm(&["Rifle", "Shotgun"]);
        for _ in 0..60 {
            movement::teleport(&mut game.edit(bot), Vec3::Z * apart / 2.0).unwrap();
            movement::teleport(&mut game.edit(enemy), Vec3::Z * apart / -2.0).unwrap();
            let health = game.id("Health");
            game.edit(enemy).set_base(health, 100.0).unwrap();
            game.step();
        }
        assert_eq!(QuickBar::active_item(game.player(0)).unwrap().def(), game.id(gun));
    }
}

#[test]
fn a_bot_lets_go_when_it_dies_and_fights_on_after_it_respawns() {
    let mut game = Game::new(&OPEN, 1, 1);
    game.add_dummy();
    game.settle();
    game.arm(&["Rifle"]);
    assert!(game.run_until(3.0, |game| game.pressed("Input.Fire") && !game.released("Input.Fire")));

    health::self_destruct(&mut game.edit(game.bots[0].0), None).unwrap();
    assert!(game.run_until(0.05, |game| game.released("Input.Fire")));
    assert!(!game.run_until(4.0, |game| !game.inputs.is_empty()), "the dead send nothing");
    assert_eq!(game.player(0).get::<Controls>().unwrap().movement(), Vec3::ZERO);
    assert!(game.run_until(20.0, |game| game.player(0).get::<Player>().unwrap().kills > 0));
}

#[test]
fn a_bot_uses_the_buttons_that_its_pawn_data_names() {
    let stage = Stage::new("Zapping", FIELD);
    let mut game = Game::new(&stage, 1, 1);
    game.add_dummy();
    assert!(game.run_until(5.0, |game| game.player(0).get::<Player>().unwrap().kills > 0));
}

#[test]
fn bots_on_distant_clients_find_and_eliminate_each_other() {
    let Game { world, bots, .. } = Game::new(&YARD, 2, 1);
    let mut session = Session::new(Server::new(world, server_options()));
    let mut seats = Vec::from_iter(bots.into_iter().map(|(player, bot)| {
        let client = session.join("rtt=150".parse().unwrap());
        session.server_mut().set_controller(player, client).unwrap();
        (client, player, bot)
    }));
    let mut inputs = Vec::new();
    let scores =
        |session: &Session| MatchState::of(session.server().world().view()).unwrap().scores.clone();
    while scores(&session).iter().sum::<u32>() < 3 {
        assert!(session.now().as_secs() < 90, "{:?}", scores(&session));
        session.step_with(
            |id, client| {
                let (_, player, bot) = seats.iter_mut().find(|seat| seat.0 == id).unwrap();
                while client.is_tick_due() {
                    if let Ok(actor) = client.world().actor(*player) {
                        bot.think(actor, &YARD.navigation, &mut inputs);
                    }
                    inputs.drain(..).for_each(|input| client.submit(*player, input).unwrap());
                    client.step_with(|_| ());
                }
                assert_eq!(client.events().faults(), []);
            },
            |_| (),
        );
        assert_eq!(session.server().events().faults(), []);
    }
}

#[test]
fn a_bot_drops_off_the_deck_to_reach_an_enemy_beneath_it() {
    let mut game = Game::new(&YARD, 1, 1);
    let (bot, enemy) = (game.bots[0].0, game.add_dummy());
    game.settle();
    game.arm(&["Rifle", "Shotgun"]);
    movement::teleport(&mut game.edit(bot), Vec3::new(2.5, 3.0, 6.5)).unwrap();
    movement::teleport(&mut game.edit(enemy), Vec3::new(2.5, 0.0, 6.5)).unwrap();
    assert!(game.run_until(2.5, |game| game.pressed("Input.Fire")));
}
