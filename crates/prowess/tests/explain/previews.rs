use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::explain::{Attempt, Preview};
use prowess::*;

use crate::Game;

const CONTENT: &str = r#"
tags = ["Stunned", "Event.Hurt", "Cue.Hit"]

[attribute_sets.Stats]
Health = { base = 500, min = 0, max = 500 }
Mana = { base = 60, min = 0, max = 60, regen = 5 }
Power = 10
Damage = { meta = true, drains = ["Health"], event = "Event.Hurt" }

[affixes.Runes]
Mighty = { attribute = "Power", min = 1, max = 9 }
Weak = { attribute = "Power", op = "multiply", min = 0.5, max = 0.9 }

[effects]
Hit = { modifiers = [{ attribute = "Damage", value = "2 * source.Power" }], cues = ["Cue.Hit"] }
Burn = { duration = 1, period = 0.25, chance = 0.7, modifiers = [{ attribute = "Damage", value = "source.Power / 4" }] }
Stun = { duration = 0.5, grant_tags = ["Stunned"] }
Rune = { duration = 2, affixes = "Runes" }
Shield = { duration = 3, pool = 15, reactions = [{ attribute = "Damage", absorb = true }] }
Rage = { duration = 3, reactions = [{ attribute = "Damage", on = "dealt", scale = 2 }] }
Dodge = { duration = 3, reactions = [{ attribute = "Damage", veto = true, chance = 0.5 }] }
Thorns = { duration = 3, reactions = [{ attribute = "Damage", then = [{ effect = "Prick", to = "source" }] }] }
Prick.modifiers = [{ attribute = "Damage", value = "event.applied / 5" }]

[abilities.Strike]
requires = "!Stunned"
cost = { Mana = "Power * 2" }
cooldown = "5 / Power"
steps = [{ do = "commit" }, { do = "roll", into = "luck" }, { do = "apply", effect = "Hit", stacks = "1 + 2 * luck", to = "target" }]

[abilities.Fireball]
steps = [{ do = "wait", seconds = 0.5 }, { do = "apply", effect = "Hit", to = "target" }]
"#;

fn duel(seed: u64) -> (Game, [ActorId; 2]) {
    let mut game = Game::with(CONTENT, &Registry::new(), WorldOptions::new().with_seed(seed));
    let actors = [game.spawn(), game.spawn()];
    actors.iter().for_each(|&actor| _ = game.grant(actor, "Strike"));
    (game, actors)
}

#[test]
fn a_preview_traces_a_hit_through_each_reaction_and_what_follows() {
    let (mut game, [attacker, victim]) = duel(0);
    game.apply(attacker, "Rage", attacker);
    game.apply(victim, "Shield", victim);
    game.apply(victim, "Thorns", victim);
    let preview = game.actor(victim).preview(&Spec::new(game.id("Hit")).with_source(attacker));
    let health = game.id("Health");
    assert_eq!([victim, attacker].map(|actor| preview.change(actor, health)), [-25.0, -5.0]);
    let [hit, reflected] = &preview.hits[..] else { panic!("{:?}", preview.hits) };
    let steps = hit.interceptions.iter().map(|own| (own.holder, own.effect, own.before, own.after));
    let expected =
        [(attacker, game.id("Rage"), 20.0, 40.0), (victim, game.id("Shield"), 40.0, 25.0)];
    assert_eq!(Vec::from_iter(steps), expected);
    assert_eq!(
        (hit.amounts.requested, hit.amounts.absorbed, hit.amounts.applied),
        (20.0, 15.0, 25.0)
    );
    assert_eq!((reflected.source, reflected.target), (Some(victim), attacker));
    assert!(!preview.is_random);

    game.apply(victim, "Dodge", victim);
    assert!(game.actor(victim).preview(&Spec::new(game.id("Hit"))).is_random);
}

#[test]
fn a_preview_follows_an_ability_through_its_waits_for_as_long_as_it_is_told() {
    let (mut game, [mage, ogre]) = duel(0);
    let (fireball, targets) = (game.grant(mage, "Fireball"), [ogre.into()]);
    let damage = [0.0, 0.25, 1e6].map(|seconds| {
        let (attempt, limit) = (Attempt::new().on(&targets), Time::from_seconds(seconds));
        game.actor(mage).preview_ability(fireball, attempt, limit).change(ogre, game.id("Health"))
    });
    assert_eq!(damage, [0.0, 0.0, -20.0]);
}

#[test]
fn on_a_client_a_preview_estimates_what_the_server_would_decide() {
    let (mut game, [attacker, victim]) = duel(0);
    game.world.set_role(attacker, Role::Predicted).unwrap();
    game.world.set_role(victim, Role::Replica).unwrap();
    let preview = game.actor(victim).preview(&Spec::new(game.id("Hit")).with_source(attacker));
    assert_eq!(preview.change(victim, game.id("Health")), -20.0);
}

fn values(world: &World) -> Vec<(ActorId, AttributeId, f64)> {
    let of = |actor: ActorRef<'_>| {
        Vec::from_iter(actor.attributes().map(|(id, value)| (actor.id(), id, value)))
    };
    world.view().actors().flat_map(of).collect()
}

/// Makes a preview and then the real thing, and compares them.
fn assert_foreseen<T: PartialEq + std::fmt::Debug>(
    world: &mut World,
    foresee: impl FnOnce(&World) -> Preview<T>,
    act: impl FnOnce(&mut World) -> T,
) {
    world.clear_events();
    let (state, mut expected) = (world.snapshot().to_bytes(), values(world));
    let preview = foresee(world);
    assert_eq!(world.snapshot().to_bytes(), state);
    assert_eq!(world.events(), &Events::default());

    assert_eq!(act(world), preview.outcome);
    assert_eq!(world.events(), &preview.events);
    for change in preview.differences {
        let old = (change.actor, change.attribute, change.old);
        expected.iter_mut().find(|value| **value == old).unwrap().2 = change.new;
    }
    assert_eq!(values(world), expected);
}

fn strike(game: &mut Game, actor: ActorId, target: ActorId) {
    let (strike, targets) = (game.id::<AbilityId>("Strike"), [target.into()]);
    let attempt = Attempt::new().on(&targets);
    let first_obstacle =
        game.actor(actor).obstacles(strike, attempt).first().map(|own| own.refusal);
    let price = game.actor(actor).ability(strike).unwrap().price(attempt).unwrap();
    let mana = game.value(actor, "Mana");
    assert_foreseen(
        &mut game.world,
        |world| world.actor(actor).unwrap().preview_ability(strike, attempt, Time::ZERO),
        |world| {
            let result = world.actor_mut(actor).unwrap().activate_on(strike, &targets).map(drop);
            assert_eq!(result.err(), first_obstacle.map(Error::Refused));
            result
        },
    );
    if first_obstacle.is_none() {
        assert_eq!(game.value(actor, "Mana"), mana - price.costs[0].1);
        let cooldown = game.actor(actor).ability(strike).unwrap().cooldown_remaining();
        assert_eq!(cooldown, Time::from_seconds(price.cooldown));
    }
}

const MOVES: [&str; 13] = [
    "Hit", "Hit", "Burn", "Stun", "Rune", "Shield", "Rage", "Dodge", "Thorns", "Prick", "strike",
    "strike", "wait",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_preview_changes_nothing_and_equals_the_real_result(
        seed: u64,
        moves in prop::collection::vec((prop::sample::select(&MOVES[..]), 0..2usize, 0..2usize), 1..40),
    ) {
        let (mut game, actors) = duel(seed);
        for (name, source, target) in moves {
            let (source, target) = (actors[source], actors[target]);
            match name {
                "wait" => (0..20).for_each(|_| game.world.step()),
                "strike" => strike(&mut game, source, target),
                effect => {
                    let spec = Spec::new(game.id(effect)).with_source(source);
                    assert_foreseen(
                        &mut game.world,
                        |world| world.actor(target).unwrap().preview(&spec),
                        |world| world.actor_mut(target).unwrap().apply(&spec),
                    );
                }
            }
        }
    }
}
