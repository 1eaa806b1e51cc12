//! Giving an actor an ability, and taking it back.

use super::activate::{ActivationMode, Aim, activate};
use super::def::Trigger;
use super::state::Granted;
use super::{Activation, Ending, end_where, start_passives};
use crate::events::EventKind;
use crate::ids::{AbilityHandle, AbilityId, ObjectId, Serial};
use crate::sim::{Sim, Slot};
use crate::tags::{HasTags, Tag};

table! {
    /// An ability to grant, with its level, input and source. An [`AbilityId`] converts into one.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[must_use]
    pub struct Grant {
        /// The grant's level. The default is 1.
        pub(crate) level: f64 [default = 1.0];
        /// The input tag that starts it.
        pub(crate) input: Option<Tag>;
        /// The ability to grant.
        pub(crate) ability: AbilityId [required];
    }
    derived {
        pub(crate) source_object: Option<ObjectId>,
    }
}

impl Grant {
    /// At level 1, with no input.
    pub fn new(ability: AbilityId) -> Self {
        Self { ability, level: 1.0, input: None, source_object: None }
    }

    /// Sets the level.
    pub fn with_level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Binds it to an input tag, which is matched exactly.
    pub fn with_input(self, input: Tag) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Names what it came from, such as a weapon. Its effects carry that in their context.
    pub fn with_source_object(self, object: ObjectId) -> Self {
        Self { source_object: Some(object), ..self }
    }
}

impl From<AbilityId> for Grant {
    fn from(ability: AbilityId) -> Self {
        Self::new(ability)
    }
}

/// Adds the grant, and starts nothing.
pub(super) fn add(sim: &mut Sim<'_>, slot: Slot, grant: Grant, owes_start: bool) -> Serial {
    let abilities = sim.edit(slot).abilities.edit();
    let serial = abilities.last_grant.advance();
    abilities.grants.push(Granted { owes_start, ..Granted::new(serial, grant) });
    super::note_interests(sim, slot);
    let handle = AbilityHandle { actor: sim.id(slot), serial };
    sim.emit(slot, EventKind::AbilityGranted { ability: grant.ability, handle });
    serial
}

pub(crate) fn grant(sim: &mut Sim<'_>, slot: Slot, grant: Grant) -> Serial {
    let def = &sim.content.abilities[grant.ability];
    let serial = add(sim, slot, grant, def.activation == Activation::Spawn);
    let tags = &sim.state(slot).tags;
    if def
        .triggers
        .iter()
        .any(|trigger| matches!(trigger, Trigger::TagPresent(tag) if tags.has(*tag)))
    {
        let _refusal_is_reported =
            activate(sim, slot, serial, ActivationMode::Triggered, Aim::Chosen);
    }
    if def.activation == Activation::Spawn {
        start_passives(sim, slot);
    }
    serial
}

/// Cancels the ability even if it is uncancellable. Returns whether there was such a grant.
pub(crate) fn revoke(sim: &mut Sim<'_>, slot: Slot, serial: Serial) -> bool {
    let existed = revoke_once_idle(sim, slot, serial);
    end_where(sim, slot, Ending::Cancelled, |run| run.key.grant == serial);
    existed
}

pub(crate) fn revoke_once_idle(sim: &mut Sim<'_>, slot: Slot, serial: Serial) -> bool {
    let Some(grant) = sim.edit(slot).abilities.edit().grant_mut(serial) else { return false };
    (grant.is_leaving, grant.owes_start) = (true, false);
    drop_if_leaving(sim, slot, serial);
    true
}

pub(super) fn drop_if_leaving(sim: &mut Sim<'_>, slot: Slot, serial: Serial) {
    let handle = AbilityHandle { actor: sim.id(slot), serial };
    let abilities = sim.edit(slot).abilities.edit();
    if let Some(&Granted { ability, is_leaving: true, .. }) = abilities.grant(serial)
        && abilities.runs.iter().all(|run| run.key.grant != serial)
    {
        abilities.grants.retain(|grant| grant.serial != serial);
        abilities.input.forget(serial);
        sim.emit(slot, EventKind::AbilityRevoked { ability, handle });
    }
}
