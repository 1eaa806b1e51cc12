//! The firing range, with a record of what happened on it.

use std::ops::{Deref, DerefMut};

use prowess::*;
use prowess_shooter::game::{self, MatchOptions, MatchState};
use prowess_shooter::items::{self, ItemId, QuickBar};
use prowess_shooter::movement::{self, Controls, Motion};
use prowess_shooter::pawns::{self, Controller, Life};
use prowess_shooter::weapons::{Handling, WeaponState};

use crate::support::Range;

/// Heights on a standing pawn.
pub const CHEST: f32 = 0.75;
pub const HEAD: f32 = 1.65;
pub const FLOOR: &str = "{ min = [-99, -1, -99], max = [99, 0, 99] }";

pub struct Rig {
    range: Range,
    pub cues: Vec<Cue>,
    pub messages: Vec<Message>,
}

impl Deref for Rig {
    type Target = Range;

    fn deref(&self) -> &Range {
        &self.range
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Range {
        &mut self.range
    }
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// Seeded numbers, from the stream of an actor in a world of its own.
pub fn dice(seed: u64) -> impl FnMut(f32, f32) -> f32 {
    let content = Content::builder().build().unwrap();
    let mut world = World::with_options(content, WorldOptions::new().with_seed(seed));
    let actor = world.spawn().id();
    move |low, high| low + (high - low) * world.actor_mut(actor).unwrap().random().unwrap() as f32
}

/// A map and a mode called `name`.
pub fn arena(name: &str, map: &str) -> String {
    format!(
        "[shooter.modes.{name}]\nextends = 'TeamDeathmatch'\nmap = '{name}'\n\
         [shooter.maps.{name}]\n{map}\n"
    )
}

impl Rig {
    pub fn new() -> Self {
        Self::with("")
    }

    #[track_caller]
    pub fn with(toml: &str) -> Self {
        Self::at_rate(toml, 60)
    }

    #[track_caller]
    pub fn at_rate(toml: &str, per_second: u32) -> Self {
        let options = WorldOptions::new().with_tick_rate(TickRate::new(per_second).unwrap());
        Self::of(Range::with(toml, options).world)
    }

    pub fn of(world: World) -> Self {
        Self { range: Range { world }, cues: Vec::new(), messages: Vec::new() }
    }

    /// A game under way on a map with these keys.
    #[track_caller]
    pub fn on_map(map: &str) -> Self {
        Self::with(&arena("Test", map)).playing("Test")
    }

    /// A game under way among these blocks, on a floor.
    #[track_caller]
    pub fn among(blocks: &str) -> Self {
        Self::on_map(&format!("blocks = [{FLOOR}, {blocks}]"))
    }

    pub fn playing(self, mode: &str) -> Self {
        self.started(mode, MatchOptions::new().with_warm_up(Time::ZERO))
    }

    pub fn started(mut self, mode: &str, options: MatchOptions) -> Self {
        let mode = self.id(mode);
        game::start(&mut self.world.sim(), mode, options).unwrap();
        self
    }

    /// A player that has joined the match and has its pawn.
    pub fn join(&mut self) -> ActorId {
        let player = game::join(&mut self.world.sim(), Controller::Bot).unwrap();
        self.step();
        player
    }

    fn record(&mut self) {
        let events = self.range.world.events();
        assert_eq!(events.faults(), []);
        self.cues.extend_from_slice(events.cues());
        self.messages.extend_from_slice(events.messages());
        self.world.clear_events();
    }

    pub fn step(&mut self) {
        self.record();
        self.world.step();
        self.record();
    }

    pub fn run_for(&mut self, seconds: f64) {
        let end = self.world.now() + Time::from_seconds(seconds);
        while self.world.now() < end {
            self.step();
        }
    }

    /// How long it takes for `is_done` to hold.
    #[track_caller]
    pub fn time_until(&mut self, is_done: impl Fn(&Self) -> bool) -> f64 {
        let start = self.world.now();
        while !is_done(self) {
            self.step();
            assert!(self.world.now() - start < Time::from_seconds(40.0), "it never happened");
        }
        (self.world.now() - start).seconds()
    }

    pub fn tap(&mut self, player: ActorId, input: &str) {
        self.press(player, input);
        self.release(player, input);
        self.step();
    }

    pub fn steer(&mut self, player: ActorId, direction: Vec3) {
        self.edit(player).submit_typed(&Controls::new().moving(direction)).unwrap();
    }

    pub fn teleport(&mut self, player: ActorId, to: [f32; 3]) {
        movement::teleport(&mut self.edit(player), to.into()).unwrap();
    }

    /// Puts a new item in the first free slot, and selects it.
    pub fn arm(&mut self, player: ActorId, item: &str) -> ItemId {
        let (def, slot) = (self.id(item), self.bar(player).free_slot().unwrap());
        let mut player = self.edit(player);
        let item = items::add_item(&mut player, def).unwrap();
        items::put_in_slot(&mut player, slot, item).unwrap();
        items::select_slot(&mut player, slot).unwrap();
        item
    }

    /// Aims until the gun has no spread, and fires once.
    pub fn snipe(&mut self, player: ActorId, at: [f32; 3]) {
        self.aim_at(player, at);
        self.press(player, "Input.Aim");
        self.time_until(|rig| rig.gun(player).is_perfectly_steady);
        self.tap(player, "Input.Fire");
    }

    pub fn hurt(&mut self, attacker: ActorId, victim: ActorId, amount: f64) {
        let spec = Spec::new(self.id("DamageByCaller")).with_caller(self.id("Data.Amount"), amount);
        let spec = self.actor(attacker).spec(spec).unwrap();
        self.edit(victim).apply(&spec).unwrap();
        self.record();
    }

    pub fn set_ammo(&mut self, player: ActorId, loaded: u32, spare: u32) {
        let item = QuickBar::active_item(self.actor(player)).unwrap().id();
        for (stat, count) in [(self.id("Ammo.Loaded"), loaded), (self.id("Ammo.Spare"), spare)] {
            items::edit_item(&mut self.edit(player), item, |item| {
                item.remove_stat(stat, u32::MAX);
                item.add_stat(stat, count);
            })
            .unwrap();
        }
    }

    /// Loaded and spare.
    pub fn ammo(&self, player: ActorId) -> [u32; 2] {
        let item = QuickBar::active_item(self.actor(player)).unwrap();
        ["Ammo.Loaded", "Ammo.Spare"].map(|stat| item.stat(self.id(stat)))
    }

    pub fn bar(&self, player: ActorId) -> QuickBar {
        *self.actor(player).get().unwrap()
    }

    pub fn gun(&self, player: ActorId) -> Handling {
        Handling::of(self.actor(player)).unwrap().0
    }

    pub fn shots(&self, player: ActorId) -> u16 {
        self.actor(player).get::<WeaponState>().unwrap().shots
    }

    pub fn motion(&self, player: ActorId) -> Motion {
        *Motion::of(self.actor(player)).unwrap()
    }

    pub fn place(&self, player: ActorId) -> Vec3 {
        self.motion(player).position
    }

    pub fn life(&self, player: ActorId) -> Option<Life> {
        pawns::life(self.actor(player))
    }

    pub fn has(&self, player: ActorId, tag: &str) -> bool {
        self.actor(player).has_tag(self.id(tag))
    }

    pub fn is_running(&self, player: ActorId, ability: &str) -> bool {
        self.actor(player).is_active(self.id::<AbilityId>(ability))
    }

    pub fn state(&self) -> &MatchState {
        MatchState::of(self.world.view()).unwrap()
    }

    pub fn cues_of(&self, tag: &str) -> Vec<&Cue> {
        self.cues.iter().filter(|cue| cue.tag == self.id(tag)).collect()
    }

    pub fn heard<T: MessageBody>(&self, channel: &str) -> Vec<T> {
        let messages = self.messages.iter().filter(|message| message.channel() == self.id(channel));
        messages.map(|message| message.body().unwrap()).collect()
    }
}
