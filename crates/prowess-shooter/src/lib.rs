//! A team shooter on [`prowess`]: movement, items, guns, health, matches and bots, with no engine.
//!
//! The kit is a set of Rust rules, which [`Shooter`] registers, and the content that uses them. The
//! stock content is a team deathmatch. The same rules run offline, on a server and, predicted, on
//! its clients. This hosts a match, and lets one client join it over a simulated network:
//!
//! ```
//! use prowess::World;
//! use prowess_net::{Server, Session};
//! use prowess_shooter::host::{Host, HostOptions};
//! use prowess_shooter::items::QuickBar;
//! use prowess_shooter::{Shooter, server_options};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let content = Shooter::new().stock_content()?;
//! let mut server = Server::new(World::new(content.clone()), server_options());
//! let mode = content.find("TeamDeathmatch")?;
//! let mut host = Host::start(&mut server, mode, HostOptions::new().with_bots(0))?;
//!
//! let mut session = Session::new(server);
//! let id = session.join("rtt=100".parse()?);
//! for _ in 0..60 {
//!     host.prepare(session.server_mut());
//!     session.step();
//! }
//!
//! let (client, player) = session.client(id).zip(host.player(id)).ok_or("it did not join")?;
//! let gun = QuickBar::active_item(client.world().actor(player)?).ok_or("it is unarmed")?;
//! assert_eq!(content.name(gun.def()), Some("Pistol"));
//! # Ok(())
//! # }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Load content, or start your own from the stock files | [`Shooter`], [`stock_files`], [`Kit`] |
//! | Play a match offline | [`game::start`], [`game::join`] |
//! | Run one on a server | [`host::Host`], [`server_options`] |
//! | Give a player input | [`movement::Controls`], and presses of its `Input.*` tags |
//! | Let a program play | [`bot::Bot`], [`play::BotMatch`] |
//! | Draw a pawn | [`movement::Pose`], [`pawns::Pawn`], [`items::Attachment`] |
//! | Show ammunition, kills and the score | [`items::QuickBar`], [`health::Elimination`], [`game::MatchState`] |
//! | Show hit markers and damage numbers | [`feedback::Feedback`] |
//! | Use your own physics | [`geometry::Scenery`] |
//!
//! Lengths are in metres, with Y up. The repository's `docs/shooter.md` lists every table, step,
//! check and cost that content can use.

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, unreachable_pub)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

mod angle;
pub mod bot;
mod catalog;
mod contest;
pub mod feedback;
pub mod game;
pub mod geometry;
mod handling;
pub mod health;
pub mod host;
pub mod items;
mod kit;
mod maps;
pub mod movement;
pub mod pawns;
pub mod play;
mod rules;
mod scenario;
mod setup;
pub mod weapons;

pub use kit::Kit;
pub use setup::{Shooter, server_options, stock_files};
