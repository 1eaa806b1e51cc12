use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::explain::Standing::{self, *};
use prowess::*;

use crate::Game;

const CONTENT: &str = r#"
tags = ["Dazed", "Fire"]

[attribute_sets.Stats]
Limit = 25
Power = { base = 10, min = 0, max = "Limit" }
Speed = { base = 10, filter = "strongest_penalty" }
Zero = 0

[affixes.Runes]
Mighty = { attribute = "Power", min = 2 }

[effects]
Base.duration = "infinite"
Boost = { extends = "Base", stacking = { by = "target" }, modifiers = [{ attribute = "Power", value = 3 }] }
Double = { extends = "Base", modifiers = [{ attribute = "Power", op = "multiply", value = 2, channel = 2 }] }
Fixed = { extends = "Base", modifiers = [{ attribute = "Power", op = "override", value = 4, channel = 1 }] }
Focus = { extends = "Base", active_while = "!Dazed", modifiers = [{ attribute = "Power", value = "Speed" }] }
Kindle = { extends = "Base", modifiers = [{ attribute = "Power", value = 5, source_if = "Fire" }] }
Broken = { extends = "Base", modifiers = [{ attribute = "Power", value = "1 / Zero" }] }
Rune = { extends = "Base", affixes = "Runes" }
Wither = { extends = "Base", period = 1, execute_on_apply = false, modifiers = [{ attribute = "Power", value = -1 }] }
"#;

fn with(effects: &[&str]) -> (Game, ActorId, ActorId) {
    let mut game = Game::new(CONTENT);
    let (source, target) = (game.spawn(), game.spawn());
    effects.iter().for_each(|effect| _ = game.apply(source, effect, target));
    (game, source, target)
}

fn standings(game: &Game, actor: ActorId) -> Vec<(Option<f64>, Standing)> {
    let breakdown = game.actor(actor).explain_attribute(game.id("Power")).unwrap();
    breakdown.modifiers.iter().map(|own| (own.value, own.standing)).collect()
}

#[test]
fn a_value_is_traced_through_its_channels_and_bounds() {
    let (game, source, target) = with(&["Double", "Boost", "Boost", "Rune", "Wither"]);
    let it = game.actor(target).explain_attribute(game.id("Power")).unwrap();
    let channels = Vec::from_iter(it.channels.iter().map(|c| (c.channel, c.before, c.after)));
    assert_eq!(channels, [(0, 10.0, 18.0), (2, 18.0, 36.0)]);
    assert_eq!((it.unclamped, it.min, it.max, it.current), (36.0, Some(0.0), Some(25.0), 25.0));
    assert_eq!(it.inputs, [(game.id("Limit"), 25.0)]);
    let origins = it.modifiers.iter().map(|own| (own.effect.unwrap().id(), own.affix, own.value));
    let expected = [
        (game.id("Boost"), None, Some(6.0)),
        (game.id("Rune"), Some(game.id("Runes.Mighty")), Some(2.0)),
        (game.id("Double"), None, Some(2.0)),
    ];
    assert_eq!(Vec::from_iter(origins), expected);
    assert_eq!(it.modifiers[0].effect.unwrap().spec().source(), Some(source));
    assert_eq!(Vec::from_iter(it.periodic.iter().map(|own| own.id())), [game.id("Wither")]);
}

#[test]
fn an_override_silences_its_channel_and_those_before_it() {
    let (game, _, target) = with(&["Fixed", "Double", "Fixed", "Boost"]);
    let expected = [(3.0, Overridden), (4.0, Overridden), (4.0, Counted), (2.0, Counted)];
    assert_eq!(standings(&game, target), expected.map(|(value, why)| (Some(value), why)));
}

#[test]
fn modifiers_that_do_nothing_are_listed_with_the_reason() {
    let (mut game, _, target) = with(&["Focus", "Kindle", "Broken"]);
    game.tag(target, "Dazed");
    let expected = [(Some(10.0), Inhibited), (Some(5.0), NeedsTags), (None, NotFinite)];
    assert_eq!(standings(&game, target), expected);
}

#[test]
fn an_attribute_that_the_actor_lacks_is_an_error() {
    let mut game = Game::new(CONTENT);
    let (bare, power) = (game.world.spawn().id(), game.id("Power"));
    assert_eq!(
        game.actor(bare).explain_attribute(power).err(),
        Some(Error::MissingAttribute(power))
    );
}

fn modifiers() -> impl Strategy<Value = Vec<(Op, u8, u8)>> {
    let ops = vec![Op::Add, Op::Multiply, Op::Divide, Op::Compound, Op::AddFinal, Op::Override];
    prop::collection::vec((prop::sample::select(ops), 0..8u8, 0..3u8), 0..10)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_counted_modifiers_alone_give_the_current_value(modifiers in modifiers()) {
        let (mut game, twin, actor) = with(&[]);
        let (speed, holder) = (game.id("Speed"), Spec::new(game.id("Base")));
        // On an attribute that counts every modifier, so that a wrongly counted one shows.
        let plain = game.id("Zero");
        let added = modifiers.iter().map(|&(op, quarters, channel)| {
            let offset = if matches!(op, Op::Add | Op::AddFinal) { -1.0 } else { 0.25 };
            AddedModifier::new(speed, op, f64::from(quarters) / 4.0 + offset).with_channel(channel)
        });
        game.edit(actor).apply(&holder.clone().with_modifiers(added)).unwrap();
        let breakdown = game.actor(actor).explain_attribute(speed).unwrap();
        prop_assert_eq!(breakdown.modifiers.len(), modifiers.len());
        prop_assert_eq!(breakdown.clamped, game.value(actor, "Speed"));
        let counted = breakdown.modifiers.iter().filter(|own| own.standing == Counted);
        let counted = Vec::from_iter(counted.map(|own| {
            AddedModifier::new(plain, own.op, own.value.unwrap()).with_channel(own.channel)
        }));
        game.edit(twin).set_base(plain, 10.0).unwrap();
        game.edit(twin).apply(&holder.with_modifiers(counted)).unwrap();
        prop_assert!((game.value(twin, "Zero") - game.value(actor, "Speed")).abs() < 1e-9);
    }
}
