//! `--agones`. Each server is given the port of its own stand-in for the sidecar.

use std::net::{SocketAddr, UdpSocket};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use prowess::{Phase, Registry, Sim};
use prowess_cli::{Cli, Status};

use crate::process::{KEY, Process, assert_fails, assert_succeeds, prowess, serve, until};
use crate::sidecar::Sidecar;

/// For a test in which nobody dials the public address.
fn sidecar() -> Sidecar {
    Sidecar::start(([127, 0, 0, 1], 1).into())
}

fn in_fleet(sidecar: &Sidecar, args: &str) -> Command {
    serve(&format!("--agones --agones-port {} {args}", sidecar.port))
}

fn await_beats(sidecar: &Sidecar, more: usize) {
    let before = sidecar.state().beats;
    until(|| sidecar.state().beats >= before + more);
}

/// Passes one client's datagrams from `port` to `server` and back, as a node does.
fn forward(port: &UdpSocket, server: SocketAddr, is_done: &AtomicBool) {
    port.set_read_timeout(Some(Duration::from_millis(50))).unwrap();
    let (mut buffer, mut client, start) = ([0; 2048], None, std::time::Instant::now());
    while !is_done.load(SeqCst) && start.elapsed() < crate::process::PATIENCE {
        let Ok((length, from)) = port.recv_from(&mut buffer) else { continue };
        if from != server {
            client = Some(from);
        }
        let to = if from == server { client } else { Some(server) };
        to.into_iter().for_each(|to| _ = port.send_to(&buffer[..length], to));
    }
}

#[test]
fn a_ready_server_beats_holds_its_match_until_allocated_and_shuts_down_after_one_game() {
    let (sidecar, content) = (sidecar(), crate::cliff());
    let mut command = in_fleet(&sidecar, "--bots 0 --mode Cliff --warm-up 0 --status-every 0.01");
    let mut server = Process::start(command.arg("--content").arg(content.path()));
    // Longer than its one game takes.
    await_beats(&sidecar, 4);
    assert_eq!(sidecar.state().calls, ["Ready"]);

    sidecar.state().enter("Allocated");
    assert_eq!(server.event("allocated")["by"], "agones");
    assert_eq!(server.event("stop")["reason"], "games");
    server.succeed();
    assert_eq!(sidecar.state().calls, ["Ready", "Shutdown"]);
}

#[test]
fn a_token_for_the_host_port_lets_in_a_client_whose_coming_allocates_the_server() {
    let host_port = UdpSocket::bind("127.0.0.1:0").unwrap();
    let public = host_port.local_addr().unwrap();
    let (sidecar, folder) = (Sidecar::start(public), tempfile::tempdir().unwrap());
    let mut command = in_fleet(&sidecar, "--bots 0 --idle 5 --record m.rec");
    let mut server = Process::start(command.env("PROWESS_KEY", KEY).current_dir(&folder));
    let (inside, is_done) = (server.address().parse().unwrap(), AtomicBool::new(false));
    server.event("ready");

    let token =
        assert_succeeds(prowess(&format!("token --server {public}")).env("PROWESS_KEY", KEY));
    std::fs::write(folder.path().join("token"), token.out).unwrap();
    let mut bot =
        Process::start(prowess("bot --token-file token --seconds 1").current_dir(&folder));
    std::thread::scope(|scope| {
        scope.spawn(|| forward(&host_port, inside, &is_done));
        bot.finish();
        is_done.store(true, SeqCst);
    });
    bot.succeed();
    assert_eq!(server.event("allocated")["by"], "client");
    assert_eq!(server.event("stop")["reason"], "idle");
    server.succeed();
    assert_eq!(sidecar.state().calls, ["Ready", "Allocate", "Shutdown"]);
    assert_succeeds(prowess("replay m.rec").current_dir(&folder));
}

#[test]
fn a_refused_call_is_repeated_and_broken_streams_are_opened_again() {
    let sidecar = sidecar();
    sidecar.state().refusals = 1;
    let mut server = Process::start(&mut in_fleet(&sidecar, "--bots 0 --idle 0.1"));
    assert_eq!(server.event("sidecar")["call"], "Ready");
    until(|| !sidecar.state().watchers.is_empty());
    sidecar.state().hangs_up = true;
    until(|| !sidecar.state().hangs_up);
    await_beats(&sidecar, 1);

    sidecar.state().watchers.clear();
    sidecar.state().enter("Allocated");
    server.succeed();
    assert_eq!(sidecar.state().calls, ["Ready", "Shutdown"]);
}

#[cfg(unix)]
#[test]
fn a_signal_shuts_down_a_server_that_was_never_allocated_even_if_the_sidecar_refuses() {
    for refuses in [false, true] {
        let sidecar = sidecar();
        let mut server = Process::start(&mut in_fleet(&sidecar, "--bots 0"));
        await_beats(&sidecar, 2);
        sidecar.state().refusals = if refuses { usize::MAX } else { 0 };
        server.signal("TERM");
        let (stop, exit) = (server.event("stop"), server.finish());
        assert!(stop["reason"] == "signal" && stop["tick"] == 0, "{stop}");
        assert_eq!(exit.code, Some(refuses.into()), "{}", exit.err);
        assert_eq!(exit.err.contains("failed to take Shutdown"), refuses);
        assert_eq!(sidecar.state().calls.contains(&"Shutdown".into()), !refuses);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_wait_for_a_sidecar_to_take_ready() {
    let sidecar = sidecar();
    sidecar.state().refusals = usize::MAX;
    let mut server = Process::start(&mut in_fleet(&sidecar, "--bots 0"));
    server.event("sidecar");
    server.signal("TERM");
    assert_eq!(server.event("stop")["reason"], "signal");
    sidecar.state().refusals = 0;
    server.succeed();
    assert_eq!(sidecar.state().calls, ["Shutdown"]);
}

#[test]
fn a_server_that_cannot_listen_never_reports_ready() {
    let (sidecar, taken) = (sidecar(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap();
    let args = format!("serve --bots 0 --bind {address} --agones-port {}", sidecar.port);
    assert_fails(prowess(&args).env("PROWESS_AGONES", "true"), 2, "cannot open a UDP socket");
    assert!(sidecar.state().calls.is_empty());
}

#[test]
fn beats_stop_while_a_tick_hangs() {
    static HANGS: AtomicBool = AtomicBool::new(false);
    let mut registry = Registry::new();
    registry.system("game.hang", Phase::Last, |_| {
        Some(|sim: &mut Sim<'_>| {
            if sim.view().tick() == 5 {
                HANGS.store(true, SeqCst);
                until(|| !HANGS.load(SeqCst));
            }
            Ok(())
        })
    });
    let sidecar = sidecar();
    let args = "prowess serve --bind 127.0.0.1:0 --bots 0 --tick-rate 20 --seconds 3 --agones";
    let args = format!("{args} --agones-port {}", sidecar.port);
    let server = std::thread::spawn(move || {
        Cli::new().with_registry(registry).run(args.split(' '), &mut Vec::new(), &mut Vec::new())
    });
    await_beats(&sidecar, 1);
    sidecar.state().enter("Allocated");
    until(|| HANGS.load(SeqCst));

    let before = sidecar.state().beats;
    std::thread::sleep(Duration::from_secs(4));
    // One may have been on its way.
    assert!(sidecar.state().beats <= before + 1);
    HANGS.store(false, SeqCst);
    await_beats(&sidecar, 2);
    assert_eq!(server.join().unwrap(), Status::Success);
}
