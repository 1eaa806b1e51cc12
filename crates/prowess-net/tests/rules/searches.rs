//! Where searches start, and what lines and projectiles pass through.

use crate::passes;

const FIELD: &str = r#"
scenario.actors.mage = { abilities = ["Cast"], team = 0, position = [0, 1, 0], aim = [1, 0, 0], target = "marked", player = true }
scenario.actors.first = { attribute_sets = ["Unit"], team = 1, position = [5, 1, 0] }
scenario.actors.second = { attribute_sets = ["Unit"], team = 1, position = [10, 1, 0] }
scenario.actors.flank = { attribute_sets = ["Unit"], team = 1, position = [10, 1, 2] }
scenario.actors.marked = { attribute_sets = ["Unit"], team = 1, position = [0, 1, 30] }
"#;

/// Casts with `marked` chosen, and expects the damage to `first`, `second`, `flank` and `marked`.
#[track_caller]
fn deals(content: &str, aimed: &str, damage: [u32; 4]) {
    let names = ["first", "second", "flank", "marked"];
    let expect = |(name, damage): (&str, u32)| {
        let left = 1000 - damage;
        format!(
            "{{ at = 3, do = 'expect', actor = '{name}', attribute = 'Health', equals = {left} }},"
        )
    };
    let checks = String::from_iter(names.into_iter().zip(damage).map(expect));
    let cast = format!("{{ at = 0, do = 'activate', actor = 'mage', ability = 'Cast' {aimed} }}");
    passes(&format!("{content}\n{FIELD}\nscenario.timeline = [{cast}, {checks}]"));
}

#[test]
fn an_area_goes_on_from_the_targets_that_the_run_was_given() {
    let cast = r#"abilities.Cast.steps = [{ do = "target", area = 3 }, { do = "apply", effect = "Hit", to = "target" }]"#;
    deals(cast, ", target = 'second'", [0, 1, 1, 0]);
}

#[test]
fn an_area_goes_on_from_each_of_the_targets_that_a_search_found() {
    let cast = r#"abilities.Cast.steps = [{ do = "target", shape = "beam", range = 20, width = 1 }, { do = "target", area = 3 }, { do = "apply", effect = "Hit", to = "target" }]"#;
    deals(cast, "", [1, 1, 1, 0]);
}

#[test]
fn an_area_around_the_chosen_target_says_so() {
    let cast = r#"abilities.Cast.steps = [{ do = "target", shape = "chosen", area = 3 }, { do = "apply", effect = "Hit", to = "target" }]"#;
    deals(cast, ", target = 'second'", [0, 0, 0, 1]);
}

#[test]
fn a_projectile_splashes_where_it_lands_and_flies_on_past_that_body() {
    let cast = r#"
abilities.Cast.steps = [{ do = "spawn", ability_sets = ["Bolt"], targetable = false, lifetime = 2, carries = ["Hit"] }]
ability_sets.Bolt.abilities = ["Fly"]
abilities.Fly = { activation = "spawn", steps = [{ do = "repeat", times = 2, steps = [{ do = "fly", speed = 20 }, { do = "target", area = 3, side = "enemies" }, { do = "deliver" }] }] }"#;
    deals(cast, "", [1, 1, 1, 0]);
}

#[test]
fn a_projectile_leaves_the_body_that_it_was_summoned_in() {
    let cast = r#"
abilities.Cast.steps = [{ do = "spawn", at = "target", ability_sets = ["Shard"], targetable = false, lifetime = 2, carries = ["Hit"] }]
ability_sets.Shard.abilities = ["Fly"]
abilities.Fly = { activation = "spawn", steps = [{ do = "fly", speed = 4 }, { do = "deliver" }] }"#;
    deals(cast, ", target = 'first'", [0, 1, 0, 0]);
}

#[test]
fn a_line_passes_through_what_its_side_or_filter_rejects() {
    let cast = r#"
scenario.actors.friend = { team = 0, position = [2, 1, 0] }
scenario.actors.coin = { team = 1, tags = ["Loot"], position = [3, 1, 0] }
abilities.Cast.steps = [{ do = "target", shape = "line", range = 20, side = "enemies", filter = "!Loot" }, { do = "apply", effect = "Hit", to = "target" }]"#;
    deals(cast, "", [1, 0, 0, 0]);
}
