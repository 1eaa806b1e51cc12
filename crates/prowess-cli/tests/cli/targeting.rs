//! Content that users copy declares what input may aim its abilities at.

use std::fs;

use super::*;

/// Input may aim `ability` only at another actor within `range`. `grants` lets its caster pay.
#[track_caller]
fn assert_declares_a_rule(folder: &Folder, file: &str, grants: &str, ability: &str, range: u32) {
    let cast = format!("at = 0, do = 'activate', actor = 'hero', ability = '{ability}'");
    let scenario = format!(
        "include = ['{file}']
        [scenario]
        actors.hero = {{ {grants}, position = [0, 0, 0], player = true }}
        actors.near = {{ {grants}, position = [{range}, 0, 0] }}
        actors.far = {{ {grants}, position = [{range}.5, 0, 0] }}
        timeline = [
          {{ {cast}, fails = 'no_target' }},
          {{ {cast}, point = [1, 0, 0], fails = 'target_kind' }},
          {{ {cast}, target = 'hero', fails = 'invalid_target' }},
          {{ {cast}, target = 'far', fails = 'out_of_range' }},
          {{ {cast}, target = 'near' }},
        ]"
    );
    let Output { status, out, err } = call(&["run", &folder.file("aim.toml", &scenario)]);
    assert_eq!(status, Status::Success, "{out}{err}");
}

#[test]
fn the_readme_limits_what_its_spell_is_aimed_at() {
    let readme = fs::read_to_string(format!("{EXAMPLES}/../README.md")).unwrap();
    let (_, content) = readme.split_once("const CONTENT: &str = r#\"").unwrap();
    let folder = Folder::new();
    folder.file("readme.toml", content.split_once("\"#;").unwrap().0);
    let grants = "attribute_sets = ['Vitals'], abilities = ['Ignite']";
    assert_declares_a_rule(&folder, "readme.toml", grants, "Ignite", 30);
}

#[test]
fn a_new_folder_limits_what_its_spell_is_aimed_at() {
    let folder = Folder::new();
    assert_eq!(call(&["new", folder.0.path().to_str().unwrap()]).status, Status::Success);
    let grants = "attribute_sets = ['Vitals'], abilities = ['Firebolt']";
    assert_declares_a_rule(&folder, "firebolt.toml", grants, "Firebolt", 30);
}

#[test]
fn the_rpg_pack_limits_what_its_swing_is_aimed_at() {
    let hero = format!("{EXAMPLES}/rpg/hero.toml");
    assert_declares_a_rule(&Folder::new(), &hero, "ability_sets = ['Hero']", "Swing", 3);
}
