//! `prowess new`.

use super::*;

#[test]
fn a_new_folder_checks_cleanly_and_its_scenario_passes_everywhere() {
    let folder = Folder::new();
    let root = folder.0.path().join("deep/my game");
    let scenario = root.join("tests/firebolt.toml").display().to_string();
    let root = root.to_str().unwrap();
    assert_eq!(call(&["new", root]).status, Status::Success);
    for args in [
        ["check", root, "--json"],
        ["run", &scenario, "--sync-test"],
        ["run", &scenario, "--net=rtt=150"],
    ] {
        let Output { status, out, err } = call(&args);
        assert_eq!((status, &*err), (Status::Success, ""), "{out}");
    }
}

#[test]
fn nothing_is_written_if_one_file_is_in_the_way() {
    let folder = Folder::new();
    let mine = folder.file(".taplo.toml", "mine");
    let Output { status, err, .. } = call(&["new", folder.0.path().to_str().unwrap()]);
    assert_eq!(status, Status::BadInput);
    assert!(err.contains(".taplo.toml` already exists"), "{err}");
    assert_eq!(std::fs::read_to_string(&mine).unwrap(), "mine");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
    assert_eq!(call(&["new", &mine]).status, Status::BadInput);
}

#[test]
fn a_games_folder_names_its_command_and_completes_its_steps() {
    let folder = Folder::new();
    let made = call_with(&rogue::cli(), &["new", folder.0.path().to_str().unwrap()]);
    assert!(made.out.contains("rogue run tests/firebolt.toml"), "{}", made.out);
    let read = |name| std::fs::read_to_string(folder.0.path().join(name)).unwrap();
    assert!(read("tests/firebolt.toml").contains("`rogue run"));
    assert!(read(".schema.json").contains("rogue.earn"));
}
