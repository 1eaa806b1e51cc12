//! A team shooter on [`prowess`].

#![forbid(unsafe_code)]

pub mod bot;
pub mod game;
pub mod geometry;
pub mod health;
pub mod items;
mod kit;
pub mod movement;
pub mod pawns;
pub mod play;
mod rules;
mod setup;
pub mod weapons;

pub use kit::Kit;
pub use setup::{Shooter, server_options, stock_files};
