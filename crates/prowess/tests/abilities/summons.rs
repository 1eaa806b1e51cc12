//! Pets, zones and projectiles.

use prowess::*;

use crate::auras::field;
use crate::rig::{Rig, load_error};

const KITS: &str = r#"
[effects]
Bite = { modifiers = [{ attribute = "Health", value = "-source.Power" }] }
Shot = { modifiers = [{ attribute = "Health", value = "-level * caller(Data.Amount)" }] }
Chilled = { duration = "infinite", grant_tags = ["Is.Wet"] }
Chill = { duration = "infinite", aura = { effect = "Chilled", range = 4, side = "enemies" } }

[ability_sets]
Wolf = { attribute_sets = ["Vitals"], abilities = ["Maul"] }
Den = { abilities = ["Whelp"] }
Bolt = { abilities = ["Fly"] }
Zone = { effects = ["Chill"] }
"#;

const MINIONS: &str = r#"
[abilities.Maul]
activation = "spawn"
only_if = "Power < 10"
steps = [{ do = "apply", effect = "Bite", to = "target" }, { do = "apply", effect = "Wet", to = "target" }]

[abilities.Whelp]
activation = "spawn"
requires = "Act.Drop"
steps = [{ do = "spawn", ability_sets = ["Wolf"], attributes = { Power = 1 } }]

[abilities.Fly]
activation = "spawn"
requires = "Act.Fire"
steps = [{ do = "fly", speed = 10, side = "enemies" }, { do = "deliver" }, { do = "despawn" }]
"#;

fn summoner(steps: &str) -> Rig {
    field(&format!("{KITS}{MINIONS}\n[abilities.Main]\nsteps = [{steps}]"))
}

fn pets(rig: &Rig) -> Vec<ActorId> {
    rig.me().summons().map(ActorRef::id).collect()
}

fn credit_for_effect_on_foe(rig: &Rig) -> Option<ActorId> {
    rig.actor(rig.foe).effects().next()?.spec().instigator()
}

#[test]
fn a_pet_has_its_bases_before_its_abilities_start_and_its_summoner_gets_the_credit() {
    let mut rig = summoner(
        "{ do = 'spawn', ability_sets = ['Wolf'], attributes = { Power = 'Power * 0.4' } }",
    );
    rig.start("Main");
    assert_eq!(
        (rig.value(rig.foe, "Health"), credit_for_effect_on_foe(&rig)),
        (96.0, Some(rig.hero))
    );
}

#[test]
fn credit_goes_up_a_line_of_summoners_and_through_a_zones_aura() {
    for set in ["Den", "Zone"] {
        let mut rig =
            summoner(&format!("{{ do = 'spawn', ability_sets = ['{set}'], tags = ['Act.Drop'] }}"));
        rig.start("Main");
        assert_eq!(credit_for_effect_on_foe(&rig), Some(rig.hero), "{set}");
    }
}

#[test]
fn the_oldest_of_its_kind_makes_room_at_the_limit() {
    let mut rig = summoner(
        "{ do = 'spawn', tags = ['Act.Melee'], limit = 2 }, { do = 'spawn', tags = ['Act.Dash'] }",
    );
    rig.start("Main");
    rig.start("Main");
    let before = pets(&rig);
    rig.start("Main");
    rig.tick();
    assert!(rig.world.actor(before[0]).is_err());
    assert_eq!((&pets(&rig)[..3], pets(&rig).len()), (&before[1..], 5));
}

#[test]
fn a_pet_that_has_gone_takes_no_room() {
    let mut rig = summoner("{ do = 'spawn', tags = ['Act.Melee'], limit = 2 }");
    rig.start("Main");
    rig.start("Main");
    let before = pets(&rig);
    rig.edit(before[1]).despawn().unwrap();
    rig.start("Main");
    assert_eq!((pets(&rig)[0], pets(&rig).len()), (before[0], 2));
}

#[test]
fn only_a_bound_summon_ends_with_its_summoner() {
    type Command = fn(&mut ActorMut<'_>) -> Result<(), Error>;
    let endings: [Command; 2] = [|hero| hero.despawn(), |hero| hero.release_avatar()];
    for end in endings {
        let mut rig = summoner(
            "{ do = 'spawn', ends_with_summoner = true }, { do = 'spawn', tags = ['Act.Dash'] }",
        );
        rig.start("Main");
        let summons = pets(&rig);
        end(&mut rig.act()).unwrap();
        assert_eq!(
            Vec::from_iter(summons.iter().map(|&id| rig.world.actor(id).is_ok())),
            [false, true]
        );
    }
}

#[test]
fn a_step_can_reach_the_owners_summons() {
    let spawn = "{ do = 'spawn', attribute_sets = ['Vitals'], tags = ['Act.Melee'] }";
    let mut rig = summoner(&format!("{spawn}, {{ do = 'apply', effect = 'Hit', to = 'summons' }}"));
    rig.start("Main");
    rig.start("Main");
    assert_eq!(
        Vec::from_iter(pets(&rig).into_iter().map(|pet| rig.value(pet, "Health"))),
        [80.0, 90.0]
    );
}

#[test]
fn a_projectile_passes_allies_and_carries_its_values() {
    let mut rig = summoner(
        "{ do = 'spawn', ability_sets = ['Bolt'], tags = ['Act.Fire'], carries = ['Shot'], level = 3, caller = { 'Data.Amount' = 'Power' } }",
    );
    let friend = rig.recruit(0, Vec3::X);
    rig.input(Input::Aim(Vec3::X));
    rig.start("Main");
    rig.until(1.0);
    assert_eq!([friend, rig.foe].map(|actor| rig.value(actor, "Health")), [100.0, 70.0]);
}

#[test]
fn no_search_finds_an_untargetable_summon() {
    for (targetable, count) in [(true, 2), (false, 1)] {
        let search = "{ do = 'target', shape = 'radius', range = 9 }, @A[targets]";
        let mut rig = summoner(&format!("{{ do = 'spawn', targetable = {targetable} }}, {search}"));
        rig.start("Main");
        assert_eq!(rig.marks(), format!("A={count}@0"));
    }
}

#[test]
fn mistakes_in_a_spawn_are_load_errors() {
    let cases = [
        ("limit = 1", "`limit` needs `tags`"),
        ("level = 2", "`level` needs `carries`"),
        ("attributes = { Power = 1 }", "none of the summon's sets has `Power`"),
    ];
    for (keys, expected) in cases {
        let error = load_error(
            &format!("[abilities.Main]\nsteps = [{{ do = 'spawn', {keys} }}]"),
            &Registry::new(),
        );
        assert!(error.contains(expected), "{keys}: {error}");
    }
}

#[test]
fn what_a_summon_has_inherited_is_saved() {
    let mut rig = Rig::new("");
    let pet = rig.act().summon().unwrap();
    let vitals = rig.id("Vitals");
    rig.edit(pet).grant_attributes(vitals).unwrap();
    let cub = rig.edit(pet).summon().unwrap();
    rig.edit(pet).despawn().unwrap();
    assert_eq!(rig.actor(cub).credited(), rig.hero);
    rig.assert_saves_exactly();
}
