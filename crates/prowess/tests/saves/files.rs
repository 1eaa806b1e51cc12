//! Saves that are cut, changed or too new, and writing them to disk.

use std::fs;

use prowess::save::{Save, SaveError};
use serde_json::{Value, json};

use crate::campaign::*;

fn body() -> Value {
    body_of(&saved())
}

pub fn body_of(save: &Save) -> Value {
    let bytes = save.to_bytes();
    serde_json::from_slice(bytes.splitn(2, |&byte| byte == b'\n').nth(1).unwrap()).unwrap()
}

/// A file whose heading vouches for `body`.
pub fn sealed(version: u32, body: &Value) -> Vec<u8> {
    let body = body.to_string();
    let checksum = xxhash_rust::xxh3::xxh3_64(body.as_bytes());
    format!("prowess-save {version} {} {checksum:016x}\n{body}", body.len()).into()
}

fn error(bytes: &[u8]) -> String {
    Save::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn a_save_that_is_cut_anywhere_says_so() {
    let bytes = saved().to_bytes();
    for length in (0..64).chain((64..bytes.len()).step_by(97)).chain([bytes.len() - 1]) {
        assert_eq!(error(&bytes[..length]), "the save is cut short", "{length}");
    }
}

#[test]
fn a_changed_or_added_byte_is_noticed() {
    let bytes = saved().to_bytes();
    for at in (0..64).chain((64..bytes.len()).step_by(97)) {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        // A change to the first two words makes it another kind of file, or a newer one.
        let error = error(&changed);
        assert!(at < "prowess-save 1".len() || error == "the save is damaged", "{at}: {error}");
    }
    assert_eq!(error(&[&bytes[..], b"x"].concat()), "the save is damaged");
}

#[test]
fn other_line_ends_and_blanks_around_the_body_are_no_damage() {
    let text = String::from_utf8(saved().to_bytes()).unwrap().replace('\n', " \r\n") + "\r\n\r\n";
    assert_eq!(Save::from_bytes(text.as_bytes()).unwrap(), saved());
}

#[test]
fn a_newer_save_or_another_kind_of_file_is_named_as_such() {
    assert_eq!(
        error(&sealed(2, &body())),
        "the save is of version 2, and this build reads up to 1"
    );
    assert_eq!(error(b"[effects.Might]\n"), "this is not a Prowess save");
}

#[test]
fn fields_that_a_later_build_adds_are_skipped() {
    let mut body = body();
    body["actors"][0]["mood"] = json!({ "is_grim": true });
    assert_eq!(Save::from_bytes(&sealed(1, &body)).unwrap(), saved());
}

fn numbers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(path),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(at, it): (usize, _)| numbers(it, format!("{path}/{at}"), found)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| numbers(it, format!("{path}/{key}"), found))
        }
        _ => {}
    }
}

#[test]
fn a_save_with_any_number_edited_either_runs_or_changes_nothing() {
    let (body, mut paths, mut refusals) = (body(), Vec::new(), 0);
    numbers(&body, String::new(), &mut paths);
    let worlds = [mid_cast().world, opened(&[], "[effects.A]").0.world];
    for (at, path) in paths.iter().enumerate() {
        for (turn, number) in
            [json!(0), json!(9), json!(i64::MIN), json!(i64::MAX), json!(u64::MAX)]
                .into_iter()
                .enumerate()
        {
            let mut edited = body.clone();
            *edited.pointer_mut(path).unwrap() = number;
            let Ok(save) = Save::from_bytes(&sealed(1, &edited)) else { continue };
            let mut world = worlds[(at + turn) % 2].clone();
            let before = world.checksum();
            if world.load(&save).is_ok() {
                (0..20).for_each(|_| world.step());
            } else {
                refusals += 1;
                assert_eq!(world.checksum(), before, "{path}");
            }
        }
    }
    assert!(refusals > 0);
}

#[test]
fn writing_replaces_a_file_whole_and_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let (path, reader) = (folder.path().join("slot.save"), folder.path().join("open.save"));
    fs::write(&path, "prowess-save 1 damaged").unwrap();
    fs::hard_link(&path, &reader).unwrap();
    saved().write(&path).unwrap();
    assert_eq!(Save::read(&path).unwrap(), saved());
    // No byte of the old file was touched, so there was no moment at which it was half of each.
    assert_eq!(fs::read(&reader).unwrap(), b"prowess-save 1 damaged");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn writing_leaves_another_kind_of_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    fs::write(&path, "tags = []").unwrap();
    assert!(matches!(saved().write(&path), Err(SaveError::OtherFile)));
    assert_eq!(fs::read(&path).unwrap(), b"tags = []");
}

#[cfg(unix)]
#[test]
fn a_save_starts_private_and_keeps_its_permissions_and_its_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, path) = (folder.path().join("latest.save"), folder.path().join("slot.save"));
    symlink("slot.save", &link).unwrap();
    let mode_after_writing = || {
        saved().write(&link).unwrap();
        assert!(link.is_symlink());
        path.metadata().unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_after_writing(), 0o600);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
    assert_eq!(mode_after_writing(), 0o660);
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let taken = folder.path().join("slot.save");
    fs::create_dir(&taken).unwrap();
    for path in [taken, folder.path().join("missing/slot.save")] {
        assert!(matches!(saved().write(&path), Err(SaveError::Io(_))));
        assert!(matches!(Save::read(&path), Err(SaveError::Io(_))));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
