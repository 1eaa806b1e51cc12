//! Reactions to hits: vetoes, factors, pools, follow-ups and the events of both parties.

use prowess::*;

use crate::rig::*;

const COMBAT: &str = r#"
[attribute_sets.Combat]
Life = { base = 100, min = 0, max = 200 }
Damage = { meta = true, drains = ["Life"], event = "Cue.Hit", dealt_event = "Cue.Aura" }
Healing = { meta = true, fills = ["Life"] }

[effects]
Hit.modifiers = [{ attribute = "Damage", value = "level" }]
Blast = { extends = "Hit", tags = ["Fire.Blast"] }
Leech.modifiers = [{ attribute = "Healing", value = "event.applied / 2" }]
Prick.modifiers = [{ attribute = "Damage", value = "event.requested / 4" }]
Point.modifiers = [{ attribute = "Score", value = 1 }]
Shield = { duration = "level / 10", pool = "level", reactions = [{ attribute = "Damage", absorb = true }] }
"#;

fn rig(effects: &str) -> Rig {
    Rig::new(&format!("{COMBAT}{effects}"))
}

/// The TOML of an infinite effect with one reaction to damage.
fn reacting(name: &str, keys: &str) -> String {
    format!(
        "{name} = {{ duration = 'infinite', reactions = [{{ attribute = 'Damage', {keys} }}] }}\n"
    )
}

impl Rig {
    fn at_level(&mut self, effect: &str, level: f64) -> Applied {
        self.apply_with(effect, |spec| spec.with_level(level))
    }

    fn pools(&self) -> Vec<f64> {
        self.target().effects().filter_map(EffectRef::pool).collect()
    }

    fn attackers(&self, attribute: &str) -> f64 {
        self.game.value(self.source, attribute)
    }

    /// The magnitude, then the requested, absorbed and applied amounts of each event of `actor`.
    fn amounts(&self, actor: ActorId) -> Vec<[f64; 4]> {
        let numbers = |event: Event| {
            let EventKind::Gameplay { detail, .. } = event.kind else { return None };
            let payload = self.events().gameplay_event(detail)?;
            let Amounts { requested, absorbed, applied, .. } = payload.amounts?;
            Some([payload.magnitude, requested, absorbed, applied])
        };
        self.events().iter().filter(|event| event.actor == actor).filter_map(numbers).collect()
    }
}

#[test]
fn shields_drain_oldest_first_and_an_emptied_one_goes() {
    let mut rig = rig("");
    rig.at_level("Shield", 30.0);
    rig.at_level("Shield", 20.0);
    rig.at_level("Hit", 10.0);
    assert_eq!((rig.pools(), rig.value("Life")), (vec![20.0, 20.0], 100.0));
    rig.at_level("Hit", 25.0);
    assert_eq!((rig.pools(), rig.value("Life")), (vec![15.0], 100.0));
    rig.at_level("Hit", 25.0);
    assert_eq!((rig.pools(), rig.value("Life")), (vec![], 90.0));
}

#[test]
fn each_shield_expires_with_what_it_has_left() {
    let mut rig = rig("");
    rig.at_level("Shield", 30.0);
    rig.at_level("Shield", 20.0);
    rig.at_level("Hit", 5.0);
    rig.run_until(2.0);
    assert_eq!(rig.pools(), [25.0]);
}

#[test]
fn both_parties_learn_what_was_requested_absorbed_and_applied() {
    let mut rig = rig(&reacting("Frail", "scale = 2"));
    rig.at_level("Shield", 30.0);
    rig.apply("Frail");
    rig.at_level("Hit", 10.0);
    rig.at_level("Hit", 80.0);
    let expected = [[0.0, 10.0, 20.0, 0.0], [150.0, 80.0, 10.0, 100.0]];
    assert_eq!(rig.amounts(rig.target), expected);
    assert_eq!(rig.amounts(rig.source), expected);
}

#[test]
fn lasting_modifiers_on_the_attribute_come_before_any_reaction() {
    let mut rig = rig(&lasting("Armour", "Damage", "multiply", "0.5"));
    rig.at_level("Shield", 10.0);
    rig.apply("Armour");
    rig.at_level("Hit", 40.0);
    assert_eq!(rig.amounts(rig.target), [[10.0, 20.0, 10.0, 10.0]]);
    assert_eq!((rig.value("Life"), rig.value("Damage")), (90.0, 0.0));
}

#[test]
fn a_veto_spares_older_shields_and_wakes_no_watcher() {
    let mut rig = rig(&(reacting("Ward", "veto = true, source_if = 'Fire'")
        + &reacting("Tally", "then = ['Point']")));
    rig.at_level("Shield", 30.0);
    rig.apply("Tally");
    rig.apply("Ward");
    rig.at_level("Blast", 10.0);
    assert_eq!((rig.pools(), rig.value("Score")), (vec![30.0], 0.0));
    assert_eq!(rig.amounts(rig.source), [[0.0, 10.0, 0.0, 0.0]]);
    rig.at_level("Hit", 10.0);
    assert_eq!((rig.pools(), rig.value("Score")), (vec![20.0], 1.0));
}

#[test]
fn order_comes_before_kind_and_the_attacker_before_the_victim() {
    let effects = reacting("Block", "absorb = 4, order = -1")
        + &reacting("Cap", "scale = 'min(1, 10 / event.magnitude)'")
        + &reacting("Rage", "on = 'dealt', scale = 3");
    let mut rig = rig(&effects);
    rig.apply("Cap");
    rig.apply("Block");
    rig.apply_to_source("Rage");
    rig.at_level("Hit", 6.0);
    assert_eq!(rig.value("Life"), 100.0 - (6.0 - 4.0) * 3.0);
    rig.at_level("Hit", 24.0);
    assert_near(rig.value("Life"), 84.0);
}

#[test]
fn a_reaction_reads_the_attacker_as_source_and_its_holder_by_a_bare_name() {
    let mut rig =
        rig(&reacting("Might", "on = 'dealt', scale = '(Power + source.Power) / target.Power'"));
    rig.set_source("Power", 15.0);
    rig.apply_to_source("Might");
    rig.at_level("Hit", 10.0);
    assert_eq!(rig.value("Life"), 70.0);
}

#[test]
fn lifesteal_leaves_out_shields_overkill_and_hits_on_oneself() {
    let mut rig = rig(&reacting("Lifesteal", "on = 'dealt', then = ['Leech']"));
    rig.apply_to_source("Lifesteal");
    rig.at_level("Shield", 10.0);
    rig.at_level("Hit", 30.0);
    assert_eq!(rig.attackers("Life"), 110.0);
    rig.at_level("Hit", 500.0);
    assert_eq!(rig.attackers("Life"), 150.0);
    rig.apply_to_source("Hit");
    assert_eq!(rig.attackers("Life"), 149.0);
}

#[test]
fn thorns_do_not_reflect_thorns_and_outlive_the_attacker() {
    let mut rig = rig(&reacting("Thorns", "then = [{ effect = 'Prick', to = 'source' }]"));
    rig.apply("Thorns");
    rig.apply_to_source("Thorns");
    rig.at_level("Hit", 40.0);
    assert_eq!((rig.value("Life"), rig.attackers("Life")), (60.0, 90.0));
    rig.edit_source().despawn().unwrap();
    rig.at_level("Hit", 8.0);
    assert_eq!((rig.value("Life"), rig.faults()), (52.0, vec![]));
}

#[test]
fn two_kinds_of_reflection_that_feed_each_other_are_cut() {
    let effects = reacting("Mirror", "then = [{ effect = 'Hit', to = 'source' }]")
        + &reacting("Prism", "then = [{ effect = 'Blast', to = 'source' }]");
    let mut rig = rig(&effects);
    rig.apply("Mirror");
    rig.apply_to_source("Prism");
    rig.apply("Blast");
    assert!(rig.faults().contains(&Fault::RunawayReactions));
}

#[test]
fn a_pool_that_is_spent_counts_uses_and_then_sets_off_on_empty() {
    let mut rig = rig(
        "Parry = { duration = 9, pool = 2, on_empty = ['Point'], reactions = [{ attribute = 'Damage', veto = true, spend = 1 }] }",
    );
    rig.apply("Parry");
    rig.at_level("Hit", 10.0);
    assert_eq!((rig.pools(), rig.value("Score")), (vec![1.0], 0.0));
    rig.at_level("Hit", 10.0);
    rig.at_level("Hit", 10.0);
    assert_eq!((rig.stacks("Parry"), rig.value("Score"), rig.value("Life")), (0, 1.0, 90.0));
}

#[test]
fn a_restack_refreshes_keeps_or_extends_the_pool() {
    for (policy, left) in [("refresh", 30.0), ("keep", 20.0), ("extend", 50.0)] {
        let stacking = format!("stacking = {{ by = 'target', pool = '{policy}' }}");
        let mut rig = rig(&format!("Ward = {{ extends = 'Shield', {stacking} }}"));
        rig.at_level("Ward", 30.0);
        rig.at_level("Hit", 10.0);
        rig.at_level("Ward", 30.0);
        assert_eq!(rig.pools(), [left], "{policy}");
    }
}

#[test]
fn an_inhibited_shield_and_a_hit_that_skips_reactions_leave_the_pool_alone() {
    let mut rig = rig("Ward = { extends = 'Shield', active_while = '!Stunned' }
        Doom = { extends = 'Hit', skips_reactions = true }");
    rig.at_level("Ward", 30.0);
    rig.at_level("Doom", 10.0);
    rig.tag("Stunned");
    rig.at_level("Hit", 10.0);
    assert_eq!((rig.pools(), rig.value("Life")), (vec![30.0], 80.0));
}

#[test]
fn a_chance_is_met_about_as_often_as_it_says() {
    let mut rig = rig(&reacting("Dodge", "veto = true, chance = 0.25, then = ['Point']"));
    rig.apply("Dodge");
    (0..1000).for_each(|_| _ = rig.at_level("Hit", 0.0625));
    let dodged = rig.value("Score");
    assert!((200.0..300.0).contains(&dodged), "{dodged}");
    assert_eq!(rig.value("Life"), 100.0 - (1000.0 - dodged) * 0.0625);
}

#[test]
fn a_triggered_ability_hands_the_amounts_to_the_effects_that_it_applies() {
    let mut rig = rig("[abilities.Feast]
        triggers = [{ event = 'Cue.Aura' }]
        only_if = 'event.absorbed > 0'
        steps = [{ do = 'apply', effect = 'Leech' }, { do = 'apply', effect = 'Point', to = 'target' }]");
    rig.game.grant(rig.source, "Feast");
    rig.at_level("Hit", 10.0);
    rig.at_level("Shield", 10.0);
    rig.at_level("Hit", 30.0);
    assert_eq!((rig.attackers("Life"), rig.value("Score")), (110.0, 1.0));
    assert_eq!(rig.refusal("Leech"), ApplyError::MissingEvent);
}

#[test]
fn a_reaction_that_is_not_finite_is_skipped_and_reported() {
    let mut rig = rig(&reacting("Broken", "scale = '1 / Score'"));
    rig.apply("Broken");
    rig.at_level("Hit", 10.0);
    assert_eq!(rig.value("Life"), 90.0);
    assert_eq!(rig.faults(), [Fault::EffectNotFinite(rig.id("Broken"))]);
}

#[test]
fn a_restored_shield_absorbs_what_it_had_left() {
    let mut rig = rig("");
    rig.at_level("Shield", 30.0);
    rig.at_level("Hit", 10.0);
    let (content, bytes) = (rig.game.world.content().clone(), rig.game.world.snapshot().to_bytes());
    rig.game.world = World::new(content.clone());
    rig.game.world.restore(&Snapshot::from_bytes(&bytes, &content).unwrap()).unwrap();
    rig.at_level("Hit", 25.0);
    assert_eq!(rig.value("Life"), 95.0);
}

#[test]
fn mistakes_in_reactions_do_not_load() {
    let rejected = |toml: &str, words: &[&str]| assert_rejected(&format!("{COMBAT}{toml}"), words);
    rejected(&reacting("A", "scale = 2").replace("Damage", "Life"), &["`meta`", "Life"]);
    rejected(&reacting("A", "scale = 2, absorb = 1"), &["one thing"]);
    rejected(&reacting("A", "chance = 0.5"), &["`then` is missing"]);
    rejected(&reacting("A", "veto = true, spend = 1"), &["`spend` needs"]);
    rejected(&reacting("A", "scale = 'snapshot(Power)'"), &["`snapshot` can only"]);
    rejected(&reacting("A", "scale = -1"), &["at least 0"]);
    rejected("A = { extends = 'Shield', pool = 0 }", &["must be positive"]);
    rejected("A.reactions = [{ attribute = 'Damage', scale = 2 }]", &["needs a `duration`"]);
}
