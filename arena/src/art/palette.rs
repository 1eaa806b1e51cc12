//! Strong red and blue belong to the teams, so the map keeps to sand, slate and amber.

use bevy::prelude::*;
use prowess::Team;

pub const SAND: Color = Color::srgb(0.80, 0.74, 0.65);
pub const PAVING: Color = Color::srgb(0.53, 0.54, 0.55);
pub const SLATE: Color = Color::srgb(0.40, 0.45, 0.49);
pub const CHARCOAL: Color = Color::srgb(0.21, 0.22, 0.24);
pub const STEEL: Color = Color::srgb(0.50, 0.53, 0.58);
pub const IVORY: Color = Color::srgb(0.93, 0.93, 0.90);
pub const AMBER: Color = Color::srgb(1.0, 0.74, 0.18);
pub const FLAME: Color = Color::srgb(1.0, 0.48, 0.12);
pub const TEAL: Color = Color::srgb(0.12, 0.66, 0.60);
pub const VIOLET: Color = Color::srgb(0.56, 0.40, 0.80);
pub const HEALTH: Color = Color::srgb(0.35, 0.93, 0.50);
pub const DANGER: Color = Color::srgb(1.0, 0.20, 0.16);
pub const SHIELD: Color = Color::srgb(0.60, 0.92, 1.0);
pub const HORIZON: Color = Color::srgb(0.98, 0.82, 0.66);
pub const ZENITH: Color = Color::srgb(0.20, 0.42, 0.78);

const TEAMS: [(&str, Color); 4] = [
    ("Red", Color::srgb(1.0, 0.30, 0.22)),
    ("Blue", Color::srgb(0.20, 0.58, 1.0)),
    ("Lime", Color::srgb(0.62, 0.90, 0.15)),
    ("Pink", Color::srgb(1.0, 0.42, 0.80)),
];

pub fn team(team: Option<Team>) -> Color {
    team.map_or(IVORY, |Team(number)| TEAMS[number as usize % TEAMS.len()].1)
}

pub fn team_name(Team(number): Team) -> String {
    TEAMS.get(number as usize).map_or_else(|| format!("Team {number}"), |(name, _)| (*name).into())
}

/// Above 1, it blooms.
pub fn brightened(colour: Color, factor: f32) -> Color {
    (colour.to_linear() * factor).with_alpha(1.0).into()
}
