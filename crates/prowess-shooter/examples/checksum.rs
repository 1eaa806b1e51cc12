//! Plays one match over a simulated network and prints its checksum, which is the same in every
//! build and on every platform. It is the match that `prowess` plays with these options:
//!
//! ```sh
//! prowess match --bots 4 --seconds 30 --tick-rate 20 --seed 1 --net rtt=100,jitter=20,loss=5
//! ```

use std::error::Error;

use prowess::{TickRate, Time};
use prowess_net::Conditions;
use prowess_shooter::Shooter;
use prowess_shooter::play::{BotMatch, PlayOptions};

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:016x}", play()?);
    Ok(())
}

/// Bare WebAssembly cannot print, so its host calls this instead.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "only an unmangled function is exported")]
#[unsafe(no_mangle)]
extern "C" fn checksum() -> u64 {
    play().unwrap()
}

fn play() -> Result<u64, Box<dyn Error>> {
    let content = Shooter::new().stock_content()?;
    let mode = content.find("TeamDeathmatch")?;
    let options = PlayOptions::new()
        .with_bots(4)
        .with_length(Time::from_seconds(30.0))
        .with_tick_rate(TickRate::new(20)?)
        .with_seed(1)
        .with_network("rtt=100,jitter=20,loss=5".parse::<Conditions>()?);
    let mut game = BotMatch::new(content, mode, options)?;
    while !game.is_over() {
        game.step();
    }
    Ok(game.world().checksum())
}
