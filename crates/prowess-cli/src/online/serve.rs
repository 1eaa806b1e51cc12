//! `prowess serve`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use prowess::{Content, Def, Registry, TickRate, Time};
use prowess_net::udp::access::{Access, AccessArgs};
use prowess_net::udp::{UdpOptions, UdpServer};
use prowess_shooter::game::Mode;

use super::journal::Journal;
use super::setup::{MOST_BOTS, ServerSetup};
use super::signals::StopRequest;
use super::{Failure, given_or_random, positive_seconds, seconds};
use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;
use crate::replay::{RecordArgs, Setup};

#[derive(clap::Args)]
pub(crate) struct ServeArgs {
    #[command(flatten)]
    access: AccessArgs,
    /// Bots that the server plays itself, instead of the mode's number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MOST_BOTS)))]
    bots: Option<u32>,
    /// How many clients may be connected at once
    #[arg(long, value_name = "N", default_value_t = 64)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=UdpOptions::MAX_CLIENTS as i64))]
    max_clients: u16,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = crate::content::tick_rate)]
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
    #[command(flatten)]
    record: RecordArgs,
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
    run(args, &access, content, mode, console).unwrap_or_else(|failure| failure.report(console))
}

fn run(
    args: &ServeArgs,
    access: &Access,
    content: Arc<Content>,
    mode: Def<Mode>,
    console: &mut Console<'_>,
) -> Result<Status, Failure> {
    let setup = ServerSetup {
        tick_rate: args.tick_rate,
        timeout: args.timeout,
        warm_up: args.warm_up.map(game_time),
        bots: args.bots,
        seed: given_or_random(args.seed)?,
        bot_seed: given_or_random(args.seed)?,
    };
    let (mut server, mut host) = setup.start(content, mode)?;
    let options = access.options().with_max_clients(args.max_clients.into());
    let mut udp = UdpServer::bind(args.access.bind(), options)?;
    let stop = StopRequest::listen().map_err(Failure::Signals)?;
    let mut recorder =
        args.record.start(&args.content, mode, Setup::Server(setup), server.world())?;
    console.text(format_args!("listening on {} ({})", udp.address(), access.description()));
    console.field("address", udp.address().to_string());

    let mut journal = Journal::open(console, &server, game_time(args.status_every));
    let (end, mut pacer) = (args.seconds.map(game_time), Pacer::new(args.tick_rate));
    let mut result = Ok(());
    while result.is_ok() && !stop.is_made() && end.is_none_or(|end| server.world().now() < end) {
        pacer.wait();
        result = udp.receive_with(|client, arrival| {
            recorder.iter_mut().for_each(|recorder| recorder.note(client, arrival));
            arrival.deliver(client, &mut server);
        });
        host.step(&mut server);
        udp.send(&mut server);
        journal.record(&mut host, &server);
        if let Some(error) = recorder.as_mut().and_then(|it| it.end_tick(server.world())) {
            journal.fault(format_args!("the recording has stopped: {error}"));
        }
        server.clear_events();
    }
    journal.close(&server);
    udp.close(&mut server);
    let status = recorder.map_or(Status::Success, |recorder| recorder.finish(console));
    Ok(result.and(Ok(status))?)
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
