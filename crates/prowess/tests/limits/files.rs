//! Limits on what is loaded.

use std::borrow::Cow;
use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};

use prowess::save::{Save, SaveError};
use prowess::*;

/// The text made for `most` loads, and the next gives one error with `words` in it.
#[track_caller]
fn assert_limit(most: usize, words: &str, text: impl Fn(usize) -> String) {
    Content::from_toml(&text(most)).unwrap();
    let error = Content::from_toml(&text(most + 1)).unwrap_err();
    assert!(matches!(error.diagnostics(), [only] if only.message.contains(words)), "{error:.999}");
}

fn in_parentheses(word: &str, levels: usize) -> String {
    format!("{}{word}{}", "(".repeat(levels - 1), ")".repeat(levels - 1))
}

#[test]
fn formulas_conditions_steps_and_tags_nest_64_deep() {
    assert_limit(64, "64 levels", |n| {
        format!("effects.A.chance = '{}'", in_parentheses("level", n))
    });
    assert_limit(64, "64 levels", |n| {
        format!("tags = ['T']\neffects.A.apply_if = '{}'", in_parentheses("T", n))
    });
    assert_limit(64, "64 parts", |n| format!("tags = ['{}']", vec!["a"; n].join(".")));
    assert_limit(64, "64 deep", |n| {
        let heading = |depth| format!("[[abilities.A{}]]\n", ".steps".repeat(depth));
        let outer = String::from_iter((1..n).map(|depth| heading(depth) + "do = 'scope'\n"));
        outer + &heading(n) + "do = 'commit'"
    });
}

#[test]
fn a_formula_has_500_operators() {
    assert_limit(500, "500", |n| format!("effects.A.chance = '{}level'", "level + ".repeat(n)));
}

#[test]
fn the_last_channel_is_9() {
    assert_limit(9, "9", |n| {
        format!(
            "attribute_sets.V.X = 1
             effects.A = {{ duration = 1, modifiers = [{{ attribute = 'X', value = 1, channel = {n} }}] }}"
        )
    });
}

#[test]
fn the_shortest_period_is_a_ten_thousandth_of_a_second() {
    assert_limit(10_000, "at least", |n| {
        format!("effects.A = {{ duration = 1, period = {} }}", 1.0 / n as f64)
    });
}

#[test]
fn definitions_inherit_64_mib_in_all() {
    // A little under 1 MiB each.
    let parent = format!("effects.Parent.chance = '1{}'\n", " ".repeat((1 << 20) - 100));
    assert_limit(64, "64 MiB", |n| {
        let children = (0..n).map(|at| format!("effects.Child{at}.extends = 'Parent'\n"));
        parent.clone() + &String::from_iter(children)
    });
}

#[test]
fn a_thousand_mistakes_are_listed() {
    for (count, listed, last) in [(1_000, 1_000, "number 1"), (1_005, 1_001, "5 more are left out")]
    {
        let error = Content::from_toml(&format!("tags = [{}]", "1,".repeat(count))).unwrap_err();
        assert_eq!(error.diagnostics().len(), listed);
        assert!(error.diagnostics()[listed - 1].message.contains(last));
    }
}

/// `main` holds the text, and any other name as many bytes as it says, which are not text at all.
struct Sizes {
    main: String,
    reads: Cell<usize>,
}

impl Files for Sizes {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }

    fn is_folder(&self, _: &Path) -> bool {
        false
    }

    fn list(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    fn read(&self, file: &Path) -> io::Result<Cow<'_, [u8]>> {
        self.reads.set(self.reads.get() + 1);
        let size = file.to_string_lossy().parse().ok();
        Ok(size.map_or(self.main.as_bytes().into(), |size| vec![0; size].into()))
    }
}

/// The errors from including files of these sizes, and how many files were read.
fn include(sizes: impl IntoIterator<Item = usize>) -> (String, usize) {
    let names = Vec::from_iter(sizes.into_iter().map(|size| size.to_string()));
    let files = Sizes { main: format!("include = {names:?}"), reads: Cell::new(0) };
    let error = Content::builder().load_from(&files, "main").build().err();
    (error.map(|error| error.to_string()).unwrap_or_default(), files.reads.get())
}

#[test]
fn a_file_holds_32_mib() {
    assert!(!include([32 << 20]).0.contains("MiB"));
    assert!(include([(32 << 20) + 1]).0.contains("larger than 32 MiB"));
}

#[test]
fn reading_stops_at_128_mib_in_all() {
    // Files that are too large count as well, and are quicker to refuse than others are to parse.
    let three = [40 << 20, 41 << 20, 42 << 20];
    assert!(!include(three.into_iter().chain([4 << 20])).0.contains("in all"));
    let (errors, reads) = include(three.into_iter().chain([5 << 20, 1, 2]));
    assert!(errors.contains("more than 128 MiB in all"), "{errors}");
    assert_eq!(reads, 1 + 4);
}

#[test]
fn a_file_is_read_once_however_often_it_is_included() {
    assert_eq!(include([0; 100]), (String::new(), 2));
}

fn save_of(length: u64) -> Result<Save, SaveError> {
    Save::from_bytes(format!("prowess-save 1 {length} 0\n{{").as_bytes())
}

#[test]
fn a_save_holds_1_gib() {
    assert!(matches!(save_of(1 << 30), Err(SaveError::Truncated)));
    assert!(matches!(save_of((1 << 30) + 1), Err(SaveError::TooLarge)));
}

#[test]
fn a_save_far_past_the_limit_is_not_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, length) = (folder.path().join("huge"), 1_u64 << 36);
    std::fs::write(&path, format!("prowess-save 1 {length} 0\n")).unwrap();
    // Only where the rest can be a hole that takes no room.
    if cfg!(target_os = "linux") {
        std::fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
    }
    assert!(matches!(Save::read(path), Err(SaveError::TooLarge)));
}

#[test]
fn a_formulas_500_operators_include_those_that_it_reads() {
    // Reading a name counts as one.
    let sum = |n| format!("'{}level'", "level + ".repeat(n));
    assert_limit(499, "500", |n| format!("formulas.f = {}\neffects.A.chance = 'f'", sum(n)));
    assert_limit(499, "500", |n| {
        format!("effects.A = {{ params.p = 'level', chance = '{}p' }}", "level + ".repeat(n))
    });
}

#[test]
fn formulas_about_it_nest_3_deep() {
    assert_limit(3, "3", |n| {
        format!("effects.A.chance = '{}1{}'", "sum(self, ".repeat(n), ")".repeat(n))
    });
}

#[test]
fn steps_compile_to_100_000_instructions_with_their_routines() {
    let text = |calls| {
        format!(
            "routines.R = [{}]\nabilities.A.steps = [{}]",
            "{ do = 'stop_montage' },".repeat(1_000),
            "{ do = 'call', routine = 'R' },".repeat(calls)
        )
    };
    Content::from_toml(&text(99)).unwrap();
    let error = Content::from_toml(&text(101)).unwrap_err();
    assert!(error.diagnostics()[0].message.contains("too many steps"), "{error:.999}");
}

#[test]
fn names_that_double_at_each_level_or_chain_without_end_are_refused() {
    for (depth, fan) in [(60, 2), (5_000, 1)] {
        let levels = |line: &dyn Fn(usize) -> String| String::from_iter((1..=depth).map(line));
        let formulas = levels(&|n| {
            format!("formulas.f{n} = '{}'\n", vec![format!("f{}", n - 1); fan].join(" + "))
        });
        let call = |n: usize| format!("{{ do = 'call', routine = 'R{n}' }},");
        let routines = levels(&|n| format!("routines.R{n} = [{}]\n", call(n - 1).repeat(fan)));
        for text in [
            format!("{formulas}formulas.f0 = 'level'\neffects.A.chance = 'f{depth}'"),
            format!("{routines}routines.R0 = []\nabilities.A.steps = [{}]", call(depth)),
        ] {
            assert!(Content::from_toml(&text).is_err());
        }
    }
}
