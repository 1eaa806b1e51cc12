//! The Bevy plugin of the [`prowess`] gameplay ability system.
//!
//! The simulation lives in one resource, and entities stand for its actors. Systems command them
//! through [`Actors`], and observers hear what came of it.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_prowess::prelude::*;
//!
//! const CONTENT: &str = r#"
//! attribute_sets.Vitals.Health = 40
//! effects.Mend.modifiers = [{ attribute = "Health", value = 15 }]
//! abilities.Heal.steps = [{ do = "apply", effect = "Mend" }]
//! "#;
//!
//! fn heal(cleric: Single<Entity, With<Actor>>, mut actors: Actors) -> Result {
//!     actors.activate(*cleric, "Heal", None)?;
//!     Ok(())
//! }
//!
//! let plugin = ProwessPlugin::new().with_content(prowess::Content::from_toml(CONTENT)?);
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, plugin)).add_systems(Startup, heal);
//! let cleric = Actor::new().with_attributes("Vitals").with_ability("Heal");
//! let cleric = app.world_mut().spawn(cleric).id();
//!
//! app.update();
//! let attributes = app.world().get::<Attributes>(cleric);
//! assert_eq!(attributes.and_then(|attributes| attributes.get("Health")), Some(55.0));
//! # Ok::<(), BevyError>(())
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Load content, and choose the schedule | [`ProwessPlugin`] |
//! | Order systems | [`ProwessSystems`], [`FrameSystems`] |
//! | Make an entity an actor, and command it | [`Actor`], [`Actors`] |
//! | Query attributes and tags | [`Attributes`], [`Tags`] |
//! | Learn what happened | [`events`] |
//! | Play sounds and particles | [`CueAppExt`] |
//! | Bind keys and buttons | [`InputMap`] |
//! | Keep ids right across reloads | [`ContentAppExt`] |
//! | Reach the whole world, or roll it back | [`Simulation`] |
//!
//! `docs/bevy.md` in the repository is the guide.
//!
//! # Features
//!
//! - `net` adds the `net` module: the server and client plugins.
//! - `udp` lets them use real sockets.
//! - `overlay` adds the debug overlay's plugin, and with it Bevy's UI and text.

#![forbid(unsafe_code)]

mod actors;
mod content;
mod cues;
mod error;
pub mod events;
mod input;
mod lifecycle;
mod lookup;
mod mirrors;
#[cfg(feature = "net")]
pub mod net;
pub mod overlay;
mod plugin;
mod sets;
mod simulation;
mod writeback;

pub use actors::{Actor, Actors};
pub use content::{ContentAppExt, ContentAsset, LoadedContent};
pub use cues::{CueAppExt, CueCall, CueRouter};
pub use error::ProwessError;
pub use input::{Binding, InputMap};
pub use lookup::Lookup;
pub use mirrors::{Attributes, Tags};
pub use plugin::ProwessPlugin;
pub use prowess;
#[cfg(feature = "net")]
pub use prowess_net;
pub use sets::{FrameSystems, ProwessSystems};
pub use simulation::Simulation;

/// What most games need.
pub mod prelude {
    pub use prowess::{self, CueKind};

    pub use crate::events::*;
    #[cfg(feature = "net")]
    pub use crate::net::*;
    #[cfg(feature = "overlay")]
    pub use crate::overlay::{Overlay, OverlayPlugin};
    pub use crate::{
        Actor, Actors, Attributes, ContentAppExt, CueAppExt, CueCall, FrameSystems, InputMap,
        LoadedContent, ProwessError, ProwessPlugin, ProwessSystems, Simulation, Tags,
    };
}
