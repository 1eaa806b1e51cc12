//! `prowess token`, and bots that have a token but no key.

use std::process::Command;

use prowess_net::udp::Token;
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::process::{KEY, Process, assert_fails, assert_succeeds, prowess, serve, until};

fn secure_server(args: &str) -> (String, Process) {
    let mut server = Process::start(serve(&format!("--bots 0 {args}")).env("PROWESS_KEY", KEY));
    (server.address(), server)
}

fn issue(key: &str, args: &str) -> NamedTempFile {
    let exit = assert_succeeds(prowess(&format!("token {args}")).env("PROWESS_KEY", key));
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, exit.out).unwrap();
    file
}

fn bot(token: &NamedTempFile) -> Command {
    let mut command = prowess("bot --seconds 0 --token-file");
    command.arg(token.path());
    command
}

#[track_caller]
fn assert_refused(server: &mut Process, token: &NamedTempFile, reason: &str, words: &str) {
    assert_fails(&mut bot(token), 1, words);
    server.event_where("refused", |event| event["reason"] == reason);
}

#[test]
fn a_token_admits_its_client_once_and_a_new_one_admits_it_again() {
    let (address, mut server) = secure_server("");
    let args = format!("--server {address} --client 18446744073709551615 --lifetime 600");
    let token = issue(KEY, &args);
    assert_succeeds(&mut bot(&token));
    assert_eq!(server.event("join")["client"], "18446744073709551615");
    server.event("leave");

    assert_refused(&mut server, &token, "used", "already used");
    let fresh = std::fs::File::open(issue(KEY, &args)).unwrap();
    assert_succeeds(prowess("bot --seconds 0 --token-file -").stdin(fresh));
}

#[test]
fn a_key_and_a_token_may_be_saved_as_windows_saves_them() {
    let (address, mut server) = secure_server("");
    let key = NamedTempFile::new().unwrap();
    std::fs::write(&key, format!("\u{feff}{KEY}\r\n")).unwrap();
    let mut command = prowess(&format!("token --server {address} --lifetime 600 --key-file"));
    let text = format!("\u{feff}{}\r\n", assert_succeeds(command.arg(key.path())).out);
    let token = NamedTempFile::new().unwrap();
    std::fs::write(&token, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    // A bot with a token has no use for the key, but may inherit the variable.
    assert_succeeds(bot(&token).env("PROWESS_KEY_FILE", key.path()));
    server.event("join");
}

#[test]
fn an_expired_token_is_refused() {
    let (address, mut server) = secure_server("");
    let file = issue(KEY, &format!("--server {address} --lifetime 1"));
    let token: Token = std::fs::read_to_string(&file).unwrap().parse().unwrap();
    until(|| token.has_expired());
    // The server's clock may be a moment behind.
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_refused(&mut server, &file, "expired", "has expired");
    assert!(!server.has_logged("join"));
}

#[test]
fn a_token_made_with_another_key_is_refused() {
    let (address, mut server) = secure_server("");
    let token = issue(&"ab".repeat(32), &format!("--server {address}"));
    assert_refused(&mut server, &token, "other_key", "did not answer");
    assert!(!server.has_logged("join"));
}

#[test]
fn a_token_that_names_none_of_the_public_addresses_is_refused() {
    // Nothing dials these.
    let (address, mut server) = secure_server("--public-address 127.0.0.1:1,[::1]:1");
    let token = issue(KEY, &format!("--server {address}"));
    assert_refused(&mut server, &token, "other_address", "did not answer");
    assert!(!server.has_logged("join"));
}

#[test]
fn a_token_in_json_comes_with_its_client_and_server() {
    let exit =
        assert_succeeds(prowess("token --server 127.0.0.1:1 --json").env("PROWESS_KEY", KEY));
    let report: Value = serde_json::from_str(&exit.out).unwrap();
    let token: Token = report["token"].as_str().unwrap().parse().unwrap();
    assert_eq!(report["client"], token.client().0.to_string());
    assert_eq!(report["server"], "127.0.0.1:1");
    assert_eq!(token.server(), ([127, 0, 0, 1], 1).into());
}

#[test]
fn what_cannot_make_or_use_a_token_is_a_usage_error() {
    assert_fails(&mut prowess("token --server 127.0.0.1:1"), 2, "--key-file or PROWESS_KEY");
    assert_fails(&mut prowess("token --server 127.0.0.1:1 --lifetime 0"), 2, "--lifetime");
    assert_fails(&mut prowess("token --server 0.0.0.0:1"), 2, "no client can dial");
    assert_fails(&mut prowess("bot"), 2, "--connect or --token-file");
    let empty = NamedTempFile::new().unwrap();
    assert_fails(&mut bot(&empty), 2, "does not hold a connect token");
    assert_fails(bot(&empty).args(["--count", "2"]), 2, "cannot be used with");
}
