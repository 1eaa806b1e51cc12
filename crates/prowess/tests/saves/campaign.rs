//! A hero half a second into a cast, with one of everything that a save holds.

use std::sync::Arc;

use prowess::save::{Lost, Migration, Save};
use prowess::*;
use serde::{Deserialize, Serialize};

use crate::support::Game;

const CONTENT: &str = include_str!("campaign.toml");
pub const HERO: ActorId = ActorId::from_bits(1).unwrap();
pub const FOE: ActorId = ActorId::from_bits(2).unwrap();

pub struct Loot;

impl Definition for Loot {
    const NOUN: &'static str = "piece of loot";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bag {
    pub gold: u32,
    pub loot: Vec<Def<Loot>>,
    pub favourite: AbilityId,
    pub rival: Option<ActorId>,
    pub rune: AddedModifier,
    #[serde(serialize_with = "prowess::save::moment")]
    pub opens_at: Time,
}

/// Ends on its tenth tick.
struct Count;

impl Step for Count {
    type State = u32;

    fn run(&self, _: &mut StepContext<'_>, ticks: &mut u32) -> Result<Flow, Error> {
        *ticks += 1;
        Ok(if *ticks > 10 { Flow::Next } else { Flow::WaitTick })
    }
}

pub fn rules() -> Registry {
    let mut registry = Registry::new();
    registry.table("game.loot", |_| Some(Loot)).step("game.count", |_| Some(Count));
    registry
}

pub fn seconds(seconds: f64) -> Time {
    Time::from_seconds(seconds)
}

/// The content, with every `old` replaced by its `new`, and `more` at the end.
#[track_caller]
pub fn text(edits: &[(&str, &str)], more: &str) -> String {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    edits.iter().fold(CONTENT.into(), edit) + more
}

/// An empty world at 10 ticks a second.
#[track_caller]
pub fn patched(edits: &[(&str, &str)], more: &str) -> Game {
    let options = WorldOptions::new().with_tick_rate(TickRate::new(10).unwrap()).with_seed(7);
    Game::with(&text(edits, more), rules().state::<Bag>("game.bag"), options)
}

#[track_caller]
pub fn content(edits: &[(&str, &str)], more: &str) -> Arc<Content> {
    patched(edits, more).world.content().clone()
}

pub fn mid_cast() -> Game {
    let mut game = patched(&[], "");
    set_up(&mut game).unwrap();
    game.run_until(0.5);
    game.world.clear_events();
    game
}

fn set_up(game: &mut Game) -> Result<(), Box<dyn std::error::Error>> {
    assert_eq!([game.spawn(), game.spawn()], [HERO, FOE]);
    let content = game.world.content().clone();
    let mut foe = game.edit(FOE);
    foe.set_position(Vec3::X)?;
    foe.set_time_scale(0.5)?;
    for effect in ["Barrier", "Banner"] {
        foe.apply(&Spec::new(content.find(effect)?))?;
    }
    let mut hero = game.edit(HERO);
    hero.set_position(Vec3::ZERO)?;
    hero.add_tag(content.find("State.Chosen")?)?;
    hero.grant_set(content.find("Mage")?)?;
    hero.apply(&Spec::new(content.find("Poison")?).with_source(FOE))?;
    for effect in ["Might", "Doom", "Ring"] {
        hero.apply(&Spec::new(content.find(effect)?))?;
    }
    hero.activate_on(content.find::<AbilityId>("Fireball")?, &[FOE.into()])?;
    for ability in ["Slash", "Whistle", "Count"] {
        hero.activate(content.find::<AbilityId>(ability)?)?;
    }
    hero.insert(Bag {
        gold: 25,
        loot: vec![content.find("Gem")?, content.find("Amulet")?],
        favourite: content.find("Slash")?,
        rival: Some(FOE),
        rune: AddedModifier::new(content.find("Mana")?, Op::Add, 4.0),
        opens_at: seconds(3.0),
    })?;
    Ok(hero.world().advance_clock(content.find("Round")?)?)
}

/// By way of bytes.
pub fn saved() -> Save {
    Save::from_bytes(&mid_cast().world.save().unwrap().to_bytes()).unwrap()
}

/// The cast, loaded under patched content.
#[track_caller]
pub fn opened(edits: &[(&str, &str)], more: &str) -> (Game, Vec<Lost>) {
    let mut game = patched(edits, more);
    let migration = game.world.load(&saved()).unwrap();
    (game, lost(&migration))
}

pub fn lost(migration: &Migration) -> Vec<Lost> {
    migration.losses().iter().map(|loss| loss.what.clone()).collect()
}

pub fn unknown(noun: &str, name: &str) -> Lost {
    Lost::Definition { noun: noun.into(), name: name.into() }
}

impl Game {
    pub fn held(&self, actor: ActorId, effect: &str) -> Option<EffectRef<'_>> {
        self.actor(actor).effects().find(|held| held.id() == self.id(effect))
    }

    pub fn is_running(&self, actor: ActorId, ability: &str) -> bool {
        self.actor(actor).is_active(self.id::<AbilityId>(ability))
    }

    /// Checks all of the scene as it was saved, and then that it plays out as the content says.
    #[track_caller]
    pub fn assert_plays_out(&mut self, [hero, foe]: [ActorId; 2]) {
        let start = self.world.now().seconds() - 0.5;
        let values = ["Health", "Mana", "Power", "Armor", "Luck"].map(|it| self.value(hero, it));
        assert_eq!(values, [98.0, 40.0, 15.0, 3.0, 7.0]);
        assert!(
            ["State.Mighty", "State.Casting", "State.Chosen"].iter().all(|it| self.has(hero, it))
        );
        assert_eq!(self.held(hero, "Might").unwrap().remaining(), Some(seconds(9.5)));
        assert_eq!(self.held(hero, "Doom").unwrap().turns_left(), Some(2));
        let fireball = self.actor(hero).ability(self.id::<AbilityId>("Fireball")).unwrap();
        assert_eq!(fireball.cooldown_remaining(), seconds(3.5));
        let barrier = self.held(foe, "Barrier").unwrap();
        assert_eq!((barrier.remaining(), barrier.pool()), (Some(seconds(19.75)), Some(12.0)));
        assert_eq!(self.actor(foe).time_scale(), 0.5);
        let bag = Bag {
            gold: 25,
            loot: vec![self.id("Gem"), self.id("Amulet")],
            favourite: self.id("Slash"),
            rival: Some(foe),
            rune: AddedModifier::new(self.id("Mana"), Op::Add, 4.0),
            opens_at: seconds(start + 3.0),
        };
        assert_eq!(self.actor(hero).get(), Some(&bag));

        self.run_until(start + 0.9);
        assert!(self.held(foe, "Exposed").is_some() && self.is_running(hero, "Count"));
        assert_eq!(self.value(foe, "Health"), 100.0);
        self.run_until(start + 1.0);
        assert_eq!(self.value(foe, "Health"), 100.0 - (15.0 * 2.0 - 12.0));
        assert!(self.held(foe, "Exposed").is_none() && !self.is_running(hero, "Count"));
        self.run_until(start + 1.9);
        assert!(self.is_running(hero, "Slash"));
        self.run_until(start + 2.0);
        assert!(!self.is_running(hero, "Slash"));
        self.run_until(start + 7.9);
        assert_eq!(self.actor(hero).summons().count(), 1);
        self.run_until(start + 10.0);
        assert_eq!(self.actor(hero).summons().count(), 0);
        assert_eq!(["Health", "Power", "Armor"].map(|it| self.value(hero, it)), [88.0, 10.0, 3.0]);
        assert_eq!(self.world.events().faults(), []);
    }
}
