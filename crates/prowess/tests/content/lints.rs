//! Warnings of legal mistakes.

use std::sync::Arc;

use prowess::*;

use crate::helpers::*;

const BASE: &str = "tags = ['State.Wet', 'State.Dry', 'Input.Fire', 'Input.Jump']
attribute_sets.Stats = { Life = 9, Speed = 5, Shield = 0, Damage = { meta = true, drains = ['Shield'] } }
effects.Hit = {}
";

fn linted(toml: &str) -> Arc<Content> {
    let mut builder = Content::builder();
    builder.load_str("a.toml", &format!("{BASE}{toml}")).lint().build_with_scenarios().unwrap().0
}

/// `toml` gets one warning, which its help's advice silences. Only linting gives it.
#[track_caller]
fn warns(toml: &str, parts: &[&str]) {
    let content = linted(toml);
    assert_warning(&content, parts);
    let help = content.warnings()[0].help.as_deref().unwrap();
    let advice = help.rsplit_once("add `").unwrap().1.strip_suffix("` to `[allow]`").unwrap();
    passes(&format!("allow.{advice}\n{toml}"));
    assert_eq!(Content::from_toml(&format!("{BASE}{toml}")).unwrap().warnings(), []);
}

#[track_caller]
fn passes(toml: &str) {
    assert_eq!(linted(toml).warnings(), [], "{toml}");
}

fn steps(steps: &str) -> String {
    format!("abilities.A.steps = [{steps}]")
}

const SEARCH: &str = "{ do = 'target', shape = 'radius', range = 5 }";
const HIT: &str = "{ do = 'apply', effect = 'Hit' }";

#[test]
fn an_apply_to_oneself_straight_after_a_search() {
    warns(&steps(&format!("{SEARCH}, {HIT}")), &["a.toml:4:77", "abilities.A", "to = \"target\""]);
    warns(&steps(&format!("{SEARCH}, {{ do = 'commit' }}, {HIT}")), &["to the owner"]);
    warns(&steps(&format!("{{ do = 'for_each', steps = [{HIT}] }}")), &["to the owner"]);
    let call = steps("{ do = 'call', routine = 'R' }");
    warns(&format!("routines.R = [{SEARCH}, {HIT}]\n{call}"), &["to the owner"]);
    passes(&steps(&format!(
        "{HIT}, {SEARCH}, {{ do = 'apply', effect = 'Hit', to = 'target' }}, {HIT}"
    )));
    passes(&steps(&format!("{SEARCH}, {{ do = 'apply', effect = 'Hit', to = 'self' }}")));
}

#[test]
fn an_inherited_mistake_is_one_warning_about_the_parent() {
    let parent = steps(&format!("{SEARCH}, {HIT}")).replace("abilities.A", "abilities.Z");
    warns(&format!("{parent}\nabilities.B.extends = 'Z'"), &["abilities.Z:"]);
}

#[test]
fn damage_over_time_with_no_period() {
    let effect =
        |keys, modifier| format!("effects.E = {{ {keys}, modifiers = [{{ {modifier} }}] }}");
    warns(
        &effect("duration = 3", "attribute = 'Life', value = -2"),
        &["effects.E", "`period`", "gives it back"],
    );
    warns(
        &effect("duration = 3, params.x = [-1, -2]", "attribute = 'Shield', value = 'x'"),
        &["`Shield`"],
    );
    warns(
        &effect("duration = 3", "attribute = 'Damage', value = '2 * level'"),
        &["deals no `Damage`"],
    );
    passes(&effect("duration = 3, period = 1", "attribute = 'Life', value = -2"));
    passes(&effect("duration = 3", "attribute = 'Speed', value = -2"));
    passes(&effect("duration = 3", "attribute = 'Shield', value = 20"));
    passes(&effect("duration = 3", "attribute = 'Damage', op = 'multiply', value = 2"));
    passes(&effect("duration = 'infinite'", "attribute = 'Damage', value = 2"));
}

#[test]
fn a_step_that_no_run_reaches() {
    let (end, nap) = ("{ do = 'end' }", "{ do = 'wait', seconds = 1 }");
    let endless = format!("{{ do = 'loop', steps = [{nap}] }}");
    for last in [
        end,
        &endless,
        "{ do = 'wait', seconds = 'infinite' }",
        &format!("{{ do = 'if', test = 'level', then = [{end}], else = [{end}] }}"),
        &format!("{{ do = 'parallel', branches = [[{nap}], [{endless}]] }}"),
        &format!(
            "{{ do = 'loop', steps = [{nap}, {{ do = 'loop', steps = [{{ do = 'break' }}] }}] }}"
        ),
    ] {
        warns(&steps(&format!("{last}, {HIT}, {HIT}")), &["never runs"]);
        passes(&steps(&format!("{HIT}, {last}")));
    }
    for passable in [
        format!("{{ do = 'if', test = 'level', then = [{end}] }}"),
        format!("{{ do = 'race', branches = [[{nap}], [{endless}]] }}"),
        format!(
            "{{ do = 'loop', steps = [{nap}, {{ do = 'if', test = 'level', then = [{{ do = 'break' }}] }}] }}"
        ),
    ] {
        passes(&steps(&format!("{passable}, {HIT}")));
    }
}

#[test]
fn a_delivery_of_nothing() {
    let flight = "abilities.Fly = { activation = 'spawn', steps = [{ do = 'deliver' }] }\nability_sets.Orb.abilities = ['Fly']";
    let spawn = |keys| format!("{flight}\n{}", steps(&format!("{{ do = 'spawn', {keys} }}")));
    warns(flight, &["abilities.Fly", "nothing to deliver"]);
    warns(&spawn("abilities = ['Fly']"), &["abilities.A", "carries nothing", "`Fly`"]);
    warns(&spawn("ability_sets = ['Orb']"), &["carries nothing"]);
    passes(&spawn("ability_sets = ['Orb'], carries = ['Hit']"));
}

#[test]
fn a_press_that_nothing_is_bound_to() {
    let set = "ability_sets.S.abilities = [{ ability = 'A', input = 'Input.Fire' }]";
    for ability in [&*steps("{ do = 'wait_press' }"), "abilities.A.activation = 'held'"] {
        warns(ability, &["abilities.A", "needs a press"]);
        passes(&format!("{ability}\n{set}"));
    }
    let press = |input| {
        format!(
            "abilities.A = {{}}\n{set}\nscenario.actors.hero.ability_sets = ['S']
            scenario.timeline = [{{ at = 0, do = 'press', actor = 'hero', input = '{input}' }}]"
        )
    };
    warns(&press("Input.Jump"), &["scenario.timeline", "`Input.Jump`"]);
    passes(&press("Input.Fire"));
}

#[test]
fn a_required_tag_that_nothing_grants() {
    let needs = "abilities.A.requires = 'State.Wet'";
    for toml in [
        needs,
        "abilities.A.requires = 'Life > 1 & State.Wet & !State.Dry'",
        "abilities.A.triggers = [{ tag_added = 'State.Wet' }]",
        "effects.E = { duration = 1, active_while = 'State.Wet' }",
        &steps("{ do = 'wait_tags', tags = 'State.Wet' }"),
        &format!(
            "{needs}\neffects.Soak = {{ duration = 1, tags = ['State.Wet'], removes = 'State.Wet' }}"
        ),
    ] {
        warns(toml, &["`State.Wet`", "nothing grants"]);
    }
    for grant in [
        "effects.Soak = { duration = 1, grant_tags = ['State.Wet'] }",
        "abilities.Swim.owned_tags = ['State.Wet']",
        "scenario.actors.fish.tags = ['State.Wet']",
        "allow.ungranted_tag = ['State']",
        "allow.ungranted_tag = ['*']",
    ] {
        passes(&format!("{needs}\n{grant}"));
    }
    passes("abilities.A.requires = '!State.Wet'");
    passes("abilities.A = { requires = 'State.Wet | State', owned_tags = ['State.Dry'] }");
}

#[test]
fn allowing_changes_no_fingerprint_and_a_misspelt_lint_is_an_error() {
    assert_eq!(linted("allow.unbound_press = ['A']").fingerprint(), linted("").fingerprint());
    assert_error(Content::from_toml("allow.unbound_pres = []"), &["`unbound_press`?"]);
}

#[test]
fn a_condition_anywhere_grants_no_tag() {
    for mention in [
        "effects.X = { duration = 1, interacts_if = 'State.Wet' }",
        "effects.X = { duration = 1, found_if = 'State.Wet' }",
        "effects.X = { duration = 1, strongest = 'State.Wet' }",
        "abilities.X.steps = [{ do = 'reset_cooldown', abilities = 'State.Wet' }]",
    ] {
        warns(&format!("abilities.A.requires = 'State.Wet'\n{mention}"), &["nothing grants"]);
    }
}

#[test]
fn a_flight_pays_nothing_and_is_not_local() {
    use define::{Ability, NetPolicy, Step};
    let flight = || Ability::new("A").steps([Step::fly(5).range(5)]);
    for (ability, warning) in [
        (flight().cooldown(3), "no `commit` step"),
        (flight().net(NetPolicy::Local), "never reaches"),
    ] {
        let content = Content::builder().add(ability).build().unwrap();
        assert!(matches!(content.warnings(), [only] if only.message.contains(warning)));
    }
}
