//! One mistake gives one error, however many places it shows in.

use prowess::*;

use crate::helpers::*;

fn project(abilities: usize) -> String {
    let ability = |n| {
        format!(
            "[effects.Hit{n}]
            params.bite = 'source.Power / 2'
            modifiers = [{{ attribute = 'Power', value = '-damage - bite' }}]
            [abilities.Spell{n}]
            description = 'Deals {{damage}} and {{Hit{n}.bite}}.'
            params = {{ damage = '2 * Power', extra = 'scaled(3)' }}
            cost = {{ Power = 1 }}
            requires = 'Power > 3'
            steps = [{{ do = 'commit' }}, {{ do = 'apply', effect = 'Hit{n}', level = 'extra' }}]\n"
        )
    };
    let shared = "attribute_sets.Stats = { Power = 1 }\nformulas.scaled = { arguments = ['x'], value = 'x * Power' }\n";
    String::from(shared) + &String::from_iter((0..abilities).map(ability))
}

#[test]
fn renaming_an_attribute_gives_one_error_with_every_place() {
    let text = project(300);
    assert_eq!(Content::from_toml(&text).unwrap().warnings(), []);
    let error = Content::from_toml(&text.replacen("Power", "Powers", 1)).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error:.999}") };
    // Each pair names it five times, and once more through `scaled`.
    assert_eq!((only.count, only.others.len()), (1_800, 1_799));
    let shown = only.to_string();
    for part in ["unknown attribute `Power` (in 1800 places)", "and 1796 more", "`Powers`?"] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn a_change_that_breaks_every_user_of_a_definition_is_one_error() {
    let text = project(3).replacen("Power = 1", "Power = { formula = '1' }", 1);
    assert_error(Content::from_toml(&text), &["has a `formula`", "6 places"]);
}

#[test]
fn different_names_stay_different_errors() {
    let loaded = Content::from_toml("effects.A.on_apply = ['X', 'Y', 'X']");
    assert_errors(loaded, &[&["`X`", "2 places", "also at: content.toml:1:33"], &["`Y`"]]);
}

#[test]
fn a_broken_parameter_is_one_error_whatever_reads_it() {
    for params in [
        "damage = 'ratio * 2', ratio = '0.5 s'",
        "ratio = '0.5 s', damage = 'ratio * 2'",
        "damage = '0.5 s'",
    ] {
        let text = format!(
            "attribute_sets.Stats.Health = 1
            effects.Hit.modifiers = [{{ attribute = 'Health', value = '-damage' }}]
            abilities.Bolt = {{ params = {{ {params} }}, steps = [{{ do = 'apply', effect = 'Hit' }}] }}"
        );
        assert_error(Content::from_toml(&text), &["expected an operator"]);
    }
}
