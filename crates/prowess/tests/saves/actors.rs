//! Carrying chosen actors into another world.

use prowess::save::{Lost, Save, SaveError};
use prowess::*;

use crate::campaign::*;
use crate::support::Game;

fn save_of(actors: &[ActorId]) -> Save {
    let save = mid_cast().world.save_actors(actors.iter().copied()).unwrap();
    Save::from_bytes(&save.to_bytes()).unwrap()
}

/// A later world, whose one actor has the id that the hero had.
fn town() -> Game {
    let mut town = patched(&[], "");
    assert_eq!(town.spawn(), HERO);
    town.run_until(20.0);
    town
}

#[test]
fn actors_that_travel_together_keep_their_ties_and_their_remaining_times() {
    let wolf = mid_cast().actor(HERO).summons().next().unwrap().id();
    for save in [save_of(&[HERO, FOE, wolf]), saved()] {
        let mut town = town();
        let (resident, count) = (town.actor(HERO).checksum(), town.world.view().actor_count());
        let migration = town.world.load_actors(&save).unwrap();
        assert_eq!(migration.losses(), []);
        assert_eq!(town.world.view().actor_count(), count + 3);
        assert_eq!(town.world.view().turn(town.id("Round")), 0);
        town.assert_plays_out([HERO, FOE].map(|saved| migration.actor(saved).unwrap()));
        assert_eq!(town.actor(HERO).checksum(), resident);
    }
}

#[test]
fn an_actor_left_behind_counts_as_despawned_and_its_id_goes_to_nobody() {
    let mut town = town();
    let migration = town.world.load_actors(&save_of(&[HERO])).unwrap();
    assert_eq!(lost(&migration), [Lost::Actor(FOE)]);
    let (hero, stranger) = (migration.actor(HERO).unwrap(), town.spawn());
    assert_eq!((town.value(hero, "Armor"), town.actor(hero).summons().count()), (0.0, 0));
    town.run_until(30.0);
    assert_eq!([town.value(hero, "Health"), town.value(stranger, "Health")], [88.0, 100.0]);
}

#[test]
fn what_a_run_left_behind_had_lent_is_taken_back() {
    let mut town = town();
    let foe = town.world.load_actors(&save_of(&[FOE])).unwrap().actor(FOE).unwrap();
    assert!(town.held(foe, "Exposed").is_none() && town.held(foe, "Barrier").is_some());
}

#[test]
fn chosen_actors_must_exist_and_are_not_a_world() {
    let (mut game, nobody) = (mid_cast(), ActorId::from_bits(99).unwrap());
    let before = game.world.checksum();
    assert!(
        matches!(game.world.save_actors([nobody]), Err(SaveError::NoSuchActor(id)) if id == nobody)
    );
    assert!(matches!(game.world.load(&save_of(&[HERO])), Err(SaveError::NotAWorld)));
    assert_eq!(game.world.checksum(), before);
}

#[test]
fn a_traveller_trades_the_global_grants_of_its_old_world_for_those_of_the_new() {
    let (mut home, mut town) = (patched(&[], ""), town());
    let traveller = home.spawn();
    home.edit(traveller).join_global().unwrap();
    for (game, effect) in [(&mut home, "Rally"), (&mut town, "Exposed")] {
        let effect: EffectId = game.id(effect);
        game.world.sim().add_global(effect).unwrap();
    }
    assert_eq!(home.value(traveller, "Armor"), 3.0);
    let migration = town.world.load_actors(&home.world.save().unwrap()).unwrap();
    let traveller = migration.actor(traveller).unwrap();
    assert!(town.value(traveller, "Armor") == 0.0 && town.held(traveller, "Exposed").is_some());
}
