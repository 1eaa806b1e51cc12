//! The controls: all of them while the mouse is free, and a reminder during play.

use bevy::prelude::*;

use super::widgets::*;
use crate::Stage;
use crate::art::palette::AMBER;
use crate::controls::bindings::{self, BINDINGS};
use crate::controls::{Device, IsPlaying};
use crate::session::{Game, Venue};

const MOVING: [[&str; 3]; 2] =
    [["Move", "W A S D", "Left stick"], ["Look", "Mouse", "Right stick"]];
const SCREENS: [[&str; 3]; 4] = [
    ["Scores", "Tab", "Back"],
    ["Controls", "Esc", "Start"],
    ["Debug overlay", "F3, F4", ""],
    ["Full screen", "F11", ""],
];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (show_card, remind).in_set(Stage::Hud));
}

#[derive(Component)]
struct Card;

#[derive(Component)]
struct Reminder;

fn spawn(mut commands: Commands, venue: Res<Venue>) {
    let actions =
        BINDINGS.iter().map(|binding| [binding.title, binding.labels[0], binding.labels[1]]);
    let lines = Vec::from_iter(MOVING.into_iter().chain(actions).chain(SCREENS));
    let tables = commands.spawn(Node { margin: UiRect::vertical(px(14)), ..row(36.0) }).id();
    for half in lines.chunks(lines.len().div_ceil(2)) {
        // One text for each column keeps the rows in line.
        let cells = [(0, INK), (1, AMBER), (2, FAINT)].map(|(cell, colour)| {
            let text = Vec::from_iter(half.iter().map(|line| line[cell])).join("\n");
            commands.spawn((label(text, 15.0, colour), bevy::text::LineHeight::Px(24.0))).id()
        });
        commands
            .spawn((Node { column_gap: px(18), ..default() }, ChildOf(tables)))
            .add_children(&cells);
    }
    let card = commands
        .spawn(panel(column(2.0, AlignItems::Center), [32.0, 20.0]))
        .insert(BackgroundColor(GLASS.with_alpha(0.99)))
        .with_child(label("PROWESS ARENA", 34.0, INK))
        .with_child(label(venue.to_string(), 14.0, FAINT))
        .add_child(tables)
        .with_child(label("Click, or press Start, to play", 19.0, AMBER))
        .id();
    commands.spawn((Card, centred(), GlobalZIndex(2))).add_child(card);

    let bottom =
        floating(Node { width: percent(100), bottom: MARGIN, ..column(0.0, AlignItems::Center) });
    let reminder = (Reminder, label("", 12.0, FAINT));
    commands.spawn((
        bottom,
        ShownIf(|_| true),
        children![(panel(default(), [10.0, 5.0]), children![reminder])],
    ));
}

fn show_card(is_playing: Res<IsPlaying>, mut card: Single<&mut Visibility, With<Card>>) {
    card.set_if_neq(visible_if(!**is_playing));
}

fn remind(game: Game, device: Res<Device>, text: Single<&mut Text, With<Reminder>>) {
    let action = |name: &str| format!("{} {name}", bindings::label(name, *device));
    let other =
        |line: [&str; 3]| format!("{} {}", line[1 + *device as usize], line[0].to_lowercase());
    let first = [other(MOVING[0]), action("jump"), action("crouch"), action("reload")].join("   ");
    let mut second = [other(SCREENS[0]), other(SCREENS[1]), "F3 debug".into()].join("   ");
    if let Some(client) = game.client() {
        second += &format!("   {} ms", client.stats().round_trip.as_millis());
    }
    set_text(&mut text.into_inner(), &format!("{first}\n{second}"));
}
