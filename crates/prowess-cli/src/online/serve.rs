//! `prowess serve`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use prowess::{Content, Def, Registry, TickRate, Time, World, WorldOptions};
use prowess_net::Server;
use prowess_net::udp::access::{Access, AccessArgs};
use prowess_net::udp::{UdpOptions, UdpServer};
use prowess_shooter::game::{MatchOptions, Mode};
use prowess_shooter::host::{Host, HostOptions};

use super::journal::Journal;
use super::{Failure, given_or_random, positive_seconds, seconds};
use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;

#[derive(clap::Args)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    access: AccessArgs,
    /// Bots that the server plays itself, instead of the mode's number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1024))]
    bots: Option<u32>,
    /// How many clients may be connected at once
    #[arg(long, value_name = "N", default_value_t = 64)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=UdpOptions::MAX_CLIENTS as i64))]
    max_clients: u16,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = crate::args::tick_rate)]
    tick_rate: TickRate,
    /// Seconds of silence after which a client is dropped, at most 30
    #[arg(long, value_name = "S", default_value = "10", value_parser = timeout)]
    timeout: Duration,
    /// Stop after this many seconds of play
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Seconds of warm-up before each game, instead of the mode's
    #[arg(long, value_name = "S", value_parser = seconds)]
    warm_up: Option<Duration>,
    /// Seconds between two status lines
    #[arg(long, value_name = "S", default_value = "60", value_parser = positive_seconds)]
    status_every: Duration,
    /// A seed, instead of one that clients cannot guess
    #[arg(long, value_name = "K")]
    seed: Option<u64>,
    #[command(flatten)]
    content: ContentArgs,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let length = positive_seconds(text).ok().filter(|&length| length <= Duration::from_secs(30));
    length.ok_or("expected a positive number of seconds, at most 30")
}

fn game_time(length: Duration) -> Time {
    Time::from_seconds(length.as_secs_f64())
}

pub(crate) fn serve(args: &ServeArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let access = match args.access.decide() {
        Ok(access) => access,
        Err(error) => return Failure::from(error).report(console),
    };
    let Some((content, mode)) = args.content.load(registry, console) else {
        return Status::BadInput;
    };
    match run(args, &access, content, mode, console) {
        Ok(()) => Status::Success,
        Err(failure) => failure.report(console),
    }
}

fn run(
    args: &ServeArgs,
    access: &Access,
    content: Arc<Content>,
    mode: Def<Mode>,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let (mut server, mut host) = start_match(args, content, mode)?;
    let options = access.options().with_max_clients(args.max_clients.into());
    let mut udp = UdpServer::bind(args.access.bind(), options)?;
    console.text(format_args!("listening on {} ({})", udp.address(), access.description()));
    console.field("address", udp.address().to_string());

    let mut journal = Journal::open(console, &server, game_time(args.status_every));
    let (end, mut pacer) = (args.seconds.map(game_time), Pacer::new(args.tick_rate));
    let mut result = Ok(());
    while result.is_ok() && end.is_none_or(|end| server.world().now() < end) {
        pacer.wait();
        result = udp.receive(&mut server);
        host.step(&mut server);
        udp.send(&mut server);
        journal.record(&mut host, &server);
        server.clear_events();
    }
    journal.close(&server);
    udp.close(&mut server);
    Ok(result?)
}

fn start_match(
    args: &ServeArgs,
    content: Arc<Content>,
    mode: Def<Mode>,
) -> Result<(Server, Host), Failure> {
    let world_options =
        WorldOptions::new().with_tick_rate(args.tick_rate).with_seed(given_or_random(args.seed)?);
    let world = World::with_options(content, world_options);
    let mut server =
        Server::new(world, prowess_shooter::server_options().with_timeout(args.timeout));

    // Clients watch the bots, so those must give away nothing of the world's secret seed.
    let mut options = HostOptions::new().with_bot_seed(given_or_random(args.seed)?);
    if let Some(length) = args.warm_up {
        options = options.with_match(MatchOptions::new().with_warm_up(game_time(length)));
    }
    if let Some(count) = args.bots {
        options = options.with_bots(count);
    }
    let host = Host::start(&mut server, mode, options)?;
    Ok((server, host))
}

/// Keeps ticks in step with the wall clock.
struct Pacer {
    tick_length: Duration,
    due: Instant,
}

impl Pacer {
    /// A longer stall is not made up for, since a burst of ticks would outrun every client's input.
    const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

    fn new(rate: TickRate) -> Self {
        Self { tick_length: Duration::from_secs(1) / rate.per_second(), due: Instant::now() }
    }

    fn wait(&mut self) {
        self.due += self.tick_length;
        let now = Instant::now();
        if now.saturating_duration_since(self.due) > Self::LONGEST_CATCH_UP {
            self.due = now;
        }
        std::thread::sleep(self.due.saturating_duration_since(now));
    }
}
