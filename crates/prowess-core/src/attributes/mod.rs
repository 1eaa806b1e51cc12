//! Attributes: numbers with a base, a current value, modifiers and bounds.

mod aggregate;
mod api;
mod bound;
mod def;
mod execute;

mod hook;
mod meta;
pub(crate) mod migrate;
mod modifiers;
mod persist;

mod record;
mod sets;
mod spend;
mod state;
mod tally;
mod traced;
mod update;

pub(crate) use aggregate::{Modifier, Pools, aggregate};
pub use aggregate::{ModifierFilter, Op};
pub(crate) use api::check_writable;
pub(crate) use bound::Range;
pub(crate) use def::{AttributeDef, AttributeSetDef};
pub(crate) use execute::{execute, tick, wants_ticks};
pub use hook::{AttributeHook, Change};
pub(crate) use meta::{PendingHit, dealers};

pub(crate) use meta::hit_amount;
pub use record::{HitRecord, Interception};
pub(crate) use sets::{grant_sets, note_hints, revoke_sets};
pub(crate) use state::{Attributes, Value};
pub(crate) use update::{mark_stale, mark_tag_readers, recompute_stale, review_inherited};
