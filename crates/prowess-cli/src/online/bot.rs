//! `prowess bot`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use prowess::{Content, Def, FaultLimiter, Input, Registry};
use prowess_net::udp::UdpClient;
use prowess_net::udp::access::{ConnectArgs, KeyArgs};
use prowess_net::{Client, ClientOptions, ClientStats, Connection, Disconnect, SubmitError};
use prowess_shooter::bot::{Bot, Navigation};
use prowess_shooter::game::{MatchState, Mode};
use serde_json::{Value, json};

use super::signals::StopRequest;
use super::{Failure, given_or_random, seconds};
use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;

/// How long to sleep between two polls of the clients' sockets.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

#[derive(clap::Args)]
#[command(mut_arg("token_file", |arg| arg.conflicts_with("count")))]
pub(crate) struct BotArgs {
    #[command(flatten)]
    server: ConnectArgs,
    /// How many clients to run
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    count: u16,
    #[command(flatten)]
    key: KeyArgs,
    /// Leave once every bot has played for this many seconds
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// A seed for the bots' decisions, instead of a random one
    #[arg(long, value_name = "K")]
    seed: Option<u64>,
    #[command(flatten)]
    content: ContentArgs,
}

pub(crate) fn bot(args: &BotArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let Some((content, mode)) = args.content.load(registry, console) else {
        return Status::BadInput;
    };
    match run(args, &content, mode, console) {
        Ok(()) => Status::Success,
        Err(failure) => failure.report(console),
    }
}

fn run(
    args: &BotArgs,
    content: &Arc<Content>,
    mode: Def<Mode>,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let seed = given_or_random(args.seed)?;
    // It is made before connecting, so that no server waits for it.
    let mut map = ModeNavigation { mode, navigation: Navigation::new(content, mode)? };
    let bot_client = |number: u16| {
        let bot = Bot::new(seed.wrapping_add(number.into()));
        let token = args.server.token(&args.key)?.ok_or(Failure::NoServer)?;
        Ok(BotClient::new(UdpClient::connect(token)?, content, bot))
    };
    let mut bot_clients = (0..args.count).map(bot_client).collect::<Result<Vec<_>, Failure>>()?;
    let signal = StopRequest::listen().map_err(Failure::Signals)?;
    let result = play(args, &mut bot_clients, &mut map, &signal, console);
    let rates = Vec::from_iter(bot_clients.iter().filter_map(BotClient::kbit));
    for (key, at) in [("down_kbit_per_client", 0), ("up_kbit_per_client", 1)] {
        console.field(key, rates.iter().map(|own| own[at] / rates.len() as f64).sum::<f64>() + 0.0);
    }
    let reports =
        Vec::from_iter(bot_clients.into_iter().filter_map(|bot_client| bot_client.leave(console)));
    console.field("bots", reports);
    result
}

fn play(
    args: &BotArgs,
    bot_clients: &mut [BotClient],
    map: &mut ModeNavigation,
    signal: &StopRequest,
    console: &mut Console<'_>,
) -> Result<(), Failure> {
    let (start, mut faults) = (Instant::now(), FaultLimiter::default());
    loop {
        for bot_client in &mut *bot_clients {
            bot_client.play(start.elapsed(), map, &mut faults, console)?;
            match bot_client.client.connection() {
                Connection::Ended(reason @ Disconnect::Shutdown) => {
                    console.text(reason);
                    return Ok(());
                }
                Connection::Ended(reason) => {
                    return Err(Failure::Disconnected(bot_client.udp.server_address(), reason));
                }
                _ => {}
            }
        }
        let is_done = |bot_client: &BotClient| {
            let limit = bot_client.playing_since.zip(args.seconds);
            limit.is_some_and(|(since, length)| start.elapsed().saturating_sub(since) >= length)
        };
        if signal.is_requested() || bot_clients.iter().all(is_done) {
            return Ok(());
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The navigation graph of the mode that is being played.
struct ModeNavigation {
    mode: Def<Mode>,
    navigation: Navigation,
}

impl ModeNavigation {
    /// The server may play another of the content's modes than the one that was expected.
    fn follow(&mut self, client: &Client) -> Result<(), prowess::Error> {
        let mode = MatchState::of(client.world().view()).map(|state| state.mode);
        if let Some(mode) = mode.filter(|&mode| mode != self.mode) {
            *self = Self { mode, navigation: Navigation::new(client.world().content(), mode)? };
        }
        Ok(())
    }
}

/// One bot, with its client and socket.
struct BotClient {
    udp: UdpClient,
    client: Client,
    bot: Bot,
    inputs: Vec<Input>,
    playing_since: Option<Duration>,
    /// The time of its first frame and of its last.
    lifetime: Option<[Duration; 2]>,
}

impl BotClient {
    fn new(udp: UdpClient, content: &Arc<Content>, bot: Bot) -> Self {
        let client = Client::new(content.clone(), ClientOptions::new());
        Self { udp, client, bot, inputs: Vec::new(), playing_since: None, lifetime: None }
    }

    /// Runs the ticks that are due, each with its own input.
    fn play(
        &mut self,
        now: Duration,
        map: &mut ModeNavigation,
        faults: &mut FaultLimiter,
        console: &mut Console<'_>,
    ) -> Result<(), Failure> {
        self.lifetime.get_or_insert([now; 2])[1] = now;
        self.udp.receive(&mut self.client, now);
        self.client.update(now);
        map.follow(&self.client)?;
        let player = self.client.controlled().next();
        if let Some(player) = player.filter(|_| self.playing_since.is_none()) {
            self.playing_since = Some(now);
            console.text(format_args!("{} plays as {player}", self.udp.id()));
        }
        while self.client.is_tick_due() {
            if let Some(actor) = player.and_then(|player| self.client.world().actor(player).ok()) {
                let player = actor.id();
                self.bot.think(actor, &map.navigation, &mut self.inputs);
                match self.inputs.drain(..).try_for_each(|input| self.client.submit(player, input))
                {
                    // The server has stalled, and will either catch up or time out.
                    Ok(()) | Err(SubmitError::Backlog) => {}
                    Err(error) => return Err(Failure::Input(error)),
                }
            }
            self.client.step_with(|_| ());
        }
        for report in self.client.events().faults().iter().filter(|it| faults.admit(it).is_some()) {
            let text = report.describe(self.client.world().content());
            console.warning(format_args!("at {}, {text}", report.time));
        }
        self.client.clear_events();
        self.udp.send(&mut self.client);
        Ok(())
    }

    /// What it has received and sent each second, headers included.
    fn kbit(&self) -> Option<[f64; 2]> {
        let ([first, last], all) = (self.playing_since.and(self.lifetime)?, self.udp.traffic());

        let seconds = Some((last - first).as_secs_f64()).filter(|&seconds| seconds > 0.0)?;
        Some(
            [all.bytes_received, all.bytes_sent]
                .map(|bytes| prowess_net::kbit_per_second(bytes as f64, seconds)),
        )
    }

    /// Disconnects, and reports the bot's statistics if it got to play.
    fn leave(mut self, console: &mut Console<'_>) -> Option<Value> {
        let (id, ClientStats { round_trip, corrections, .. }) =
            (self.udp.id(), self.client.stats());
        self.udp.close(&mut self.client);
        self.playing_since?;
        let milliseconds = round_trip.as_secs_f64() * 1e3;
        console.text(format_args!(
            "{id} left: round trip {milliseconds:.0} ms, corrections {corrections}"
        ));
        Some(json!({
            "client": id.0.to_string(),
            "round_trip_ms": milliseconds,
            "corrections": corrections,
        }))
    }
}
