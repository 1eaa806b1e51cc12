//! Playing cues: a [`Router`] hands those that a world sends to the game's [`Handler`]s.
//!
//! The router is cosmetic. It runs outside the simulation, is never part of a snapshot, and knows
//! no engine: whatever the game passes as the host `H` reaches each handler mutably.
//!
//! ```
//! use prowess::router::{Handler, Router};
//! use prowess::{Content, CueParams, Time, World};
//!
//! let content = Content::builder().tags(["Cue.Hit.Fire"]).build()?;
//! let mut router = Router::<Vec<f64>>::new(content.clone());
//! let show_number = Handler::from_fn(|numbers: &mut Vec<f64>, call| {
//!     numbers.push(call.params().magnitude);
//! });
//! router.register(content.tag("Cue.Hit")?, show_number)?;
//!
//! let mut world = World::new(content.clone());
//! world.spawn().execute_cue(content.tag("Cue.Hit.Fire")?, &CueParams::default())?;
//!
//! // Once a frame:
//! let mut numbers = Vec::new();
//! router.dispatch(&mut numbers, world.events());
//! router.advance(&mut numbers, Time::from_seconds(1.0 / 60.0));
//! world.clear_events();
//! assert_eq!(numbers, [1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The path of a cue
//!
//! 1. An `Executed` cue passes the [veto](Router::set_veto), and waits for any open
//!    [batch](Router::batch) to close.
//! 2. A [suppressed](Router::set_suppressed) router drops it.
//! 3. Its tag is [translated](Router::set_translator).
//! 4. Its target may [refuse](Router::set_filter) it.
//! 5. It goes to the handler [registered](Router::register) for its tag or the nearest ancestor,
//!    and climbs on towards the root until a handler [overrides](Handler::overriding).
//! 6. It climbs through the [target's own handlers](Router::register_on) in the same way.
//!
//! Whatever has changed meanwhile, the last `Removed` of a lasting cue reaches every instance that
//! the cue started, so no loop is left playing.

mod burst;
mod call;
mod condition;
mod handler;
mod instances;
mod library;
mod playback;
mod routing;

pub use burst::{Burst, Item, Loop, Medium, Placement};
pub use call::Call;
pub use condition::{Locality, SpawnCondition};
pub use handler::{Handler, Hooks};
pub use library::{Load, RegisterError};
pub use playback::{Play, Played, Stage};
pub use routing::{Paths, Router};
