//! Mistakes that loading finds.

use crate::rig::builder;

/// Each case stands in for `$`, and its first error must be placed in that file and have the words.
#[track_caller]
fn rejects(content: &str, cases: &[[&str; 2]]) {
    let failures = String::from_iter(cases.iter().filter_map(|[case, words]| {
        let Err(error) = builder(&content.replace('$', case)).build() else {
            return Some(format!("{case}: loaded\n"));
        };
        let first = error.diagnostics()[0].to_string();
        (!first.starts_with("test.toml:") || !first.contains(words))
            .then(|| format!("{case}: {first}\n"))
    }));
    assert!(failures.is_empty(), "{failures}");
}

const SHARED: &str = "constants.base_cost = 1
formulas.scaled = { arguments = ['x'], value = '2 * x' }
routines.Splash = { params.radius = 1, steps = [{ do = 'wait', seconds = 'radius' }] }
";

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let in_formula = format!(
        "{SHARED}abilities.Main = {{ params.reach = 1, steps = [{{ do = 'set', local = 'k', value = '$' }}] }}"
    );
    rejects(
        &in_formula,
        &[
            ["raech", "`reach`"],
            ["base_cots", "`base_cost`"],
            ["scalde(1)", "`scaled`"],
            ["distnace(self, target)", "`distance`"],
            ["target.Helth", "Health`"],
            ["stacks(self, Mihgt)", "`Might`"],
            ["cooldown(self, Strkie)", "`Strike`"],
            ["has(self, Stuned)", "`Stunned`"],
            ["effects(self).remainig", "remaining"],
            ["event.sorce", "source`"],
            ["thraet[self]", "`threat`"],
            ["sumoner", "`summoner`"],
        ],
    );
    rejects(
        &format!("{SHARED}abilities.Main.steps = [{{ do = $ }}]"),
        &[
            ["'call', routine = 'Splahs'", "`Splash`"],
            ["'call', routine = 'Splash', params.raduis = 1", "`radius`"],
            ["'set', variable = 'sean', value = 1", "`seen`"],
            ["'cast', ability = 'Strkie'", "`Strike`"],
            ["'remove', effect = 'Mihgt'", "`Might`"],
            ["'teleprot'", "`teleport`"],
            ["'apply', effect = 'Hit', to = 'traget'", "`target`"],
            ["'remove', effect = 'Might', sort = 'newset'", "`newest`"],
            ["'reset_cooldown', abilities = 'Strkie'", "`Strike`"],
            ["'apply', effect = 'Hit', params.amuont = 1", "`amount`"],
        ],
    );
    rejects(
        "effects.Main = { duration = 1, params.slow = 1, $ }",
        &[
            ["handlers = [{ on = 'hit_takn', steps = [] }]", "`hit_taken`"],
            ["adjusts = [{ abilities = '*', add.cooldwon = 1 }]", "`cooldown`"],
            ["adjusts = [{ effects = 'Mihgt', add.level = 1 }]", "`Might`"],
            ["description = '{solw}'", "`slow`"],
            ["description = '{Hit.amuont}'", "amount`"],
        ],
    );
}

#[test]
fn a_value_of_the_wrong_type_is_refused() {
    rejects(
        &format!("{SHARED}abilities.Main.steps = [{{ do = 'set', variable = 'n', value = '$' }}]"),
        &[
            ["self", "number"],
            ["count(self + 1)", ""],
            ["count([self, Zap])", ""],
            ["distance(self, Zap)", ""],
            ["count(1)", ""],
            ["Zap.Health", ""],
            ["it.Health", "it"],
            ["count(if(1, self, 2))", ""],
            ["self < target", ""],
            ["seen[self]", ""],
            ["threat[1]", ""],
            ["count(enemies(Zap))", ""],
            ["scaled(1, 2)", "scaled"],
            ["scaled", "scaled"],
            ["count(within(self))", "within"],
            ["count(first())", "first"],
            ["count([self", ""],
            ["this.level", "this"],
            ["past(Zap, 1)", ""],
            ["point(1, 2, 3).Health", ""],
        ],
    );
    rejects(
        &format!("{SHARED}abilities.Main.steps = [{{ do = $ }}]"),
        &[
            [
                "'set', local = 'k', value = 1 }, { do = 'set', local = 'k', value = 'self'",
                "number",
            ],
            ["'set', variable = 'seen', value = 1", ""],
            ["'set', variable = 'seen', value = 'Zap'", ""],
            ["'set', variable = 'n', for = 'self', value = 1", "table"],
            ["'apply', effect = 'Hit', to = 'Zap'", ""],
            ["'cast', ability = 'self'", ""],
            ["'for_each', in = '1', steps = []", ""],
            ["'call', routine = 'Splash', params.radius = 'self'", ""],
            ["'apply', effect = 'Harm'", "amount"],
            ["'dash', speed = 1", "two of"],
            ["'fly', speed = 1, gravity = 'Power'", "number"],
            ["'veto'", "handler"],
        ],
    );
}

#[test]
fn a_handler_has_only_the_steps_of_its_moment() {
    rejects(
        "effects.Main = { duration = 1, handlers = [{ on = $ }] }\nroutines.Nap = [{ do = 'wait', seconds = 1 }]",
        &[
            ["'apply', steps = [{ do = 'wait', seconds = 1 }]", "wait"],
            ["'apply', steps = [{ do = 'call', routine = 'Nap' }]", "wait"],
            ["'apply', steps = [{ do = 'fly', speed = 1 }]", "wait"],
            ["'hit_taken', steps = []", "attribute"],
            ["'event', steps = []", "tag"],
            ["'hit_taken', attribute = 'Health', steps = []", "meta"],
            ["'cast', steps = [{ do = 'veto' }]", "beforehand"],
            ["'before_targeted', steps = [{ do = 'scale', by = 2 }]", "veto"],
            ["'before_cast', steps = [{ do = 'alter', stacks = 2 }]", "stacks"],
            ["'before_effect_taken', steps = [{ do = 'convert' }]", "effect"],
        ],
    );
}

#[test]
fn definitions_that_cannot_work_are_refused() {
    rejects(
        "$",
        &[
            ["formulas = { a = 'b', b = 'a' }\neffects.Main.chance = 'a'", "itself"],
            ["abilities.Main.params = { a = 'b', b = 'a' }", ""],
            [
                "routines.Again = [{ do = 'call', routine = 'Again' }]\nabilities.Main.steps = [{ do = 'call', routine = 'Again' }]",
                "itself",
            ],
            ["effects.Main.chance = 'random()'", "random"],
            ["constants.ranks = []", ""],
            ["abilities.Main.params.ranks = []", ""],
            ["variables.combo = 'actor'", "`actors`"],
            ["effects.Main = { duration = 1, adjusts = [{ add.level = 1 }] }", "abilities"],
            ["effects.Main.description = '{level'", "partner"],
            ["effects.Main.description = 'é{level:.é}'", ""],
            ["effects.Main.description = '{level:.99999999}'", ""],
            [
                "effects.Main = { duration = 1, stacking = { by = 'target', timers = 'own', duration = 'keep' } }",
                "timers",
            ],
        ],
    );
}

#[test]
fn a_parameter_that_a_step_gives_must_be_read_somewhere() {
    rejects(
        "effects.Parcel.on_apply = ['Harm']
         abilities.Main.steps = [{ do = $, params.amuont = 5 }]",
        &[
            ["'cast', ability = 'Strike'", "did you mean `amount`?"],
            ["'spawn', carries = ['Hit']", "did you mean `amount`?"],
            ["'apply', effect = 'Parcel'", "did you mean `amount`?"],
        ],
    );
}

#[test]
fn an_attribute_cannot_read_what_may_go_with_no_notice() {
    let advice = "use a modifier of a lasting effect";
    rejects(
        "attribute_sets.Extra.Rage = { formula = '$' }",
        &[["count(seen)", advice], ["count(marks)", advice], ["count(threat)", advice]],
    );
}
