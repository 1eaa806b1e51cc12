//! The step language: compiling an ability's steps, and running them.

mod action;
mod answer;
mod branch;
mod compile;
mod fly;
mod inspect;
mod interpret;
mod perform;
mod persist;
mod program;
mod recipients;
mod registered;
mod spawn;
mod timeout;
mod until;
mod wake;

pub use action::Recipient;
pub(super) use branch::{close_branch, open_branch};
pub(crate) use compile::local;
pub(crate) use interpret::resume;
pub(super) use program::CANCELLED;
pub(crate) use program::Program;
pub(crate) use recipients::Recipients;
pub(crate) use registered::AnyStep;
pub use registered::{Flow, Local, Step, StepContext};
pub(crate) use timeout::{fire_due_waits, fire_turn_wait, pass_turn};
pub use until::{AbilityMoment, Confirmation, EffectMoment, MontageMoment};
pub(crate) use wake::{WakeSignal, notify};
