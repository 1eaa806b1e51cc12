//! `prowess serve` and `prowess bot`, each a process of its own, over loopback.

use std::io::{BufRead, BufReader, Read};
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a broken run waits this long. Every child also stops by itself after it.
const PATIENCE_SECONDS: u64 = 120;
const KEY: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

/// A running `prowess`, which does not outlive its handle.
struct Process {
    child: Child,
    output: Receiver<String>,
    lines: Vec<String>,
    deadline: Instant,
}

struct Exit {
    code: Option<i32>,
    out: String,
    err: String,
}

fn prowess(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_prowess"));
    command.args(args.split_whitespace()).env_remove("PROWESS_KEY");
    if !args.contains("--seconds") {
        command.args(["--seconds", &PATIENCE_SECONDS.to_string()]);
    }
    command
}

fn serve(args: &str) -> Command {
    prowess(&format!("serve --bind 127.0.0.1:0 --tick-rate 20 {args}"))
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, output)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        let deadline = Instant::now() + Duration::from_secs(PATIENCE_SECONDS);
        Self { child, output, lines: Vec::new(), deadline }
    }

    /// The next line, unless the process has ended.
    #[track_caller]
    fn next_line(&mut self) -> Option<String> {
        match self.output.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => self.lines.push(line),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => panic!("gave up after:\n{}", self.lines.join("\n")),
        }
        self.lines.last().cloned()
    }

    /// The first line from now on that `is_wanted`.
    #[track_caller]
    fn wait_for(&mut self, is_wanted: impl Fn(&str) -> bool) -> String {
        while let Some(line) = self.next_line() {
            if is_wanted(&line) {
                return line;
            }
        }
        let Exit { code, out, err } = self.finish();
        panic!("it ended with {code:?}:\n{out}\n{err}");
    }

    /// The first line with all of `parts`, which may have come already.
    #[track_caller]
    fn line_with(&mut self, parts: &[&str]) -> String {
        let has_all = |line: &str| parts.iter().all(|part| line.contains(part));
        match self.lines.iter().find(|line| has_all(line)) {
            Some(line) => line.clone(),
            None => self.wait_for(has_all),
        }
    }

    #[track_caller]
    fn address(&mut self) -> String {
        self.line_with(&["listening on"]).split(' ').nth(2).unwrap().into()
    }

    /// The name of the next of a bot process's clients to get a player, as in `client 7 as #3`.
    #[track_caller]
    fn next_player(&mut self) -> String {
        self.wait_for(|line| line.contains(" plays as ")).replace(" plays as ", " as ")
    }

    #[track_caller]
    fn finish(&mut self) -> Exit {
        while self.next_line().is_some() {}
        let mut err = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut err).unwrap();
        Exit { code: self.child.wait().unwrap().code(), out: self.lines.join("\n"), err }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[track_caller]
fn assert_fails(command: &mut Command, code: i32, words: &str) {
    let exit = Process::start(command).finish();
    assert_eq!((exit.code, exit.out.as_str()), (Some(code), ""), "{}", exit.err);
    assert_eq!(exit.err.matches("error:").count(), 1, "{}", exit.err);
    assert!(exit.err.contains(words), "{}", exit.err);
}

/// The players and actors that a line counts.
fn counts(line: &str) -> Option<(usize, usize)> {
    let (players, actors) = line.rsplit_once("players ")?.1.split_once(", actors ")?;
    players.parse().ok().zip(actors.parse().ok())
}

#[test]
fn a_server_outlives_a_killed_bot_process_admits_another_and_leaks_no_actor() {
    let mut server =
        Process::start(&mut serve("--bots 0 --warm-up 0 --timeout 5 --status-every 0.1"));
    let address = server.address();
    let (_, empty) = counts(&server.line_with(&["start"])).unwrap();
    server.line_with(&["phase", "Playing"]);

    let mut first = Process::start(&mut prowess(&format!("bot --connect {address} --count 2")));
    let killed = [first.next_player(), first.next_player()];
    // Each is a player, a pawn and a gun.
    server.wait_for(|line| counts(line).is_some_and(|(_, actors)| actors >= empty + 2 * 3));
    first.child.kill().unwrap();

    let args = format!("bot --connect {address} --count 2 --seconds 3");
    let mut second = Process::start(&mut prowess(&args));
    let newcomers = [second.next_player(), second.next_player()];
    let exit = second.finish();
    assert_eq!((exit.code, exit.err.as_str()), (Some(0), ""));

    for player in killed {
        let line = server.line_with(&["leave", &format!("{player}:")]);
        assert!(line.contains("timed out"), "{line}");
    }
    for player in newcomers {
        server.line_with(&["join", &format!("{player};")]);
        let line = server.line_with(&["leave", &format!("{player}:")]);
        assert!(line.contains("the client left"), "{line}");
    }
    // A grenade in flight outlasts its thrower.
    server.wait_for(|line| line.contains("status") && counts(line) == Some((0, empty)));
    assert!(!server.lines.iter().any(|line| line.contains("fault")), "{:#?}", server.lines);
}

#[test]
fn an_address_that_others_can_reach_is_refused_without_a_key() {
    for address in ["0.0.0.0:0", "[::]:0"] {
        assert_fails(&mut prowess(&format!("serve --bind {address} --seconds 0")), 2, "--insecure");
    }
}

#[test]
fn a_wildcard_address_with_a_key_is_refused_without_a_public_address() {
    let mut command = prowess("serve --bind 0.0.0.0:0 --seconds 0");
    assert_fails(command.env("PROWESS_KEY", KEY), 2, "--public-address");
}

#[test]
fn a_key_that_is_wrong_or_missing_is_not_taken_for_no_key() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("key");
    assert_fails(serve("").env("PROWESS_KEY", ""), 2, "PROWESS_KEY does not hold a key");
    assert_fails(serve("").arg("--key-file").arg(&file), 2, "cannot read the key");
    std::fs::write(&file, &KEY[1..]).unwrap();
    assert_fails(serve("").arg("--key-file").arg(&file), 2, "does not hold a key");
}

#[test]
fn a_server_with_a_key_admits_only_bots_that_have_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{KEY}\n")).unwrap();
    let mut server = Process::start(serve("--bots 0").env("PROWESS_KEY", KEY));
    let args = format!("bot --connect {} --seconds 0", server.address());

    let exit = Process::start(prowess(&args).arg("--key-file").arg(file.path())).finish();
    assert_eq!(exit.code, Some(0), "{}", exit.err);
    server.line_with(&["join"]);
    assert_fails(&mut prowess(&args), 1, "did not answer");
}

#[test]
fn a_bot_finds_its_server_by_name() {
    let mut server = Process::start(serve("--bots 0").env("PROWESS_KEY", KEY));
    let address = server.address().replace("127.0.0.1", "localhost");
    let mut bot = prowess(&format!("bot --connect {address} --seconds 0"));
    let exit = Process::start(bot.env("PROWESS_KEY", KEY)).finish();
    assert_eq!(exit.code, Some(0), "{}", exit.err);
    server.line_with(&["join"]);
}

#[test]
fn a_server_s_address_needs_a_port() {
    for address in ["localhost", "localhost:high", "127.0.0.1:65536"] {
        assert_fails(&mut prowess(&format!("bot --connect {address}")), 2, "a host and a port");
    }
}

#[test]
fn bots_with_other_content_give_one_error() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in prowess_shooter::stock_files().chain([("more.toml", "tags = ['More']")]) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut server = Process::start(&mut serve("--bots 0"));
    let mut bots = prowess(&format!("bot --connect {} --count 3", server.address()));
    assert_fails(bots.arg("--content").arg(folder.path()), 2, "different content");
    server.line_with(&["leave", "different content", "players 0"]);
}

#[test]
fn bots_that_find_no_server_give_one_error() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let args = format!("bot --connect {} --count 3", silent.local_addr().unwrap());
    assert_fails(&mut prowess(&args), 1, "did not answer");
}

#[test]
fn a_server_stops_by_itself_and_has_the_modes_bots() {
    let exit = Process::start(&mut serve("--seconds 0.5 --json")).finish();
    assert_eq!(exit.code, Some(0), "{}", exit.err);
    let report: Value = serde_json::from_str(&exit.out).unwrap();
    assert_eq!([&report["ticks"], &report["players"], &report["faults"]], [10, 3, 0]);
}

#[test]
fn a_server_logs_each_death_result_and_fault() {
    let folder = tempfile::tempdir().unwrap();
    let cliff = "include = ['shooter:stock']
        shooter.maps.Cliff = { blocks = [], kill_height = -1 }
        shooter.modes.Cliff = { experience = 'Cliff', map = 'Cliff', limits.seconds = 1, post_game = 9 }
        abilities.Broken = { activation = 'spawn', steps = [{ do = 'wait', seconds = '1 / (level - 1)' }] }
        ability_sets.Broken.abilities = ['Broken']
        [prowess.experiences.Cliff]
        extends = 'TeamDeathmatch'
        actions = [{ to = 'Actor.Match', ability_set = 'Phases' }, { to = 'Actor.Player', ability_set = 'Respawning' }, { to = 'Actor.Player', ability_set = 'Broken' }]";
    std::fs::write(folder.path().join("cliff.toml"), cliff).unwrap();
    let mut server =
        Process::start(serve("--bots 1 --mode Cliff").arg("--content").arg(folder.path()));
    server.line_with(&["fault", "actor"]);
    server.line_with(&["kill", "died by itself"]);
    server.line_with(&["result", "a draw, 0 to 0"]);
}

#[cfg(unix)]
#[test]
fn a_signal_stops_a_server_which_tells_its_clients_and_leaves_a_recording_that_replays() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = serve("--bots 1 --warm-up 0 --status-every 0.1 --record m.rec");
        let mut server = Process::start(command.current_dir(&folder));
        let connect = format!("bot --connect {}", server.address());
        let mut stayer = Process::start(&mut prowess(&connect));
        stayer.next_player();
        Process::start(&mut prowess(&format!("{connect} --seconds 2"))).finish();
        server.line_with(&["leave", "the client left"]);

        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let [stopped, told] = [server.finish(), stayer.finish()];
        assert_eq!([stopped.code, told.code], [Some(0); 2], "{}{}", stopped.err, told.err);
        assert!(told.out.contains("shutting down"), "{}", told.out);
        let stop: f64 =
            server.line_with(&["stop"]).split_whitespace().next().unwrap().parse().unwrap();
        assert!(stop < PATIENCE_SECONDS as f64);

        let mut replay = Command::new(env!("CARGO_BIN_EXE_prowess"));
        let replayed =
            Process::start(replay.args(["replay", "m.rec"]).current_dir(&folder)).finish();
        assert_eq!(replayed.code, Some(0), "{}{}", replayed.out, replayed.err);
        assert!(replayed.out.contains(&format!("({stop:.2} s)")), "{}", replayed.out);
    }
}
