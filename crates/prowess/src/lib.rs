//! A deterministic gameplay ability system.

#![forbid(unsafe_code)]

mod abilities;
mod actors;
mod attributes;
mod bus;
mod content;
mod cues;
mod curves;
pub mod define;
mod effects;
mod error;
mod events;
mod formula;
mod grants;
mod ids;
mod input;
mod limits;
#[cfg(feature = "load")]
mod load;
mod montages;
mod registry;
pub mod router;
#[cfg(feature = "load")]
pub mod scenario;
mod sim;
mod source;
mod store;
mod tags;
mod targeting;
mod time;
mod world;

pub use abilities::{
    AbilityRef, Activation, Cost, Ending, Flow, Grant, Group, Instancing, NetPolicy, Reason,
    Refusal, RunRef, Security, Step, StepContext, Which,
};
pub use actors::{ActorMut, ActorRef, Role};
pub use attributes::{AttributeHook, Change, ModifierFilter, Op};
pub use bus::{Delivery, DeliveryError, MessageBus, Reach, Subscription};
pub use content::{Content, ContentBuilder, FromContent, Keys, Named, UnknownName};
pub use cues::{Cue, CueKind, CueParams};
pub use curves::{Curve, Extrapolation, Interpolation};
pub use effects::{
    Applied, ApplyError, Context, EffectQuery, EffectRef, EffectRule, Execution, ExecutionContext,
    OnExpiry, OnOverflow, OnResume, OnRevoke, Removal, RestackDuration, RestackPeriod, Spec,
};
pub use error::Error;
pub use events::{
    Detail, Event, EventKind, Events, Fault, FaultReport, GameplayEvent, Message, MessageBody, Verb,
};
pub use formula::{Formula, Party};
pub use glam::Vec3;
pub use grants::Global;
pub use ids::{
    AbilityHandle, AbilityId, AbilitySetId, ActorId, AttributeId, AttributeSetId, Cause, CurveId,
    EffectHandle, EffectId, GlobalHandle, MontageId, ObjectId, RelationshipsId, SetHandle, Team,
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
pub use targeting::{Attitude, Hit, OpenSpace, Shape, Side, Space, Target};
pub use time::{BadTickRate, TickRate, Time};
pub use world::{ActorSnapshot, Desync, Snapshot, SnapshotError, World, WorldOptions};
