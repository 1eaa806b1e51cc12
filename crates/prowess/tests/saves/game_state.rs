//! A game's own state, across changes to the content and to its types.

use prowess::save::Lost;
use prowess::*;
use serde::{Deserialize, Serialize};

use crate::campaign::*;
use crate::support::Game;

fn opened_with(registry: &Registry, more: &str) -> (Game, Vec<Lost>) {
    let mut game = Game::with(&text(&[], more), registry, WorldOptions::new());
    let migration = game.world.load(&saved()).unwrap();
    (game, lost(&migration))
}

#[test]
fn a_type_may_gain_lose_rename_and_reorder_fields_and_be_renamed() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Pack {
        #[serde(default)]
        keys: u8,
        favourite: Option<AbilityId>,
        #[serde(alias = "gold")]
        coins: u64,
    }
    let redirect = "[redirects.states]\n'game.bag' = 'game.pack'";
    let (game, losses) = opened_with(rules().state::<Pack>("game.pack"), redirect);
    assert_eq!(losses, []);
    let expected = Pack { keys: 0, favourite: Some(game.id("Slash")), coins: 25 };
    assert_eq!(game.actor(HERO).get(), Some(&expected));
}

#[test]
fn a_value_that_no_longer_fits_its_type_is_dropped_with_the_reason() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Pack {
        keys: u8,
    }
    let (game, losses) = opened_with(rules().state::<Pack>("game.bag"), "");
    assert!(
        matches!(&*losses, [Lost::Value { reason, .. }] if reason.contains("keys")),
        "{losses:?}"
    );
    assert_eq!((game.actor(HERO).get::<Pack>(), game.value(HERO, "Power")), (None, 15.0));
}

#[test]
fn a_deleted_definition_takes_only_its_own_item_from_a_list() {
    let (game, losses) = opened(&[("[game.loot.Gem]", "")], "");
    assert_eq!(losses, [unknown("piece of loot", "Gem")]);
    assert_eq!(game.actor(HERO).get::<Bag>().unwrap().loot, [game.id("Amulet")]);
}

#[test]
fn a_migration_system_runs_after_a_patch_but_not_in_ticks_or_after_an_exact_load() {
    fn refund(sim: &mut Sim<'_>) -> Result<(), Error> {
        sim.for_each::<Bag>(|actor| {
            actor.get_mut::<Bag>().into_iter().for_each(|bag| bag.gold += 100);
            Ok(())
        })
    }
    let mut registry = rules();
    registry.state::<Bag>("game.bag").system("game.refund", Phase::Migration, |_| Some(refund));
    let (mut game, _) = opened_with(&registry, "");
    game.world.step();
    game.world.load(&game.world.save().unwrap()).unwrap();
    assert_eq!(game.actor(HERO).get::<Bag>().unwrap().gold, 125);
}
