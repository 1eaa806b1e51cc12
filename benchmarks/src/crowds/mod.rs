//! The same crowd of actors, and the same work on it, as each entrant does them.

#[cfg(feature = "bevy")]
mod engine;
mod floor;
mod library;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

pub use library::Library;

use crate::scene::Scene;

pub const ACTORS: usize = 10_000;
pub const TICKS_PER_SECOND: usize = 60;

// Prowess reads these from its content. The other entrants and the checks read them here.
/// What Health, MaxHealth and Mana start at.
pub const FULL: f64 = 1_000_000.0;
/// What the other six attributes start at.
pub const USUAL: f64 = 10.0;
pub const DAMAGE: f64 = 7.0;
/// Timed modifiers on each actor. Each adds 1 to Armor.
pub const BLESSINGS: usize = 8;
/// Health lost each second.
pub const POISON: f64 = 3.0;
/// Mana gained each second.
pub const MEDITATION: f64 = 2.0;
/// What a timed modifier multiplies Speed by.
pub const HASTE: f64 = 1.5;
/// How long the timed modifiers last.
pub const LIFETIME_SECONDS: u32 = 3_600;

pub fn strike_damage(attacker_power: f64) -> f64 {
    2.0 * attacker_power + 5.0
}

pub fn slash_damage(attacker_power: f64, victim_armor: f64) -> f64 {
    attacker_power * 100.0 / (100.0 + victim_armor)
}

/// The attributes that some work changes or reads. The first six, Agility, Focus and Luck make nine.
#[derive(Clone, Copy, Debug)]
pub enum Stat {
    Health,
    MaxHealth,
    Mana,
    Power,
    Armor,
    Speed,
    /// Only after [`Crowd::add_shields`].
    Shield,
}

impl Stat {
    pub fn name(self) -> &'static str {
        ["Health", "MaxHealth", "Mana", "Power", "Armor", "Speed", "Shield"][self as usize]
    }
}

/// What an event said of an attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub old: f64,
    pub new: f64,
}

/// The cues and gameplay events of some hits.
#[derive(Default)]
pub struct Feedback {
    pub cues: usize,
    /// The damage that each gameplay event reported, in the order of the victims.
    pub amounts: Vec<f64>,
}

/// Actors are numbered from 0. Each change of Health or Mana sends an event, and Health is kept
/// between 0 and MaxHealth.
pub trait Crowd {
    /// Takes [`DAMAGE`] from everyone's Health.
    fn hit_all(&mut self) -> Result<()>;

    /// The same, and returns its events in the order of the actors.
    fn hit_all_and_listen(&mut self) -> Result<Vec<Change>>;

    /// Deals [`strike_damage`] to everyone. The last actor attacks the first, and so on inwards.
    fn strike_all(&mut self) -> Result<()>;

    fn add_shields(&mut self) -> Result<()>;

    /// Deals [`slash_damage`] between the same pairs, to Shield and then to Health. Each hit also
    /// sends a cue and a gameplay event.
    fn slash_all(&mut self) -> Result<()>;

    fn slash_all_and_listen(&mut self) -> Result<Feedback>;

    /// Gives everyone the [`BLESSINGS`], [`POISON`] and [`MEDITATION`], with all periods in step.
    fn add_effects(&mut self) -> Result<()>;

    /// Runs one sixtieth of a second.
    fn step(&mut self);

    /// Gives everyone [`HASTE`] and takes it away. Returns the sums of Speed with it and after it.
    fn cycle_haste(&mut self) -> Result<[f64; 2]>;

    fn get(&self, actor: usize, stat: Stat) -> Result<f64>;

    fn set(&mut self, actor: usize, stat: Stat, base: f64) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entrant {
    Floor,
    Prowess,
    #[cfg(feature = "bevy")]
    Plugin,
    #[cfg(feature = "bevy")]
    Gauge,
    #[cfg(feature = "bevy")]
    Alchemy,
    #[cfg(feature = "bevy")]
    GaugeDirect,
}

#[derive(PartialEq)]
pub enum Side {
    Ours,
    Peer,
    /// Shown for scale, and nobody's rival.
    Reference,
}

impl Entrant {
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "Hand-written",
            Self::Prowess => "Prowess",
            #[cfg(feature = "bevy")]
            Self::Plugin => "bevy_prowess",
            #[cfg(feature = "bevy")]
            Self::Gauge => "gauge",
            #[cfg(feature = "bevy")]
            Self::Alchemy => "alchemy",
            #[cfg(feature = "bevy")]
            Self::GaugeDirect => "gauge, direct",
        }
    }

    pub fn side(self) -> Side {
        match self {
            Self::Floor => Side::Reference,
            Self::Prowess => Side::Ours,
            #[cfg(feature = "bevy")]
            Self::Plugin => Side::Ours,
            #[cfg(feature = "bevy")]
            Self::Gauge | Self::Alchemy => Side::Peer,
            #[cfg(feature = "bevy")]
            Self::GaugeDirect => Side::Reference,
        }
    }

    pub fn enter(self, actors: usize) -> Result<Entry> {
        let crowd: Box<dyn Crowd> = match self {
            Self::Floor => Box::new(floor::Floor::new(actors)),
            Self::Prowess => Box::new(Library::new(actors)?),
            #[cfg(feature = "bevy")]
            Self::Plugin => Box::new(engine::Plugged::new(actors)?),
            #[cfg(feature = "bevy")]
            Self::Gauge => Box::new(engine::Gauge::new(actors, engine::Route::Instant)?),
            #[cfg(feature = "bevy")]
            Self::Alchemy => Box::new(engine::Alchemy::new(actors)),
            #[cfg(feature = "bevy")]
            Self::GaugeDirect => Box::new(engine::Gauge::new(actors, engine::Route::Direct)?),
        };
        Ok(Entry { entrant: self, actors, crowd })
    }
}

/// An entrant with its crowd.
pub struct Entry {
    pub entrant: Entrant,
    pub actors: usize,
    pub crowd: Box<dyn Crowd>,
}

impl From<Scene> for Entry {
    fn from(scene: Scene) -> Self {
        Self {
            entrant: Entrant::Prowess,
            actors: scene.actors.len(),
            crowd: Box::new(Library(scene)),
        }
    }
}

impl Entry {
    /// Fails unless each actor has the value that `expected` gives for its number.
    pub fn expect(&self, stat: Stat, expected: impl Fn(usize) -> f64) -> Result<()> {
        let check = |actor| {
            let (found, expected) = (self.crowd.get(actor, stat)?, expected(actor));
            ensure!(found == expected, "{stat:?} of actor {actor} is {found}, not {expected}");
            Ok(())
        };
        (0..self.actors).try_for_each(check).context(self.entrant.name())
    }
}
