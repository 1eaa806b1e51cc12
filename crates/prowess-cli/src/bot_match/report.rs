//! The kill feed, the scoreboard and the figures.

use std::cmp::Reverse;
use std::time::Duration;

use prowess::{Def, Tag, Team};
use prowess_shooter::game::{MatchState, Mode, Outcome};
use prowess_shooter::health::{Elimination, Relation};
use prowess_shooter::pawns::Player;
use prowess_shooter::play::{BotMatch, NetStats, PlayStats};
use serde_json::json;

use crate::console::Console;
use crate::setup::bot_name;

/// A line of the scoreboard.
struct Row {
    name: String,
    team: Option<u32>,
    kills: u32,
    deaths: u32,
}

fn clock(game: &BotMatch) -> String {
    let seconds = game.world().now().seconds() as u64;
    format!("{:>3}:{:02}", seconds / 60, seconds % 60)
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}

pub(super) fn heading(game: &BotMatch, mode: Def<Mode>) -> String {
    let content = game.world().content();
    let map = content.get(mode).ok().and_then(|mode| content.name(mode.map));
    let [mode, map] = [content.name(mode), map].map(Option::unwrap_or_default);
    format!("{mode} on {map}, bots: {}\n", game.players().count())
}

pub(super) fn phase(game: &BotMatch, phase: Tag) -> String {
    let name = game.world().content().name(phase).and_then(|name| name.rsplit('.').next());
    format!("{}  -- {} --", clock(game), name.unwrap_or_default())
}

pub(super) fn kill(game: &BotMatch, elimination: &Elimination) -> String {
    let (clock, victim) = (clock(game), bot_name(game, elimination.victim));
    let Some(killer) = elimination.instigator.filter(|_| elimination.relation != Relation::Itself)
    else {
        return format!("{clock}  {victim} eliminated itself");
    };
    let gun = elimination.gun.and_then(|gun| game.world().content().name(gun));
    let gun = gun.map(|gun| format!(" ({gun})")).unwrap_or_default();
    format!("{clock}  {} eliminated {victim}{gun}", bot_name(game, killer))
}

pub(super) fn print_result(game: &BotMatch, console: &mut Console<'_>) {
    scoreboard(game, console);
    let statistics = game.stats();
    print_stats(game, &statistics, console);
    if let Some(network) = statistics.network {
        print_network_stats(&network, console);
    }
}

/// How it ended, and the winning team.
pub(super) fn verdict(game: &BotMatch) -> (String, Option<u32>) {
    match game.outcome() {
        Some(Outcome::Victory(Team(team))) => (format!("Team {team} wins"), Some(team)),
        Some(_) => ("A draw".into(), None),
        None => ("Time is up".into(), None),
    }
}

fn scoreboard(game: &BotMatch, console: &mut Console<'_>) {
    let row = |id| {
        let actor = game.world().actor(id).ok()?;
        let (&Player { kills, deaths, .. }, team) = (actor.get()?, actor.team());
        Some(Row { name: bot_name(game, id), team: team.map(|Team(team)| team), kills, deaths })
    };
    let mut rows = Vec::from_iter(game.players().filter_map(row));
    rows.sort_by_key(|row| (row.team, Reverse(row.kills), row.deaths));
    let scores = MatchState::of(game.world().view()).map_or(&[][..], |state| &state.scores);
    console.text(format_args!("\n{:<12}{:>6}{:>8}", "", "kills", "deaths"));
    for (team, score) in (0..).zip(scores) {
        console.text(format_args!("{:<12}{score:>6}", format!("Team {team}")));
        for Row { name, kills, deaths, .. } in rows.iter().filter(|row| row.team == Some(team)) {
            console.text(format_args!("  {name:<10}{kills:>6}{deaths:>8}"));
        }
    }
    let (verdict, winner) = verdict(game);
    console.text(format_args!("\n{verdict} after {}.\n", clock(game).trim_start()));
    let players = rows.iter().map(|Row { name, team, kills, deaths }| {
        json!({ "name": name, "team": team, "kills": kills, "deaths": deaths })
    });
    console.field("players", Vec::from_iter(players));
    console.field("scores", scores);
    console.field("winner", winner);
}

fn print_stats(game: &BotMatch, statistics: &PlayStats, console: &mut Console<'_>) {
    let &PlayStats { checksum, ticks, shots, kills, respawns, faults, refused_inputs, .. } =
        statistics;
    let [mean, p99] = [statistics.tick_mean, statistics.tick_p99].map(microseconds);
    // As text, because many readers of JSON would round a number of 64 bits.
    let checksum = format!("{checksum:016x}");
    console.text(format_args!(
        "shots {shots}, kills {kills}, respawns {respawns}, checksum {checksum}"
    ));
    console.text(format_args!("server tick: mean {mean:.0} µs, 99th percentile {p99:.0} µs"));
    console.field("checksum", checksum);
    console.field("seconds", game.world().now().seconds());
    console.field("ticks", ticks);
    console.field("shots", shots);
    console.field("kills", kills);
    console.field("respawns", respawns);
    console.field("faults", faults);
    console.field("tick_us_mean", mean);
    console.field("tick_us_p99", p99);
    for (what, count) in [("faults in all", faults), ("inputs refused", refused_inputs)] {
        if count > 0 {
            console.warning(format_args!("{what}: {count}"));
        }
    }
}

fn print_network_stats(network: &NetStats, console: &mut Console<'_>) {
    let &NetStats { corrections, hits_predicted, hits_confirmed, clients_absent, .. } = network;
    let (mean, most) = (network.down_kbit_per_client, network.down_kbit_busiest_client);
    console.text(format_args!("to each client: {mean:.1} kbit/s, and {most:.1} to the busiest"));
    console.text(format_args!("from each client: {:.1} kbit/s", network.up_kbit_per_client));
    let share = (hits_predicted > 0)
        .then(|| format!(" ({:.2}%)", 100.0 * hits_confirmed as f64 / hits_predicted as f64));
    console.text(format_args!(
        "hits predicted {hits_predicted}, confirmed {hits_confirmed}{}, corrections {corrections}",
        share.unwrap_or_default()
    ));
    console.field("down_kbit_per_client", mean);
    console.field("down_kbit_busiest_client", most);
    console.field("up_kbit_per_client", network.up_kbit_per_client);
    console.field("corrections", corrections);
    console.field("hits_predicted", hits_predicted);
    console.field("hits_confirmed", hits_confirmed);
    if clients_absent > 0 {
        console.warning(format_args!("clients with no connection at the end: {clients_absent}"));
    }
}
