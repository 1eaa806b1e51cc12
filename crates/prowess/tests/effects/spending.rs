//! Any mix of lasting modifiers on a resource, under any losses and gains.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::support::Game;

const CONTENT: &str = r#"
attribute_sets.Pool = { MaxMana = 120, Mana = { base = 100, min = 0, max = "MaxMana" } }
effects.Held.duration = "infinite"
"#;

const BONUSES: [(Op, f64); 6] = [
    (Op::Add, 0.1),
    (Op::Add, 70.0),
    (Op::AddFinal, 33.3),
    (Op::Multiply, 1.3),
    (Op::Multiply, 3.0),
    (Op::Compound, 1.7),
];

#[derive(Clone, Debug)]
enum Turn {
    Hold((Op, f64)),
    End(usize),
    Change(f64),
    SaveAndLoad,
}

fn turn() -> impl Strategy<Value = Turn> {
    prop_oneof![
        3 => select(&BONUSES[..]).prop_map(Turn::Hold),
        2 => (0..4_usize).prop_map(Turn::End),
        6 => (-90.0..60.0).prop_map(Turn::Change),
        1 => Just(Turn::SaveAndLoad),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_change_moves_it_by_its_amount_and_the_end_of_a_bonus_never_raises_it(
        turns in prop::collection::vec(turn(), 1..40),
    ) {
        let mut game = Game::new(CONTENT);
        let (mage, mana, held) = (game.spawn(), game.id("Mana"), game.id("Held"));
        for turn in turns {
            let (before, base) = (game.value(mage, "Mana"), game.actor(mage).base(mana).unwrap());
            match turn {
                Turn::Hold((op, value)) => {
                    let spec = Spec::new(held).with_modifiers([AddedModifier::new(mana, op, value)]);
                    game.edit(mage).apply(&spec).unwrap();
                    prop_assert!(game.value(mage, "Mana") >= before);
                }
                Turn::End(nth) => {
                    let handle = game.actor(mage).effects().nth(nth).map(EffectRef::handle);
                    handle.into_iter().for_each(|it| game.edit(mage).remove_effect(it).unwrap());
                    prop_assert!((base - 1e-6..=before).contains(&game.value(mage, "Mana")));
                }
                Turn::Change(amount) => {
                    let moved = game.edit(mage).modify(mana, Op::Add, amount).unwrap();
                    let (after, wanted) = (game.value(mage, "Mana"), before + amount);
                    prop_assert!((after - wanted.clamp(0.0, 120.0)).abs() < 1e-6);
                    prop_assert!((moved - (after - before)).abs() < 1e-6);
                    prop_assert!(wanted > 0.0 || after == 0.0);
                }
                Turn::SaveAndLoad => {
                    let (checksum, save) = (game.world.checksum(), game.world.save().unwrap());
                    game.world.load(&save).unwrap();
                    prop_assert_eq!(game.world.checksum(), checksum);
                }
            }
        }
    }
}
