//! Plays game after game over a bad simulated network, while clients come and go. It fails unless
//! memory stays flat after the first ten minutes, play goes on, and clients agree with the server.
//!
//! ```sh
//! cargo run --release -p prowess-shooter --example soak -- [MINUTES [SEED]]
//! ```
//!
//! By default 16 bots play for 120 simulated minutes.

mod audit;
mod harness;
mod period;

use std::error::Error;
use std::process::ExitCode;

use harness::{Harness, Plan};
use period::Period;
use prowess::{TickRate, Time};
use prowess_shooter::game::MatchOptions;

const PERIOD_MINUTES: u32 = 10;
/// Lists keep their memory, and still grow a little whenever one holds more than ever before.
const GROWTH_ALLOWED: f64 = 0.05;

fn main() -> ExitCode {
    let args = Vec::from_iter(std::env::args().skip(1).map(|arg| arg.parse::<u32>()));
    let (minutes, seed) = match args[..] {
        [] => (120, 0),
        [Ok(minutes @ 30..)] => (minutes, 0),
        [Ok(minutes @ 30..), Ok(seed)] => (minutes, seed),
        _ => {
            eprintln!("usage: soak [MINUTES [SEED]], with at least 30 minutes");
            return ExitCode::from(2);
        }
    };
    let plan = Plan {
        bots: 16,
        rate: TickRate::default(),
        game: MatchOptions::new(),
        period: Time::from_seconds(f64::from(60 * PERIOD_MINUTES)),
        seed: seed.into(),
    };
    let means = soak(plan, minutes.div_ceil(PERIOD_MINUTES));
    match means.and_then(|means| check_flat(&means, GROWTH_ALLOWED)) {
        Ok(()) => {
            println!("passed");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("FAILED: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Returns the mean of the live heap in each period, in bytes.
fn soak(plan: Plan, periods: u32) -> Result<Vec<i64>, Box<dyn Error>> {
    let mut opened = Err("it was not opened".into());
    let mut live_bytes = allocation_counter::measure(|| opened = Harness::open(plan)).bytes_current;
    let (mut harness, mut means) = (opened?, Vec::new());
    println!("{}", Period::HEADING);
    for _ in 0..periods {
        let mut period = Period::default();
        for _ in 0..plan.rate.ticks_to_reach(plan.period) {
            let mut stepped = Ok(());
            let heap = allocation_counter::measure(|| stepped = harness.step(&mut period));
            stepped.map_err(|error| format!("at {}: {error}", harness.now()))?;
            live_bytes += heap.bytes_current;
            period.note_heap(live_bytes);
        }
        println!("{:>7.1}{period}", harness.now().seconds() / 60.0);
        period.check_play()?;
        means.push(period.mean_bytes());
    }
    Ok(means)
}

/// The first period warms up, and the second is the yardstick for the rest.
fn check_flat(means: &[i64], growth_allowed: f64) -> Result<(), Box<dyn Error>> {
    let [_, yardstick, later @ ..] = means else { return Err("it was too short".into()) };
    match later.iter().find(|&&mean| mean as f64 > *yardstick as f64 * (1.0 + growth_allowed)) {
        Some(mean) => Err(format!("the heap grew from {yardstick} to {mean} bytes").into()),
        None => Ok(()),
    }
}

#[test]
fn memory_stays_flat_and_play_goes_on_while_clients_come_and_go() {
    let game = MatchOptions::new().with_warm_up(Time::ZERO).with_limits(Some(1), None);
    let rate = TickRate::new(20).unwrap();
    let plan = Plan { bots: 6, rate, game, period: Time::from_seconds(45.0), seed: 0 };
    let mut means = soak(plan, 3).unwrap();
    // Such short periods differ more in how busy they are.
    let growth_allowed = 0.2;
    check_flat(&means, growth_allowed).unwrap();

    means.push(means[1] * 5 / 4);
    assert!(check_flat(&means, growth_allowed).is_err());
}
