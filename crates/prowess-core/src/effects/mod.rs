//! Effects: changes to attributes and tags that are instant, timed, endless or periodic.

mod adjust;
mod api;
mod application;
mod apply;
mod capture;
mod cue;
mod def;
mod execution;
mod handled;
mod instruction;
mod keys;
mod lasting;
pub(crate) mod live;
pub(crate) mod migrate;
mod persist;
mod rehearsal;

mod query;
mod reactions;
mod read;
mod redact;
mod response;
mod review;
mod rolls;
mod spec;
mod stacking;
mod state;
mod timing;

pub use api::EffectRef;

pub(crate) use adjust::{
    AdjustDef, Adjustment, Adjustments, adjust_spec, adjusters, adjustments_of, readjust,
    set_base_level,
};
pub use apply::{Applied, ApplyError, EffectRule};
pub(crate) use apply::{apply_for, apply_for_content, apply_revocably, follow_up_spec};
pub(crate) use capture::{
    Captured, capture_for_follow_ups, capture_on_apply, capture_source, is_valid, pooled_afresh,
};
pub(crate) use def::{Lifetime, ModifierDef, ScopedSubject};
pub use def::{OnResume, OnRevoke};
pub(crate) use execution::Outputs;
pub use execution::{Execution, ExecutionContext};
pub(crate) use instruction::lower_effects;
pub(crate) use keys::EffectDef;
pub use lasting::Removal;
pub(crate) use lasting::{note_hints, remove, remove_where, set_level};
pub(crate) use live::CycleSearch;
pub(crate) use persist::digest_captures;
pub(crate) use query::Query;
pub(crate) use reactions::SplitHit;
pub(crate) use reactions::pool::set as set_pool;
pub(crate) use rehearsal::{Blocker, blocker, estimate};
pub(crate) use review::review_requirements;

pub use query::EffectQuery;
pub(crate) use reactions::pool::remove_if_empty;
pub use reactions::{HeldReaction, OnHit, ReactionKind};
pub(crate) use reactions::{QueuedReaction, answer, intercept};
pub(crate) use response::Response;
pub use rolls::AddedModifier;
pub(crate) use rolls::{AffixDef, KeptRoll, forget as forget_rolls};
pub use spec::Spec;
pub(crate) use spec::SpecData;
pub use stacking::{OnExpiry, OnOverflow, RestackDuration, RestackPeriod, Timers, Weaker};
pub(crate) use stacking::{hand_over, replace_spec, set_stacks};
pub(crate) use state::{ActiveEffect, ActiveEffects};
pub(crate) use timing::{
    change_remaining, duration_of, fire_due_expiries, fire_due_ticks, fire_turn_expiry,
    fire_turn_tick, next_tick, pass_turn, period_of,
};
