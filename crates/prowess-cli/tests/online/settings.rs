//! Variables and logs.

use serde_json::Value;

use crate::process::{KEY, assert_fails, assert_succeeds, prowess, serve};

#[test]
fn every_option_has_a_variable_and_a_row_in_the_manual() {
    let help = assert_succeeds(prowess("help serve").env("PROWESS_SEED", "8675309")).out;
    assert!(!help.contains("8675309"), "{help}");
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/server.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let flags = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next());
    let flags = Vec::from_iter(flags.filter(|&flag| flag != "json"));
    assert!(flags.contains(&"bind") && flags.contains(&"record"), "{help}");
    for flag in flags {
        let variable = format!("PROWESS_{}", flag.to_uppercase().replace('-', "_"));
        assert!(help.contains(&format!("[env: {variable}]")), "{variable}: {help}");
        assert!(manual.contains(&format!("`--{flag}")), "{flag}");
    }
}

#[test]
fn a_variable_stands_in_for_its_flag_and_a_flag_wins() {
    let variables = [("PROWESS_TICK_RATE", "10"), ("PROWESS_BOTS", "1")];
    let exit = assert_succeeds(
        prowess("serve --bind 127.0.0.1:0 --seconds 0.5 --bots 2 --json").envs(variables),
    );
    let report: Value = serde_json::from_str(&exit.out).unwrap();
    assert_eq!([&report["ticks"], &report["players"]], [5, 2]);
    assert_fails(serve("").env("PROWESS_MAX_CLIENTS", "many"), 2, "--max-clients");
}

#[test]
fn an_empty_variable_counts_as_unset_unless_it_is_for_the_key() {
    let empty = [("PROWESS_RECORD", ""), ("PROWESS_METRICS", ""), ("PROWESS_SEED", "")];
    assert_succeeds(serve("--bots 0 --seconds 0").envs(empty));
    assert_fails(serve("").env("PROWESS_KEY", ""), 2, "does not hold a key");
    assert_fails(serve("").env("PROWESS_KEY_FILE", ""), 2, "--key-file");
}

#[test]
fn tokens_take_the_key_from_the_same_variable_as_the_server() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, KEY).unwrap();
    let token = || prowess("token --server 127.0.0.1:7777");
    assert_fails(&mut token(), 2, "key");
    assert_succeeds(token().env("PROWESS_KEY_FILE", file.path()));
}

#[test]
fn an_idle_limit_of_zero_is_none() {
    let exit = assert_succeeds(&mut serve("--bots 0 --idle 0 --seconds 0.1"));
    assert!(exit.err.contains(r#""reason":"seconds""#), "{}", exit.err);
}

#[test]
fn a_server_that_starts_again_keeps_its_earlier_recordings() {
    let folder = tempfile::tempdir().unwrap();
    let record = |seed| {
        let mut command = serve(&format!("--bots 1 --seconds 0 --seed {seed} --record m.rec"));
        assert_succeeds(command.current_dir(&folder));
        std::fs::read(folder.path().join("m.rec")).unwrap()
    };
    let written = [1, 2, 3].map(record);
    let kept = ["m.rec.1", "m.rec.2"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert!(kept == written[..2] && written[0] != written[1]);
}

#[test]
fn a_server_leaves_a_file_that_is_no_recording_where_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.txt");
    std::fs::write(&notes, "Buy milk").unwrap();
    assert_fails(serve("--seconds 0 --record").arg(&notes), 2, "not a recording");
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "Buy milk");
}

#[test]
fn a_key_is_never_set_aside_by_insecure() {
    let with_key = |args, insecure| {
        let mut command = serve(args);
        command.env("PROWESS_KEY", KEY).env("PROWESS_INSECURE", insecure);
        command
    };
    assert_fails(&mut with_key("", "1"), 2, "cannot go with a key");
    assert_fails(&mut with_key("--insecure", "false"), 2, "cannot go with a key");
    let exit = assert_succeeds(&mut with_key("--bots 0 --seconds 0", "false"));
    assert!(exit.out.contains("clients need a token"), "{}", exit.out);
}

#[test]
fn results_go_to_standard_output_and_the_log_to_standard_error_by_level() {
    let run = |level| {
        let mut command = prowess("serve --bind 127.0.0.1:0 --bots 0 --seconds 0");
        let exit = assert_succeeds(command.env("PROWESS_LOG_LEVEL", level));
        assert!(exit.out.starts_with("listening on ") && !exit.out.contains('\n'), "{}", exit.out);
        exit.err
    };
    let log = run("INFO");
    let [start, stop] = Vec::from_iter(log.lines())[..] else { panic!("{log}") };
    assert!(start.contains(" INFO start address=127.0.0.1:"), "{start}");
    assert!(stop.contains(r#" INFO stop tick=0 reason="seconds""#), "{stop}");
    assert_eq!(run("warn"), "");
}
