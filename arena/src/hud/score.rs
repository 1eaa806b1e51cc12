//! Each team's kills, the clock and the phase, at the top.

use bevy::prelude::*;
use prowess::Team;
use prowess_shooter::game::{MatchState, current_phases};

use super::widgets::*;
use crate::Stage;
use crate::art::palette;
use crate::session::{Game, Me};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, list_scores.in_set(Stage::Hud));
}

/// Holds the scores of the teams with even numbers, or of those with odd ones.
#[derive(Component)]
struct Side(u32);

fn spawn(mut commands: Commands) {
    let top = floating(Node {
        width: percent(100),
        top: px(16),
        justify_content: JustifyContent::Center,
        ..row(6.0)
    });
    let middle = Node { min_width: px(124), ..column(0.0, AlignItems::Center) };
    commands.spawn((
        top,
        ShownIf(|_| true),
        children![
            (Side(0), row(6.0)),
            (
                panel(middle, [12.0, 5.0]),
                children![
                    (label("", 22.0, INK), Readout(clock)),
                    (label("", 12.0, FAINT), Readout(phase))
                ]
            ),
            (Side(1), row(6.0)),
        ],
    ));
}

pub fn seconds_left(me: Me<'_>) -> Option<u32> {
    let world = me.player.world();
    Some((MatchState::of(world)?.phase_ends_at? - world.now()).seconds().ceil() as u32)
}

fn clock(me: Me<'_>) -> Option<String> {
    Some(seconds_left(me).map_or("-:--".into(), |left| format!("{}:{:02}", left / 60, left % 60)))
}

/// The last part of the running phase's tag.
pub fn phase_name(me: Me<'_>) -> Option<&str> {
    let world = me.player.world();
    world.content().tags().name(current_phases(world).last()?)?.rsplit('.').next()
}

fn phase(me: Me<'_>) -> Option<String> {
    Some(match (phase_name(me)?, MatchState::of(me.player.world())?.kills_to_win) {
        ("WarmUp", _) => "Warm-up".into(),
        ("PostGame", _) => "Game over".into(),
        (_, Some(kills)) => format!("First to {kills}"),
        (name, None) => name.into(),
    })
}

fn list_scores(
    mut commands: Commands,
    game: Game,
    sides: Query<(Entity, &Side)>,
    mut listed: Local<Vec<u32>>,
) {
    let Some((me, state)) = game.me().zip(MatchState::of(game.world())) else { return };
    if state.scores == *listed {
        return;
    }
    listed.clone_from(&state.scores);
    for (side, Side(parity)) in &sides {
        commands.entity(side).despawn_children();
        for (number, score) in (0..).zip(&state.scores).filter(|(number, _)| number % 2 == *parity)
        {
            let team = Some(Team(number));
            let name = if team == me.player.team() {
                "Your team".into()
            } else {
                palette::team_name(Team(number))
            };
            let tile = Node { width: px(84), ..column(0.0, AlignItems::Center) };
            commands
                .spawn((
                    panel(tile, [0.0, 5.0]),
                    ChildOf(side),
                    children![label(score.to_string(), 22.0, INK), label(name, 12.0, INK)],
                ))
                .insert(BackgroundColor(palette::brightened(palette::team(team), 0.55)));
        }
    }
}
