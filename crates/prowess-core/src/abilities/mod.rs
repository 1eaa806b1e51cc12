//! Abilities: programs of steps that an actor is granted, and runs when their checks pass.

mod activate;
mod api;
mod check;
mod cooldown;
mod def;
mod dry_run;
mod end;
mod grant;
pub(crate) mod handlers;
#[cfg(feature = "load")]
mod held_back;
mod interests;
mod listeners;
pub(crate) mod migrate;
mod persist;
mod read;
mod readjust;
mod refusal;
mod replicate;
mod shown;
mod snapshots;
mod state;
mod steps;
mod target_rule;
mod traced_refusal;
mod view;
mod watch;
mod which;

pub(crate) use activate::{
    ActivationMode, Aim, activate, cast, react, report_refusal, start_passives,
};
pub use check::Cost;
pub(crate) use check::Failed;
pub use check::Only;
pub(crate) use def::{AbilityDef, Relationships, share_cooldowns};
pub use def::{Activation, Group, Instancing, NetPolicy, Security};
pub use end::Ending;
pub(crate) use end::{cancel_by_input, cancel_tagged, end_where, take_back};
pub use grant::Grant;
pub(crate) use grant::{grant, revoke, revoke_once_idle};
pub(crate) use interests::{Interests, link_interests, note_interests};
pub(crate) use listeners::Listeners;
pub(crate) use readjust::readjust;
pub use refusal::{Reason, Refusal};
pub(crate) use replicate::{
    cancel_input_waits, graft_local_runs, has_local_runs, hide_unshared_runs,
};
pub(crate) use shown::{asked_last_casts, shown_grants};
pub(crate) use state::{AbilityState, Granted, Position, Run};
pub use steps::{AbilityMoment, Confirmation, EffectMoment, MontageMoment, Recipient};
pub(crate) use steps::{
    AnyStep, Program, Recipients, WakeSignal, fire_due_waits, fire_turn_wait, notify, pass_turn,
    resume,
};
pub use steps::{Flow, Local, Step, StepContext};
pub use target_rule::TargetKind;
pub use traced_refusal::TracedRefusal;
pub use view::{AbilityRef, RunRef};
pub(crate) use watch::watch;
pub use which::Which;
pub(crate) use which::activate_any;
