use prowess::*;

use crate::rig::{Rig, instant};

const CHAIN: &str = r#"
[effects.Parent]
duration = 5
period = 1
apply_if = "!Frozen"
stacking = { by = "target" }
on_apply = [
  "Count",
  { effect = "Child", source_if = "Haste", copy_caller = true },
  { effect = "Recoil", to = "source" },
]
[effects.Count]
modifiers = [{ attribute = "Score", value = "level + caller(Data.Damage, 0)" }]
[effects.Recoil]
modifiers = [{ attribute = "Health", value = -1 }]
[effects.Child]
duration = 1
cues = ["Cue.Aura"]
"#;

#[test]
fn follow_ups_come_with_each_application_and_never_with_ticks_or_refusals() {
    let mut rig = Rig::new(CHAIN);
    rig.apply("Parent");
    rig.apply("Parent");
    rig.tag("Frozen");
    rig.refusal("Parent");
    rig.run_until(6.0);
    assert_eq!((rig.value("Score"), rig.value("Health")), (2.0, 100.0));
    assert_eq!(rig.game.value(rig.source, "Health"), 98.0);
}

#[test]
fn a_follow_up_may_need_tags_on_the_source() {
    let mut rig = Rig::new(CHAIN);
    rig.tag("Haste");
    rig.apply("Parent");
    assert_eq!(rig.stacks("Child"), 0);
    rig.tag_source("Haste");
    rig.apply("Parent");
    assert_eq!(rig.stacks("Child"), 1);
}

#[test]
fn a_follow_up_inherits_level_and_context_and_copies_the_callers_values_if_asked() {
    let mut rig = Rig::new(CHAIN);
    let (damage, boss) = (rig.id("Data.Damage"), rig.game.spawn());
    let mut context = EffectContext::default();
    (context.instigator, context.causer) = (Some(boss), Some(rig.source));
    context.source_object = Some(ObjectId(3));
    context.hit = Some(Hit::new(Some(rig.target), Vec3::X, Vec3::Y));
    context.data = Blob::of(&42u32).unwrap();
    rig.tag_source("Haste");
    rig.apply_with("Parent", |spec| {
        spec.with_level(3.0).with_caller(damage, 50.0).with_context(context.clone())
    });
    assert_eq!(rig.value("Score"), 3.0);
    let child = rig.target().effects().last().unwrap().spec();
    assert_eq!((child.level(), child.caller(damage)), (3.0, Some(50.0)));
    assert_eq!((child.source(), child.instigator()), (Some(rig.source), Some(boss)));
    assert_eq!(child.context(), &context);
    let cue = &rig.events().cues()[0].params;
    assert_eq!((&cue.context, cue.location), (&context, Some(Vec3::X)));
}

fn completing() -> Rig {
    let fuse = r#"
        [effects.Fuse]
        duration = 2
        remove_if = "Wet"
        stacking = { by = "target", expire = "one" }
        on_expire = ["Expired"]
        on_remove = ["Removed"]
        on_end = ["Ended"]
        grant_tags = ["Fire.Burn"]
        [effects.Douse]
        removes = "Fire"
    "#;
    let marks = [("Expired", "1"), ("Removed", "10"), ("Ended", "100")];
    let mut rig =
        Rig::new(&(marks.map(|(name, by)| instant(name, "Score", "add", by)).concat() + fuse));
    rig.apply_with("Fuse", |spec| spec.with_stacks(3));
    rig
}

#[test]
fn only_losing_the_last_stack_completes_an_effect() {
    let mut rig = completing();
    rig.edit().remove_effects(&EffectQuery::new(), Some(1)).unwrap();
    rig.run_until(3.0);
    assert_eq!(rig.value("Score"), 0.0);
    rig.run_until(4.0);
    assert_eq!(rig.value("Score"), 101.0);
}

#[test]
fn every_early_end_counts_as_a_removal() {
    let ends: [fn(&mut Rig); 3] = [
        |rig| _ = rig.edit().remove_effects(&EffectQuery::new(), None).unwrap(),
        |rig| rig.tag("Wet"),
        |rig| _ = rig.apply("Douse"),
    ];
    for end in ends {
        let mut rig = completing();
        end(&mut rig);
        rig.run_until(7.0);
        assert_eq!(rig.value("Score"), 110.0);
    }
}

#[test]
fn a_childs_keys_replace_its_parents_and_tag_lists_add_up() {
    let mut rig = Rig::new(
        r#"
        [effects.Grandchild]
        extends = "Middle"
        modifiers = [{ attribute = "Score", value = 7 }]
        [effects.Middle]
        extends = "Root"
        duration = 3
        tags = ["Slow"]
        grant_tags = ["Frozen", "wet"]
        [effects.Root]
        duration = 1
        tags = ["Spell"]
        grant_tags = ["Wet"]
        cues = ["Cue.Aura"]
        modifiers = [{ attribute = "Power", value = 5 }]
        "#,
    );
    let handle = rig.hold("Grandchild");
    assert_eq!((rig.remaining(handle), rig.value("Score"), rig.value("Power")), (3.0, 7.0, 10.0));
    assert_eq!((rig.target().tags().count(rig.id("Wet")), rig.has("Frozen")), (1, true));
    let tags = rig.target().effect(handle).unwrap().spec().tags(rig.game.world.content());
    assert!(tags.has_all(&[rig.id("Spell"), rig.id("Slow")]));
    assert_eq!(rig.cues(CueKind::Added), 1);
}

#[test]
fn follow_ups_read_the_last_values_of_a_despawned_source() {
    let mut rig = Rig::new(
        r#"
        [effects]
        Dart = { on_apply = ["Bomb"] }
        Bomb = { duration = 1, on_expire = ["Blast"] }
        Blast = { on_apply = [{ effect = "Burn", source_if = "Undead" }] }
        Burn = { modifiers = [{ attribute = "Health", value = "-snapshot(source.Power)" }] }
        "#,
    );
    rig.tag_source("Undead");
    let in_flight = rig.game.actor(rig.source).spec(rig.spec("Dart")).unwrap();
    rig.apply("Dart");
    rig.set_source("Power", 25.0);
    rig.edit_source().despawn().unwrap();
    rig.edit().apply(&in_flight).unwrap();
    rig.run_until(1.0);
    assert_eq!(rig.changes("Health"), [(100.0, 75.0), (75.0, 65.0)]);
}

#[test]
fn an_overflow_effect_may_need_tags_on_the_source() {
    let mut rig = Rig::new(
        r#"
        [effects.Freeze]
        duration = 1
        [effects.Chill]
        duration = 1
        stacking = { by = "target", limit = 1, on_overflow = [{ effect = "Freeze", source_if = "Wet" }] }
        "#,
    );
    rig.apply("Chill");
    rig.apply("Chill");
    rig.tag_source("Wet");
    rig.apply("Chill");
    assert_eq!(rig.stacks("Freeze"), 1);
}
