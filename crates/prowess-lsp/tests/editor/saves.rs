use prowess::save::Save;
use prowess::{AbilityId, Content, EffectId, HasTags, Spec, World};

use crate::Folder;

const GAME: &str = r#"
tags = ["State.Buff.Rage", "State.Casting"]
attribute_sets.Stats = { Armor = 1, Health = 100, Power = 10 }
effects.Rage = { duration = 60, grant_tags = ["State.Buff.Rage"], modifiers = [{ attribute = "Power", value = 5 }] }
effects.Hit.modifiers = [{ attribute = "Health", value = "-damage" }]

[abilities.Slam]
cooldown = 30
owned_tags = ["State.Casting"]
steps = [
  { do = "commit" },
  { do = "wait", seconds = 1 },
  { do = "spawn", lifetime = 1, attribute_sets = ["Stats"], attributes = { Armor = 2, Health = 3 } },
  { do = "apply", effect = "Hit", params = { damage = "sum(self, it.Power) + self.Power" } },
]
"#;

#[test]
fn a_save_from_before_the_renames_loads_whole_and_plays_on() {
    let folder = Folder::with(&[("game.toml", GAME)]);
    let old = Content::load(&folder.path).unwrap();
    let mut world = World::new(old.clone());
    let mut hero = world.spawn();
    hero.grant_attributes(old.find("Stats").unwrap()).unwrap();
    hero.modify(old.find("Health").unwrap(), prowess::Op::Add, -20.0).unwrap();
    hero.apply(&Spec::new(old.find("Rage").unwrap())).unwrap();
    let slam: AbilityId = old.find("Slam").unwrap();
    hero.grant(slam).unwrap();
    hero.activate(slam).unwrap();
    let (hero, save) = (hero.id(), world.save().unwrap().to_bytes());

    for (old, new) in [
        ("Power", "Might"),
        ("Armor", "Ward"),
        ("Health", "Life"),
        ("Stats", "Vitals"),
        ("Rage", "Fury"),
        ("Hit", "Blow"),
        ("Slam", "Smash"),
        ("State", "Status"),
        ("Status.Buff", "Boon"),
    ] {
        folder.rename(old, new);
    }

    let new = Content::load(&folder.path).unwrap();
    let mut world = World::new(new.clone());
    assert_eq!(world.load(&Save::from_bytes(&save).unwrap()).unwrap().losses(), []);
    let smash: AbilityId = new.find("Smash").unwrap();
    let actor = world.actor(hero).unwrap();
    assert_eq!(actor.ability(smash).unwrap().cooldown_remaining().seconds(), 30.0);
    assert!(actor.effects().any(|it| it.id() == new.find::<EffectId>("Fury").unwrap()));
    assert!(
        ["Boon.Rage", "Status.Casting"].iter().all(|tag| actor.tags().has(new.tag(tag).unwrap()))
    );
    (0..70).for_each(|_| world.step());
    // 80, less twice a Might of 15.
    assert_eq!(world.actor(hero).unwrap().attribute(new.find("Life").unwrap()), Some(50.0));
}

#[test]
fn a_renamed_definition_keeps_its_handlers_cooldowns_and_what_its_steps_granted() {
    let text = r#"
        attribute_sets.Stats.Procs = 0
        effects.Count.modifiers = [{ attribute = "Procs", value = 1 }]
        effects.Charm.duration = "infinite"
        effects.Charm.handlers = [{ on = "cast", cooldown = 60, steps = [{ do = "apply", effect = "Count" }] }]
        abilities.Gift.steps = []
        abilities.Steal.steps = [{ do = "grant", ability = "Gift", replace = true }]
    "#;
    let folder = Folder::with(&[("game.toml", text)]);
    let old = Content::load(&folder.path).unwrap();
    let mut world = World::new(old.clone());
    let mut hero = world.spawn();
    hero.grant_attributes(old.find("Stats").unwrap()).unwrap();
    hero.apply(&Spec::new(old.find("Charm").unwrap())).unwrap();
    let steal: AbilityId = old.find("Steal").unwrap();
    hero.grant(steal).unwrap();
    hero.activate(steal).unwrap();
    let (hero, save) = (hero.id(), world.save().unwrap());

    folder.rename("Charm", "Amulet");
    folder.rename("Steal", "Borrow");

    let new = Content::load(&folder.path).unwrap();
    let mut world = World::new(new.clone());
    assert_eq!(world.load(&save).unwrap().losses(), []);
    world.actor_mut(hero).unwrap().activate(new.find::<AbilityId>("Borrow").unwrap()).unwrap();
    let actor = world.actor(hero).unwrap();
    assert_eq!(actor.attribute(new.find("Procs").unwrap()), Some(1.0));
    assert_eq!(actor.abilities().count(), 2);
}

#[test]
fn a_run_whose_values_also_changed_places_is_still_cancelled() {
    let folder = Folder::with(&[("game.toml", GAME)]);
    let old = Content::load(&folder.path).unwrap();
    let mut world = World::new(old.clone());
    let (mut hero, slam) = (world.spawn(), old.find::<AbilityId>("Slam").unwrap());
    hero.grant(slam).unwrap();
    hero.activate(slam).unwrap();
    let save = world.save().unwrap();

    folder.write("game.toml", GAME.replace("Armor = 2, Health = 3", "Armor = 3, Health = 2"));
    folder.rename("Armor", "Ward");
    let mut world = World::new(Content::load(&folder.path).unwrap());
    assert_eq!(world.load(&save).unwrap().losses().len(), 1);
}
