use std::path::Path;

use prowess::*;

use crate::helpers::*;

#[test]
fn paths_are_relative_to_the_including_file() {
    let content = load(&[
        ("game/main.toml", r"include = ['parts\fire.toml']"),
        ("game/parts/fire.toml", "include = ['../../tags.toml']\n[effects.Burn]\ntags = ['Hot']"),
        ("tags.toml", "tags = ['Hot']"),
        ("game/tags.toml", "tags = ['Wrong']"),
    ]);
    assert_eq!(names::<Tag>(&content.unwrap()), ["Hot"]);
}

#[test]
fn a_folder_gives_its_content_files_at_any_depth_except_hidden_ones() {
    let content = load(&[
        ("main.toml", "include = ['data']"),
        ("data/a.toml", "tags = ['A']"),
        ("data/deep/er/b.CSV", "Name,Tag\n0,B"),
        ("data/notes.md", "tags = ['Notes']"),
        ("data/.draft.toml", "tags = ['Draft']"),
        ("data/.git/c.toml", "tags = ['Git']"),
        ("data/~$b.csv", "\0"),
        ("database.toml", "tags = ['Beside']"),
    ]);
    assert_eq!(names::<Tag>(&content.unwrap()), ["A", "B"]);
}

#[test]
fn a_rust_packages_own_files_are_not_content() {
    let files = memory(&[
        ("game/Cargo.toml", "[package]"),
        ("game/rustfmt.toml", "max_width = 100"),
        ("game/target/debug/copy.toml", "tags = ['Built']"),
        ("game/content/target/marks.toml", "tags = ['Marked']"),
    ]);
    let content = Content::builder().load_from(&files, "game").build();
    assert_eq!(names::<Tag>(&content.unwrap()), ["Marked"]);
}

#[test]
fn a_file_reached_twice_or_in_a_cycle_counts_once() {
    let files = memory(&[
        ("a.toml", "include = ['sub/b.toml', './sub/../sub/b.toml', '.']\n[effects.A]"),
        ("sub/b.toml", "include = ['../a.toml', 'b.toml']\n[effects.B]"),
    ]);
    let content = Content::builder().load_from(&files, "a.toml").load_from(&files, "sub").build();
    assert_eq!(names::<EffectId>(&content.unwrap()), ["A", "B"]);
}

#[test]
fn separate_sources_may_use_the_same_file_name() {
    let [a, b] = ["tags = ['A']", "tags = ['B']"].map(|text| memory(&[("tags.toml", text)]));
    let content = Content::builder().load_from(&a, "tags.toml").load_from(&b, "tags.toml").build();
    assert_eq!(names::<Tag>(&content.unwrap()), ["A", "B"]);
}

#[test]
fn a_missing_include_is_reported_at_its_place_with_the_nearest_path() {
    let loaded = load(&[
        ("main.toml", "\ninclude = ['spels/fier.toml']\n[effects.Hit]\non_apply = ['Burn']"),
        ("spells/fire.toml", "[effects.Burn]"),
    ]);
    assert_error(loaded, &["main.toml:2:12", "include", "no such file", "`spells/fire.toml`?"]);
}

#[test]
fn a_malformed_include_is_refused() {
    let include = |value| load(&[("main.toml", &format!("include = {value}")), ("a.toml", "")]);
    assert_error(include("'a.toml'"), &["1:11", "expected a list"]);
    assert_error(include("[3]"), &["1:12", "include[0]"]);
    assert_error(include("['']"), &["1:12", "empty"]);
    assert_error(include("[{ pth = 'a.toml' }]"), &["1:14", "did you mean `path`?"]);
}

#[test]
fn a_newer_format_is_the_only_complaint_about_its_file() {
    let loaded = load(&[
        ("main.toml", "format = 1\ninclude = ['new.toml']\n[effects.Hit]\non_apply = ['Warp']"),
        ("new.toml", "format = 2\ninclude = ['gone']\nportals = 3\n[effects.Warp]\nspin = @"),
    ]);
    assert_error(loaded, &["new.toml:1:10", "format 2", "newer"]);
    assert_error(Content::from_toml("format = 'one'"), &["1:10", "expected 1"]);
}

#[test]
fn includes_have_a_depth_limit() {
    let chain = |last: usize| {
        let mut files = memory(&[(&format!("{last}.toml"), "tags = ['End']")]);
        for at in 0..last {
            files.insert(
                format!("{at}.toml"),
                format!("include = ['{}.toml']", at + 1).into_bytes(),
            );
        }
        Content::builder().load_from(&files, "0.toml").build()
    };
    assert_eq!(names::<Tag>(&chain(256).unwrap()), ["End"]);
    assert_error(chain(257), &["256.toml:1:12", "more than 256 levels"]);
}

#[test]
fn an_oversized_file_is_refused() {
    assert_error(load_bytes(vec![b' '; (32 << 20) + 1]), &["`data`", "larger than 32 MiB"]);
}

#[test]
fn the_builder_lists_what_it_read_and_what_it_missed() {
    let files = memory(&[("main.toml", "include = ['dir', 'gone.toml']"), ("dir/a.toml", "")]);
    let mut builder = Content::builder();
    let paths: Vec<_> = builder.load_from(&files, "main.toml").paths().collect();
    assert_eq!(paths, ["dir", "dir/a.toml", "gone.toml", "main.toml"].map(Path::new));
}

#[test]
fn a_file_that_the_caller_names_keeps_its_scenario_even_if_it_was_included_first() {
    let files = memory(&[
        ("all.toml", "include = ['duel.toml']"),
        ("duel.toml", "[scenario]\nactors.a = {}\ntimeline = []"),
    ]);
    let scenario = |paths: &[&str]| {
        let mut builder = Content::builder();
        for path in paths {
            builder.load_from(&files, path);
        }
        builder.build_scenario()
    };
    assert_eq!(scenario(&["all.toml", "duel.toml"]).unwrap().name(), "duel.toml");
    assert_eq!(scenario(&["duel.toml", "all.toml"]).unwrap().name(), "duel.toml");
    assert!(scenario(&["all.toml"]).unwrap_err().to_string().contains("no `[scenario]`"));
}
