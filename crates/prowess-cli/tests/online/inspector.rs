//! `serve --inspect` and `prowess inspect`. `.ci/report` tests their page.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Process, assert_fails, assert_succeeds, prowess, serve, until};

struct Page(String);

impl Page {
    fn of(process: &mut Process) -> Self {
        Self(process.word_after("inspector at http://"))
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> String {
        let ((host, secret), length) = (self.0.split_once('/').unwrap(), body.len());
        let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
        let head = format!(
            "{method} /{secret}{path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}"
        );
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response.split_once("\r\n\r\n").unwrap().1.into()
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.ask("GET", path, "")).unwrap()
    }

    fn command(&self, command: Value) -> String {
        self.ask("POST", "command", &command.to_string())
    }

    fn tick(&self) -> u64 {
        self.get("moment")["tick"].as_u64().unwrap_or(0)
    }

    /// Of the first player.
    fn set_health(&self) -> String {
        let mut actor = Value::Null;
        until(|| {
            actor = self.get("moment?find=player")["actors"][0]["id"].clone();
            !actor.is_null()
        });
        self.command(json!({ "do": "change", "actor": actor, "change": { "set": { "name": "Health", "value": 5 } } }))
    }
}

#[test]
fn a_server_is_paused_stepped_and_changed() {
    let mut server = Process::start(&mut serve("--bots 1 --inspect"));
    let page = Page::of(&mut server);
    assert_eq!(page.set_health(), "set the base of Health to 5");
    // The second is answered after the tick that the first found under way has been published.
    (0..2).for_each(|_| _ = page.command(json!({ "do": "pause" })));
    let paused_at = page.tick();
    page.command(json!({ "do": "step" }));
    until(|| page.tick() > paused_at);
    page.command(json!({ "do": "pause" }));
    assert_eq!(page.tick(), paused_at + 1);
}

#[test]
fn a_server_has_no_inspector_unless_asked_and_does_not_start_on_a_taken_port() {
    assert!(!assert_succeeds(&mut serve("--bots 0 --seconds 0")).out.contains("inspector"));
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let args = format!("--bots 0 --inspect {}", taken.local_addr().unwrap().port());
    assert_fails(&mut serve(&args), 2, "the inspector cannot listen");
}

#[test]
fn neither_a_match_that_is_being_recorded_nor_its_recording_can_be_changed() {
    let folder = TempDir::new().unwrap();
    let mut command = serve("--bots 1 --inspect --record live.rec");
    let mut server = Process::start(command.current_dir(&folder));
    assert!(Page::of(&mut server).set_health().contains("being recorded"));

    assert_succeeds(prowess("match --bots 2 --seconds 2 --record match.rec").current_dir(&folder));
    assert_fails(
        prowess("inspect match.rec --seed 1").current_dir(&folder),
        2,
        "its own network and seed",
    );
    let mut replay = Process::start(prowess("inspect match.rec --at 1").current_dir(&folder));
    let page = Page::of(&mut replay);
    assert_eq!(page.get("status")["span"][1], 1.0);
    let actor = &page.get("moment?find=bot+1")["actors"][0]["id"];
    let change =
        json!({ "do": "change", "actor": actor, "change": { "activate": { "name": "Jump" } } });
    assert!(page.command(change).contains("this is a recording"));
    page.command(json!({ "do": "resume" }));
    until(|| page.get("status")["control"]["notice"] == "the recording has ended");
    assert_eq!(page.get("status")["span"][1], 2.0);
}
