use prowess::*;

use crate::helpers::*;

#[track_caller]
fn refused(toml: &str, parts: &[&str]) {
    assert_error(Content::from_toml(toml), parts);
}

#[test]
fn an_unknown_key_gets_its_place_and_the_nearest_spelling() {
    refused("[effects.Burn]\n  chanse = 1", &["content.toml:2:3", "effects.Burn", "`chance`?"]);
    refused("[efects.Burn]", &["1:2", "`efects`", "`effects`?"]);
    refused("[abilities.A]\nsteps = [{ do = 'wiat' }]", &["2:17", "steps[0].do", "`wait`?"]);
}

#[test]
fn an_unknown_name_or_tag_gets_its_place_and_the_nearest_spelling() {
    let known = "tags = ['State.Wet']\nattribute_sets.V.Power = 1\ncurves.Growth.keys = [[0, 1]]";
    let effect = |line| format!("{known}\n[effects.Burn]\n{line}");
    refused(&effect("on_apply = ['Brun']"), &["5:13", "effects.Burn.on_apply[0]", "`Burn`?"]);
    refused(&effect("tags = ['State.Wte']"), &["5:9", "effects.Burn.tags[0]", "`State.Wet`?"]);
    refused(&effect("apply_if = 'State & !State.We'"), &["5:22", "apply_if", "`State.Wet`?"]);
    refused(&effect("chance = '1 / source.Powr'"), &[":5:", "chance", "Power`?"]);
    refused(&effect("chance = 'curve(Grwth, 1)'"), &["5:17", "chance", "`Growth`?"]);
}

#[test]
fn a_duplicate_definition_is_reported_in_both_files() {
    let loaded =
        load(&[("a.toml", "include = ['b.toml']\n[effects.X]"), ("b.toml", "[effects.X]")]);
    assert_errors(loaded, &[&["a.toml:2:10", "effects.X", "duplicate"], &["b.toml:1:10"]]);
}

#[test]
fn a_duplicate_within_a_file_is_named_and_does_not_stop_the_other_checks() {
    let loaded =
        Content::from_toml("[effects.X]\nchance = 1\n[effects.X]\n[effects.Y]\nchance = 2");
    assert_errors(loaded, &[&["3:10", "effects.X", "duplicate"], &["5:1", "effects.Y.chance"]]);
}

#[test]
fn a_tag_may_be_declared_twice_in_any_case() {
    let content = Content::from_toml("tags = ['A.B', 'a.b', 'A.B']").unwrap();
    assert_eq!(names::<Tag>(&content), ["A.B"]);
}

#[test]
fn a_number_must_be_finite() {
    for number in ["nan", "inf", "-inf", "1e999", "'1e999'", "'1 / 0'"] {
        refused(&format!("[attribute_sets.V]\nA = {number}"), &[":2:", "V.A", "finite"]);
    }
    refused("curves.C.keys = [[0, nan]]", &["1:22", "curves.C.keys[0][1]", "finite"]);
}

#[test]
fn a_cycle_names_every_member_and_no_bystander() {
    let attributes = "[attribute_sets.V]
        A = { formula = 'B' }\nB = { formula = 'C' }\nC = { max = 'D' }\nD = { formula = 'B' }";
    refused(attributes, &["3:5", "attribute_sets.V.B", ": B -> C -> D -> B"]);
    let effects = "[effects]\nA.on_apply = ['Z', 'B']\nB.on_apply = ['A']\nZ = {}";
    refused(effects, &["2:20", "effects.A", "A -> B -> A"]);
}

#[test]
fn a_key_needs_its_prerequisite() {
    refused("[effects.A]\nperiod = 1", &["2:1", "effects.A.period", "`duration`"]);
    refused("tags = ['T']\n[effects.A]\ngrant_tags = ['T']", &["3:1", "effects.A.grant_tags"]);
    refused("[effects.A]\nduration = 1\nstacking = { limit = 2 }", &["3:12", "`by` is missing"]);
}

#[test]
fn a_derived_attribute_cannot_be_a_cost() {
    let toml = "attribute_sets.V.A = { formula = '1' }\nabilities.Zap.cost = { A = 1 }
        abilities.Zap.steps = [{ do = 'commit' }]";
    refused(toml, &["2:24", "abilities.Zap.cost", "`formula`"]);
}

#[test]
fn a_played_section_must_exist() {
    let play = |section| {
        Content::from_toml(&format!(
            "montages.Swing = {{ length = 1, sections = [{{ name = 'Start', at = 0 }}] }}
            abilities.A.steps = [{{ do = 'play_montage', montage = 'Swing', section = '{section}' }}]"
        ))
    };
    play("Start").unwrap();
    assert_error(
        play("Strat"),
        &[":2:", "abilities.A", "section `Strat`", "did you mean `Start`?"],
    );
}

#[test]
fn one_run_reports_the_mistakes_of_every_file() {
    let loaded = load(&[
        ("a.toml", "include = ['b.toml', 'c.csv']\n[effects.A]\nperiod = 1\ntags = ['Nope']"),
        ("b.toml", "[effects.B]\nchance = = 1\n[effects.C]\nchance = 'open"),
        ("c.csv", "---,1\nCurve,x"),
    ]);
    let expected: [&[&str]; 5] =
        [&["a.toml:3:1"], &["a.toml:4:9"], &["b.toml:2:"], &["b.toml:4:"], &["c.csv:2:7"]];
    assert_errors(loaded, &expected);
}

#[test]
fn a_broken_file_does_not_make_its_names_unknown_elsewhere() {
    let user = "include = ['b.toml']
        effects.A = { extends = 'Base', period = 1, tags = ['State.Wet'], chance = 'Luck' }
        effects.B = { on_apply = ['Base', 'Elsewhere'] }";
    let broken = "tags = ['State.Wet'\n[effects.Base]\nduration = 1\n[attribute_sets.V]\nLuck = 1";
    assert_errors(load(&[("a.toml", user), ("b.toml", broken)]), &[&["`Elsewhere`"], &["b.toml"]]);
}

#[test]
fn a_misspelt_key_is_one_mistake() {
    refused("[effects.A]\nduraton = 1\nperiod = 1", &["`duration`?"]);
    refused("[efects.A]\n[effects.B]\non_apply = ['A']", &["`effects`?"]);
    let modifier = "effects.A.modifiers = [{ atribute = 'X', value = 1 }]";
    refused(&format!("attribute_sets.V.X = 1\n{modifier}"), &["`attribute`?"]);
}

#[test]
fn a_bad_definition_is_still_known_to_others() {
    refused("effects.A = 3\neffects.B.on_apply = ['A']", &["1:13", "expected a table"]);
}

#[test]
fn a_cost_or_cooldown_that_no_step_commits_is_a_warning() {
    let load =
        |rest| Content::from_toml(&format!("attribute_sets.V.Mana = 1\n[abilities.A]\n{rest}"));
    assert_warning(&load("cost.Mana = 1").unwrap(), &["3:1", "abilities.A.cost", "`commit`"]);
    let half = "cooldown = 1\ncost.Mana = 1\nsteps = [{ do = 'commit', only = 'cost' }]";
    assert_warning(&load(half).unwrap(), &["3:1", "abilities.A.cooldown"]);
    let template = "cooldown = 1\n[abilities.B]\nextends = 'A'\nsteps = [{ do = 'commit' }]";
    assert_eq!(load(template).unwrap().warnings(), []);
    let idle_heir = "cooldown = 1\n[abilities.B]\nextends = 'A'";
    assert_warning(&load(idle_heir).unwrap(), &["abilities.B.cooldown"]);
}

#[test]
fn an_application_that_must_lack_a_callers_value_is_a_warning() {
    let load = |rest| {
        let hit = "tags = ['Odds']\neffects.Hit.chance = 'caller(Odds) * caller(Odds)'";
        Content::from_toml(&format!("{hit}\n{rest}")).unwrap()
    };
    let step = load("abilities.A.steps = [{ do = 'apply', effect = 'Hit' }]");
    assert_warning(&step, &["3:47", "abilities.A", "`Hit`", "`caller(Odds)`"]);
    assert_warning(&load("effects.E.on_apply = ['Hit']"), &["3:23", "effects.E", "copy_caller"]);
    let supplied = "abilities.A.steps = [{ do = 'apply', effect = 'Hit', caller.Odds = 1 }]
        effects.E.on_apply = [{ effect = 'Hit', copy_caller = true }]";
    assert_eq!(load(supplied).warnings(), []);
}

#[test]
fn a_step_cannot_make_an_instant_effect_last() {
    for (key, value) in [("duration", "2"), ("until_end", "true")] {
        let step = format!("{{ do = 'apply', effect = 'Hit', {key} = {value} }}");
        refused(
            &format!("effects.Hit = {{}}\nabilities.A.steps = [{step}]"),
            &[":2:", key, "instant"],
        );
    }
}

#[test]
fn a_wait_cannot_pick_effects_by_their_sources_tags() {
    let step = "{ do = 'wait_effect', matching.source_tags = 'T' }";
    refused(
        &format!("tags = ['T']\nabilities.A.steps = [{step}]"),
        &["steps[0].matching", "`source_tags`"],
    );
}

#[test]
fn an_attribute_that_a_word_of_formulas_hides_gets_a_warning() {
    let content = Content::from_toml("attribute_sets.V = { level = 7, Level = 7 }").unwrap();
    let [warning] = content.warnings() else { panic!("{:#?}", content.warnings()) };
    assert!(warning.to_string().contains("`level` is a built-in word"), "{warning}");
}

#[test]
fn control_characters_in_a_diagnostic_are_shown_as_escapes() {
    let loaded = load(&[("a\nb.toml", r#"effects."A\n\u001b[8m\u202e".extends = "B\r\u009b""#)]);
    assert_error(loaded, &[r"a\nb.toml:1:", r"effects.A\n\u001b[8m\u202e.", r"`B\r\u009b`"]);
}
