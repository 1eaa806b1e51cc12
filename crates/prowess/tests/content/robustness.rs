use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::helpers::*;

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    let deep = 20_000;
    let dotted = format!("{{ {}a = ", "a.".repeat(70));
    let texts = [
        format!("tags = {}", nested("[", "", "]", deep)),
        format!("effects = {}", nested("{ a = ", "1", " }", deep)),
        format!("effects = {}", nested(&dotted, "1", " }", 70)),
        format!("{}a = 1", "a.".repeat(deep)),
        format!("[{}a]", "a.".repeat(deep)),
        format!("tags = ['{}a']", "a.".repeat(deep)),
        format!("effects.A.chance = '{}'", nested("(", "1", ")", deep)),
        format!("effects.A.chance = '{}'", nested("abs(", "1", ")", deep)),
        format!("effects.A.chance = '{}level'", "-".repeat(deep)),
        format!("effects.A.chance = '{}1'", "level + ".repeat(deep)),
        format!("tags = ['T']\neffects.A.apply_if = '{}'", nested("!(", "T", ")", deep)),
        format!("abilities.A.steps = {}", nested("[{ do = 'loop', steps = ", "[]", " }]", deep)),
        format!("[{{\"Name\": \"A\", \"1\": {}}}]", nested("[", "", "]", deep)),
    ];
    for text in texts {
        let found = errors(Content::from_toml(&text));
        assert!(
            found.len() == 1 && found[0].len() < 400,
            "{:.60}: {:.600}",
            text,
            found.join("\n")
        );
    }
}

#[test]
fn long_chains_load_without_overflowing_the_stack() {
    let links =
        |link: fn(usize, usize) -> String| String::from_iter((0..3000).map(|n| link(n, n + 1)));
    let toml = [
        "tags = ['T3000']\neffects.E3000.chance = 1\nattribute_sets.V.A3000 = 1\n".into(),
        links(|a, b| format!("effects.E{a}.extends = 'E{b}'\n")),
        links(|a, b| format!("attribute_sets.V.A{a}.formula = 'A{b}'\n")),
        links(|a, b| format!("redirects.tags.T{a} = 'T{b}'\n")),
    ];
    let content = Content::from_toml(&toml.concat()).unwrap();
    assert_eq!(content.tag("T0").unwrap(), content.tag("T3000").unwrap());
}

const SAMPLES: [&str; 6] = [
    r#"tags = ["State.Wet", "Cue.Hit"]
redirects.tags.Damp = "State.Wet"
curves.Rise = { keys = [[0, 1], [2, 3]], interpolation = "cubic", after = "cycle" }
attribute_sets.V = { Max = 9, Life = { base = 9, max = "Max" }, Hurt = { meta = true, drains = ["Life"] } }
montages.Swing = { length = 1, sections = [{ name = "A", at = 0, next = "A" }] }
[effects.Burn]
duration = "2 * curve(Rise, level)"
period = 1
modifiers = [{ attribute = "Hurt", value = "if(has(target, State.Wet), 1, snapshot(source.Max))" }]
stacking = { by = "target", limit = 3 }
[effects.Blaze]
extends = "Burn"
on_apply = ["Burn"]
[abilities.Cast]
requires = "!(State.Wet | exact(Cue))"
cost = { Life = 1 }
cooldown = { duration = 1, charges = 2 }
steps = [{ do = "commit" }, { do = "loop", steps = [{ do = "wait", seconds = 1 }, { do = "break" }] },
  { do = "play_montage", montage = "Swing", section = "A" }, { do = "apply", effect = "Burn" }]
"#,
    "[/Script/GameplayTags.GameplayTagsSettings]\n+GameplayTagList=(Tag=\"A.é\",DevComment=\"\\\"\")\n\
     +GameplayTagRedirects=(OldTagName=\"B\",NewTagName=\"A\")\n",
    "Name,Tag,DevComment\n0,A.é,\"x, y\"\n1,B,\n",
    "sep=;\nTitle\n---;0,5;2\nA;1;2,5\n",
    "---,BaseValue,MinValue,MaxValue\nV.A,1,0,2\nV.B,2,0,3\n",
    "[{\"Name\": \"é\", \"1\": 2, \"2.5\": 3}]",
];

const SCRAPS: [&str; 28] = [
    "",
    "\"",
    "'",
    "\n",
    "\r",
    "\t",
    " ",
    ",",
    ";",
    ".",
    "=",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\\",
    "-",
    "#",
    "é",
    "\u{A0}",
    "0",
    "1e308",
    "nan",
    "[]",
    "99999999999999999999",
    "Burn",
];

/// Where words and marks start, since whole words put in the wrong place reach the deepest checks.
fn token_starts(text: &str) -> Vec<usize> {
    let is_inside = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric)
    };
    (0..=text.len()).filter(|&at| text.is_char_boundary(at) && !is_inside(at)).collect()
}

fn token(text: &str, which: Index) -> std::ops::Range<usize> {
    let starts = token_starts(text);
    let at = which.index(starts.len() - 1);
    starts[at]..starts[at + 1]
}

#[test]
fn the_samples_are_sound_before_they_are_damaged() {
    for sample in SAMPLES {
        load_bytes(sample).unwrap();
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn damaged_content_loads_or_says_where_it_is_wrong(
        sample in prop_oneof![Just(SAMPLES[0]), select(&SAMPLES[1..])],
        edits in prop::collection::vec((any::<(Index, Option<Index>)>(), select(&SCRAPS[..])), 1..4),
    ) {
        let mut text = sample.to_string();
        for ((place, borrowed), scrap) in edits {
            let new = borrowed.map_or(scrap, |which| &sample[token(sample, which)]);
            text.replace_range(token(&text, place), new);
        }
        if let Err(error) = load_bytes(&text) {
            let is_placed = error.diagnostics().iter().all(|found| found.location.is_some());
            prop_assert!(is_placed, "{text}\n{error}");
        }
    }
}
