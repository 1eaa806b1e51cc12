//! One text, as a condition and as a formula in each kind of place.

#![no_main]

use std::sync::{Arc, LazyLock};

use prowess::{Content, TagSet};
use prowess_fuzz::{checks, play};

const WORDS: &str = r#"
tags = ["A.B", "A.C", "D"]
curves.Rise = { keys = [[0, 1], [2, 3], [3, 0]], interpolation = "cubic", after = "cycle" }
attribute_sets.V = { X = { base = 9, min = 0 }, Y = -2.5, One = 1, Hurt = { meta = true, drains = ["X"] } }
effects.Boost = { duration = 1, grant_tags = ["A.B"], modifiers = [{ attribute = "Y", op = "multiply", value = 2, channel = 1 }] }
"#;

/// `@` stands for the text. The first is compared with the same formula inside an `if`.
const PLACES: [&str; 8] = [
    "effects.E.modifiers = [{ attribute = 'Y', value = @ }]",
    "effects.E = { duration = 1, modifiers = [{ attribute = 'Y', value = @ }] }",
    "effects.E = { duration = @, period = @, execution = [{ attribute = 'Hurt', value = @ }] }",
    "effects.E = { duration = 1, pool = @, reactions = [{ attribute = 'Hurt', scale = @ }] }
     effects.F.modifiers = [{ attribute = 'Hurt', value = 3 }]",
    "attribute_sets.W = { Z.formula = @, Q = { max = @, regen = @ } }",
    "abilities.G = { cost.X = @, cooldown = @, steps = [{ do = 'commit' }] }",
    "abilities.G.steps = [{ do = 'set', local = 'n', value = 2 }, { do = 'wait', seconds = @ }, { do = 'wait_until', test = @ }]",
    "effects.E = { duration = 1, active_while = @, grant_tags = ['D'] }",
];

static PLAIN: LazyLock<Arc<Content>> = LazyLock::new(|| Content::from_toml(WORDS).unwrap());

fn values_after_play(place: &str, text: &str) -> Option<Vec<f64>> {
    let toml = place.replace('@', &serde_json::Value::from(text).to_string());
    let mut world = play::new_world(&Content::from_toml(&format!("{WORDS}{toml}")).ok()?);
    play::use_everything(&mut world);
    checks::assert_usable(&mut world);
    Some(world.view().actors().flat_map(|it| it.attributes().map(|(_, value)| value)).collect())
}

fn assert_condition_reads_back(text: &str) {
    let Ok(condition) = PLAIN.condition(text) else { return };
    let described = condition.describe(PLAIN.tags());
    // Spelling out the precedence can take it past the limit on nesting.
    if condition.is_empty() || described.matches(['(', '!']).count() > 30 {
        return;
    }
    let again = PLAIN.condition(&described).unwrap();
    for held in 0..8 {
        let names =
            ["A.B", "A.C", "D"].into_iter().enumerate().filter(|(at, _)| held >> at & 1 == 1);
        let tags: TagSet = names.map(|(_, name)| PLAIN.tag(name).unwrap()).collect();
        assert_eq!(condition.matches(&tags), again.matches(&tags), "{described}");
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((choice, text)) = text.split_at_checked(1) else { return };
    let place = usize::from(choice.as_bytes()[0]) % PLACES.len();
    assert_condition_reads_back(text);
    if let (Some(direct), 0) = (values_after_play(PLACES[place], text), place) {
        // Inside a branch, the compiler cannot fold it into its modifier.
        let interpreted = values_after_play(PLACES[0], &format!("if(One, {text}, 0)"));
        assert!(interpreted.is_none_or(|values| values == direct));
    }
});
