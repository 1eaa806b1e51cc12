//! Effects: changes to attributes and tags that are instant, timed, endless or periodic.

mod api;
mod apply;
mod capture;
mod cues;
mod def;
mod execute;
mod execution;
mod lasting;
pub(crate) mod live;
mod query;
mod read;
mod redact;
mod response;
mod spec;
mod stacking;
mod state;
mod timing;

pub use api::EffectRef;
pub use apply::{Applied, ApplyError, EffectRule};
pub(crate) use apply::{apply, apply_for_content, apply_revocably};
pub(crate) use capture::{EffectInputs, capture_for_follow_ups, capture_source, is_sound};
pub(crate) use def::{EffectDef, Lifetime, ModifierDef};
pub use def::{OnResume, OnRevoke};
pub(crate) use execution::Outputs;
pub use execution::{Execution, ExecutionContext};
pub use lasting::Removal;
pub(crate) use lasting::{note_hints, remove, remove_where, review_requirements, set_level};
pub(crate) use live::CycleSearch;
pub use query::EffectQuery;
pub(crate) use response::Response;
pub use spec::{Context, Spec};
pub use stacking::{OnExpiry, OnOverflow, RestackDuration, RestackPeriod};
pub(crate) use state::{ActiveEffect, ActiveEffects};
pub(crate) use timing::{change_remaining, fire_due_expiries, fire_due_ticks};
