use std::fs;
use std::path::{Path, PathBuf};

use prowess::*;

use crate::helpers::*;

fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("content").join(name);
    if root.exists() {
        fs::remove_dir_all(&root).unwrap();
    }
    for (path, text) in files {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
    root
}

#[test]
fn a_folder_and_a_file_inside_it_load_once() {
    let files =
        [("a.toml", "include = ['sub/../sub']\n[effects.A]"), ("sub/b.toml", "[effects.B]")];
    let root = folder("once", &files);
    let content = Content::builder().load(&root).load(root.join("sub/b.toml")).build();
    assert_eq!(names::<EffectId>(&content.unwrap()), ["A", "B"]);
}

#[test]
fn a_missing_path_is_named_with_the_nearest_one() {
    let root = folder("missing", &[("heroes.toml", "")]);
    assert_error(Content::load(root.join("heros.toml")), &["heros.toml", "heroes.toml`?"]);
}

#[cfg(unix)]
#[test]
fn symbolic_links_neither_loop_nor_duplicate() {
    let root = folder("links", &[("sub/a.toml", "[effects.A]")]);
    std::os::unix::fs::symlink("..", root.join("sub/up")).unwrap();
    std::os::unix::fs::symlink("sub/a.toml", root.join("alias.toml")).unwrap();
    assert_eq!(names::<EffectId>(&Content::load(&root).unwrap()), ["A"]);
}
