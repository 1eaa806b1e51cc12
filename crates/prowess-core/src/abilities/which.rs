use super::activate::{ActivationMode, activate};
use super::{AbilityRef, Reason, Refusal};
use crate::events::EventKind;
use crate::ids::{AbilityHandle, AbilityId, Serial};
use crate::sim::{Sim, Slot};
use crate::tags::HasTags;
use crate::{Content, Error, Tag, Target};

/// Picks among an actor's abilities. A handle, an id and a tag each convert into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Which {
    /// One grant.
    Handle(AbilityHandle),
    /// The grants of one definition.
    Id(AbilityId),
    /// The abilities that have this tag, or a descendant of it.
    Tag(Tag),
}

impl From<AbilityHandle> for Which {
    fn from(handle: AbilityHandle) -> Self {
        Self::Handle(handle)
    }
}

impl From<AbilityId> for Which {
    fn from(ability: AbilityId) -> Self {
        Self::Id(ability)
    }
}

impl From<Tag> for Which {
    fn from(tag: Tag) -> Self {
        Self::Tag(tag)
    }
}

impl Which {
    pub(crate) fn checked(self, content: &Content) -> Result<Self, Error> {
        match self {
            Self::Handle(_) => Ok(self),
            Self::Id(id) => content.check(id).and(Ok(self)),
            Self::Tag(tag) => content.check(tag).and(Ok(self)),
        }
    }

    pub(crate) fn picks(self, ability: AbilityRef<'_>) -> bool {
        match self {
            Self::Handle(handle) => handle == ability.handle(),
            Self::Id(id) => id == ability.id(),
            Self::Tag(tag) => ability.tags().has(tag),
        }
    }
}

/// Starts the first picked ability that will, or else gives the first refusal.
pub(crate) fn activate_any(
    sim: &mut Sim<'_>,
    slot: Slot,
    which: Which,
    mode: ActivationMode,
    targets: Option<&[Target]>,
) -> Result<AbilityHandle, Refusal> {
    let (mut cursor, mut first_refusal) = (Serial::default(), None);
    while let Some(grant) = sim.state(slot).abilities.next_grant(&mut cursor) {
        let ability = AbilityRef { owner: sim.view().at(slot), grant: &grant };
        if which.picks(ability) && !grant.is_leaving {
            let handle = ability.handle();
            match activate(sim, slot, grant.serial, mode, targets.into()) {
                Ok(()) => return Ok(handle),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
    }
    let refusal = first_refusal.unwrap_or(Refusal::new(sim.content, Reason::NotGranted));
    if let (None, Which::Id(ability)) = (first_refusal, which) {
        sim.emit(slot, EventKind::AbilityRefused { ability, refusal });
    }
    Err(refusal)
}
