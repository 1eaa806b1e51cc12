use prowess::*;

use crate::support::Game;

const CONTENT: &str = r#"
tags = ["State.Burning"]

[attribute_sets.Vitals]
Health = { base = 100, min = 0 }
Mana = 50
Power = 12

[effects.Burn]
duration = 3
period = 1
execute_on_apply = false
modifiers = [{ attribute = "Health", value = "-snapshot(source.Power) / 2" }]
grant_tags = ["State.Burning"]

[abilities.Fireball]
cost = { Mana = 15 }
cooldown = 2
steps = [{ do = "commit" }, { do = "wait", seconds = 0.25 }, { do = "apply", effect = "Burn", to = "target" }]
"#;

#[test]
fn a_fireball_is_paid_for_then_burns_its_target() {
    let mut game = Game::new(CONTENT);
    let (mage, ogre) = (game.spawn(), game.spawn());
    let fireball = game.grant(mage, "Fireball");

    game.edit(mage).activate_on(fireball, &[ogre.into()]).unwrap();
    assert_eq!(game.value(mage, "Mana"), 35.0);

    game.run_until(1.0);
    let again = game.edit(mage).activate(fireball);
    assert!(matches!(again, Err(Error::Refused(Refusal { reason: Reason::Cooldown, .. }))));
    assert!(game.has(ogre, "State.Burning"));

    game.run_until(4.0);
    assert_eq!(game.value(ogre, "Health"), 100.0 - 3.0 * 6.0);
    assert!(!game.has(ogre, "State.Burning"));
}
