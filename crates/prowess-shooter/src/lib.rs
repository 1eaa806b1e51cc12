//! A team shooter on [`prowess`]: movement, items, guns, health, matches and bots, with no engine.
//!
//! The kit is a set of Rust rules, which [`Shooter`] registers, and the content that uses them. The
//! stock content is a team deathmatch. The same rules run offline, on a server and, predicted, on
//! its clients.
//!
//! # A gun and a mode of your own
//!
//! Both are content, and may extend the stock definitions. This plays one offline.
//!
//! ```
//! use prowess::{Input, World};
//! use prowess_shooter::Shooter;
//! use prowess_shooter::game::{self, MatchOptions};
//! use prowess_shooter::items::QuickBar;
//! use prowess_shooter::movement::Controls;
//! use prowess_shooter::pawns::Controller;
//!
//! // A mode names an experience, which names a pawn, which names the body that starts with the gun.
//! const INSTAGIB: &str = r#"
//! shooter.items.Rail = { extends = "Pistol", ranged = { damage = 200, interval = 1.2 } }
//! shooter.bodies.Railer = { extends = "Hero", starting_items = ["Rail"] }
//! prowess.pawns.Railer = { extends = "Hero", body = "Railer" }
//! prowess.experiences.Instagib = { extends = "TeamDeathmatch", pawn = "Railer" }
//! shooter.modes.Instagib = { experience = "Instagib", map = "Yard", limits = { kills = 10 } }
//! "#;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let content = Shooter::new().stock_builder().load_str("instagib.toml", INSTAGIB).build()?;
//! let mut world = World::new(content.clone());
//! game::start(&mut world.sim(), content.find("Instagib")?, MatchOptions::new())?;
//! let player = game::join(&mut world.sim(), Controller::Human)?;
//! world.step(); // Its pawn appears.
//!
//! // Input goes to the player: walk forwards, and pull the trigger.
//! let mut hands = world.actor_mut(player)?;
//! hands.submit_typed(&Controls::new().with_stick(0.0, 1.0))?;
//! hands.submit(Input::Press(content.find("Input.Fire")?))?;
//! world.step();
//!
//! let gun = QuickBar::active_item(world.actor(player)?).ok_or("it is unarmed")?;
//! assert_eq!(content.name(gun.def()), Some("Rail"));
//! assert_eq!(gun.stat(content.find("Ammo.Loaded")?), 11);
//! # Ok(())
//! # }
//! ```
//!
//! # On a server
//!
//! This hosts the stock match, and lets one client join it over a simulated network.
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
//! # Where to look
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
//!
//! # Troubleshooting
//!
//! | Symptom | Cause |
//! |---|---|
//! | A player has no pawn | It comes on the tick after [`game::join`], and is replaced with each life. Keep the player's id. |
//! | Nobody takes damage | The stock mode starts with a warm-up. See [`game::MatchOptions::with_warm_up`]. |
//! | Shots at moving pawns miss online | The server was not made with [`server_options`], so it does not rewind. |
//! | A client finds no [`items::Inventory`] on another player | Only its own client is sent that. Others get the pawn's [`items::Equipment`]. |
//! | A gun never reloads | It needs a `reload` montage with a marker. |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, unreachable_pub)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

mod angle;
pub mod bot;
mod catalog;
pub mod feedback;
pub mod game;
pub mod geometry;
mod handling;
pub mod health;
pub mod host;
pub mod items;
mod kit;
mod maps;
mod match_state;
pub mod movement;
pub mod pawns;
mod perception;
pub mod play;
mod rules;
mod scenario;
mod setup;
pub mod weapons;

pub use kit::Kit;
pub use setup::{Shooter, server_options, stock_files};
