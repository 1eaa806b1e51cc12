//! `--metrics`.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::process::{PATIENCE, Process, assert_fails, assert_succeeds, prowess, serve, until};

struct Endpoint(String);

impl Endpoint {
    fn of(server: &mut Process) -> Self {
        Self(server.word_after("metrics at http://").replace("/metrics", ""))
    }

    fn open(&self, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.0).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // The server may hang up first.
        _ = stream.write_all(request);
        stream
    }

    fn ask(&self, request: &[u8]) -> String {
        let mut response = String::new();
        _ = self.open(request).read_to_string(&mut response);
        response
    }

    fn value(&self, series: &str) -> f64 {
        let page = self.ask(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n");
        assert!(page.starts_with("HTTP/1.1 200 OK\r\n") && page.ends_with("# EOF\n"), "{page}");
        let name = format!("prowess_{series} ");
        let value = page.lines().find_map(|line| line.strip_prefix(&name)?.parse().ok());
        value.unwrap_or_else(|| panic!("no {series} in {page}"))
    }

    fn await_more_ticks(&self) {
        let before = self.value("ticks_total");
        until(|| self.value("ticks_total") >= before + 5.0);
    }
}

#[test]
fn metrics_count_who_came_who_was_refused_and_who_went() {
    let mut server = Process::start(&mut serve("--bots 1 --max-clients 1 --metrics 127.0.0.1:0"));
    let (connect, metrics) =
        (format!("bot --connect {}", server.address()), Endpoint::of(&mut server));
    assert_succeeds(&mut prowess(&format!("{connect} --seconds 0")));
    server.event("leave");
    let mut stayer = Process::start(&mut prowess(&connect));
    let id = stayer.clients(1).remove(0);
    server.event_where("join", |event| event["client"] == id);
    assert_fails(&mut prowess(&connect), 1, "full");
    server.event("refused");

    for (series, expected) in [
        ("joins_total", 2.0),
        (r#"leaves_total{reason="left"}"#, 1.0),
        ("clients", 1.0),
        ("players", 2.0),
        ("faults_total", 0.0),
        ("games_total", 0.0),
    ] {
        assert_eq!(metrics.value(series), expected, "{series}");
    }
    assert!(metrics.value(r#"refused_requests_total{reason="full"}"#) >= 1.0);
    assert!(metrics.value("actors") >= metrics.value("players"));
    // These depend on the machine's load, so only their names are checked.
    ["kills_total", "stalled_seconds_total"].into_iter().for_each(|name| _ = metrics.value(name));
    let ticks = metrics.value("ticks_total");
    assert!(ticks > 0.0 && metrics.value("tick_duration_seconds_count") >= ticks - 1.0);
    for way in ["sent", "received"] {
        let packets = metrics.value(&format!("{way}_packets_total"));
        // The headers of UDP and IP take 28 bytes.
        assert!(packets > 0.0 && metrics.value(&format!("{way}_bytes_total")) > 28.0 * packets);
    }
}

#[test]
fn scrapers_that_idle_or_send_nonsense_hold_up_neither_ticks_nor_other_scrapers() {
    let mut server = Process::start(&mut serve("--bots 0 --metrics 127.0.0.1:0"));
    let metrics = Endpoint::of(&mut server);
    let idlers = Vec::from_iter((0..100).map(|_| metrics.open(b"GET /metr")));
    let _never_read = metrics.open(b"GET /metrics HTTP/1.1\r\n\r\n");
    assert!(metrics.ask(b"\0\0\0\0").starts_with("HTTP/1.1 400"));
    assert!(metrics.ask(b"GET /other HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 404"));
    let too_long = [&b"GET /metrics HTTP/1.1\r\nA: "[..], &[b'a'; 9000], b"\r\n\r\n"].concat();
    // The connection may be reset before the refusal is read.
    let refusal = metrics.ask(&too_long);
    assert!(refusal.is_empty() || refusal.starts_with("HTTP/1.1 431"), "{refusal}");
    metrics.await_more_ticks();
    for mut idler in idlers {
        let end = idler.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
    }
}

#[test]
fn a_log_that_nobody_reads_loses_lines_and_holds_up_no_tick() {
    let (_unread, log) = std::io::pipe().unwrap();
    let args = "--bots 0 --tick-rate 2000 --status-every 0.0001 --metrics 127.0.0.1:0";
    let mut command = prowess(&format!("serve --bind 127.0.0.1:0 {args}"));
    let mut server = Process::start_with_log(&mut command, log.into());
    let metrics = Endpoint::of(&mut server);
    until(|| metrics.value("dropped_log_lines_total") > 0.0);
    metrics.await_more_ticks();
}

#[test]
fn a_metrics_address_that_is_taken_stops_the_server_from_starting() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let args = format!("--bots 0 --metrics {}", taken.local_addr().unwrap());
    assert_fails(&mut serve(&args), 2, "cannot offer metrics");
}
