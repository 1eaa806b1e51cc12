use prowess::explain::{Attempt, Granter, Hindrance};
use prowess::*;

use crate::Game;

const CONTENT: &str = r#"
tags = ["Spell", "Armed", "Rested", "Stunned.Deeply", "Menu"]
settings.input_blocked = "Menu"

[attribute_sets.Stats]
Mana = 30
Rage = 5

[effects]
Stun = { duration = 5, grant_tags = ["Stunned.Deeply"] }
Silence = { duration = 5, blocks = ["Spell"] }

[abilities.Nova]
tags = ["Spell"]
requires = "(Armed | Rested) & !Stunned"
cost = { Mana = "20 * level", Rage = 4 }
cooldown = 6
group = "replaceable"
only_if = "Rage > 2"
steps = [{ do = "commit" }]

[abilities.Channel]
group = "blocking"
blocks = ["Spell"]
steps = [{ do = "wait", seconds = 9 }]

[abilities.Drain]
cost = { Mana = "target.Mana + 1" }
steps = [{ do = "commit" }]
"#;

#[test]
fn every_reason_is_given_in_order_with_its_details() {
    let mut game = Game::new(CONTENT);
    let (mage, armed, nova) = (game.spawn(), game.id("Armed"), game.id::<AbilityId>("Nova"));
    game.tag(mage, "Armed");
    game.start(mage, "Nova");
    game.edit(mage).remove_tag(armed).unwrap();
    game.start(mage, "Channel");
    game.apply(mage, "Stun", mage);
    game.apply(mage, "Silence", mage);
    game.run_until(2.0);

    let obstacles = game.actor(mage).obstacles(nova, Attempt::new());
    let reasons = Vec::from_iter(obstacles.iter().map(|own| own.refusal.reason));
    use Reason::*;
    assert_eq!(reasons, [Cooldown, Cost, Cost, TagsMissing, Blocked, Check, Group]);
    let details = Vec::from_iter(obstacles.into_iter().map(|own| own.hindrance.unwrap()));
    let [
        Hindrance::Cooldown { remaining, .. },
        Hindrance::Shortfall { needed: 20.0, available: 10.0, .. },
        Hindrance::Shortfall { needed: 4.0, available: 1.0, .. },
        Hindrance::Tags { condition, missing, forbidden, .. },
        Hindrance::Blocked { abilities, effects, .. },
        Hindrance::OnlyIf,
        Hindrance::Blocked { abilities: exclusive, .. },
    ] = &details[..]
    else {
        panic!("{details:#?}")
    };
    assert_eq!(remaining.seconds(), 4.0);
    assert_eq!(condition.describe(game.world.content().tags()), "(Armed | Rested) & !Stunned");
    assert_eq!(missing, &[armed, game.id("Rested")]);
    assert_eq!((forbidden.len(), forbidden[0].tag), (1, game.id("Stunned.Deeply")));
    assert!(matches!(forbidden[0].by, Granter::Effect(by) if by.id() == game.id("Stun")));
    assert_eq!([abilities, exclusive], [&[game.id::<AbilityId>("Channel")]; 2]);
    assert_eq!(Vec::from_iter(effects.iter().map(|own| own.id())), [game.id("Silence")]);
}

#[test]
fn blocked_input_hinders_only_an_attempt_by_input() {
    let mut game = Game::new(CONTENT);
    let (mage, channel) = (game.spawn(), game.id::<AbilityId>("Channel"));
    let reasons = |game: &Game, attempt| {
        let obstacles = game.actor(mage).obstacles(channel, attempt);
        Vec::from_iter(obstacles.iter().map(|own| own.refusal.reason))
    };
    assert_eq!(reasons(&game, Attempt::new()), [Reason::NotGranted]);
    game.grant(mage, "Channel");
    game.tag(mage, "Menu");
    assert_eq!(reasons(&game, Attempt::new()), []);
    assert_eq!(reasons(&game, Attempt::new().by_input()), [Reason::InputBlocked]);
}

#[test]
fn a_price_is_quoted_for_the_level_and_target_even_if_it_cannot_be_paid() {
    let mut game = Game::new(CONTENT);
    let (mage, other) = (game.spawn(), game.spawn());
    let (nova, drain) = (Grant::new(game.id("Nova")).with_level(2.0), game.grant(mage, "Drain"));
    let nova = game.edit(mage).grant(nova).unwrap();
    let price = |handle, attempt| game.actor(mage).ability(handle).unwrap().price(attempt).unwrap();
    let (mana, rage) = (game.id("Mana"), game.id("Rage"));
    assert_eq!(price(nova, Attempt::new()).costs, [(mana, 40.0), (rage, 4.0)]);
    assert_eq!(price(nova, Attempt::new()).cooldown, 6.0);
    let targets = [other.into()];
    assert_eq!(price(drain, Attempt::new()).costs, [(mana, 1.0)]);
    assert_eq!(price(drain, Attempt::new().on(&targets)).costs, [(mana, 31.0)]);
}
