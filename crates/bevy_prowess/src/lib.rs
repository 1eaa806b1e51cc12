//! The Bevy plugin of the [`prowess`] gameplay ability system.
//!
//! The simulation lives in one resource, and entities stand for its actors. Systems command them
//! through [`Actors`], and observers receive the resulting events.
//!
//! # A first ability
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_prowess::prelude::*;
//!
//! // A game would keep this in a file, and give its name to `ProwessPlugin::with_asset`.
//! const CONTENT: &str = r#"
//! tags = ["Cue.Sparkle"]
//! attribute_sets.Vitals.Health = 40
//! effects.Mend = { modifiers = [{ attribute = "Health", value = 15 }], cues = ["Cue.Sparkle"] }
//! abilities.Heal.steps = [{ do = "apply", effect = "Mend" }]
//! "#;
//!
//! // Systems command actors by their entities.
//! fn heal(cleric: Single<Entity, With<Actor>>, mut actors: Actors) -> Result {
//!     actors.activate(*cleric, "Heal", None)?;
//!     Ok(())
//! }
//!
//! // Observers hear what happened.
//! fn report(change: On<AttributeChanged>) {
//!     info!("{} went from {} to {}", change.entity, change.old, change.new);
//! }
//!
//! // Cue handlers play sounds and particles.
//! fn sparkle(cue: CueCall, mut commands: Commands) {
//!     if let Some(healed) = cue.entity() {
//!         commands.spawn((Name::new("Sparkles"), ChildOf(healed)));
//!     }
//! }
//!
//! let plugin = ProwessPlugin::new().with_content(prowess::Content::from_toml(CONTENT)?);
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, plugin))
//!     .add_systems(Startup, heal)
//!     .add_observer(report)
//!     .add_cue_handler("Cue.Sparkle", sparkle);
//!
//! // One component makes an entity an actor.
//! let cleric = Actor::new().with_attributes("Vitals").with_ability("Heal");
//! let cleric = app.world_mut().spawn(cleric).id();
//! app.update();
//!
//! // Mirror components show its state to queries.
//! let cleric = app.world().entity(cleric);
//! assert_eq!(cleric.get::<Attributes>().and_then(|mirror| mirror.get("Health")), Some(55.0));
//! assert!(cleric.contains::<Children>());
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
//! | Move actors, with prediction | [`TransformBridge`], [`ProwessTick`], [`PredictAppExt`], [`Displacement`] |
//! | Give rules the game's walls | [`SpaceAppExt`] |
//! | Show cooldowns, buffs and casts | [`hud`] |
//! | Query attributes and tags | [`Attributes`], [`Tags`] |
//! | Learn what happened | [`events`] |
//! | Play sounds and particles | [`CueAppExt`] |
//! | Bind keys and buttons | [`InputMap`] |
//! | Reload content, and keep ids right | [`LoadedContent`], [`ContentAppExt`] |
//! | Reach the whole world, or roll it back | [`Simulation`] |
//!
//! `docs/bevy.md` in the repository is the guide.
//!
//! # Features
//!
//! - `net` adds the `net` module: the server and client plugins.
//! - `udp` lets them use real sockets.
//! - `overlay` adds the debug overlay's plugin, and with it Bevy's UI and text.
//!
//! # Guarantees
//!
//! - Each press reaches exactly one tick, whether its frame has none or several.
//! - By `Update`, entities and mirrors show all the ticks of the frame.
//! - Mirrors are refreshed before observers run, which they do in the order that [`events`] gives.
//! - Under prediction or rollback an event is reported once, however often its tick runs.
//! - The entity of a [cue loop](CueAppExt::add_cue_loop) is despawned however its cue ends.
//!
//! # Troubleshooting
//!
//! | Symptom | Cause |
//! |---|---|
//! | A system with [`Actors`] never runs | There is no simulation. An asset loads after `Startup`, and its mistakes go to the log, so add `LogPlugin`. |
//! | A client is corrected whenever it walks | Its movement is not in [`ProwessTick`], or keeps state that is not [predicted](PredictAppExt). |
//! | A dash moves nothing | There is no [`TransformBridge`], no system reads the entity's [`Displacement`], or a flat game's aim lacks [`to_metres`](TransformBridge::to_metres). |
//! | A mirror lags a command | It is refreshed at the next writeback. [`Actors::attribute`] reads the value at once. |
//! | An id names the wrong thing | It is from before a reload. Keep it with [`ContentAppExt::insert_from_content`]. |
//! | The cue of a killing blow has no entity | An observer despawned the victim before the cue's handler ran. Despawn it in [`ProwessSystems::Last`]. |
//! | [`ProwessError::NotAuthority`] | A client tried to command. Send input, such as [`Actors::request`]. |

#![forbid(unsafe_code)]
#![warn(missing_debug_implementations, unnameable_types, unreachable_pub)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

mod actors;
mod batch;
mod bridge;
mod content;
mod cues;
mod error;
pub mod events;
pub mod hud;
mod input;
#[cfg(feature = "inspector")]
pub mod inspector;
mod lifecycle;
mod lookup;
mod mirrors;
#[cfg(feature = "net")]
pub mod net;
pub mod overlay;
mod plugin;
mod reload;
mod sealed;
mod sets;
mod simulation;
mod tick;
mod writeback;

pub use actors::{Actor, Actors, BoundActor};
pub use bridge::{Displacement, TransformBridge};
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
pub use tick::{PredictAppExt, ProwessTick, Simulated, SpaceAppExt, is_authority, is_replaying};

/// What most games need.
pub mod prelude {
    pub use prowess::{self, CueKind};

    pub use crate::events::*;
    pub use crate::hud::{AbilityBar, BuffBar, CastBar};
    #[cfg(feature = "inspector")]
    pub use crate::inspector::InspectorPlugin;
    #[cfg(feature = "net")]
    pub use crate::net::*;
    #[cfg(feature = "overlay")]
    pub use crate::overlay::{Overlay, OverlayPlugin};
    pub use crate::{
        Actor, Actors, Attributes, BoundActor, ContentAppExt, CueAppExt, CueCall, Displacement,
        FrameSystems, InputMap, LoadedContent, PredictAppExt, ProwessError, ProwessPlugin,
        ProwessSystems, ProwessTick, Simulated, Simulation, SpaceAppExt, Tags, TransformBridge,
        is_authority, is_replaying,
    };
}

/// Makes the Rust blocks in the manual doc tests.
#[cfg(all(doctest, feature = "udp"))]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

#[cfg(all(doctest, feature = "udp"))]
#[doc = include_str!("../../../docs/movement.md")]
mod movement_manual {}
