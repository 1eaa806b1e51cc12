//! `--log`: a line for each thing that the local player does, and for what the server makes of it.

use std::io::Write;

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use prowess::EventKind;
use prowess::replication::Status;
use prowess_shooter::movement::Pose;
use prowess_shooter::pawns::pawn_of;
use prowess_shooter::weapons::Shot;

use crate::Stage;
use crate::controls::IsPlaying;
use crate::session::{Game, Me};

/// The least time between two lines about where the player is.
const POSE_SECONDS: f32 = 0.25;

pub fn plugin(app: &mut App) {
    app.add_observer(note_event).add_observer(note_verdict).add_observer(note_connection);
    app.add_systems(Update, note_changes.in_set(Stage::Hud));
}

fn note(game: &Game, text: &str) {
    // A reader that has gone, as `head` does, is no reason to end the game.
    let _ = writeln!(std::io::stdout(), "{:.2} {text}", game.world().now().seconds());
}

fn note_event(batch: On<EventBatch>, game: Game) {
    let Some(me) = game.me() else { return };
    let name = |ability| game.content().name(ability).unwrap_or_default();
    for event in batch.iter().filter(|event| game.is_me(event.actor)) {
        match event.kind {
            EventKind::AbilityActivated { ability, .. } => {
                note(&game, &format!("activated {}", name(ability)))
            }
            EventKind::Message { channel, detail, .. } if channel == me.kit.verdict_channel => {
                if let Some(shot) = batch.message(detail).and_then(|message| message.body::<Shot>())
                {
                    note(
                        &game,
                        &format!("judged shot {} with {} hits", shot.id, shot.hits().len()),
                    );
                }
            }
            _ => {}
        }
    }
}

fn note_verdict(news: On<PredictionChanged>, game: Game) {
    let verdict = match news.status {
        Status::Confirmed => "confirmed",
        Status::Cancelled => "cancelled",
        _ => return,
    };
    if let EventKind::AbilityActivated { ability, .. } = news.event.kind
        && game.is_me(news.event.actor)
    {
        note(&game, &format!("{verdict} {}", game.content().name(ability).unwrap_or_default()));
    }
}

fn note_connection(news: On<ConnectionChanged>, game: Game) {
    note(&game, &format!("connection {:?}", news.connection));
}

fn note_changes(
    game: Game,
    time: Res<Time<Real>>,
    is_playing: Res<IsPlaying>,
    mut noted: Local<[String; 4]>,
    mut posed_at: Local<f32>,
) {
    let Some(me) = game.me() else { return };
    let is_pose_due = time.elapsed_secs() >= *posed_at + POSE_SECONDS;
    if is_pose_due {
        *posed_at = time.elapsed_secs();
    }
    let health = me.player.attribute(me.kit.health).map(|health| format!("health {health:.0}"));
    let input = if **is_playing { "input goes to the game" } else { "input goes to the help" };
    let lines = [pose(me).filter(|_| is_pose_due), health, holding(me), Some(input.into())];
    for (line, earlier) in lines.into_iter().zip(&mut *noted) {
        if let Some(line) = line.filter(|line| line != earlier) {
            note(&game, &line);
            *earlier = line;
        }
    }
}

fn pose(me: Me<'_>) -> Option<String> {
    let pose = pawn_of(me.player)?.get::<Pose>()?;
    let (yaw, pitch) = (pose.yaw().degrees(), pose.pitch().degrees());
    let Vec3 { x, y, z } = pose.position();
    Some(format!("at {x:.1} {y:.1} {z:.1} yaw {yaw:.0} pitch {pitch:.0}"))
}

fn holding(me: Me<'_>) -> Option<String> {
    let Some(item) = me.item_in_hand() else { return Some("holding nothing".into()) };
    let name = me.player.world().content().name(item.def())?;
    Some(format!("holding {name} {}/{}", item.stat(me.kit.loaded), item.stat(me.kit.spare)))
}
