//! A web page that looks inside a running game, and back through its recent history.
//!
//! ```
//! use prowess::{Content, World};
//!
//! let mut world = World::new(Content::from_toml("attribute_sets.Vitals.Health = 100")?);
//! // It prints the page's URL to standard error.
//! prowess_inspect::attach(&mut world)?;
//!
//! // The game's loop stays as it is.
//! world.step();
//! world.clear_events();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Inspector`] has the calls for names, servers and clients, and [`InspectorOptions`] the limits.
//! `docs/inspector.md` in the repository describes the page.
//!
//! # Troubleshooting
//!
//! | Symptom | Cause |
//! |---|---|
//! | The page has no actors | An attached inspector looks at a world when its events are cleared. |
//! | The game does not pause | Only [`World::step`] skips its tick. Ask [`Inspector::begin_tick`] before any other way to step. |
//! | The page stops answering | Every clone of the [`Inspector`] was dropped, as with the world that held it. |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unreachable_pub)]

mod control;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod http;
mod inspector;
mod options;
#[doc(hidden)]
pub mod page;
mod recording;
#[doc(hidden)]
pub mod report;
mod shared;
mod site;

pub use inspector::{Inspector, StartError};
pub use options::InspectorOptions;
use prowess::World;

/// Starts an inspector with the default options, [attaches](Inspector::attach) it to `world`, and
/// prints its URL to standard error. The world keeps it running, so the result may be dropped.
pub fn attach(world: &mut World) -> Result<Inspector, StartError> {
    use std::io::Write;
    let inspector = Inspector::start(InspectorOptions::new())?;
    inspector.attach(world);
    let _may_have_no_terminal = writeln!(std::io::stderr(), "inspector at {}", inspector.url());
    Ok(inspector)
}

/// Makes the Rust blocks in the manual doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/inspector.md")]
mod manual {}
