//! Plays game after game over a bad simulated network, while clients come and go. It fails unless
//! memory stays flat after the first ten minutes, play goes on, and clients agree with the server.
//!
//! ```sh
//! cargo run --release -p prowess-shooter --example soak -- [MINUTES [SEED]]
//! ```
//!
//! By default 16 bots play for 120 simulated minutes.

mod audit;
mod period;
mod venue;

use std::error::Error;
use std::process::ExitCode;

use period::Period;
use prowess::{TickRate, Time};
use prowess_shooter::game::MatchOptions;
use venue::{Plan, Venue};

const PERIOD_MINUTES: u32 = 10;
/// Lists keep their memory, and still grow a little whenever one holds more than ever before.
const GROWTH_ALLOWED: f64 = 0.05;

fn main() -> ExitCode {
    let args = Vec::from_iter(std::env::args().skip(1).map(|arg| arg.parse::<u32>()));
    let (minutes, seed) = match args[..] {
        [] => (120, 0),
        [Ok(minutes @ 20..)] => (minutes, 0),
        [Ok(minutes @ 20..), Ok(seed)] => (minutes, seed),
        _ => {
            eprintln!("usage: soak [MINUTES [SEED]], with at least 20 minutes");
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
    match soak(plan, minutes.div_ceil(PERIOD_MINUTES), GROWTH_ALLOWED, || ()) {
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

/// The first period is the yardstick for memory. What `each_tick` allocates counts too.
fn soak(
    plan: Plan,
    periods: u32,
    growth_allowed: f64,
    mut each_tick: impl FnMut(),
) -> Result<(), Box<dyn Error>> {
    let mut opened = Err("it was not opened".into());
    let mut live_bytes = allocation_counter::measure(|| opened = Venue::open(plan)).bytes_current;
    let (mut venue, mut most_bytes) = (opened?, None);
    println!("{}", Period::HEADING);
    for _ in 0..periods {
        let mut period = Period::default();
        for _ in 0..plan.rate.ticks_to_reach(plan.period) {
            let mut stepped = Ok(());
            let heap = allocation_counter::measure(|| {
                stepped = venue.step(&mut period);
                each_tick();
            });
            live_bytes += heap.bytes_current;
            period.peak_bytes = period.peak_bytes.max(live_bytes);
            if let Some(most) = most_bytes.filter(|&most| live_bytes > most) {
                stepped = Err(format!("the heap grew past {most} bytes").into());
            }
            stepped.map_err(|error| format!("at {}: {error}", venue.now()))?;
        }
        println!("{:>7.1}{period}", venue.now().seconds() / 60.0);
        period.check_play()?;
        most_bytes.get_or_insert((period.peak_bytes as f64 * (1.0 + growth_allowed)) as i64);
    }
    Ok(())
}

#[test]
fn a_short_soak_goes_well_until_a_leak_begins() {
    let game = MatchOptions::new().with_warm_up(Time::ZERO).with_limits(Some(1), None);
    let rate = TickRate::new(20).unwrap();
    let plan = Plan { bots: 6, rate, game, period: Time::from_seconds(45.0), seed: 0 };
    let mut ticks = 0;
    let leak_after_two_periods = || {
        ticks += 1;
        if ticks > 2 * 45 * 20 {
            std::mem::forget(vec![0u8; 1 << 24]);
        }
    };
    // So short a first period has not seen the busiest moments yet.
    let error = soak(plan, 3, 0.2, leak_after_two_periods).unwrap_err().to_string();
    assert!(error.starts_with("at 90.050 s: the heap grew"), "{error}");
}
