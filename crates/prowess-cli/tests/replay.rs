//! `prowess match --record` and `prowess replay`, driven as a user or a script would.

use std::fs;

use prowess::{Phase, Registry, Sim};
use prowess_cli::{Cli, Status};
use prowess_shooter::pawns::Player;
use serde_json::Value;
use tempfile::TempDir;

/// The status, and all that was printed. `@` stands for the folder.
fn call(cli: &Cli, folder: &TempDir, args: &str) -> (Status, String) {
    let place = |arg: &str| arg.replace('@', folder.path().to_str().unwrap());
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status =
        cli.run(["prowess"].into_iter().chain(args.split(' ')).map(place), &mut out, &mut err);
    (status, String::from_utf8([out, err].concat()).unwrap())
}

#[track_caller]
fn json(cli: &Cli, folder: &TempDir, args: &str) -> Value {
    let (status, text) = call(cli, folder, &format!("{args} --json"));
    assert_eq!(status, Status::Success, "{text}");
    serde_json::from_str(&text).unwrap()
}

#[track_caller]
fn assert_refused(folder: &TempDir, args: &str, words: &str) {
    let (status, text) = call(&Cli::new(), folder, args);
    assert!(status == Status::BadInput && text.contains(words), "{text}");
}

const SHORT: &str = "match --bots 2 --seconds 1 --tick-rate 20 --seed 3 --record @/m.rec";

#[test]
fn a_replay_reproduces_the_checksum_of_a_match_offline_or_over_a_network() {
    let (cli, folder) = (Cli::new(), TempDir::new().unwrap());
    for network in ["", " --net rtt=80,jitter=20,loss=5,seed=2"] {
        let played = json(&cli, &folder, &format!("{SHORT}{network}"));
        assert_eq!(json(&cli, &folder, "replay @/m.rec")["checksum"], played["checksum"]);
    }
}

#[test]
fn a_recorded_match_has_the_pinned_checksum() {
    let (cli, folder) = (Cli::new(), TempDir::new().unwrap());
    let options = "--bots 4 --seconds 30 --tick-rate 20 --seed 1 --net rtt=100,jitter=20,loss=5";
    let played = json(&cli, &folder, &format!("match {options} --record @/m.rec"));
    assert!(played["kills"].as_u64() > Some(0), "too little happens in it: {played}");
    assert_eq!(
        json(&cli, &folder, "replay @/m.rec")["checksum"],
        include_str!("match.checksum").trim(),
        "if the simulation or its state was meant to change, run `.ci/determinism pin`"
    );
}

#[test]
fn a_recording_by_another_release_is_refused() {
    let folder = TempDir::new().unwrap();
    json(&Cli::new(), &folder, SHORT);
    let path = folder.path().join("m.rec");
    let mut bytes = fs::read(&path).unwrap();
    // The first frame has two lengths, a body that starts with the version, and a checksum.
    let (lengths, rest) = bytes["prowess-recording 2\n".len()..].split_at_mut(8);
    let (body, rest) = rest.split_at_mut(u32::from_le_bytes(*lengths.first_chunk().unwrap()) as _);
    body[1] = b'9';
    rest[..8].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
    fs::write(path, bytes).unwrap();
    assert_refused(&folder, "replay @/m.rec", "needs version 9");
}

/// A build with a rule that sets every player's health on tick 7.
fn build_with(health: f64) -> Cli {
    let mut registry = Registry::new();
    registry.system("game.meddle", Phase::Last, move |_| {
        Some(move |sim: &mut Sim<'_>| match (sim.view().tick(), sim.content().find("Health")) {
            (7, Ok(id)) => sim.for_each::<Player>(|player| player.set_base(id, health)),
            _ => Ok(()),
        })
    });
    Cli::new().with_registry(registry)
}

#[test]
fn a_build_that_behaves_differently_is_told_the_first_tick_and_field() {
    let folder = TempDir::new().unwrap();
    json(&build_with(50.0), &folder, SHORT);
    let (status, text) = call(&build_with(49.0), &folder, "replay @/m.rec --report @/m.html");
    assert_eq!(status, Status::Failed);
    let page = fs::read_to_string(folder.path().join("m.html")).unwrap();
    for words in
        ["tick 7 (0.35 s) differs in attributes.values.Health.base", "recorded 50.0, replayed 49.0"]
    {
        assert!(text.contains(words) && page.contains(words), "{text}");
    }
    assert!(page.contains("Bot 2"));
}

#[test]
fn a_large_match_stays_within_its_allowance_and_a_difference_is_found_at_the_next_check() {
    let (folder, crowded) = (TempDir::new().unwrap(), "match --bots 32 --record @/m.rec");
    let size = |seconds: u64| {
        json(&build_with(50.0), &folder, &format!("{crowded} --seconds {seconds} --tick-rate 20"));
        fs::metadata(folder.path().join("m.rec")).unwrap().len()
    };
    let (short, long) = (size(1), size(11));
    assert!(long - short < 10 * 10_000, "{short} bytes, and then {long}");

    let (status, text) = call(&build_with(49.0), &folder, "replay @/m.rec --json");
    let found: Value = serde_json::from_str(&text).unwrap();
    let [before, after] = ["last_good_tick", "tick"].map(|key| found[key].as_u64().unwrap());
    assert!(status == Status::Failed && before < 7 && (7..200).contains(&after), "{text}");
    assert!(found["difference"]["field"].is_string(), "{text}");
}

#[test]
fn a_recording_finds_moved_content_and_refuses_other_content() {
    let (cli, folder) = (Cli::new(), TempDir::new().unwrap());
    let [old, new] = ["old.toml", "new.toml"].map(|name| folder.path().join(name));
    fs::write(&old, "include = ['shooter:stock']\ntags = ['Extra']").unwrap();
    json(&cli, &folder, &format!("{SHORT} --content @/old.toml"));
    json(&Cli::new().with_content("shooter:stock"), &folder, "replay @/m.rec");
    fs::rename(old, new).unwrap();
    json(&cli, &folder, "replay @/m.rec --content @/new.toml");
    for args in ["replay @/m.rec", "replay @/m.rec --content shooter:stock"] {
        assert_refused(&folder, args, "needs the content and registrations");
    }
}

#[test]
fn a_recording_that_is_cut_or_changed_says_so() {
    let folder = TempDir::new().unwrap();
    json(&Cli::new(), &folder, SHORT);
    let good = fs::read(folder.path().join("m.rec")).unwrap();
    let refuses = |bytes: &[u8], words| {
        fs::write(folder.path().join("bad.rec"), bytes).unwrap();
        assert_refused(&folder, "replay @/bad.rec", words);
    };
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 0x40], &good[at + 1..]].concat();
    for at in (20..60).chain([good.len() / 2, good.len() - 1]) {
        refuses(&good[..at], "is cut short");
        refuses(&flipped(at), "is damaged");
    }
    refuses(&good[..good.len() - 1], "after tick 20 (1.00 s); nothing differed");
    refuses(&[&good[..], b"x"].concat(), "is damaged");
    refuses(b"", "is cut short");
    refuses(b"[effects.Might]", "is not a Prowess recording");
    refuses(b"prowess-recording 3\n", "another version");
    assert_refused(&folder, "replay @/none.rec", "cannot be read");
}

#[test]
fn recording_overwrites_no_other_kind_of_file_and_fails_before_the_match() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("m.rec"), "tags = []").unwrap();
    assert_refused(&folder, SHORT, "is not a recording");
    assert_eq!(fs::read(folder.path().join("m.rec")).unwrap(), b"tags = []");
    assert_refused(&folder, "match --record @/none/m.rec", "cannot write");
}

/// A real recording's heading and header, and then a frame that claims to be of `length`.
fn write_forged(folder: &TempDir, length: u32, body: &[u8]) {
    let good = fs::read(folder.path().join("m.rec")).unwrap();
    let start = good.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let end = start + 16 + u32::from_le_bytes(*good[start..].first_chunk().unwrap()) as usize;
    let seed = u64::from_le_bytes(*good[..end].last_chunk().unwrap());
    let checksum = xxhash_rust::xxh3::xxh3_64_with_seed(body, seed).to_le_bytes();
    let parts = [&good[..end], &length.to_le_bytes(), &(!length).to_le_bytes(), body, &checksum];
    fs::write(folder.path().join("bad.rec"), parts.concat()).unwrap();
}

#[test]
fn a_tick_or_a_state_just_past_or_far_past_its_limit_is_refused_as_too_large() {
    let folder = TempDir::new().unwrap();
    json(&Cli::new(), &folder, SHORT);
    let too_large = "holds more in one tick than a recording may";
    for (length, words) in
        [(32 << 20, "cut short"), ((32 << 20) + 1, too_large), (u32::MAX, too_large)]
    {
        write_forged(&folder, length, b"");
        assert_refused(&folder, "replay @/bad.rec", words);
    }
    for (length, words) in
        [(256 << 20, "damaged"), ((256 << 20) + 1, too_large), (u64::MAX, too_large)]
    {
        // A check with a checksum and one change: actor 1 became `length` bytes.
        let body = postcard::to_allocvec(&([1_u8, 0, 1, 0, 1], length, [1_u8, 0])).unwrap();
        write_forged(&folder, body.len() as u32, &body);
        assert_refused(&folder, "replay @/bad.rec", words);
    }
}
