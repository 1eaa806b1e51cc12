use prowess::*;

use crate::rig::Rig;

fn granting(on_revoke: &str) -> Rig {
    Rig::new(&format!(
        r#"
        [abilities.Dash]
        tags = ["Haste"]
        steps = [{{ do = "wait", seconds = 2 }}]
        [effects.Boots]
        duration = "infinite"
        grant_abilities = [{{ ability = "Dash", level = "level + 1", input = "Input.Fire"{on_revoke} }}]
        [effects.Root]
        duration = 1
        blocks = ["Haste"]
        [effects.Trip]
        cancels = ["Haste"]
        "#
    ))
}

#[test]
fn describing_tags_stay_off_the_target_and_a_spec_adds_to_both_kinds() {
    let mut rig = Rig::new("[effects.Hex]\nduration = 1\ntags = ['Spell']\ngrant_tags = ['Slow']");
    let (undead, wet) = (rig.id("Undead"), rig.id("Wet"));
    rig.apply_with("Hex", |spec| spec.with_tag(undead).with_granted_tag(wet));
    assert_eq!(["Spell", "Undead", "Slow", "Wet"].map(|t| rig.has(t)), [false, false, true, true]);
    let query = EffectQuery::new().tags(undead).grant_tags(wet);
    assert_eq!(rig.edit().remove_effects(&query, None), Ok(1));
    assert!(rig.target().tags().is_empty());
}

#[test]
fn effects_block_and_cancel_abilities_by_tag() {
    let mut rig = granting("");
    let dash = rig.game.grant(rig.target, "Dash");
    rig.edit().activate(dash).unwrap();
    rig.apply("Root");
    assert!(rig.target().is_active(dash));
    rig.apply("Trip");
    assert!(!rig.target().is_active(dash));
    let blocked = rig.edit().activate(dash);
    assert!(matches!(blocked, Err(Error::Refused(Refusal { reason: Reason::Blocked, .. }))));
    rig.run_until(1.0);
    rig.edit().activate(dash).unwrap();
}

#[test]
fn one_spec_grants_its_ability_to_each_target_separately() {
    let mut rig = granting("");
    let (spec, actors) = (rig.spec("Boots").with_level(2.0), [rig.source, rig.target]);
    let handles = actors.map(|actor| rig.game.edit(actor).apply(&spec).unwrap().handle().unwrap());
    let held = |rig: &Rig| {
        actors.map(|actor| rig.game.actor(actor).abilities().next().map(|a| (a.level(), a.input())))
    };
    let dash = Some((3.0, Some(rig.id("Input.Fire"))));
    assert_eq!(held(&rig), [dash, dash]);
    rig.remove(handles[0]);
    assert_eq!(held(&rig), [None, dash]);
    rig.remove(handles[1]);
    assert_eq!(held(&rig), [None, None]);
}

#[test]
fn a_running_ability_is_cancelled_finished_or_kept_when_its_effect_ends() {
    for (policy, runs_on, stays) in [
        ("", false, false),
        (", on_revoke = 'finish'", true, false),
        (", on_revoke = 'keep'", true, true),
    ] {
        let mut rig = granting(policy);
        let (boots, dash): (_, AbilityId) = (rig.hold("Boots"), rig.id("Dash"));
        rig.edit().activate(dash).unwrap();
        rig.remove(boots);
        assert_eq!(rig.target().is_active(dash), runs_on, "{policy}");
        rig.run_until(2.0);
        assert_eq!(rig.target().ability(dash).is_some(), stays, "{policy}");
    }
}

#[test]
fn an_effects_own_tag_starts_and_stops_the_ability_that_it_grants() {
    let mut rig = Rig::new(
        r#"
        [abilities.Shiver]
        triggers = [{ tag_present = "Frozen" }]
        owned_tags = ["Slow"]
        steps = [{ do = "wait", seconds = 10 }]
        [effects.Freeze]
        duration = 1
        grant_tags = ["Frozen"]
        grant_abilities = ["Shiver"]
        "#,
    );
    rig.apply("Freeze");
    assert!(rig.has("Slow"));
    rig.run_until(1.0);
    assert!(!rig.has("Slow"));
}
