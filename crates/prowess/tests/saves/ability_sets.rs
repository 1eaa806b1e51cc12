//! Actors that hold an ability set whose lists a patch changes.

use std::sync::Arc;

use prowess::save::{Lost, Save};
use prowess::*;

use crate::campaign::{lost, unknown};

const CONTENT: &str = "
tags = ['Input.A', 'Input.B']
attribute_sets.Stats.Power = 10
attribute_sets.Magic.Mana = 50
abilities = { Jab.steps = [{ do = 'wait', seconds = 9 }], Kick = {} }
[effects]
Might = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 'level' }] }
Ring = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 100 }] }
Crown = { duration = 'infinite', modifiers = [{ attribute = 'Power', value = 200 }] }
Rush = { duration = 5, modifiers = [{ attribute = 'Power', value = 1000 }] }
Meal.modifiers = [{ attribute = 'Power', value = 10000 }]
[ability_sets]
";
const SWORD: ObjectId = ObjectId(7);

fn content(sets: &str) -> Arc<Content> {
    Content::from_toml(&format!("{CONTENT}{sets}")).unwrap()
}

struct Hero {
    world: World,
    kit: SetHandle,
}

impl Hero {
    /// It holds `Stats`, and the set `Kit`.
    fn new(sets: &str) -> Self {
        let content = content(sets);
        let mut world = World::new(content.clone());
        let mut hero = world.spawn();
        hero.grant_attributes(content.find("Stats").unwrap()).unwrap();
        let kit = hero.grant_set_from(content.find("Kit").unwrap(), SWORD).unwrap();
        Self { world, kit }
    }

    fn patch(&mut self, sets: &str) -> Vec<Lost> {
        let save = Save::from_bytes(&self.world.save().unwrap().to_bytes()).unwrap();
        self.world = World::new(content(sets));
        lost(&self.world.load(&save).unwrap())
    }

    fn id<T: Named>(&self, name: &str) -> T {
        self.world.content().find(name).unwrap()
    }

    fn read(&self) -> ActorRef<'_> {
        self.world.actor(self.kit.actor()).unwrap()
    }

    fn edit(&mut self) -> ActorMut<'_> {
        self.world.actor_mut(self.kit.actor()).unwrap()
    }

    fn value(&self, attribute: &str) -> Option<f64> {
        self.read().attribute(self.id(attribute))
    }

    fn ability(&self, name: &str) -> Option<AbilityRef<'_>> {
        self.read().abilities().find(|it| it.id() == self.id(name))
    }
}

#[test]
fn what_a_set_gains_is_granted_once_and_revoked_with_it() {
    let mut hero = Hero::new("Kit.abilities = ['Jab']");
    let patch =
        "Kit = { attribute_sets = ['Magic'], abilities = ['Kick', 'Jab'], effects = ['Ring'] }";
    for _ in 0..2 {
        assert_eq!(hero.patch(patch), []);
        assert_eq!([hero.value("Power"), hero.value("Mana")], [Some(110.0), Some(50.0)]);
        assert_eq!(hero.read().abilities().count(), 2);
    }
    assert_eq!(hero.ability("Kick").unwrap().source_object(), Some(SWORD));
    let kit = hero.kit;
    hero.edit().revoke_set(kit).unwrap();
    assert_eq!([hero.value("Power"), hero.value("Mana")], [Some(10.0), None]);
    assert_eq!(hero.read().abilities().count(), 0);
}

#[test]
fn instant_and_timed_effects_belong_to_the_moment_of_the_grant() {
    let mut hero = Hero::new("Kit = {}");
    hero.patch("Kit.effects = ['Rush', 'Meal']");
    assert_eq!(hero.value("Power"), Some(10.0));
}

#[test]
fn what_a_set_loses_is_taken_back_and_reported() {
    let mut hero = Hero::new(
        "Kit = { attribute_sets = ['Magic'], abilities = ['Jab', 'Kick'], effects = ['Ring', 'Might'] }",
    );
    let losses = hero.patch("Kit = { abilities = ['Kick'], effects = ['Might'] }");
    let unlisted = |entry: &str| Lost::Unlisted { set: "Kit".into(), entry: entry.into() };
    assert_eq!(losses, ["Jab", "Magic", "Ring"].map(unlisted));
    assert_eq!([hero.value("Power"), hero.value("Mana")], [Some(11.0), None]);
    assert!(hero.ability("Jab").is_none() && hero.ability("Kick").is_some());
}

#[test]
fn new_levels_and_inputs_reach_what_is_held_without_stopping_it() {
    let mut hero = Hero::new(
        "Kit = { abilities = [{ ability = 'Jab', input = 'Input.A' }], effects = ['Might'] }",
    );
    let jab: AbilityId = hero.id("Jab");
    hero.edit().activate(jab).unwrap();
    let patch = "Kit.abilities = [{ ability = 'Jab', level = 2, input = 'Input.B' }]
        Kit.effects = [{ effect = 'Might', level = 3 }]";
    assert_eq!(hero.world.reload(content(patch)).unwrap().losses(), []);
    let held = hero.ability("Jab").unwrap();
    assert_eq!((held.level(), held.input()), (2.0, Some(hero.id("Input.B"))));
    assert!(hero.read().is_active(jab));
    assert_eq!(hero.value("Power"), Some(13.0));
}

#[test]
fn what_the_game_did_since_the_grant_stays() {
    let mut hero = Hero::new("Kit.abilities = ['Jab', 'Kick']");
    let [jab, kick] = ["Jab", "Kick"].map(|name| hero.ability(name).unwrap().handle());
    hero.edit().set_ability_level(jab, 5.0).unwrap();
    hero.edit().revoke(kick).unwrap();
    hero.patch("Kit.abilities = [{ ability = 'Jab', level = 2 }, { ability = 'Kick', level = 2 }]");
    assert_eq!(hero.ability("Jab").unwrap().level(), 5.0);
    assert!(hero.ability("Kick").is_none());
}

#[test]
fn attributes_that_move_between_two_held_sets_keep_their_bases() {
    let mut hero = Hero::new("Kit.attribute_sets = ['Magic']\nClass = {}");
    let (class, mana) = (hero.id("Class"), hero.id("Mana"));
    hero.edit().grant_set(class).unwrap();
    hero.edit().modify(mana, Op::Add, -20.0).unwrap();
    hero.patch("Kit = {}\nClass.attribute_sets = ['Magic']");
    assert_eq!(hero.value("Mana"), Some(30.0));
}

#[test]
fn exchanging_the_effect_behind_a_bound_does_not_clamp() {
    let with = |effect| {
        format!(
            "Kit = {{ attribute_sets = ['Body'], effects = ['{effect}'] }}
            [attribute_sets.Body]
            Health = {{ base = 5, max = 'Power' }}"
        )
    };
    let mut hero = Hero::new(&with("Ring"));
    let health = hero.id("Health");
    hero.edit().modify(health, Op::Add, 100.0).unwrap();
    hero.patch(&with("Crown"));
    assert_eq!([hero.value("Power"), hero.value("Health")], [Some(210.0), Some(105.0)]);
}

#[test]
fn a_renamed_set_is_followed() {
    let mut hero = Hero::new("Kit.effects = ['Ring']");
    hero.patch("Gear.effects = ['Ring', 'Might']\n[redirects]\nability_sets.Kit = 'Gear'");
    assert_eq!(hero.value("Power"), Some(111.0));
}

#[test]
fn a_deleted_set_takes_back_what_it_gave_and_is_reported() {
    let kit =
        "Kit = { attribute_sets = ['Magic'], abilities = ['Jab'], effects = ['Ring', 'Rush'] }";
    let unlisted = |entry: &str| Lost::Unlisted { set: "Kit".into(), entry: entry.into() };
    let mut expected = vec![unknown("ability set", "Kit")];
    expected.extend(["Jab", "Magic", "Ring", "Rush"].map(unlisted));
    let [mut loaded, mut reloaded] = [kit; 2].map(Hero::new);
    assert_eq!(loaded.patch(""), expected);
    assert_eq!(lost(&reloaded.world.reload(content("")).unwrap()), expected);
    for mut hero in [loaded, reloaded] {
        assert_eq!([hero.value("Power"), hero.value("Mana")], [Some(10.0), None]);
        assert_eq!(hero.read().abilities().count(), 0);
        let kit = hero.kit;
        assert_eq!(hero.edit().revoke_set(kit), Ok(()));
    }
}
