//! A firing range: the stock content on flat ground, with no match.

#![allow(dead_code, reason = "each test binary uses a different part")]

use prowess::*;
use prowess_shooter::game;
use prowess_shooter::movement::{Angle, Controls};
use prowess_shooter::pawns::Controller;
use prowess_shooter::*;

pub struct Range {
    pub world: World,
}

impl Range {
    pub fn new() -> Self {
        Self::with("", WorldOptions::new())
    }

    /// `toml` is added to the stock content.
    #[track_caller]
    pub fn with(toml: &str, options: WorldOptions) -> Self {
        let content = Shooter::new().stock_builder().load_str("test.toml", toml).build().unwrap();
        Self { world: World::with_options(content, options) }
    }

    #[track_caller]
    pub fn id<T: Named>(&self, name: &str) -> T {
        self.world.content().find(name).unwrap()
    }

    /// A bot facing negative Z, without the effects that a new pawn has.
    pub fn player(&mut self, team: u32, at: [f32; 3]) -> ActorId {
        let experience = self.id("TeamDeathmatch");
        let spawn_effects = ["SpawnImmunity", "SpawnLock"].map(|name| self.id::<EffectId>(name));
        let mut player = self.world.spawn();
        player.set_team(Team(team)).unwrap();
        game::enrol(&mut player, experience, Controller::Bot).unwrap();
        game::spawn_pawn(&mut player, at.into(), Angle::default()).unwrap();
        player.remove_effects_where(None, |spec| spawn_effects.contains(&spec.effect())).unwrap();
        player.id()
    }

    #[track_caller]
    pub fn actor(&self, actor: ActorId) -> ActorRef<'_> {
        self.world.actor(actor).unwrap()
    }

    #[track_caller]
    pub fn edit(&mut self, actor: ActorId) -> ActorMut<'_> {
        self.world.actor_mut(actor).unwrap()
    }

    pub fn health(&self, player: ActorId) -> f64 {
        self.actor(player).attribute(self.id("Health")).unwrap()
    }

    pub fn aim_at(&mut self, player: ActorId, point: [f32; 3]) {
        let from = weapons::muzzle(self.actor(player)).unwrap();
        self.edit(player).submit_typed(&Controls::new().looking(Vec3::from(point) - from)).unwrap();
    }

    pub fn press(&mut self, player: ActorId, input: &str) {
        let input = self.id(input);
        self.edit(player).press(input).unwrap();
    }

    pub fn release(&mut self, player: ActorId, input: &str) {
        let input = self.id(input);
        self.edit(player).release(input).unwrap();
    }

    /// Presses and releases, then runs the tick that sees it.
    #[track_caller]
    pub fn tap(&mut self, player: ActorId, input: &str) {
        self.press(player, input);
        self.release(player, input);
        self.step();
    }

    /// Fails on any fault.
    #[track_caller]
    pub fn step(&mut self) {
        self.world.step();
        assert_eq!(self.world.events().faults(), []);
    }

    #[track_caller]
    pub fn run_for(&mut self, seconds: f64) {
        let end = self.world.now() + Time::from_seconds(seconds);
        while self.world.now() < end {
            self.step();
        }
    }
}
