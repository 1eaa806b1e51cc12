//! `prowess match`.

mod report;

use indicatif::{ProgressBar, ProgressStyle};
use prowess::{Content, Events, FaultLimiter, Registry, TickRate, Time};
use prowess_net::Conditions;
use prowess_shooter::game::MatchState;
use prowess_shooter::health::Elimination;
use prowess_shooter::play::{BotMatch, PlayOptions};

use crate::Status;
use crate::console::Console;
use crate::content::ContentArgs;
use crate::html_report::{ReportArgs, ReportCollector};
use crate::replay::{RecordArgs, Recorder, Setup};
use crate::setup::{MatchSetup, bot_name};

const PROGRESS_STEPS: u64 = 1000;

#[derive(clap::Args)]
pub(crate) struct MatchArgs {
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = PlayOptions::DEFAULT_BOTS)]
    bots: u32,
    /// Play exactly this long, with no warm-up or score limit, instead of to a winner
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Time>,
    /// The same seed gives the same match
    #[arg(long, value_name = "K", default_value_t = 0)]
    seed: u64,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value = "60", value_parser = crate::content::tick_rate)]
    tick_rate: TickRate,
    /// Make every bot a predicting client on a simulated network, as in rtt=100,jitter=10,loss=5
    /// (milliseconds and per cent; also seed, burst, duplicate and reorder)
    #[arg(long, value_name = "CONDITIONS")]
    net: Option<Conditions>,
    #[command(flatten)]
    content: ContentArgs,
    #[command(flatten)]
    page: ReportArgs,
    #[command(flatten)]
    record: RecordArgs,
}

fn seconds(text: &str) -> Result<Time, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.map(Time::from_seconds).ok_or("expected a number of seconds")
}

pub(crate) fn play(args: &MatchArgs, registry: &Registry, console: &mut Console<'_>) -> Status {
    let Some((content, mode)) = args.content.load(registry, console) else {
        return Status::BadInput;
    };
    let &MatchArgs { bots, seconds, seed, tick_rate, net, .. } = args;
    let setup = MatchSetup { bots, seconds, seed, tick_rate, net };
    let Ok(mut game) = setup.start(content, mode).map_err(|error| console.error(error)) else {
        return Status::BadInput;
    };
    let recorder = args.record.start(&args.content, mode, Setup::Match(setup), game.world());
    let Ok(mut recorder) = recorder.map_err(|error| console.error(error)) else {
        return Status::BadInput;
    };
    let heading = report::heading(&game, mode);
    console.text(&heading);
    let mut page = args.page.collector().map(ReportCollector::only_predictions);
    if let Some(page) = &mut page {
        game.players().for_each(|player| page.name(player, bot_name(&game, player)));
    }
    let outcome = play_to_end(&mut game, args.seconds, &mut page, &mut recorder, console);
    report::print_result(&game, console);
    let (content, (verdict, _)) = (game.world().content(), report::verdict(&game));
    let run =
        page.map(|it| it.finish(content, heading.trim(), &verdict, outcome == Status::Success));
    let status =
        recorder.map_or(Status::Success, |recorder| recorder.finish(game.world(), console));
    status.max(outcome).max(args.page.write(run, console))
}

/// It fails if the server or a client has a fault.
fn play_to_end(
    game: &mut BotMatch,
    length: Option<Time>,
    page: &mut Option<ReportCollector>,
    recorder: &mut Option<Recorder>,
    console: &mut Console<'_>,
) -> Status {
    let bar = progress_bar(console);
    let (mut phase, mut status) = (None, Status::Success);
    let mut limiter = FaultLimiter::new(Time::NEVER);
    let mut report_faults = |events: &Events, content: &Content, console: &mut Console<'_>| {
        for report in events.faults().iter().filter(|report| limiter.admit(report).is_some()) {
            status = Status::Failed;
            let text = report.describe(content);
            bar.suspend(|| console.error(format_args!("at {}, {text}", report.time)));
        }
    };
    while !game.is_over() {
        game.step_watched(|player, client| {
            page.iter_mut().for_each(|page| page.watch_client(player, client));
            report_faults(client.events(), client.world().content(), console);
        });
        page.iter_mut().for_each(|page| page.watch(game.world().view(), game.events()));
        recorder.iter_mut().for_each(|recorder| _ = recorder.end_tick(game.world()));
        let messages = game.events().messages().iter();
        for elimination in messages.filter_map(|message| message.body::<Elimination>()) {
            bar.suspend(|| console.text(report::kill(game, &elimination)));
        }
        let current = prowess_shooter::game::current_phases(game.world().view()).next();
        if let Some(begun) = current.filter(|&current| phase.replace(current) != Some(current)) {
            bar.suspend(|| console.text(report::phase(game, begun)));
        }
        report_faults(game.events(), game.world().content(), console);
        bar.set_position((progress(game, length).unwrap_or(0.0) * PROGRESS_STEPS as f64) as u64);
    }
    bar.finish_and_clear();
    status
}

fn progress_bar(console: &Console<'_>) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%");
    match style.ok().filter(|_| console.is_on_terminal()) {
        Some(style) => ProgressBar::new(PROGRESS_STEPS).with_style(style),
        None => ProgressBar::hidden(),
    }
}

/// From 0 to 1: by the clock if the length is known, and otherwise by the leading team's score.
fn progress(game: &BotMatch, length: Option<Time>) -> Option<f64> {
    let (world, state) = (game.world(), MatchState::of(game.world().view())?);
    match (length, state.kills_to_win) {
        (Some(length), _) => Some(world.now().seconds() / length.seconds()),
        (None, needed) => Some(f64::from(*state.scores.iter().max()?) / f64::from(needed?)),
    }
}
