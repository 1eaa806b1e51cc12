//! One-minute duels between two priority lists, as `prowess sim` plays them.

use anyhow::{Context, Result, ensure};
use prowess::scenario::Scenario;
use prowess::scenario::balance::{self, Metric, SimOptions, Study};
use prowess::{Registry, TickRate};

use crate::report::{Figure, Unit};
use crate::timing::Stopwatch;

const DUEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/balance/scenarios/duel.toml");
const SECONDS: f64 = 60.0;
/// A debug build would take an hour over them all.
const RUNS: u32 = if cfg!(debug_assertions) { 10 } else { 10_000 };

/// The work takes seconds, so it is timed once instead of in rounds.
pub fn run() -> Result<Vec<Figure>> {
    let registry = Registry::new();
    let mut study = Study::load(DUEL, &registry)?;
    // Nobody falls, so that every duel lasts the whole minute.
    study.set("attribute_sets.Fighter.MaxHealth", 1e6)?.set("scenario.fight.duration", SECONDS)?;
    let (duel, options) = (study.baseline(), SimOptions::new().with_tick_rate(TickRate::new(60)?));
    let alone = options.with_threads(1);
    let all_cores = Stopwatch::On.time(|| play(duel, options, RUNS))?;
    let one_core = Stopwatch::On.time(|| play(duel, alone, RUNS / 10))?;
    // Allocations are counted on one thread. Longer ticks save time, and change no memory.
    let peak = |runs| {
        let (options, mut played) = (alone.with_tick_rate(TickRate::new(2)?), Ok(()));
        let counted = allocation_counter::measure(|| played = play(duel, options, runs));
        played.map(|()| counted.bytes_max as f64)
    };
    let (few, many) = (peak(RUNS)?, peak(10 * RUNS)?);
    Ok(vec![
        Figure::time("duels", format!("{RUNS} one-minute duels at 60 Hz, on all cores"), all_cores)
            .at_most(10e9),
        Figure::time("duel", "One duel, on one core", one_core / f64::from(RUNS / 10)),
        Figure::new("memory", format!("Peak memory of {RUNS} duels"), few, Unit::Bytes),
        Figure::ratio("growth", "Peak memory of ten times as many, over that", many / few)
            .at_most(1.25),
    ])
}

fn play(duel: &Scenario, options: SimOptions, runs: u32) -> Result<()> {
    let results = duel.simulate(options.with_runs(runs))?;
    let summary = |figure: balance::Figure| {
        results.get(&figure).with_context(|| format!("there is no {figure}"))
    };
    let length = summary(balance::Figure::new(Metric::Length))?;
    ensure!((length.count, length.min) == (runs, SECONDS), "the duels lasted {length:?}");
    for (dealer, taker) in [("mage", "warrior"), ("warrior", "mage")] {
        let dealt = summary(balance::Figure::new(Metric::Dps).of(dealer))?.mean.value;
        let taken = summary(balance::Figure::new(Metric::Dtps).of(taker))?.mean.value;
        ensure!(
            dealt > 10.0 && dealt == taken,
            "the {dealer} dealt {dealt}, and {taken} was taken"
        );
    }
    Ok(())
}
