//! Short cuts for effects that do nothing but modify attributes, as most do.
//!
//! Each gives the state and the events that the full path would, and hands over to that path as
//! soon as there is more to do. `tests/shortcuts.rs` compares the two.

mod def;
mod held;
mod hit;
mod ticks;

pub(super) use def::Plain;
pub(crate) use def::find_plain_effects;
pub(super) use held::{add, remove};
pub(super) use hit::hit;
pub(crate) use ticks::{fetch_periodic, fire_plain_ticks};

use crate::actors::Actor;
use crate::{Role, Visibility};

/// Whether nothing on the actor can refuse or defer an effect.
#[inline(always)]
pub(super) fn is_open(actor: &Actor, visibility: Visibility) -> bool {
    let is_foreseen = || actor.role == Role::Predicted && visibility != Visibility::Server;
    (actor.role.is_authority() || is_foreseen()) && !actor.is_leaving && !actor.hints.immunities
}
