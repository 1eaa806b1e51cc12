//! `--watch`, in a process of its own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::*;

/// Only a broken run waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watching {
    child: Child,
    rounds: Receiver<String>,
}

impl Watching {
    fn start(folder: &Path, args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_prowess"));
        command.args(args).args(["--watch", "--json"]).current_dir(folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (out, (sender, rounds)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(out).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, rounds }
    }

    /// A slow machine may also show a round for a file that is half saved.
    #[track_caller]
    fn await_round(&self, wanted: &str) {
        while !self.rounds.recv_timeout(PATIENCE).expect(wanted).contains(wanted) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_check_follows_includes_through_broken_edits_renames_and_new_folders() {
    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    fs::create_dir(path("far")).unwrap();
    folder.file("game.toml", "include = ['far/tags.toml']");
    folder.file("far/tags.toml", "tags = ['A']");
    let watching = Watching::start(folder.0.path(), &["check", "game.toml"]);
    watching.await_round(r#""tags":1"#);

    folder.file("far/tags.toml", "tags = ['A', ");
    watching.await_round(r#""ok":false"#);
    for (text, round) in [("tags = ['A', 'B']", r#""tags":2"#), ("tags = []", r#""tags":0"#)] {
        fs::rename(folder.file("far/.draft", text), path("far/tags.toml")).unwrap();
        watching.await_round(round);
    }

    folder.file("game.toml", "include = ['not/yet']");
    watching.await_round("no such file or folder");
    fs::create_dir_all(path("not/yet")).unwrap();
    watching.await_round(r#""ok":true"#);
    folder.file("not/yet/more.toml", "tags = ['A', 'B', 'C']");
    watching.await_round(r#""tags":3"#);
}

#[test]
fn a_run_sees_each_save_of_a_workbook_that_is_open() {
    let folder = Folder::new();
    let scenario = "include = ['content']
        scenario.actors.mage = { attribute_sets = ['Stats'], abilities = ['Bolt'] }
        scenario.timeline = [
          { at = 0, do = 'activate', actor = 'mage', ability = 'Bolt', target = 'mage' },
          { at = 0, do = 'expect', actor = 'mage', attribute = 'Health', equals = 430 },
        ]";
    folder.file("test.toml", scenario);
    fs::create_dir(folder.0.path().join("content")).unwrap();
    folder.file("content/base.toml", workbooks::BASE);
    let save = |damage: f64| {
        let draft = workbooks::write(&folder, "content/A1B2C3", |sheet| {
            sheet.write_row(0, 0, ["ability", "damage"])?.write(1, 0, "Bolt")?.write(1, 1, damage)
        });
        fs::rename(draft, folder.0.path().join("content/balance.xlsx")).unwrap();
    };
    save(40.0);
    let watching = Watching::start(folder.0.path(), &["run", "test.toml"]);
    watching.await_round(r#""passed":false"#);
    folder.file("content/~$balance.xlsx", "\u{5}Sam\0\0");
    folder.file("content/.~lock.balance.xlsx#", ",sam,host,01.01.2027");
    save(70.0);
    watching.await_round(r#""passed":true"#);
}

#[test]
fn a_run_goes_again_for_an_edit_but_not_for_its_own_report() {
    let folder = Folder::new();
    let scenario = folder.file("a.toml", PASSING);
    let watching = Watching::start(folder.0.path(), &["run", "a.toml", "--report=a.html"]);
    watching.await_round(r#""passed":true"#);
    folder.file("notes.txt", "not content");
    fs::rename(folder.file(".draft", &failing()), scenario).unwrap();
    let next = watching.rounds.recv_timeout(PATIENCE).unwrap();
    assert!(next.contains(r#""passed":false"#), "{next}");
    assert!(fs::read_to_string(folder.0.path().join("a.html")).unwrap().contains("Failed"));
}

/// Windows does not let a folder be renamed while one inside it is in use.
#[cfg(unix)]
#[test]
fn a_check_goes_on_when_a_folder_above_the_content_is_replaced() {
    for (working_folder, content) in [("", "game/data/content"), ("game/data", "content")] {
        let folder = Folder::new();
        let path = |name: &str| folder.0.path().join(name);
        for (copy, tags) in [("game", "tags = ['A']"), ("next", "tags = ['A', 'B']")] {
            fs::create_dir_all(path(copy).join("data/content")).unwrap();
            folder.file(&format!("{copy}/data/content/tags.toml"), tags);
        }
        let watching = Watching::start(&path(working_folder), &["check", content]);
        watching.await_round(r#""tags":1"#);
        fs::rename(path("game"), path("old")).unwrap();
        fs::rename(path("next"), path("game")).unwrap();
        watching.await_round(r#""tags":2"#);
        folder.file("game/data/content/more.toml", "tags = ['C']");
        watching.await_round(r#""tags":3"#);
    }
}
