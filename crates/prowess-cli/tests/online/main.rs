//! `prowess serve`, `token` and `bot`, each a process of its own, over loopback.

#[cfg(feature = "agones")]
mod agones;
mod faults;
mod inspector;
mod metrics;
mod process;
mod settings;
#[cfg(feature = "agones")]
mod sidecar;
#[cfg(unix)]
mod signals;
mod tokens;

use std::net::UdpSocket;

use process::{KEY, Process, assert_fails, assert_succeeds, prowess, serve};
use serde_json::Value;
use tempfile::TempDir;

#[test]
fn a_server_outlives_a_killed_bot_process_admits_another_and_leaks_no_actor() {
    let mut server =
        Process::start(&mut serve("--bots 0 --warm-up 0 --timeout 5 --status-every 0.1"));
    let address = server.address();
    let empty = server.event("start")["actors"].as_u64().unwrap();
    server.event_where("phase", |event| event["phase"] == "Ability.Phase.Playing");

    let mut first = Process::start(&mut prowess(&format!("bot --connect {address} --count 2")));
    let killed = first.clients(2);
    // Each is a player, a pawn and a gun.
    server.event_where("status", |event| event["actors"].as_u64() >= Some(empty + 2 * 3));
    first.child.kill().unwrap();

    let args = format!("bot --connect {address} --count 2 --seconds 3");
    let mut second = Process::start(&mut prowess(&args));
    let newcomers = second.clients(2);
    assert_eq!(second.succeed().err, "");

    let mut last_leave = None;
    for (clients, reason) in [(killed, "timed_out"), (newcomers, "left")] {
        for client in clients {
            let [join, leave] = ["join", "leave"]
                .map(|kind| server.event_where(kind, |event| event["client"] == client));
            assert_eq!(
                (&leave["player"], leave["reason"].as_str()),
                (&join["player"], Some(reason))
            );
            last_leave = last_leave.max(leave["tick"].as_u64());
        }
    }
    // A grenade in flight outlasts its thrower.
    server.event_where("status", |event| {
        event["tick"].as_u64() > last_leave && event["players"] == 0 && event["actors"] == empty
    });
    assert!(!server.has_logged("fault"));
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
    server.event("join");
    assert_fails(&mut prowess(&args), 1, "did not answer");
}

#[test]
fn a_bot_finds_its_server_by_name() {
    let mut server = Process::start(serve("--bots 0").env("PROWESS_KEY", KEY));
    let address = server.address().replace("127.0.0.1", "localhost");
    let mut bot = prowess(&format!("bot --connect {address} --seconds 0"));
    let exit = Process::start(bot.env("PROWESS_KEY", KEY)).finish();
    assert_eq!(exit.code, Some(0), "{}", exit.err);
    server.event("join");
}

#[test]
fn bots_report_their_clients_in_json() {
    let mut server = Process::start(&mut serve("--bots 0"));
    let args = format!("bot --connect {} --seconds 0 --json", server.address());
    let report: Value = serde_json::from_str(&assert_succeeds(&mut prowess(&args)).out).unwrap();
    let bot = &report["bots"][0];
    assert_eq!(bot["client"], server.event("join")["client"]);
    assert!(bot["round_trip_ms"].is_number() && bot["corrections"].is_u64(), "{report}");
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
    let leave = server.event("leave");
    assert!(leave["reason"] == "other_content" && leave["players"] == 0, "{leave}");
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

/// Holds the mode `Cliff`, in which players fall to their death and an ability is at fault. A game
/// lasts a second, and its result shows for half of one.
fn cliff() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let cliff = "include = ['shooter:stock']
        shooter.maps.Cliff = { blocks = [], kill_height = -1 }
        shooter.modes.Cliff = { experience = 'Cliff', map = 'Cliff', limits.seconds = 1, post_game = 0.5 }
        abilities.Broken = { activation = 'spawn', steps = [{ do = 'wait', seconds = '1 / (level - 1)' }] }
        ability_sets.Broken.abilities = ['Broken']
        [prowess.experiences.Cliff]
        extends = 'TeamDeathmatch'
        actions = [{ to = 'Actor.Match', ability_set = 'Phases' }, { to = 'Actor.Player', ability_set = 'Respawning' }, { to = 'Actor.Player', ability_set = 'Broken' }]";
    std::fs::write(folder.path().join("cliff.toml"), cliff).unwrap();
    folder
}

#[test]
fn a_server_logs_each_death_result_and_fault_and_stops_when_its_last_result_has_been_shown() {
    let folder = cliff();
    let mut command = serve("--bots 1 --mode Cliff --warm-up 0 --games 2");
    let mut server = Process::start(command.arg("--content").arg(folder.path()));
    let (fault, kill) = (server.event("fault"), server.event("kill"));
    assert!(fault["level"] == "ERROR" && fault["actor"].is_string(), "{fault}");
    assert!(kill["victim"].is_string() && kill["killer"].is_null(), "{kill}");
    let result = server.event("result");
    assert!(result["winner"].is_null() && result["scores"] == "0,0", "{result}");

    let second = server.event_where("result", |event| event["tick"] != result["tick"]);
    let stop = server.event("stop");
    assert_eq!(stop["reason"], "games");
    assert_eq!(stop["tick"], second["tick"].as_u64().unwrap() + 10);
    server.succeed();
}

#[test]
fn a_server_with_no_client_stops_when_it_has_idled() {
    let mut server = Process::start(&mut serve("--bots 0 --idle 0.5"));
    let stop = server.event("stop");
    assert!(stop["reason"] == "idle" && stop["tick"] == 10, "{stop}");
    server.succeed();
}

#[cfg(not(feature = "agones"))]
#[test]
fn a_build_without_agones_says_so() {
    assert_fails(&mut serve("--agones --agones-port 0"), 2, "the `agones` feature");
}
