//! A command writes a file whole or not at all, and replaces only its own kind.

use std::fs;

use super::*;

const MATCH: [&str; 5] = ["match", "--bots=2", "--seconds=1", "--tick-rate=20", "--record"];

#[test]
fn a_file_replaces_its_own_kind_and_no_other() {
    let folder = Folder::new();
    let scenario = folder.file("a.toml", PASSING);
    for (args, name, other) in [
        (&["schema", "--out"][..], "a.json", r#"[{"Name": "Burn", "1": 10}]"#),
        (&["schema", "--out"], "b.json", r#"{"$schema": "", "title": "Mine"}"#),
        (&["run", &scenario, "--report"], "index.html", "<!doctype html><title>Mine</title>"),
    ] {
        let path = folder.file(name, other);
        let args = [args, &[&path]].concat();
        let Output { status, err, .. } = call(&args);
        assert!(status == Status::BadInput && err.contains("is left as it is"), "{err}");
        assert_eq!(fs::read_to_string(&path).unwrap(), other);
        fs::remove_file(&path).unwrap();
        assert_eq!([call(&args).status, call(&args).status], [Status::Success; 2]);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;
    use std::sync::Arc;

    use super::*;

    const SERVE: [&str; 5] = ["serve", "--bind=127.0.0.1:0", "--bots=2", "--warm-up=0", "--record"];

    #[test]
    fn a_recording_is_private_and_a_server_keeps_the_one_behind_a_link() {
        let folder = Folder::new();
        let (path, link) = (folder.file("m.rec", ""), folder.0.path().join("latest.rec"));
        symlink(&path, &link).unwrap();
        let link = link.to_str().unwrap();
        let mut recordings = Vec::new();
        for args in [[&MATCH[..], &[link]].concat(), [&SERVE[..], &[link, "--seconds=0"]].concat()]
        {
            assert_eq!(call(&args).status, Status::Success);
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
            recordings.push(fs::read(&path).unwrap());
        }
        assert!(Path::new(link).is_symlink());
        assert_eq!(fs::read(path + ".1").unwrap(), recordings[0]);
    }

    /// Runs a command in a copy of this test binary that can write no file beyond `bytes`.
    fn run_on_full_disk(folder: &Folder, bytes: u64, args: &[&str]) {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", "writing::unix::command_on_a_full_disk", "--ignored"]);
        child.env("FILE_LIMIT", bytes.to_string()).env("COMMAND", args.join("\n"));
        let output = child.current_dir(folder.0.path()).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(text.contains("1 passed"), "{args:?}: {text}");
    }

    #[test]
    #[ignore = "`run_on_full_disk` runs it in a process of its own"]
    fn command_on_a_full_disk() {
        let Ok(command) = std::env::var("COMMAND") else { return };
        let limit = std::env::var("FILE_LIMIT").unwrap().parse().unwrap();
        // With a handler for the signal, a write past the limit fails as on a full disk.
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).unwrap();
        rlimit::Resource::FSIZE.set(limit, limit).unwrap();
        let Output { status, err, .. } = call(&Vec::from_iter(command.lines()));
        assert!(status == Status::BadInput && err.contains("cannot write"), "{err}");
    }

    #[test]
    fn a_full_disk_leaves_every_file_as_it_was() {
        let folder = Folder::new();
        let (report, record) = (folder.file("a.html", ""), folder.file("m.rec", ""));
        let (scenario, schema) = (folder.file("a.toml", PASSING), folder.file("s.json", ""));
        folder.file("c.csv", "---,1,2\nBurn,10,20");
        let run = ["run", &scenario, "--report", &report];
        let (schema, play) = (["schema", "--out", &schema], [&MATCH[..], &[&record]].concat());
        for args in [&run[..], &schema, &play] {
            assert_eq!(call(args).status, Status::Success);
        }
        let files = || {
            let paths = folder.0.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
            std::collections::BTreeSet::from_iter(paths.map(|it| (fs::read(&it).ok(), it)))
        };
        let before = files();
        for (bytes, args) in [
            (4096, &run[..]),
            (4096, &schema),
            (fs::metadata(&record).unwrap().len() - 1, &play),
            (4096, &["new", "deep/game"]),
            (16, &["import", "c.csv", "--out=deep/c.toml"]),
            (16, &[&SERVE[..], &[&record, "--seconds=0"]].concat()),
        ] {
            run_on_full_disk(&folder, bytes, args);
            assert!(files() == before, "{args:?}");
        }
    }

    #[test]
    fn a_server_whose_disk_fills_leaves_a_complete_recording_of_the_ticks_that_fitted() {
        let folder = Folder::new();
        let record = folder.file("m.rec", "");
        let serve = |seconds| [&SERVE[..], &[&record, "--seed=1", seconds]].concat();
        assert_eq!(call(&serve("--seconds=1")).status, Status::Success);
        run_on_full_disk(
            &folder,
            fs::metadata(&record).unwrap().len() + 200,
            &serve("--seconds=1.5"),
        );
        let replayed = call(&["replay", &record, "--json"]);
        assert_eq!((replayed.status, &replayed.json()["tick"]), (Status::Success, &json!(60)));
    }
}
