//! What a client predicts of its own actor's dealings with others.

use prowess::*;
use prowess_net::*;

use crate::rig::{Player, Rig};

const CONTENT: &str = r#"
attribute_sets.Combat.Damage = { meta = true, drains = ["Health"] }

[effects]
Blow.modifiers = [{ attribute = "Damage", value = "source.Power" }]
Evasion = { duration = "infinite", reactions = [{ attribute = "Damage", veto = true, chance = 0.5 }] }
Crits = { duration = "infinite", handlers = [{ on = "before_hit_dealt", attribute = "Damage", chance = 0.5, steps = [{ do = "scale", by = 2 }] }] }
Tally = { duration = "infinite", handlers = [{ on = "hit_dealt", attribute = "Damage", only_if = "event.magnitude == 20", steps = [{ do = "apply", effect = "Tap" }, { do = "cue", tag = "Cue.Lucky" }] }] }
Zeal = { duration = "infinite", handlers = [{ on = "effect_dealt", effects = "Stun", chance = 0.5, steps = [{ do = "apply", effect = "Tap" }] }] }
Fervour = { duration = "infinite", handlers = [{ on = "effect_dealt", effects = "Blow", chance = 0.5, steps = [{ do = "apply", effect = "Tap" }] }] }
Blessing = { extends = "Crits", visible = "server" }

[abilities]
Attack.steps = [{ do = "apply", effect = "Blow", to = "target" }]
Bash.steps = [{ do = "apply", effect = "Stun", to = "target" }]
Hurl.steps = [{ do = "spawn", abilities = ["Flight"], carries = ["Blow"], targetable = false }]
Flight = { activation = "spawn", steps = [{ do = "wait", seconds = 0.1 }, { do = "deliver" }, { do = "despawn" }] }
Open.tags = ["Cue.Wave"]
Other = {}
Veiled.tags = ["Secret.Team"]
Decided = { net = "server" }
"#;

const STRIKES: u32 = 24;

/// The attacker holds `own` and the victim `theirs`. Gives the attacker's corrections too.
fn fight(ability: &str, own: &[&str], theirs: &[&str]) -> (Rig, Player, ActorId, u64) {
    fight_in(CONTENT, ability, own, theirs)
}

fn fight_in(
    content: &str,
    ability: &str,
    own: &[&str],
    theirs: &[&str],
) -> (Rig, Player, ActorId, u64) {
    let mut rig = Rig::with(content, ServerOptions::new());
    let (player, victim, set) = (rig.join("rtt=150,jitter=20"), rig.spawn(), rig.id("Combat"));
    rig.edit(victim).grant_attributes(set).unwrap();
    rig.grant(player.actor, ability);
    own.iter().for_each(|effect| rig.apply(player.actor, effect));
    theirs.iter().for_each(|effect| rig.apply(victim, effect));
    rig.run(1.0);
    let before = rig.client(player.id).stats().corrections;
    for _ in 0..STRIKES {
        rig.submit(player, Input::Activate(rig.id(ability), Some(victim.into())));
        rig.run(0.1);
    }
    rig.run(1.0);
    let corrections = rig.client(player.id).stats().corrections - before;
    (rig, player, victim, corrections)
}

fn lost(rig: &Rig, victim: ActorId) -> f64 {
    1000.0 - rig.truth(victim).attribute(rig.id("Health")).unwrap()
}

#[test]
fn a_client_predicts_its_crits_and_what_they_set_off() {
    for ability in ["Attack", "Hurl"] {
        let (rig, player, victim, corrections) = fight(ability, &["Crits", "Tally"], &[]);
        let crits = rig.truth(player.actor).attribute(rig.id("Taps")).unwrap();
        assert!(crits > 0.0 && crits < STRIKES.into(), "{ability}: {crits}");
        assert_eq!((lost(&rig, victim), corrections), (10.0 * (f64::from(STRIKES) + crits), 0));
        assert_eq!(rig.cues_seen(player.id, player.actor, "Cue.Lucky").len(), crits as usize);
    }
}

#[test]
fn a_client_predicts_the_handlers_of_the_effects_that_it_deals() {
    let (rig, player, _, corrections) = fight("Bash", &["Zeal"], &[]);
    let procs = rig.truth(player.actor).attribute(rig.id("Taps")).unwrap();
    assert!(procs > 0.0 && procs < STRIKES.into(), "{procs}");
    assert_eq!(corrections, 0);
}

#[test]
fn neither_a_dodge_nor_a_secret_handler_upsets_the_attackers_rolls() {
    for (own, theirs) in [("Crits", &["Evasion"][..]), ("Blessing", &[])] {
        let (rig, _, victim, corrections) = fight("Attack", &[own], theirs);
        assert!(lost(&rig, victim) > 0.0);
        assert_eq!(corrections, 0, "{own}");
    }
}

#[test]
fn a_proc_on_a_hit_that_was_dodged_is_taken_back() {
    let (rig, player, _, corrections) = fight("Attack", &["Crits", "Tally"], &["Evasion"]);
    let [truth, seen] = [rig.truth(player.actor), rig.seen(player.id, player.actor)];
    assert_eq!(seen.attribute(rig.id("Taps")), truth.attribute(rig.id("Taps")));
    assert!(corrections > 0);
}

#[test]
fn a_client_is_sent_only_the_last_public_casts_that_its_content_asks_about() {
    let cases: [(&str, &str, &[&str]); 5] = [
        ("predicted", "last_cast(target)", &["Other"]),
        ("predicted", "last_cast(target) + last_cast(target, Cue.Wave)", &["Open", "Other"]),
        ("predicted", "last_cast(target, Secret.Team)", &[]),
        ("predicted", "last_cast(self)", &[]),
        ("server", "last_cast(target)", &[]),
    ];
    for (net, asked, shown) in cases {
        let steal = format!(
            "Steal = {{ net = '{net}', steps = [{{ do = 'grant', ability = '{asked}' }}] }}"
        );
        let mut rig = Rig::with(&format!("{CONTENT}{steal}"), ServerOptions::new());
        let (player, mage) = (rig.join("rtt=100"), rig.spawn());
        for name in ["Attack", "Open", "Other", "Veiled", "Decided"] {
            let ability: AbilityId = rig.id(name);
            rig.grant(mage, name);
            rig.edit(mage).activate(ability).unwrap();
            rig.run(0.2);
        }
        let seen =
            rig.seen(player.id, mage).abilities().map(|it| rig.content.name(it.id()).unwrap());
        assert_eq!(Vec::from_iter(seen), shown, "{asked} in a {net} ability");
    }
}

#[test]
fn a_dodge_leaves_the_attackers_other_rolls_as_predicted() {
    let (rig, player, _, corrections) = fight("Attack", &["Crits", "Fervour"], &["Evasion"]);
    let procs = rig.truth(player.actor).attribute(rig.id("Taps")).unwrap();
    assert!(procs > 0.0 && procs < STRIKES.into(), "{procs}");
    assert_eq!(corrections, 0);
}

#[test]
fn a_client_works_out_a_hit_as_the_server_does() {
    // Each comes to 20, which `Tally` counts. `Power` is 10.
    let blows = [
        "execution = [{ attribute = 'Damage', value = 'source.Power' }], scoped = [{ capture = 'source.Power', op = 'multiply', value = 2 }]",
        "execution = [{ attribute = 'Damage', value = '13 + temp(Cue.Wave)' }], scoped = [{ temp = 'Cue.Wave', value = 7 }]",
        "modifiers = [{ attribute = 'Damage', value = 90 }]",
        "modifiers = [{ attribute = 'Damage', op = 'override', value = 20 }]",
        "modifiers = [{ attribute = 'Damage', op = 'add_final', value = 20 }]",
        "modifiers = [{ attribute = 'Damage', value = 20 }], duration = 0.05, period = 1",
        "modifiers = [{ attribute = 'Damage', value = 20 }], variables = { least = 50 }, apply_if = 'least > 10'",
        "modifiers = [{ attribute = 'Damage', value = 20 }], apply_if = 'Health / Resolve > 1'",
        "modifiers = [{ attribute = 'Damage', value = 20 }], apply_if = 'Resolve > 1'",
        "modifiers = [{ attribute = 'Damage', value = 20 }], duration = 0.05, period = 1, remove_if = 'Resolve < 1'",
    ];
    for blow in blows {
        let content = CONTENT
            .replace("meta = true,", "meta = true, max = 20,")
            .replace(
                "[effects]",
                "attribute_sets.Combat.Resolve = { base = 5, visible = 'owner' }\n[effects]",
            )
            .replace("Blow.modifiers =", &format!("Blow = {{ {blow} }}\nUnused.modifiers ="));
        let (rig, player, _, corrections) = fight_in(&content, "Attack", &["Tally"], &[]);
        let taps = rig.truth(player.actor).attribute(rig.id("Taps"));
        assert_eq!((taps, corrections), (Some(STRIKES.into()), 0), "{blow}");
    }
}
