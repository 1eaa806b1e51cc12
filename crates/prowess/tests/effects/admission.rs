use prowess::*;

use crate::rig::{Rig, assert_rejected};

#[test]
fn requirements_are_tested_once() {
    let mut rig = Rig::new("[effects.Chill]\nduration = 5\napply_if = 'Wet & !Fire'");
    assert_eq!(rig.refusal("Chill"), ApplyError::Tags);
    rig.tag("Wet");
    rig.apply("Chill");
    rig.tag("Fire.Burn");
    assert_eq!((rig.refusal("Chill"), rig.stacks("Chill")), (ApplyError::Tags, 1));
}

#[test]
fn a_removal_requirement_removes_and_then_refuses() {
    let mut rig = Rig::new(
        "[effects]\nBurn = { duration = 5, remove_if = 'Wet' }\nCalm = { duration = 5, remove_if = '' }",
    );
    rig.apply("Burn");
    rig.apply("Calm");
    rig.tag("Wet");
    assert_eq!((rig.stacks("Burn"), rig.stacks("Calm")), (0, 1));
    assert_eq!(rig.refusal("Burn"), ApplyError::Tags);
}

const WARDS: &str = r#"
[effects]
Ward = { duration = 1, immune_to = "Fire" }
Holy = { duration = 1, immune_to = [{ source_tags = "Undead" }, { effect = "Soak" }] }
Blast = { tags = ["Fire.Blast"], modifiers = [{ attribute = "Health", value = -10 }] }
Burn = { duration = 5, grant_tags = ["Fire.Burn"] }
Soak = { duration = 5, grant_tags = ["Wet"] }
"#;

#[test]
fn immunity_blocks_newcomers_and_spares_what_is_there() {
    let mut rig = Rig::new(WARDS);
    rig.apply("Burn");
    rig.apply("Ward");
    let immune = ApplyError::Immune(rig.id("Ward"));
    assert_eq!([rig.refusal("Blast"), rig.refusal("Burn")], [immune; 2]);
    let is_blocked =
        |kind| matches!(kind, EventKind::EffectRefused { reason, .. } if reason == immune);
    assert_eq!((rig.times(is_blocked).len(), rig.stacks("Burn")), (2, 1));
    rig.apply("Soak");
    rig.run_until(1.0);
    rig.apply("Blast");
    assert_eq!(rig.value("Health"), 90.0);
}

#[test]
fn immunity_does_not_hide_a_missing_value() {
    let mut rig = Rig::new(&format!("{WARDS}
        Bolt = {{ tags = ['Fire'], modifiers = [{{ attribute = 'Health', value = 'caller(Data.Damage)' }}] }}
        Echo = {{ tags = ['Fire'], modifiers = [{{ attribute = 'Health', value = 'event.magnitude' }}] }}"));
    rig.apply("Ward");
    assert_eq!(rig.refusal("Bolt"), ApplyError::MissingCaller(rig.id("Data.Damage")));
    assert_eq!(rig.refusal("Echo"), ApplyError::MissingEvent);
}

#[test]
fn any_one_of_an_immunitys_queries_blocks() {
    let mut rig = Rig::new(WARDS);
    let immune = ApplyError::Immune(rig.id("Holy"));
    rig.apply("Holy");
    rig.apply("Blast");
    assert_eq!(rig.refusal("Soak"), immune);
    rig.tag_source("Undead");
    assert_eq!(rig.refusal("Blast"), immune);
}

#[test]
fn chance_scales_with_level_and_follows_the_seed() {
    let outcomes = |level, seed| {
        let options = WorldOptions::new().with_seed(seed);
        let mut rig = Rig::build("[effects.Proc]\nchance = 'level / 4'", &Registry::new(), options);
        let spec = rig.spec("Proc").with_level(level);
        (0..1000).map(|_| rig.edit().apply(&spec).is_ok()).collect::<Vec<_>>()
    };
    let successes = |level| outcomes(level, 1).into_iter().filter(|&is_ok| is_ok).count();
    assert_eq!((successes(0.0), successes(4.0)), (0, 1000));
    assert!((200..300).contains(&successes(1.0)));
    assert_eq!(outcomes(2.0, 1), outcomes(2.0, 1));
    assert_ne!(outcomes(2.0, 1), outcomes(2.0, 2));
    assert_rejected("[effects.Proc]\nchance = 25", &["chance"]);
}

#[test]
fn chance_is_not_rolled_for_ticks() {
    let mut rig = Rig::new("[effects.Proc]\nchance = 0.5\nduration = 2\nperiod = 0.1");
    let spec = rig.spec("Proc");
    assert!((0..100).any(|_| rig.edit().apply(&spec).is_ok()));
    rig.run_until(2.0);
    assert_eq!(rig.ticks().len(), 21);
}

struct Positive(Formula);

impl Check for Positive {
    fn passes(&self, subject: &Subject<'_>) -> bool {
        subject.value(&self.0).is_ok_and(|value| value > 0.0)
    }
}

/// Refuses everything on a stunned target, and doubles the level of instant effects on a wet one.
struct House {
    stunned: Tag,
    wet: Tag,
}

impl EffectRule for House {
    fn allows(&self, target: ActorRef<'_>, _: &Spec) -> bool {
        !target.has_tag(self.stunned)
    }

    fn before_execute(&self, target: ActorRef<'_>, spec: &mut Spec) {
        if target.has_tag(self.wet) {
            spec.set_level(spec.level() * 2.0);
        }
    }
}

fn ruled(toml: &str) -> Rig {
    let mut registry = Registry::new();
    registry.check("test.positive", |keys| keys.required("value").map(Positive));
    registry.effect_rule("test.house", |keys| {
        Some(House { stunned: keys.named("Stunned")?, wet: keys.named("Wet")? })
    });
    Rig::with(toml, &registry)
}

#[test]
fn immunity_comes_first_then_rules_tags_chance_and_checks() {
    let mut rig = ruled(
        r#"
        [effects.Ward]
        duration = "infinite"
        immune_to = "Spell"
        [effects.Hex]
        tags = ["Spell"]
        apply_if = "Undead"
        chance = "Score"
        checks = [{ use = "test.positive", value = "source.Score" }]
        "#,
    );
    let ward = rig.hold("Ward");
    rig.tag("Stunned");
    assert_eq!(rig.refusal("Hex"), ApplyError::Immune(rig.id("Ward")));
    rig.remove(ward);
    assert_eq!(rig.refusal("Hex"), ApplyError::Check);
    rig.untag("Stunned");
    assert_eq!(rig.refusal("Hex"), ApplyError::Tags);
    rig.tag("Undead");
    assert_eq!(rig.refusal("Hex"), ApplyError::Chance);
    rig.set("Score", 1.0);
    assert_eq!(rig.refusal("Hex"), ApplyError::Check);
    rig.set_source("Score", 1.0);
    assert_eq!(rig.apply("Hex"), Applied::Executed);
}

#[test]
fn a_rule_edits_each_targets_own_copy_of_an_instant_effect() {
    let mut rig = ruled(
        r#"
        [effects]
        Shock = { modifiers = [{ attribute = "Health", value = "-10 * level" }] }
        Buff = { duration = 1, modifiers = [{ attribute = "Score", value = "level" }] }
        "#,
    );
    rig.tag("Wet");
    let shock = rig.spec("Shock");
    rig.edit().apply(&shock).unwrap();
    rig.edit_source().apply(&shock).unwrap();
    assert_eq!((rig.value("Health"), rig.game.value(rig.source, "Health")), (80.0, 90.0));
    assert_eq!(rig.target().effects().count(), 0);
    rig.apply("Buff");
    assert_eq!(rig.value("Score"), 1.0);
}

#[test]
fn an_effect_executes_then_removes_then_is_reported() {
    let mut rig = Rig::new(
        r#"
        [effects]
        Mark = { duration = 5, grant_tags = ["Wet"] }
        Detonate = { removes = "Wet", modifiers = [{ attribute = "Score", value = "has(target, Wet)" }] }
        "#,
    );
    rig.apply("Mark");
    rig.clear_events();
    rig.apply("Detonate");
    let stages = rig.events().iter().filter_map(|event| match event.kind {
        EventKind::AttributeChanged { .. } => Some("executed"),
        EventKind::EffectRemoved { .. } => Some("removed"),
        EventKind::EffectApplied { .. } => Some("applied"),
        _ => None,
    });
    assert_eq!(stages.collect::<Vec<_>>(), ["executed", "removed", "applied"]);
}
