//! Everyone's kills and deaths, while Tab is held and after the game.

use std::cmp::Reverse;

use bevy::prelude::*;
use prowess::{ActorId, Team};
use prowess_shooter::game::MatchState;
use prowess_shooter::pawns::Player;

use super::score::phase_name;
use super::widgets::*;
use crate::Stage;
use crate::art::palette;
use crate::session::Game;

/// For each team. The local player is listed even if it is further down.
const LINES: usize = 12;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, list.in_set(Stage::Hud));
}

#[derive(Component)]
struct Board;

/// Sorts from best to worst within each team.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    team: Option<u32>,
    kills: Reverse<u32>,
    deaths: u32,
    player: ActorId,
}

fn spawn(mut commands: Commands) {
    let teams = Node {
        align_items: AlignItems::Stretch,
        flex_wrap: FlexWrap::Wrap,
        row_gap: px(10),
        ..row(10.0)
    };
    commands.spawn((centred(), GlobalZIndex(1), children![(Board, teams, Visibility::Hidden)]));
}

fn line(cells: [String; 3], size: f32, ink: Color, paper: Color) -> impl Bundle {
    let [name, kills, deaths] = cells;
    let cell = move |text: String| {
        (
            Node { width: px(70), justify_content: JustifyContent::End, ..default() },
            children![label(text, size, ink)],
        )
    };
    let name = (label(name, size, ink), Node { width: px(180), ..default() });
    let node = Node { padding: UiRect::axes(px(14), px(7)), ..row(0.0) };
    (node, BackgroundColor(paper), children![name, cell(kills), cell(deaths)])
}

fn list(
    mut commands: Commands,
    game: Game,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    mut board: Single<(Entity, &mut Visibility), With<Board>>,
    mut listed: Local<Vec<Standing>>,
) {
    let is_shown = keys.pressed(KeyCode::Tab)
        || gamepads.iter().any(|gamepad| gamepad.pressed(GamepadButton::Select))
        || game.me().and_then(phase_name) == Some("PostGame");
    let state = MatchState::of(game.world()).filter(|_| is_shown);
    board.1.set_if_neq(visible_if(state.is_some()));
    let Some(state) = state else { return };
    let mut standings =
        Vec::from_iter(game.world().with::<Player>().map(|(actor, player)| Standing {
            team: actor.team().map(|Team(number)| number),
            kills: Reverse(player.kills),
            deaths: player.deaths,
            player: actor.id(),
        }));
    standings.sort();
    if standings == *listed {
        return;
    }
    commands.entity(board.0).despawn_children();
    for (number, score) in (0..).zip(&state.scores) {
        let colour = palette::brightened(palette::team(Some(Team(number))), 0.55);
        let table = Node { min_height: px(200), ..column(0.0, AlignItems::Stretch) };
        let mut table =
            commands.spawn((table, BackgroundColor(GLASS.with_alpha(0.99)), ChildOf(board.0)));
        table.with_child(line(
            [palette::team_name(Team(number)), String::new(), score.to_string()],
            22.0,
            INK,
            colour,
        ));
        table.with_child(line(["", "Kills", "Deaths"].map(Into::into), 13.0, FAINT, Color::NONE));
        let members = standings.iter().filter(|standing| standing.team == Some(number)).enumerate();
        for (_, standing) in
            members.filter(|(rank, standing)| *rank < LINES || game.is_me(standing.player))
        {
            let (ink, paper) = if game.is_me(standing.player) {
                (palette::AMBER, TRACK.with_alpha(0.03))
            } else {
                (INK, Color::NONE)
            };
            table.with_child(line(
                [
                    game.name(standing.player),
                    standing.kills.0.to_string(),
                    standing.deaths.to_string(),
                ],
                17.0,
                ink,
                paper,
            ));
        }
    }
    *listed = standings;
}
