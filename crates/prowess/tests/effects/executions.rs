use prowess::*;

use crate::rig::{Rig, assert_rejected};

/// Takes `amount` from Health, then doubles Score. The target's tags switch on its other options.
struct Strike {
    amount: Formula,
    attributes: [AttributeId; 2],
    switches: [Tag; 3],
    follow_up: EffectId,
}

impl Execution for Strike {
    fn execute(&self, context: &mut ExecutionContext<'_>) -> Result<(), Error> {
        let [health, score] = self.attributes;
        context.modify(score, Op::Multiply, 2.0)?;
        context.modify(health, Op::Add, -context.value(&self.amount)?)?;
        let [wet, frozen, undead] = self.switches.map(|tag| context.spec().target_tags().has(tag));
        if wet {
            context.suppress_cues();
        }
        if frozen {
            context.ignore_stacks();
        }
        if undead { context.follow_with(self.follow_up) } else { Ok(()) }
    }
}

fn striking() -> Rig {
    let mut registry = Registry::new();
    registry.execution("test.strike", |keys| {
        Some(Strike {
            amount: keys.named("(snapshot(source.Power) + caller(Data.Damage, 0)) / level")?,
            attributes: [keys.named("Health")?, keys.named("Score")?],
            switches: [keys.named("Wet")?, keys.named("Frozen")?, keys.named("Undead")?],
            follow_up: keys.named("Mark")?,
        })
    });
    let effects = r#"
        [effects.Hit]
        execution = "test.strike"
        modifiers = [{ attribute = "Score", value = 3 }]
        cues = ["Cue.Hit"]
        [effects.Bleed]
        extends = "Hit"
        duration = 2
        period = 1
        [effects.Melee]
        extends = "Hit"
        scoped = [{ capture = "source.Power", value = 30 }]
        [effects.Mark]
        duration = 1
    "#;
    Rig::with(effects, &registry)
}

#[test]
fn an_execution_reads_its_inputs_and_runs_after_the_modifiers() {
    let mut rig = striking();
    let damage = rig.id("Data.Damage");
    rig.apply_with("Hit", |spec| spec.with_caller(damage, 5.0));
    assert_eq!((rig.value("Health"), rig.value("Score")), (85.0, 6.0));
    assert_eq!(rig.game.value(rig.source, "Health"), 100.0);
}

#[test]
fn an_execution_can_suppress_cues_and_bring_effects() {
    let mut rig = striking();
    rig.apply("Hit");
    assert_eq!((rig.cues(CueKind::Executed), rig.stacks("Mark")), (1, 0));
    rig.tag("Wet");
    rig.tag("Undead");
    rig.apply("Hit");
    assert_eq!((rig.cues(CueKind::Executed), rig.stacks("Mark")), (1, 1));
}

#[test]
fn outputs_scale_with_stacks_unless_the_execution_opts_out() {
    let mut rig = striking();
    rig.apply_with("Hit", |spec| spec.with_stacks(3));
    rig.tag("Frozen");
    rig.apply_with("Hit", |spec| spec.with_stacks(3));
    assert_eq!(rig.changes("Health"), [(100.0, 70.0), (70.0, 60.0)]);
}

#[test]
fn children_inherit_the_execution_and_cue_and_add_to_its_damage() {
    let mut rig = striking();
    rig.set_source("Power", 1.0);
    rig.apply("Melee");
    assert_eq!(rig.value("Health"), 69.0);
    rig.apply("Bleed");
    rig.run_until(3.0);
    assert_eq!((rig.value("Health"), rig.cues(CueKind::Executed)), (66.0, 4));
}

#[test]
fn a_failed_execution_is_reported_and_has_no_outputs() {
    let mut rig = striking();
    rig.apply_with("Hit", |spec| spec.with_level(0.0));
    assert_eq!((rig.value("Score"), rig.faults()), (3.0, vec![Fault::Rule(Error::NotFinite)]));
}

#[test]
fn a_listed_execution_computes_every_value_before_applying_any() {
    let swap = r#"[
        { attribute = "Power", op = "override", value = "Armor" },
        { attribute = "Armor", op = "override", value = "Power" },
    ]"#;
    for (key, armor) in [("execution", 10.0), ("modifiers", 40.0)] {
        let mut rig = Rig::new(&format!("[effects.Swap]\n{key} = {swap}"));
        rig.apply("Swap");
        assert_eq!((rig.value("Power"), rig.value("Armor")), (40.0, armor));
    }
    assert_rejected(&format!("[effects.Swap]\nduration = 1\nexecution = {swap}"), &["period"]);
}

#[test]
fn a_scoped_modifier_alters_one_executions_capture_and_pools_with_the_rest() {
    for read in ["target.Armor", "snapshot(target.Armor)"] {
        let mut rig = Rig::new(&format!(
            r#"
            [effects.Pierce]
            scoped = [{{ capture = "target.Armor", op = "multiply", value = 0.75 }}]
            modifiers = [{{ attribute = "Power", op = "override", value = "{read}" }}]
            execution = [{{ attribute = "Score", op = "override", value = "{read}" }}]
            [effects.Plate]
            duration = 1
            modifiers = [{{ attribute = "Armor", op = "multiply", value = 1.5 }}]
            "#
        ));
        let values = |rig: &Rig| ["Score", "Power", "Armor"].map(|name| rig.value(name));
        rig.apply("Pierce");
        assert_eq!(values(&rig), [30.0, 40.0, 40.0]);
        rig.apply("Plate");
        rig.apply("Pierce");
        assert_eq!(values(&rig), [50.0, 60.0, 60.0]);
    }
}

#[test]
fn a_temporary_starts_at_zero_each_time() {
    let mut rig = Rig::new(
        r#"
        [effects.Hit]
        scoped = [{ temp = "Data.Damage", op = "multiply", value = 2 }, { temp = "Data.Damage", value = "3 * level" }]
        execution = [{ attribute = "Score", value = "temp(Data.Damage) + temp(Wet)" }]
        "#,
    );
    rig.apply("Hit");
    rig.apply("Hit");
    assert_eq!(rig.changes("Score"), [(0.0, 6.0), (6.0, 12.0)]);
}
