//! Bots, playing offline through inputs alone.

use std::sync::{Arc, LazyLock};

use prowess::*;
use prowess_shooter::Shooter;
use prowess_shooter::bot::{Bot, Navigation};
use prowess_shooter::game::{self, MatchOptions, MatchState, Outcome};
use prowess_shooter::items::Inventory;
use prowess_shooter::movement::Motion;
use prowess_shooter::pawns::{self, Controller, Life};

struct Stage {
    content: Arc<Content>,
    mode: Def<game::Mode>,
    navigation: Navigation,
}

impl Stage {
    fn new(mode: &str, toml: &str) -> Self {
        let content = Shooter::new().with_stock().load_str("test.toml", toml).build().unwrap();
        let mode = content.find(mode).unwrap();
        Self { navigation: Navigation::new(&content, mode).unwrap(), mode, content }
    }
}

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
