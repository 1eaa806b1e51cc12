//! Definitions, the content compiler and the simulation.
//!
//! This crate is a part of `prowess`. Use that: paths in this one may change in any release.

#![forbid(unsafe_code)]
// These keep the public surface small, and free to grow.
#![warn(unreachable_pub, unnameable_types, missing_debug_implementations)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::return_self_not_must_use)]

#[macro_use(brief_debug)]
extern crate prowess_base;

#[macro_use]
pub mod define;
#[macro_use]
mod content;

mod abilities;
mod actors;
mod attributes;
mod auras;
mod clocks;

mod cues;
mod curves;

mod display;
mod effects;
mod error;
mod events;
pub mod experience;
pub mod explain;
mod formula;
mod grants;
pub mod host;
mod input;
/// What `prowess-scenario` needs beyond the public API.
#[doc(hidden)]
pub mod internal {
    pub use crate::content::{Keyword, Reader};
    #[cfg(feature = "load")]
    pub use crate::scenario_support::*;
}
#[cfg(feature = "load")]
mod load;
mod montages;
mod motion;
mod registry;
pub mod replication;
pub mod save;
#[cfg(feature = "load")]
mod scenario_support;
#[cfg(feature = "load")]
mod schema;
mod sim;
mod store;
mod targeting;
pub mod trace;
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
pub use display::{Data, Display, Quoted, Tooltip};
pub use effects::{
    AddedModifier, Applied, ApplyError, EffectQuery, EffectRef, EffectRule, Execution,
    ExecutionContext, OnHit, Removal, Spec,
};
pub use error::{Error, MissingInput};
pub use events::{
    Amounts, Detail, EffectContext, Event, EventId, EventIter, EventKind, Events, Fault,
    FaultLimiter, FaultReport, GameplayEvent, Message, MessageBody, Verb,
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
pub use montages::{MontageRef, MontageStage};
pub use motion::{Motion, MotionCollision, MotionPath, MotionSpec};
pub use prowess_base::store::{Blob, EncodeError};
use prowess_base::{ids, limits, source, tags, time};
#[cfg(feature = "load")]
pub use prowess_import::{DiskFiles, Files, MemoryFiles, atomic_file, sheets};
pub use registry::{Check, GameState, Phase, Registry, Subject};
pub use sim::{Sim, View};
#[doc(hidden)]
pub use source::Printable;
pub use source::{ContentError, Diagnostic, Location, Severity, SheetCell};
pub use tags::{Condition, HasTags, Tag, TagCounts, TagSet, TagTable};
pub use targeting::{Attitude, Hit, OpenSpace, Space, Target};
pub use time::{BadTickRate, TickRate, Time};
pub use visibility::Visibility;
pub use world::{ActorSnapshot, Desync, Snapshot, SnapshotError, World, WorldOptions};
