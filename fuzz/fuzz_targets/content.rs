//! TOML files, parted by zero bytes. What loads is played, and its scenario is run.

#![no_main]

use std::ops::Range;
use std::sync::LazyLock;

use prowess::{Content, MemoryFiles, Registry, Time};
use prowess_fuzz::dice::{Dice, noise};
use prowess_fuzz::{checks, play, stages};

static RULES: LazyLock<Registry> = LazyLock::new(|| prowess_shooter::Shooter::new().registry());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = MemoryFiles::new();
    for (number, text) in bytes.split(|&byte| byte == 0).enumerate() {
        files.insert(format!("game/{number}.toml"), text.to_vec());
    }
    let mut builder = Content::builder();
    let (content, scenarios) =
        match builder.register(&RULES).load_from(&files, "game").build_with_scenarios() {
            Ok(loaded) => loaded,
            Err(error) => return assert!(!error.to_string().is_empty()),
        };
    let mut world = stages::busy_world(&content);
    play::play(&mut world, 10, &mut Dice::new(&noise(0, 512)));
    if play::is_overworked(&world) {
        return checks::assert_finite(&world);
    }
    world.step_twice(|_| ()).unwrap();
    checks::assert_saves_exactly(&world);
    checks::assert_usable(&mut world);
    for scenario in scenarios {
        let options = prowess::scenario::RunOptions::new().with_tick_rate(world.view().tick_rate());
        let Ok((_, stage)) = scenario.stage(options, 1) else { continue };
        if world.view().tick_rate().time_of(stage.last_tick()) < Time::from_seconds(30.0) {
            _ = scenario.run_with(options).map(|report| report.to_string());
        }
    }
});

const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "-1",
    "0.0001",
    "1e-300",
    "100",
    "65536",
    "4294967295",
    "1e10",
    "1e19",
    "3e38",
    "1e308",
    "-1e308",
    "\"1 / (level - 1)\"",
];

/// The stretches that start with a byte that `opens`, up to and including one that `closes`.
fn stretches(text: &[u8], opens: u8, closes: u8) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, &byte) in text.iter().enumerate() {
        match open.pop_if(|_| byte == closes) {
            Some(start) => found.push(start..at + 1),
            None => open.extend((byte == opens).then_some(at)),
        }
    }
    found
}

/// Changes a value and keeps the syntax, which changing bytes seldom does.
fn swap_a_value(text: &[u8], dice: &mut Dice<'_>) -> Option<Vec<u8>> {
    let (old, new) = match dice.pick([None, Some(*b"\"\""), Some(*b"{}"), Some(*b"\n\n")])? {
        Some([opens, closes]) => {
            let all = stretches(text, opens, closes);
            // Neighbours are more often of the same kind.
            let at = dice.below(all.len());
            let other = if dice.any() { at ^ dice.below(8) } else { dice.below(all.len()) };
            (all.get(at)?.clone(), &text[all.get(other)?.clone()])
        }
        None => {
            let starts =
                (1..text.len()).filter(|&at| text[at - 1] == b' ' && text[at].is_ascii_digit());
            let start = dice.pick(starts)?;
            let length =
                text[start..].iter().take_while(|it| b"0123456789.e-".contains(it)).count();
            (start..start + length, dice.pick(NUMBERS)?.as_bytes())
        }
    };
    Some([&text[..old.start], new, &text[old.end..]].concat())
}

libfuzzer_sys::fuzz_mutator!(|room: &mut [u8], size: usize, most: usize, seed: u32| {
    match swap_a_value(&room[..size], &mut Dice::new(&noise(seed.into(), 16))) {
        Some(text) if !seed.is_multiple_of(4) && text.len() <= most => {
            room[..text.len()].copy_from_slice(&text);
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(room, size, most),
    }
});
