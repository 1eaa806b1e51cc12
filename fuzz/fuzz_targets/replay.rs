//! Real recordings, edited and sealed again, through `prowess replay`.

#![no_main]

use std::fs;

use prowess_cli::{Cli, Status};
use prowess_fuzz::dice::Dice;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The stock rules on a map so small that bots learn it at once.
const CONTENT: &str = r#"
include = ["shooter:stock"]
shooter.modes.Closet = { experience = "TeamDeathmatch", map = "Closet" }

[shooter.maps.Closet]
blocks = [{ min = [-2, -1, -2], max = [2, 0, 2] }]
spawns = [{ at = [-1, 0, 0] }, { at = [1, 0, 0] }]
"#;

const MATCHES: [&str; 3] = [
    "match --bots 2",
    "match --bots 2 --net rtt=20,jitter=5,loss=5,seed=1",
    "serve --bots 1 --bind 127.0.0.1:0",
];

struct Shelf {
    folder: TempDir,
    heading: Vec<u8>,
    /// The frames of each.
    recordings: Vec<Vec<Vec<u8>>>,
}

thread_local! {
    static SHELF: Shelf = Shelf::record();
}

impl Shelf {
    fn record() -> Self {
        let folder = TempDir::new().unwrap();
        // Recordings hold the content's path, which must be the same from run to run.
        let home = std::env::current_dir().unwrap();
        std::env::set_current_dir(&folder).unwrap();
        fs::write("closet.toml", CONTENT).unwrap();
        let mut shelf = Self { folder, heading: Vec::new(), recordings: Vec::new() };
        for command in MATCHES {
            let options =
                "--content closet.toml --mode Closet --seconds 0.5 --tick-rate 10 --seed 1";
            let (status, text) = call(format!("{command} {options} --record match.rec").split(' '));
            assert_eq!(status, Status::Success, "{text}");
            let frames = shelf.unseal(&fs::read("match.rec").unwrap());
            assert_eq!(shelf.replay(&frames, None), Status::Success);
            shelf.recordings.push(frames);
        }
        std::env::set_current_dir(home).unwrap();
        shelf
    }

    fn unseal(&mut self, file: &[u8]) -> Vec<Vec<u8>> {
        let (heading, mut rest) =
            file.split_at(file.iter().position(|&it| it == b'\n').unwrap() + 1);
        self.heading = heading.into();
        let mut frames = Vec::new();
        while let Some(&length) = rest.first_chunk() {
            let end = 8 + u32::from_le_bytes(length) as usize;
            frames.push(rest[8..end].into());
            rest = &rest[end + 8..];
        }
        frames
    }

    /// With `dice`, the sealed file is damaged too.
    fn replay(&self, frames: &[Vec<u8>], dice: Option<&mut Dice<'_>>) -> Status {
        let (mut file, mut checksum) = (self.heading.clone(), 0);
        for frame in frames {
            let length = frame.len() as u32;
            checksum = xxh3_64_with_seed(frame, checksum);
            file.extend([length, !length].map(u32::to_le_bytes).as_flattened());
            file.extend(frame.iter().chain(&checksum.to_le_bytes()));
        }
        dice.into_iter().for_each(|dice| dice.damage(&mut file));
        let [path, content] = ["match.rec", "closet.toml"].map(|it| self.folder.path().join(it));
        fs::write(&path, file).unwrap();
        // `--content` also keeps an edited path from being read.
        let (status, text) =
            call(["replay", path.to_str().unwrap(), "--content", content.to_str().unwrap()]);
        assert!(!text.is_empty());
        status
    }
}

fn call<'a>(args: impl IntoIterator<Item = &'a str>) -> (Status, String) {
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status = Cli::new().run(["prowess"].into_iter().chain(args), &mut out, &mut err);
    (status, String::from_utf8([out, err].concat()).unwrap())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| SHELF.with(|shelf| {
    let dice = &mut Dice::new(bytes);
    let mut frames = shelf.recordings[dice.below(MATCHES.len())].clone();
    for _ in 0..=dice.below(4) {
        let [at, other] = [(); 2].map(|()| dice.below(frames.len()));
        match dice.below(8) {
            0 => frames[at] = frames[other].clone(),
            1 | 2 => dice.damage(&mut frames[0]),
            // No client played, so a tick's second byte counts no arrivals. Make some up.
            3 if frames[at].starts_with(&[0, 0]) => {
                let arrivals = dice.bytes(32);
                frames[at].splice(1..2, [&[arrivals.len() as u8], arrivals].concat());
            }
            _ => dice.damage(&mut frames[at]),
        }
    }
    _ = shelf.replay(&frames, (dice.below(16) == 15).then_some(dice));
}));
