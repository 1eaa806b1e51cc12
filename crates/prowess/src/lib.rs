//! A deterministic gameplay ability system: tags, attributes, effects, abilities and cues.
//!
//! A game compiles [`Content`], makes a [`World`], commands its actors, steps it once a tick and
//! reads its [`Events`]. The same content, seed and calls always give the same state.
//!
//! # A first world
//!
//! ```
//! use prowess::{AbilityId, AttributeId, Content, EventKind, Grant, Reason, World};
//!
//! // Content is immutable. It comes from TOML, or from the builders in `define`.
//! let content = Content::from_toml(
//!     r#"
//!     tags = ["Input.Heal"]
//!     attribute_sets.Vitals.Health = { base = 40, min = 0, max = 100 }
//!     effects.Mend.modifiers = [{ attribute = "Health", value = "15 * level" }]
//!
//!     [abilities.Heal]
//!     cooldown = 5
//!     steps = [{ do = "commit" }, { do = "apply", effect = "Mend" }]
//!     "#,
//! )?;
//!
//! // Look names up once, and keep the ids.
//! let heal: AbilityId = content.find("Heal")?;
//! let health: AttributeId = content.find("Health")?;
//! let button = content.tag("Input.Heal")?;
//!
//! // An actor starts with nothing. Give it attributes, and an ability on a button.
//! let mut world = World::new(content.clone());
//! let mut actor = world.spawn();
//! actor.grant_attributes(content.find("Vitals")?)?;
//! actor.grant(Grant::new(heal).with_level(2.0).with_input(button))?;
//! let cleric = actor.id();
//!
//! // Input waits for the next tick.
//! world.actor_mut(cleric)?.press(button)?;
//! world.step();
//! assert_eq!(world.actor(cleric)?.attribute(health), Some(70.0));
//!
//! // Events gather until they are cleared.
//! let healed = EventKind::AttributeChanged { attribute: health, old: 40.0, new: 70.0 };
//! assert!(world.events().iter().any(|event| event.kind == healed));
//! world.clear_events();
//!
//! // Any other command acts at once, and a refusal says why.
//! let again = world.actor_mut(cleric)?.activate(heal);
//! assert!(matches!(again, Err(prowess::Error::Refused(why)) if why.reason == Reason::Cooldown));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Load or build content | [`ContentBuilder`], [`define`] |
//! | Read an actor, or command it | [`ActorRef`], [`ActorMut`] |
//! | Apply an effect with a level, a source or values of your own | [`Spec`] |
//! | Pass on a player's buttons, aim and targets | [`Input`] |
//! | Learn what happened, and what went wrong | [`EventKind`], [`Fault`] |
//! | Play sounds and particles | [`router`] |
//! | Send notifications to the rest of the game | [`bus`] |
//! | Save a game, or reload content | [`save`] |
//! | Roll back, or check determinism | [`World::snapshot`], [`World::step_twice`] |
//! | Add steps, rules, state and systems of your own | [`Registry`] |
//! | Ask why a value is what it is, or what a command would do | [`explain`] |
//! | Test content | [`scenario`] |
//!
//! The content format and the order in which things happen are described in the `docs` folder of
//! the repository.
//!
//! # Features
//!
//! `load`, which is on by default, adds content files and scenarios.

#![forbid(unsafe_code)]
// These keep the public surface small, and free to grow.
#![warn(unreachable_pub, unnameable_types, missing_debug_implementations)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

#[macro_use]
mod debug;

mod abilities;
mod actors;
mod attributes;
mod auras;
pub mod bus;
mod clocks;
mod content;
mod cues;
mod curves;
pub mod define;
mod effects;
mod error;
mod events;
pub mod experience;
pub mod explain;
mod formula;
mod grants;
mod ids;
mod input;
mod limits;
#[cfg(feature = "load")]
mod load;
#[cfg(all(doctest, feature = "load"))]
mod manual;
mod montages;
mod registry;
pub mod replication;
pub mod router;
pub mod save;
#[cfg(feature = "load")]
pub mod scenario;
#[cfg(feature = "load")]
mod schema;
mod sim;
mod source;
mod store;
mod tags;
mod targeting;
mod time;
mod visibility;
mod world;

pub use abilities::{
    AbilityRef, Activation, Cost, Ending, Flow, Grant, Group, Local, Reason, Refusal, RunRef, Step,
    StepContext, Which,
};
pub use actors::{ActorMut, ActorRef, Role};
pub use attributes::{AttributeHook, Change, ModifierFilter, Op};
pub use clocks::Keeper;
pub use content::{
    Content, ContentBuilder, Def, Definition, FromContent, Keys, Named, Review, UnknownName,
};
pub use cues::{Cue, CueKind, CueParams};
pub use curves::{Curve, Interpolation};
pub use effects::{
    AddedModifier, Applied, ApplyError, EffectQuery, EffectRef, EffectRule, Execution,
    ExecutionContext, OnHit, Removal, Spec,
};
pub use error::Error;
pub use events::{
    Amounts, Detail, EffectContext, Event, EventId, EventIter, EventKind, Events, Fault,
    FaultReport, GameplayEvent, Message, MessageBody, Verb,
};
pub use formula::Formula;
pub use glam::Vec3;
pub use grants::Global;
pub use ids::{
    AbilityHandle, AbilityId, AbilitySetId, ActorId, AffixId, AffixTableId, AttributeId,
    AttributeSetId, Cause, ClockId, CurveId, EffectHandle, EffectId, GlobalHandle, MontageId,
    ObjectId, RelationshipsId, SetHandle, Team,
};
pub use input::{Input, TypedInput};
#[cfg(feature = "load")]
pub use load::{DiskFiles, Files, MemoryFiles};
pub use montages::{MontageRef, MontageStage};
pub use registry::{Check, GameState, Phase, Registry, Subject};
pub use sim::{Sim, View};
pub use source::{ContentError, Diagnostic, Location, Severity};
pub use store::{Blob, EncodeError};
pub use tags::{Condition, HasTags, Tag, TagCounts, TagSet, TagTable};
pub use targeting::{Attitude, Hit, OpenSpace, Space, Target};
pub use time::{BadTickRate, TickRate, Time};
pub use visibility::Visibility;
pub use world::{ActorSnapshot, Desync, Snapshot, SnapshotError, World, WorldOptions};
