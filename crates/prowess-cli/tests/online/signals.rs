//! Stopping in good order.

use std::process::Stdio;

use crate::process::{Process, assert_succeeds, prowess, serve};

#[test]
fn a_signal_stops_a_server_which_tells_its_clients_and_leaves_a_recording_that_replays() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = serve("--bots 1 --warm-up 0 --status-every 0.1 --record m.rec");
        let mut server = Process::start(command.current_dir(&folder));
        let connect = format!("bot --connect {}", server.address());
        let mut stayer = Process::start(&mut prowess(&connect));
        stayer.clients(1);
        Process::start(&mut prowess(&format!("{connect} --seconds 2"))).finish();
        server.event("leave");

        server.signal(signal);
        server.succeed();
        let told = stayer.succeed();
        assert!(told.out.contains("shutting down"), "{}", told.out);
        let stop = server.event("stop");
        assert_eq!(stop["reason"], "signal");

        let replayed = assert_succeeds(prowess("replay m.rec").current_dir(&folder));
        let seconds = stop["tick"].as_f64().unwrap() / 20.0;
        assert!(replayed.out.contains(&format!("({seconds:.2} s)")), "{}", replayed.out);
    }
}

#[test]
fn a_signal_stops_a_server_that_is_still_waiting_for_its_key() {
    // The warning about this content shows that start-up is under way.
    let folder = tempfile::tempdir().unwrap();
    let content = "include = ['shooter:stock']
        tags = ['Data.Heat']
        effects.Warm.modifiers = [{ attribute = 'Health', value = 'caller(Data.Heat)' }]
        effects.Stove.on_apply = ['Warm']";
    std::fs::write(folder.path().join("stove.toml"), content).unwrap();
    let mut command = serve("--content . --key-file -");
    let mut server = Process::start(command.current_dir(&folder).stdin(Stdio::piped()));
    server.await_diagnostic("warning");
    server.signal("TERM");
    assert_eq!(server.event("stop")["reason"], "signal");
    server.succeed();
}

#[test]
fn a_signal_makes_a_bot_leave() {
    let mut server = Process::start(&mut serve("--bots 0"));
    let mut bot = Process::start(&mut prowess(&format!("bot --connect {}", server.address())));
    bot.clients(1);
    bot.signal("INT");
    bot.succeed();
    assert_eq!(server.event("leave")["reason"], "left");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_stops_a_server_unless_it_was_started_to_ignore_one() {
    // A child inherits a signal that is ignored, as under `nohup`, but not one that is handled.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let run = |trap: &str, seconds: &str| {
        let prowess = serve(&format!("--bots 0 --seconds {seconds}"));
        let mut shell = std::process::Command::new("/bin/sh");
        shell.env_clear().args(["-c", &format!(r#"{trap} exec "$0" "$@""#)]);
        let mut server = Process::start(shell.arg(prowess.get_program()).args(prowess.get_args()));
        server.event("start");
        server.signal("HUP");
        server.succeed();
        server.event("stop")["reason"].clone()
    };
    assert_eq!(run("trap '' HUP;", "2"), "seconds");
    assert_eq!(run("", "120"), "signal");
}
