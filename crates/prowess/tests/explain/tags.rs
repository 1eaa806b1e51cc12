use prowess::explain::Granter;

use crate::Game;

#[test]
fn every_grant_of_a_tag_and_its_descendants_is_traced() {
    let mut game = Game::new(
        r#"tags = ["State.Busy", "State.Glow", "State.Slow", "Other"]
        effects.Frost = { duration = 5, grant_tags = ["State.Slow"], cues = ["State.Glow"] }
        effects.Dormant = { duration = 5, grant_tags = ["State.Slow"], active_while = "Other" }
        abilities.Cast = { owned_tags = ["State.Busy"], steps = [{ do = "wait", seconds = 1 }] }"#,
    );
    let (witch, hero) = (game.spawn(), game.spawn());
    game.apply(witch, "Frost", hero);
    game.apply(witch, "Dormant", hero);
    game.start(hero, "Cast");
    game.tag(hero, "State.Slow");
    game.tag(hero, "State.Slow");

    let content = game.world.content();
    let grants = game.actor(hero).explain_tag(game.id("State"));
    let told = grants.iter().map(|grant| {
        let by = match grant.by {
            Granter::Effect(held) if held.spec().source() == Some(witch) => content.name(held.id()),
            Granter::Ability(ability) => content.name(ability),
            Granter::Cue { effect, instigator, .. } if instigator == Some(witch) => {
                content.name(effect.unwrap())
            }
            Granter::Game => Some("the game"),
            _ => None,
        };
        (content.name(grant.tag).unwrap(), by.unwrap(), grant.count)
    });
    let expected = [
        ("State.Busy", "Cast", 1),
        ("State.Glow", "Frost", 1),
        ("State.Slow", "Frost", 1),
        ("State.Slow", "the game", 2),
    ];
    assert_eq!(Vec::from_iter(told), expected);
    assert!(game.actor(hero).explain_tag(game.id("Other")).is_empty());
}
