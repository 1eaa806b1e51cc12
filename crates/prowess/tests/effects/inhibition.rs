use prowess::*;

use crate::rig::{Rig, at_every_rate};

const AURA: &str = r#"
[effects.Aura]
duration = 5
active_while = "!Stunned"
modifiers = [{ attribute = "Power", value = 5 }]
grant_tags = ["Haste"]
grant_abilities = ["Dash"]
cues = ["Cue.Aura"]
immune_to = "Fire"
blocks = ["Spell"]
[effects.Blast]
tags = ["Fire.Blast"]
[effects.Echo]
duration = "infinite"
active_while = "Haste"
modifiers = [{ attribute = "Score", value = "source.Power" }]
[abilities]
Dash = {}
Cast = { tags = ["Spell"] }
"#;

#[track_caller]
fn assert_aura(rig: &mut Rig, is_active: bool) {
    let (blast, cast): (_, AbilityId) = (rig.spec("Blast"), rig.id("Cast"));
    let signs = [
        rig.value("Power") == 15.0,
        rig.has("Haste"),
        rig.target().ability(rig.id::<AbilityId>("Dash")).is_some(),
        rig.target().lasting_cues().count() == 1,
        rig.edit().apply(&blast).is_err(),
        rig.edit().activate(cast).is_err(),
    ];
    assert_eq!(signs, [is_active; 6]);
}

#[test]
fn an_inhibited_effect_withdraws_everything_and_gives_it_back() {
    let mut rig = Rig::new(AURA);
    rig.game.grant(rig.target, "Cast");
    let aura = rig.hold("Aura");
    assert_aura(&mut rig, true);
    rig.tag("Stunned");
    assert_aura(&mut rig, false);
    assert!(rig.target().effect(aura).unwrap().is_inhibited());
    rig.untag("Stunned");
    assert_aura(&mut rig, true);
    assert_eq!((rig.cues(CueKind::Added), rig.cues(CueKind::Removed)), (2, 1));
}

#[test]
fn an_effect_may_start_inhibited_and_expire_that_way() {
    at_every_rate(AURA, |rig| {
        rig.game.grant(rig.target, "Cast");
        rig.tag("Stunned");
        rig.tag("Haste");
        rig.apply("Aura");
        rig.run_until(6.0);
        assert_eq!((rig.removals(), rig.events().cues().len()), (vec![5.0], 0));
        assert!(rig.has("Haste") && rig.untag("Haste") && rig.untag("Stunned"));
        assert_aura(rig, false);
    });
}

#[test]
fn inhibition_cascades_and_a_resumed_effect_sees_fresh_values() {
    let mut rig = Rig::new(AURA);
    rig.apply("Echo");
    rig.apply("Aura");
    rig.tag("Stunned");
    rig.set_source("Power", 18.0);
    rig.untag("Stunned");
    assert_eq!(rig.changes("Score"), [(0.0, 10.0), (10.0, 0.0), (0.0, 18.0)]);
}

#[test]
fn each_resume_policy_has_its_schedule() {
    for (policy, expected) in [
        ("", &[0.0, 12.0, 16.0][..]),
        ("on_resume = 'keep'", &[0.0, 12.0, 16.0]),
        ("on_resume = 'reset'", &[0.0, 13.0, 17.0]),
        ("on_resume = 'execute'", &[0.0, 9.0, 13.0, 17.0]),
    ] {
        let effects = format!(
            "[effects.Stun]\nduration = 9\ngrant_tags = ['Stunned']
             [effects.Mend]\nduration = 'infinite'\nperiod = 4\nactive_while = '!Stunned'\n{policy}"
        );
        at_every_rate(&effects, |rig| {
            rig.apply("Mend");
            rig.apply("Stun");
            rig.run_until(18.0);
            assert_eq!(rig.ticks(), expected, "{policy}");
        });
    }
}

#[test]
fn an_inhibited_effect_skips_its_first_tick_but_stacks_and_can_be_removed() {
    let mut rig = Rig::new(
        r#"
        [effects.Mend]
        duration = "infinite"
        period = 1
        active_while = "Wet"
        remove_if = "Frozen"
        stacking = { by = "target" }
        "#,
    );
    rig.apply("Mend");
    rig.apply("Mend");
    assert_eq!((rig.ticks().len(), rig.stacks("Mend")), (0, 2));
    rig.tag("Frozen");
    assert_eq!(rig.stacks("Mend"), 0);
}
