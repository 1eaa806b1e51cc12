//! Who is answered.

use std::net::TcpStream;

use prowess_inspect::{Inspector, InspectorOptions};

use crate::rig::{Game, Page};

const ROUTES: [(&str, &str); 7] = [
    ("GET", ""),
    ("GET", "export"),
    ("GET", "status"),
    ("GET", "names"),
    ("GET", "moment"),
    ("GET", "past"),
    ("POST", "command"),
];

#[track_caller]
fn assert_all_refused(page: &Page, secret: &str, headers: &str, words: &str) {
    for (method, path) in ROUTES {
        let (status, body) =
            page.send(&format!("{method} /{secret}/{path}"), headers, r#"{"do":"pause"}"#);
        assert!(status == 403 && body.contains(words), "{path}: {status} {body}");
        assert!(!body.contains(&page.secret));
    }
}

#[test]
fn it_is_on_loopback_with_a_secret_of_its_own_until_it_is_dropped() {
    let [first, second] = [(); 2].map(|()| Inspector::start(InspectorOptions::new()).unwrap());
    let (page, other) = (Page::of(&first), Page::of(&second));
    assert!(first.url().starts_with("http://127.0.0.1:"));
    assert!(page.secret.len() == 32 && page.secret != other.secret);
    assert!(!format!("{first:?}").contains(&page.secret));

    let port = page.host.split_once(':').unwrap().1.parse().unwrap();
    let taken = Inspector::start(InspectorOptions::new().with_port(port)).unwrap_err();
    assert!(taken.to_string().contains(&format!("cannot listen on port {port}")), "{taken}");
    drop(first);
    Inspector::start(InspectorOptions::new().with_port(port)).unwrap();
}

#[test]
fn nothing_is_answered_without_the_whole_secret() {
    let Game { page, inspector: _running, .. } = Game::new();
    for secret in ["", &page.secret[..31], &format!("{}0", page.secret), &"0".repeat(32)] {
        assert_all_refused(&page, secret, &page.host_header(), "whole URL");
    }
    let (status, body) = page.send(&format!("GET /{}/", page.secret), &page.host_header(), "");
    assert!(status == 200 && body.starts_with("<!doctype html>"));
}

#[test]
fn nothing_is_answered_under_another_host_name() {
    let Game { page, inspector: _running, .. } = Game::new();
    let port = page.host.split_once(':').unwrap().1;
    for host in
        [&format!("game.example:{port}"), &format!("localhost.example:{port}"), "127.0.0.1:1"]
    {
        assert_all_refused(&page, &page.secret, &format!("Host: {host}\r\n"), "`Host`");
    }
    assert_all_refused(&page, &page.secret, "", "`Host`");
    let line = format!("GET /{}/status", page.secret);
    assert_eq!(page.send(&line, &format!("Host: localhost:{port}\r\n"), "").0, 200);
}

#[test]
fn nothing_is_answered_for_another_origin() {
    let mut game = Game::new();
    let (page, host) = (&game.page, game.page.host_header());
    for origin in
        ["http://game.example", "null", "http://127.0.0.1:1", &format!("https://{}", page.host)]
    {
        assert_all_refused(page, &page.secret, &format!("{host}Origin: {origin}\r\n"), "`Origin`");
    }
    let own = format!("{host}Origin: http://{}\r\n", page.host);
    assert_eq!(page.send(&format!("GET /{}/status", page.secret), &own, "").0, 200);
    game.play(1.0);
    assert_eq!(game.world.tick(), 60, "no pause got through");
}

#[test]
fn browsers_that_stall_hold_up_neither_ticks_nor_other_requests() {
    let mut game = Game::new();
    let (secret, host) = (&game.page.secret, game.page.host_header());
    let stalls = [
        "GET /".to_owned(),
        format!("POST /{secret}/command HTTP/1.1\r\n{host}Content-Length: 50\r\n\r\n{{"),
        format!("GET /{secret}/ HTTP/1.1\r\n{host}\r\n"),
    ];
    let _never_read: Vec<TcpStream> =
        stalls.iter().cycle().take(120).map(|it| game.page.open(it)).collect();
    game.play(1.0);
    assert_eq!(game.page.get("moment")["tick"], 60);
}

#[test]
fn bad_requests_are_told_so() {
    let mut game = Game::new();
    game.play(1.0);
    let get = |path| {
        game.page.send(&format!("GET /{}/{path}", game.page.secret), &game.page.host_header(), "").0
    };
    assert_eq!(
        ["moment?actor=0", "moment?at=soon", "command", "other"].map(get),
        [400, 400, 404, 404]
    );
    let odd =
        ["moment?at=NaN", "moment?at=-inf", "moment?at=1e300&actor=99", "past?actor=99&client=7"];
    assert_eq!(odd.map(get), [200; 4]);
    assert!(game.command(serde_json::json!({ "do": "dance" })).unwrap_err().contains("dance"));
}
