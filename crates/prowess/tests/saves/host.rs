//! A host's values, which are saved by name as registered state is.

use std::collections::BTreeMap;

use prowess::host::{HostKey, HostTypes};
use prowess::save::{Lost, Migration, Save, SaveError};
use prowess::*;
use serde::{Deserialize, Serialize};

use crate::campaign::HERO;

macro_rules! values {
    ($($item:item)*) => {$(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)*};
}

values! {
    struct Jump { height: u32, left: u32 }
    struct Reordered { left: u32, height: u32 }
    struct Grown { #[serde(default)] boost: u32, height: u32, left: u32 }
    struct GrownWithoutDefault { boost: u32, height: u32, left: u32 }
    struct Shrunk { left: u32 }
    struct Grudge {
        against: ActorId,
        with: EffectId,
        #[serde(serialize_with = "prowess::save::moment")]
        until: Time,
    }
    /// As a scripting language has them.
    enum Variant { Number(f64), Fields(BTreeMap<String, Variant>) }
}

const JUMP: Jump = Jump { height: 3, left: 2 };

fn world(content: &str) -> World {
    World::new(Content::from_toml(content).unwrap())
}

fn declare<T: GameState>(name: &str) -> HostTypes {
    let mut types = HostTypes::new();
    types.private::<T>(name).unwrap();
    types
}

fn with_jump() -> World {
    let mut world = world("");
    world.set_host_types(declare::<Jump>("Jump"));
    world.spawn().set_host_state(HostKey::private("Jump"), Some(&JUMP)).unwrap();
    world
}

fn save(world: &World) -> Save {
    Save::from_bytes(&world.save().unwrap().to_bytes()).unwrap()
}

fn lost_names(migration: &Migration) -> Vec<String> {
    let names = migration.losses().iter().map(|loss| match &loss.what {
        Lost::HostValue { name, .. } if loss.actor == Some(HERO) => name.clone(),
        _ => panic!("{loss}"),
    });
    names.collect()
}

/// What becomes of [`JUMP`] under `types`, whether they come before a load, after it, or to a live world.
fn patched<T: GameState>(types: HostTypes, key: HostKey) -> (Option<T>, Vec<String>) {
    let (mut early, mut late, mut live) = (world(""), world(""), with_jump());
    let saved = save(&live);
    early.set_host_types(types.clone());
    assert_eq!(late.load(&saved).unwrap().losses(), []);
    let migrations = [
        early.load(&saved).unwrap(),
        late.set_host_types(types.clone()),
        live.set_host_types(types),
    ];
    for (world, migration) in [&late, &live].into_iter().zip(&migrations[1..]) {
        assert_eq!((world.checksum(), migration), (early.checksum(), &migrations[0]));
    }
    (early.actor(HERO).unwrap().host_state(key), lost_names(&migrations[0]))
}

fn as_type<T: GameState>() -> (Option<T>, Vec<String>) {
    patched(declare::<T>("Jump"), HostKey::private("Jump"))
}

#[test]
fn fields_may_be_reordered_added_and_removed() {
    assert_eq!(as_type(), (Some(Reordered { left: 2, height: 3 }), vec![]));
    assert_eq!(as_type(), (Some(Grown { boost: 0, height: 3, left: 2 }), vec![]));
    assert_eq!(as_type(), (Some(Shrunk { left: 2 }), vec![]));
}

#[test]
fn a_value_that_no_longer_fits_is_reported() {
    assert_eq!(as_type::<GrownWithoutDefault>(), (None, vec!["Jump".into()]));
}

#[test]
fn a_renamed_value_follows_its_redirects_and_is_otherwise_reported() {
    let (mut types, key) = (declare::<Jump>("Vault"), HostKey::private("Vault"));
    types.redirect("Jump", "Leap");
    types.redirect("Leap", "Jump");
    assert_eq!(patched::<Jump>(types.clone(), key), (None, vec!["Jump".into()]));
    types.redirect("Leap", "Vault");
    assert_eq!(patched(types, key), (Some(JUMP), vec![]));
}

#[test]
fn a_second_declaration_adds_to_the_first_and_restores_what_that_reported() {
    let (saved, key) = (save(&with_jump()), HostKey::private("Jump"));
    let mut loaded = world("");
    loaded.set_host_types(declare::<Shrunk>("Other"));
    assert_eq!(lost_names(&loaded.load(&saved).unwrap()), ["Jump"]);
    let mut without = world("");
    assert_eq!(without.load(&save(&loaded)).unwrap().losses(), []);
    assert_eq!(without.set_host_types(HostTypes::new()).losses(), []);

    assert_eq!(loaded.set_host_types(declare::<Jump>("Jump")).losses(), []);
    assert_eq!(loaded.set_host_types(declare::<Shrunk>("Other")).losses(), []);
    assert_eq!(loaded.actor(HERO).unwrap().host_state(key), Some(JUMP));
}

#[test]
fn a_private_value_may_become_shown() {
    let mut types = HostTypes::new();
    let key = types.shown::<Jump>("Jump").unwrap();
    assert_eq!(patched(types, key), (Some(JUMP), vec![]));
}

#[test]
fn a_loaded_world_has_the_same_bits_and_a_reload_keeps_them() {
    let mut saved = with_jump();
    saved.actor_mut(HERO).unwrap().set_moves_itself(true).unwrap();
    let mut loaded = world("");
    loaded.set_host_types(declare::<Jump>("Jump"));
    loaded.load(&save(&saved)).unwrap();
    assert_eq!(loaded.checksum(), saved.checksum());
    assert_eq!(loaded.reload(saved.content().clone()).unwrap().losses(), []);
    assert_eq!(loaded.checksum(), saved.checksum());
}

#[test]
fn ids_and_moments_survive_a_world_that_does_not_know_the_types() {
    let (key, seconds) =
        (HostKey::private("Grudge"), |it| Time::from_units(it * Time::UNITS_PER_SECOND));
    let mut first = world("effects.Hex.duration = 1");
    first.set_host_types(declare::<Grudge>("Grudge"));
    let with = first.content().find("Hex").unwrap();
    first
        .spawn()
        .set_host_state(key, Some(&Grudge { against: HERO, with, until: seconds(5) }))
        .unwrap();

    let mut tool = world("effects.Hex.duration = 1\neffects.Aid.duration = 1");
    tool.spawn();
    (0..60).for_each(|_| tool.step());
    let hero = tool.load_actors(&save(&first)).unwrap().actor(HERO).unwrap();

    let mut last = world("effects.Jinx.duration = 1\nredirects.effects.Hex = 'Jinx'");
    last.set_host_types(declare::<Grudge>("Grudge"));
    assert_eq!(last.load(&save(&tool)).unwrap().losses(), []);
    let with = last.content().find("Jinx").unwrap();
    let expected = Grudge { against: hero, with, until: seconds(6) };
    assert!(hero != HERO && last.actor(hero).unwrap().host_state(key) == Some(expected));
}

#[test]
fn one_type_serves_many_names() {
    let mut types = HostTypes::new();
    let keys = ["speed", "stance"].map(|name| types.private::<Variant>(name).unwrap());
    let values =
        [Variant::Number(1.5), Variant::Fields([("lean".into(), Variant::Number(2.0))].into())];
    let (mut saved, mut loaded) = (world(""), world(""));
    saved.set_host_types(types.clone());
    loaded.set_host_types(types);
    let mut hero = saved.spawn();
    keys.iter().zip(&values).for_each(|(&key, it)| hero.set_host_state(key, Some(it)).unwrap());
    loaded.load(&save(&saved)).unwrap();
    assert_eq!(keys.map(|key| loaded.actor(HERO).unwrap().host_state(key)), values.map(Some));
}

#[test]
fn a_value_that_was_never_declared_fails_the_save() {
    let mut world = with_jump();
    world.actor_mut(HERO).unwrap().set_host_state(HostKey::private("Dive"), Some(&1)).unwrap();
    assert!(matches!(world.save(), Err(SaveError::Value { .. })));
}

#[test]
fn a_name_has_one_type() {
    let clash = declare::<Jump>("Jump").shown::<Shrunk>("Jump").unwrap_err();
    assert_eq!([clash.name, clash.other], ["Jump"; 2]);
}

#[test]
fn an_actor_keeps_all_declared_input_and_no_other() {
    let (mut types, mut game, mut modified) = (HostTypes::new(), world(""), world(""));
    let keys =
        Vec::from_iter((0..40).map(|at| types.input::<usize>(&format!("axis{at}")).unwrap()));
    game.set_host_types(types.clone());
    let forged = types.input::<usize>("forged").unwrap();
    modified.set_host_types(types);
    assert!(matches!(Input::host(game.view(), forged, &1_usize), Err(Error::Unregistered(_))));

    let mut hero = game.spawn();
    for (at, &key) in keys.iter().chain([&forged]).enumerate() {
        hero.submit(Input::host(modified.view(), key, &at).unwrap()).unwrap();
    }
    game.step();
    let input = |&key| game.actor(HERO).unwrap().host_input::<usize>(key);
    assert_eq!(Vec::from_iter(keys.iter().map(input)), Vec::from_iter((0..40).map(Some)));
    assert_eq!(input(&forged), None);
}
