use std::net::SocketAddr;
use std::time::Duration;

use prowess::{TickRate, Time};
use prowess_net::udp::UdpOptions;
use prowess_net::udp::access::ListenArgs;

use super::fleet::FleetArgs;
use super::logs::LogArgs;
use super::stopping::StopArgs;
use crate::content::ContentArgs;
use crate::online::{game_seconds, given_or_random, positive_game_seconds, positive_seconds};
use crate::replay::RecordArgs;
use crate::setup::{MAX_BOTS, ServerSetup};

#[derive(clap::Args)]
#[command(mut_args = with_variable)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    pub(super) listen: ListenArgs,
    /// Bots that the server plays itself, instead of the mode's number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_BOTS)))]
    bots: Option<u32>,
    /// How many clients may be connected at once
    #[arg(long, value_name = "N", default_value_t = 64)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=UdpOptions::MAX_CLIENTS as i64))]
    pub(super) max_clients: u16,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = crate::content::tick_rate)]
    tick_rate: TickRate,
    /// Seconds of silence after which a client is dropped, at most 30
    #[arg(long, value_name = "S", default_value = "10", value_parser = timeout)]
    timeout: Duration,
    /// Seconds of warm-up before each game, instead of the mode's
    #[arg(long, value_name = "S", value_parser = game_seconds)]
    warm_up: Option<Time>,
    /// A seed, instead of one that clients cannot guess
    #[arg(long, value_name = "K")]
    seed: Option<u64>,
    #[command(flatten)]
    pub(super) content: ContentArgs,
    #[command(flatten)]
    pub(super) record: RecordArgs,
    #[command(flatten)]
    pub(super) stop: StopArgs,
    #[command(flatten)]
    pub(super) logs: LogArgs,
    /// Seconds between two status lines
    #[arg(long, value_name = "S", default_value = "60", value_parser = positive_game_seconds)]
    pub(super) status_every: Time,
    /// Offer Prometheus metrics over HTTP at this address, as in 127.0.0.1:9100
    #[arg(long, value_name = "ADDR")]
    pub(super) metrics: Option<SocketAddr>,
    /// Offer the inspector on loopback, at this port or else any, and print its URL
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "0")]
    pub(super) inspect: Option<u16>,
    #[command(flatten)]
    pub(super) fleet: FleetArgs,
}

impl ServeArgs {
    pub(super) fn setup(&self) -> Result<ServerSetup, getrandom::Error> {
        Ok(ServerSetup {
            tick_rate: self.tick_rate,
            timeout: self.timeout,
            warm_up: self.warm_up,
            bots: self.bots,
            seed: given_or_random(self.seed)?,
        })
    }
}

/// `--max-clients` may also be given as `PROWESS_MAX_CLIENTS`, and so on.
fn with_variable(option: clap::Arg) -> clap::Arg {
    let Some(flag) = option.get_long() else { return option };
    let variable = format!("PROWESS_{}", flag.replace('-', "_").to_uppercase());
    // A template often leaves empty what it means to leave unset.
    if std::env::var_os(&variable).is_some_and(|value| value.is_empty()) {
        return option;
    }
    option.env(variable).hide_env_values(true)
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let length = positive_seconds(text).ok().filter(|&length| length <= Duration::from_secs(30));
    length.ok_or("expected a positive number of seconds, at most 30")
}
