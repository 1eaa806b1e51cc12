use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowess::*;

use crate::helpers::*;

const PARTS: [&str; 9] = [
    "tags = ['State.Wet', 'cue.Splash']",
    "attribute_sets.Vitals = { Mana = 5, Health = { base = 1, max = 'Mana' } }",
    "attribute_sets.Gear = { Armor = 2 }",
    "effects.Soak = { duration = 2, grant_tags = ['State.Wet'], cues = ['Cue.Splash'] }",
    "effects.Drench = { extends = 'Soak', duration = 'curve(Rain, level)' }",
    "curves.Rain.keys = [[1, 2]]",
    "abilities.Pour = { cooldown = 1, cost = { Mana = 1 } }",
    "abilities.Drip = { extends = 'Pour' }",
    "redirects.tags.Damp = 'State.Wet'",
];

fn ids<T: Named + std::fmt::Debug>(content: &Content) -> String {
    format!("{:?}", Vec::from_iter(content.all::<T>()))
}

fn identity(content: &Content) -> (u64, [String; 4]) {
    let all = [ids::<Tag>, ids::<AttributeId>, ids::<EffectId>, ids::<AbilityId>];
    (content.fingerprint(), all.map(|ids| ids(content)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn neither_order_nor_division_into_files_changes_ids_or_the_fingerprint(
        parts in Just(PARTS.to_vec()).prop_shuffle(),
        per_file in 1..=PARTS.len(),
    ) {
        let mut builder = Content::builder();
        for file in parts.chunks(per_file) {
            builder.load_str("part.toml", &file.join("\n"));
        }
        let whole = Content::from_toml(&PARTS.join("\n")).unwrap();
        prop_assert_eq!(identity(&builder.build().unwrap()), identity(&whole));
    }
}

#[test]
fn the_fingerprint_follows_meaning_and_not_layout() {
    let clean = "effects.A = { duration = 2, chance = 0.5 }";
    assert_same(clean, &["format = 1 # now\n[effects.A]\nchance = 5e-1\nduration = 2.0"]);
    let fingerprint = |text: &str| Content::from_toml(text).unwrap().fingerprint();
    for changed in
        [clean.replace('2', "3"), clean.replace('A', "B"), format!("tags = ['T']\n{clean}")]
    {
        assert_ne!(fingerprint(&changed), fingerprint(clean), "{changed}");
    }
}
