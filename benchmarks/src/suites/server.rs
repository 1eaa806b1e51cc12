//! The server's tick in a match between networked bots, with reading and encoding packets.

use anyhow::{Context, Result, ensure};
use prowess::TickRate;
use prowess_shooter::Shooter;
use prowess_shooter::play::{BotMatch, PlayOptions, PlayStats};

use crate::report::Figure;
use crate::timing::Rounds;

const TICKS_PER_SECOND: u32 = 128;
const FRAME_NANOSECONDS: f64 = 1e9 / TICKS_PER_SECOND as f64;
/// Bots need a few seconds to find each other.
const MIN_SECONDS: usize = 6;

/// The two matches take turns, a second each round.
pub fn run(rounds: Rounds) -> Result<Vec<Figure>> {
    let mut matches = [start(16)?, start(64)?];
    for _ in 0..rounds.total().max(MIN_SECONDS) {
        for game in &mut matches {
            (0..TICKS_PER_SECOND).for_each(|_| game.step());
        }
    }
    let [(mean, p99), (large_mean, large_p99)] = [tick(&matches[0])?, tick(&matches[1])?];
    Ok(vec![
        Figure::time("mean", "Mean server tick with 16 networked bots at 128 Hz", mean)
            .at_most(0.02 * FRAME_NANOSECONDS),
        Figure::time("p99", "Its 99th percentile", p99),
        Figure::ratio("spread", "The 99th percentile over the mean", p99 / mean).at_most(4.0),
        Figure::time("large_mean", "Mean server tick with 64 networked bots", large_mean),
        Figure::time("large_p99", "Its 99th percentile", large_p99),
        Figure::ratio("ratio", "The mean with 64 over that with 16", large_mean / mean)
            .at_most(8.0),
    ])
}

fn start(bots: u32) -> Result<BotMatch> {
    let content = Shooter::new().stock_content()?;
    let mode = content.find("TeamDeathmatch")?;
    let options = (PlayOptions::new().with_bots(bots).with_seed(1))
        .with_tick_rate(TickRate::new(TICKS_PER_SECOND)?)
        .with_length(PlayOptions::MAX_LENGTH)
        .with_network(Some("rtt=100,jitter=10".parse()?));
    Ok(BotMatch::new(content, mode, options)?)
}

/// The mean and the 99th percentile, if the match was a real fight.
fn tick(game: &BotMatch) -> Result<(f64, f64)> {
    let found @ PlayStats { faults, tick_mean, tick_p99, network, .. } = game.stats();
    let network = network.context("the match was played offline")?;
    let is_sound = faults == 0 && network.clients_absent == 0 && network.hits_confirmed > 0;
    ensure!(is_sound, "the match went wrong: {found:?}");
    Ok((tick_mean.as_secs_f64() * 1e9, tick_p99.as_secs_f64() * 1e9))
}
