//! Server authority, replication and client prediction for [`prowess`].
//!
//! A [`Server`] runs the world and decides everything. A [`Client`] sends its player's input,
//! predicts the actors that it controls, and shows the others. Neither does any I/O.
//!
//! # A first game
//!
//! A [`Session`] joins the two by a simulated network, which is how to test a game.
//!
//! ```
//! use std::time::Duration;
//!
//! use prowess::{AbilityId, Content, Input, World};
//! use prowess_net::{Server, ServerOptions, Session};
//!
//! // The content is that of an offline game.
//! let content = Content::from_toml(
//!     r#"
//!     attribute_sets.Vitals.Mana = 50
//!     abilities.Blink = { cost = { Mana = 20 }, steps = [{ do = "commit" }] }
//!     "#,
//! )?;
//! let (blink, mana): (AbilityId, _) = (content.find("Blink")?, content.find("Mana")?);
//! let mut world = World::new(content.clone());
//! let mut mage = world.spawn();
//! mage.grant_attributes(content.find("Vitals")?)?;
//! mage.grant(blink)?;
//! let mage = mage.id();
//! let mana_in = |world: &World| world.actor(mage).ok()?.attribute(mana);
//!
//! // Give the mage to a client that is 200 ms away, and let it connect.
//! let mut session = Session::new(Server::new(world, ServerOptions::new()));
//! let player = session.join("rtt=200".parse()?);
//! session.server_mut().set_controller(mage, player)?;
//! session.run_for(Duration::from_secs(2));
//!
//! // The client pays at once, while its input is still on the way.
//! session.client_mut(player).ok_or("gone")?.submit(mage, Input::Activate(blink, None))?;
//! session.run_for(Duration::from_millis(50));
//! assert_eq!(mana_in(session.client(player).ok_or("gone")?.world()), Some(30.0));
//! assert_eq!(mana_in(session.server().world()), Some(50.0));
//!
//! // The server then does the same, so there is nothing to correct.
//! session.run_for(Duration::from_secs(1));
//! assert_eq!(mana_in(session.server().world()), Some(30.0));
//! assert_eq!(session.client(player).ok_or("gone")?.stats().corrections, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Over a real network
//!
//! A game runs each side from its own loop, and a transport carries the packets between them.
//!
//! ```
//! use std::time::Duration;
//!
//! use prowess_net::{Client, ClientId, Server, ServerEvent};
//!
//! fn server_tick(
//!     server: &mut Server,
//!     mut send: impl FnMut(ClientId, Vec<u8>),
//! ) -> Result<(), Box<dyn std::error::Error>> {
//!     // By now the transport has called `connect` and `handle_packet`.
//!     while let Some(event) = server.poll_event() {
//!         if let ServerEvent::Joined { client, .. } = event {
//!             let hero = server.world_mut().spawn().id();
//!             server.set_controller(hero, client)?;
//!         }
//!     }
//!     server.step();
//!     server.clear_events();
//!     while let Some((to, packet)) = server.poll_packet() {
//!         send(to, packet);
//!     }
//!     Ok(())
//! }
//!
//! fn client_frame(client: &mut Client, now: Duration, mut send: impl FnMut(Vec<u8>)) {
//!     // By now the transport has called `handle_packet`, and the game `submit`.
//!     client.advance(now);
//!     while let Some(packet) = client.poll_packet() {
//!         send(packet);
//!     }
//!     // Play `client.events()` and draw `client.world()` here.
//!     client.clear_events();
//! }
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Drive each side from a game's loop, over any transport | [`Server`], [`Client`] |
//! | Give players their actors, and see them leave | [`ServerEvent`], [`Server::set_controller`] |
//! | Choose what each client is sent, and check its targets | [`ServerOptions`], [`ReplicationMode`] |
//! | Undo what was wrongly predicted | [`Client::notifications`] |
//! | Draw other actors smoothly | [`Client::sample`], [`Client::interpolated`] |
//! | Learn why a connection ended | [`Disconnect`] |
//! | Try a bad network | [`Conditions`], [`Link`] |
//!
//! `docs/networking.md` in the repository says what is predicted, what can be late or lost, and who
//! sees what.
//!
//! # Features
//!
//! - `scenario`, which is on by default, adds the module that runs scenarios over a [`Session`].
//! - `renet` adds the `udp` module: real sockets, with encryption and connect tokens.
//!
//! # Guarantees
//!
//! For as long as a connection lasts, however packets are lost, repeated or reordered:
//!
//! - Input runs on the server exactly once and in order, late if it came late.
//! - The newest state always arrives. States in between may be skipped.
//! - An event on a client's own actors is reported once, however often its tick is replayed. One
//!   that was predicted is later confirmed or cancelled.
//! - Lasting cues follow state, so none is left playing. A one-off cue on another actor is lost
//!   with its packet, or to the budget.
//! - A bad packet ends only the connection that it came from.
//!
//! # Troubleshooting
//!
//! | Symptom | Cause |
//! |---|---|
//! | The client stays [`Connecting`](Connection::Connecting) | It sends nothing before its first [`advance`](Client::advance), and the server answers only after [`connect`](Server::connect). |
//! | [`Disconnect::OtherContent`] | The two sides differ in content or in registered names. |
//! | [`SubmitError::NotControlled`] | The result of [`set_controller`](Server::set_controller) has not reached the client yet. Ask [`Client::controls`]. |
//! | A hit on another actor shows late | Only the server applies it, so it takes a round trip. |
//! | Corrections, though nobody interferes | Input is coming late, or a rule reads something that the client is not sent. |
//! | Memory grows | Events are kept until `clear_events`, on both sides. |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, unreachable_pub)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

mod bitrate;
mod byte_counts;
mod changed;
mod client;
mod corrections;
mod disconnect;
mod history;
mod link;
mod protocol;
mod quantized;
pub mod rewind;
#[cfg(feature = "scenario")]
pub mod scenario;
mod sent;
mod server;
mod session;
#[cfg(feature = "renet")]
pub mod udp;

pub use bitrate::kbit_per_second;
pub use byte_counts::BytesByKind;
pub use client::{
    Client, ClientOptions, ClientStats, Connection, CorrectionCauses, Request, SubmitError,
};
#[doc(hidden)]
pub use corrections::Corrections;
pub use disconnect::Disconnect;
pub use history::{Interpolate, Sample};
pub use link::{BadConditions, Conditions, Link};
pub use protocol::{ClientId, HEADER_BYTES, MAX_PACKET, is_hello};
pub use quantized::Quantized;
pub use server::{
    ControlError, Peer, PeerStats, ReplicationMode, Server, ServerEvent, ServerOptions,
};
pub use session::Session;

/// Makes the Rust blocks in the manual doc tests.
#[cfg(all(doctest, feature = "renet"))]
#[doc = include_str!("../../../docs/networking.md")]
mod manual {}
