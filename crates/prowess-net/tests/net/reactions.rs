//! Damage reactions and rolled values under prediction.

use prowess::explain::Attempt;
use prowess::*;
use prowess_net::*;

use crate::rig::*;

const CONTENT: &str = r#"
tags = ["Hit.Taken", "Hit.Dealt"]

[attribute_sets.Combat]
Damage = { meta = true, drains = ["Health"], event = "Hit.Taken", dealt_event = "Hit.Dealt" }

[affixes.Runes]
Mighty = { attribute = "Power", min = 1, max = 9 }
Suspect = { attribute = "Suspicion", min = 1, max = 9 }

[effects]
Barrier = { duration = 9, pool = 25, reactions = [{ attribute = "Damage", absorb = true }] }
Evasion = { duration = 9, reactions = [{ attribute = "Damage", veto = true, chance = 0.5 }] }
Bleed = { duration = 2, period = 0.125, modifiers = [{ attribute = "Damage", value = 10 }] }
Strike.modifiers = [{ attribute = "Damage", value = 40 }]
Lifesteal = { duration = "infinite", reactions = [{ attribute = "Damage", on = "dealt", then = ["Leech"] }] }
Leech.modifiers = [{ attribute = "Mana", value = "event.applied" }]
Blade = { duration = "infinite", affixes = { table = "Runes", count = 2 } }

[abilities]
Ordeal.steps = [{ do = "apply", effect = "Barrier" }, { do = "apply", effect = "Evasion" }, { do = "apply", effect = "Bleed" }]
Attack.steps = [{ do = "apply", effect = "Strike", to = "target" }]
Wield.steps = [{ do = "apply", effect = "Blade" }]
Stow.steps = [{ do = "remove", effect = "Blade" }]
"#;

fn join(rig: &mut Rig) -> Player {
    let (player, set) = (rig.join("rtt=200"), rig.id("Combat"));
    rig.edit(player.actor).grant_attributes(set).unwrap();
    ["Ordeal", "Attack", "Wield", "Stow"].iter().for_each(|name| rig.grant(player.actor, name));
    rig.run(1.0);
    player
}

fn pool(actor: ActorRef<'_>) -> Option<f64> {
    actor.effects().find_map(EffectRef::pool)
}

#[test]
fn a_client_foresees_its_own_shields_and_dodges() {
    let mut rig = Rig::with(CONTENT, ServerOptions::new());
    let (player, health) = (join(&mut rig), rig.id("Health"));
    let corrections = rig.client(player.id).stats().corrections;
    rig.activate(player, "Ordeal");
    rig.run(0.05);
    assert!(pool(rig.seen(player.id, player.actor)).is_some());
    assert_eq!(pool(rig.truth(player.actor)), None);
    rig.run(3.0);
    let left = rig.truth(player.actor).attribute(health).unwrap();
    assert!(left < 1000.0 && left > 1000.0 + 25.0 - 170.0, "some ticks land, and some are dodged");
    assert_eq!(rig.seen(player.id, player.actor).attribute(health), Some(left));
    assert_eq!(rig.client(player.id).stats().corrections, corrections);
}

#[test]
fn both_clients_learn_what_a_hit_between_them_led_to() {
    let mut rig = Rig::with(CONTENT, ServerOptions::new());
    let (attacker, victim) = (join(&mut rig), join(&mut rig));
    rig.apply(attacker.actor, "Lifesteal");
    rig.apply(victim.actor, "Barrier");
    rig.run(1.0);
    rig.submit(attacker, Input::Activate(rig.id("Attack"), Some(victim.actor.into())));
    rig.run(1.0);
    for client in [attacker.id, victim.id] {
        assert_eq!(rig.seen(client, victim.actor).attribute(rig.id("Health")), Some(985.0));
        assert_eq!(rig.seen(client, attacker.actor).attribute(rig.id("Mana")), Some(1015.0));
    }
    assert_eq!(pool(rig.seen(victim.id, victim.actor)), None);
    for (player, told) in [(attacker, "Hit.Dealt"), (victim, "Hit.Taken")] {
        let events = rig.client(player.id).events();
        let hits = events.iter().filter_map(|event| {
            let EventKind::Gameplay { tag, detail, .. } = event.kind else { return None };
            let Amounts { requested, absorbed, applied, .. } =
                events.gameplay_event(detail)?.amounts?;
            Some((tag, [requested, absorbed, applied]))
        });
        assert_eq!(Vec::from_iter(hits), [(rig.id(told), [40.0, 25.0, 15.0])]);
    }
}

#[test]
fn a_client_explains_its_own_actor_and_estimates_a_hit_on_another() {
    let mut rig = Rig::with(CONTENT, ServerOptions::new());
    let (player, other, power) = (join(&mut rig), join(&mut rig), rig.id("Power"));
    [player, other].iter().for_each(|each| rig.apply(each.actor, "Blade"));
    rig.run(1.0);
    let [own, theirs] =
        [player, other].map(|of| rig.seen(player.id, of.actor).explain_attribute(power).unwrap());
    assert_eq!(own.modifiers[0].affix, Some(rig.id("Runes.Mighty")));
    assert_eq!(Some(theirs.current), rig.truth(other.actor).attribute(power));
    assert!(theirs.modifiers.is_empty());

    let (attack, targets) = (rig.id::<AbilityId>("Attack"), [other.actor.into()]);
    let (attacker, attempt) = (rig.seen(player.id, player.actor), Attempt::new().on(&targets));
    let preview = attacker.preview_ability(attack, attempt, Time::ZERO);
    assert_eq!(preview.change(other.actor, rig.id("Health")), -40.0);
}

#[test]
fn a_client_foresees_its_roll_and_keeps_none_of_the_secret_part() {
    let mut rig = Rig::with(CONTENT, ServerOptions::new());
    let (player, power) = (join(&mut rig), rig.id("Power"));
    let corrections = rig.client(player.id).stats().corrections;
    let seen = ["Wield", "Stow", "Wield"].map(|ability| {
        rig.activate(player, ability);
        rig.run(0.05);
        let foreseen = rig.seen(player.id, player.actor).attribute(power);
        rig.run(1.0);
        assert_eq!(rig.truth(player.actor).attribute(power), foreseen);
        foreseen.unwrap()
    });
    assert!(seen[0] > 10.0 && seen[1] == 10.0 && seen[2] == seen[0]);
    assert_eq!(rig.client(player.id).stats().corrections, corrections);
    // A correction puts the server's own record of the roll into the client's world.
    rig.apply(player.actor, "Tap");
    rig.run(1.0);
    let kept = rig.seen(player.id, player.actor).kept_roll(rig.id("Blade"), None).unwrap();
    let secret = kept.iter().find(|own| own.attribute() == rig.id("Suspicion")).unwrap();
    assert_eq!((secret.value(), secret.affix()), (0.0, None));
}
