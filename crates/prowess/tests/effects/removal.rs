use prowess::*;

use crate::rig::{Rig, at_every_rate};

const EFFECTS: &str = r#"
[effects]
Stun = { duration = 2, grant_tags = ["Stunned"] }
Burn = { duration = 8, period = 3, tags = ["Fire.Burn"], stacking = { by = "target" } }
Glow = { duration = 8, grant_tags = ["Fire.Blast"], modifiers = [{ attribute = "Power", value = 1 }] }
Douse = { removes = "Fire" }
Rain = { duration = 8, removes = [{ tags = "Fire" }, { effect = "Stun" }], stacking = { by = "target" } }
Stance = { duration = 8, tags = ["Haste"], removes = "Haste" }
"#;

#[test]
fn a_stun_ends_when_removed_or_expired_but_outlasts_its_source() {
    at_every_rate(EFFECTS, |rig| {
        let stun = rig.hold("Stun");
        rig.remove(stun);
        assert!(!rig.has("Stunned"));
        rig.apply("Stun");
        rig.edit_source().despawn().unwrap();
        rig.run_until(1.0);
        assert!(rig.has("Stunned"));
        rig.run_until(2.0);
        assert!(!rig.has("Stunned"));
    });
}

#[test]
fn removing_some_stacks_leaves_the_timers_alone() {
    at_every_rate(EFFECTS, |rig| {
        let burn = rig.apply_with("Burn", |spec| spec.with_stacks(5)).handle().unwrap();
        rig.run_until(2.0);
        rig.edit().remove_stacks(burn, 2).unwrap();
        assert_eq!(rig.edit().remove_effects(&EffectQuery::new(), Some(1)), Ok(1));
        assert_eq!(rig.stacks("Burn"), 2);
        rig.run_until(9.0);
        assert_eq!((rig.ticks(), rig.removals()), (vec![0.0, 3.0, 6.0], vec![8.0]));
    });
}

#[test]
fn every_part_of_a_query_must_match() {
    let mut rig = Rig::new(EFFECTS);
    let mut context = EffectContext::default();
    context.source_object = Some(ObjectId(7));
    rig.tag("Wet");
    let own = Spec::new(rig.id("Stun"));
    let stun = rig.edit().apply(&own).unwrap().handle().unwrap();
    let burn = rig.apply_with("Burn", |spec| spec.with_context(context)).handle().unwrap();
    rig.tag_source("Undead");
    let glow = rig.hold("Glow");

    let (any, tag) = (EffectQuery::new, |name| rig.id::<Tag>(name));
    for (query, expected) in [
        (any(), &[stun, burn, glow][..]),
        (any().tags(tag("Fire")), &[burn]),
        (any().grant_tags(tag("Fire")), &[glow]),
        (any().any_tags(tag("Fire")), &[burn, glow]),
        (any().source_tags(tag("Undead")), &[glow]),
        (any().source_tags(tag("Wet")), &[stun]),
        (any().modifies(rig.id("Power")), &[glow]),
        (any().source(rig.target), &[stun]),
        (any().source_object(ObjectId(7)), &[burn]),
        (any().effect(rig.id("Stun")), &[stun]),
        (any().effect(rig.id("Stun")).any_tags(tag("Fire")), &[]),
    ] {
        let picked = rig.target().effects().filter(|effect| effect.matches(&query));
        assert_eq!(picked.map(EffectRef::handle).collect::<Vec<_>>(), expected, "{query:?}");
    }
    let has_object = |spec: &Spec| spec.context().source_object.is_some();
    assert_eq!(rig.edit().remove_effects_where(None, has_object), Ok(1));
    assert_eq!(rig.stacks("Burn"), 0);
}

#[test]
fn removes_takes_whole_stacks_by_either_kind_of_tag() {
    let mut rig = Rig::new(EFFECTS);
    for effect in ["Burn", "Burn", "Glow", "Stun", "Douse"] {
        rig.apply(effect);
    }
    assert_eq!(["Burn", "Glow", "Stun"].map(|name| rig.stacks(name)), [0, 0, 1]);
}

#[test]
fn removes_runs_on_each_restack_and_not_in_between() {
    let mut rig = Rig::new(EFFECTS);
    for effect in ["Rain", "Burn", "Glow", "Stun"] {
        rig.apply(effect);
    }
    assert_eq!(["Burn", "Glow", "Stun"].map(|name| rig.stacks(name)), [1, 1, 1]);
    rig.apply("Rain");
    assert_eq!(["Burn", "Glow", "Stun"].map(|name| rig.stacks(name)), [0, 1, 0]);
}

#[test]
fn removes_spares_the_effect_itself() {
    let mut rig = Rig::new(EFFECTS);
    rig.apply("Stance");
    let newer = rig.hold("Stance");
    assert_eq!(rig.target().effects().map(EffectRef::handle).collect::<Vec<_>>(), [newer]);
}
