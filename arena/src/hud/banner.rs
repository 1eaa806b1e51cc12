//! Large words for the moments between fights: connecting, warming up, respawning and winning.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::Verb;
use prowess_net::Connection;
use prowess_shooter::game::{MatchState, Outcome};

use super::score::{phase_name, seconds_left};
use super::widgets::*;
use crate::Stage;
use crate::art::palette;
use crate::audio::{Sound, Speakers};
use crate::camera::Killer;
use crate::session::{Game, Venue};

pub fn plugin(app: &mut App) {
    app.init_resource::<RespawnsAt>()
        .add_observer(note_countdown)
        .add_systems(Startup, spawn)
        .add_systems(Update, (announce, herald).in_set(Stage::Hud));
}

#[derive(Resource, Default)]
struct RespawnsAt(prowess::Time);

#[derive(Component)]
struct Banner([Entity; 2]);

fn spawn(mut commands: Commands) {
    let lines =
        [label("", 30.0, INK), label("", 16.0, FAINT)].map(|line| commands.spawn(line).id());
    let banner = commands
        .spawn((Banner(lines), panel(column(2.0, AlignItems::Center), [26.0, 9.0])))
        .add_children(&lines)
        .id();
    let node =
        floating(Node { width: percent(100), top: px(84), ..column(0.0, AlignItems::Center) });
    commands.spawn((node, GlobalZIndex(3))).add_child(banner);
}

fn note_countdown(sent: On<MessageSent>, game: Game, mut respawns_at: ResMut<RespawnsAt>) {
    let is_own = game.is_me(sent.message.sender())
        && game.is(Some(sent.message.channel()), "Message.Respawn.Countdown");
    if let Some(verb) = sent.message.body::<Verb>().filter(|_| is_own) {
        respawns_at.0 = game.world().now() + prowess::Time::from_seconds(verb.magnitude);
    }
}

fn words(
    game: &Game,
    venue: &Venue,
    killer: &Killer,
    respawns_at: &RespawnsAt,
) -> Option<[String; 2]> {
    if let Some(Connection::Ended(reason)) = game.client().map(|client| client.connection()) {
        return Some(["Disconnected".into(), reason.to_string()]);
    }
    let Some(me) = game.me() else { return Some(["Connecting".into(), venue.to_string()]) };
    let next =
        |what: &str| seconds_left(me).map_or_else(String::new, |left| format!("{what} in {left}"));
    match (phase_name(me), MatchState::of(game.world())?.outcome) {
        (Some("PostGame"), Some(Outcome::Victory(team))) => {
            let verdict = if me.player.team() == Some(team) { "Victory" } else { "Defeat" };
            Some([format!("{verdict}: {} wins", palette::team_name(team)), next("Next match")])
        }
        (Some("PostGame"), _) => Some(["Draw".into(), next("Next match")]),
        (Some("WarmUp"), _) if seconds_left(me) > Some(0) => {
            Some(["Warm-up".into(), next("The game starts")])
        }
        _ if me.player.has_tag(me.kit.dying) => {
            let by =
                killer.0.map_or_else(String::new, |killer| format!(" by {}", game.name(killer)));
            let left = (respawns_at.0 - game.world().now()).seconds().ceil();
            Some([
                format!("Eliminated{by}"),
                if left > 0.0 { format!("Respawning in {left}") } else { "Respawning".into() },
            ])
        }
        _ if me.player.has_tag(me.kit.movement_locked) && me.is_alive() => {
            Some(["Get ready".into(), "You can move in a moment".into()])
        }
        _ => None,
    }
}

fn announce(
    game: Game,
    venue: Res<Venue>,
    killer: Res<Killer>,
    respawns_at: Res<RespawnsAt>,
    time: Res<Time<Virtual>>,
    mut banner: Single<(&Banner, &mut Visibility)>,
    mut texts: Query<&mut Text>,
) {
    let words = words(&game, &venue, &killer, &respawns_at).filter(|_| !time.is_paused());
    banner.1.set_if_neq(visible_if(words.is_some()));
    for (&line, words) in banner.0.0.iter().zip(words.iter().flatten()) {
        if let Ok(mut text) = texts.get_mut(line) {
            set_text(&mut text, words);
        }
    }
}

/// A fanfare for each new phase.
fn herald(game: Game, mut speakers: Speakers, mut phase: Local<String>) {
    if let Some(name) = game.me().and_then(phase_name).filter(|name| *name != *phase) {
        if !phase.is_empty() {
            speakers.play(Sound::Fanfare);
        }
        name.clone_into(&mut phase);
    }
}
