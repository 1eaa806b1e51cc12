//! The step language: compiling an ability's steps, and running them.

mod action;
mod answer;
mod assign;
mod branch;
mod cast;
mod compile;
mod control;
mod fly;
mod inspect;
mod interpret;
mod intervene;
mod motion;
mod perform;
mod persist;
mod pick;
mod program;
mod recipients;
mod registered;
mod routine;
mod spawn;
mod timeout;
mod traced;
mod until;
mod wake;

pub use action::Recipient;
pub(super) use branch::{close_branch, open_branch};
pub(crate) use compile::local;
pub(crate) use interpret::{resume, run_at_once};
pub(super) use program::CANCELLED;
pub(crate) use program::Program;
pub(crate) use recipients::Recipients;
pub(crate) use registered::AnyStep;
pub use registered::{Flow, Local, Step, StepContext};
pub(crate) use timeout::{fire_due_waits, fire_turn_wait, pass_turn};
pub use until::{AbilityMoment, Confirmation, EffectMoment, MontageMoment};
pub(crate) use wake::{WakeSignal, notify, notify_runs};
