//! The global registry: abilities and effects for every actor that has joined it.

use serde::{Deserialize, Serialize};

use super::receipt::Grantor;
use crate::effects::{OnRevoke, Spec};
use crate::ids::{AbilityId, EffectId, GlobalHandle, Serial};
use crate::sim::{Sim, Slot};
use crate::{ActorMut, Content, Error, Role};

/// Something that every member of the global registry gets. Ids convert into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Global {
    /// An ability, at level 1.
    Ability(AbilityId),
    /// An effect, at level 1.
    Effect(EffectId),
}

impl From<AbilityId> for Global {
    fn from(ability: AbilityId) -> Self {
        Self::Ability(ability)
    }
}

impl From<EffectId> for Global {
    fn from(effect: EffectId) -> Self {
        Self::Effect(effect)
    }
}

impl Global {
    fn validate(self, content: &Content) -> Result<(), Error> {
        match self {
            Self::Ability(ability) => content.check(ability),
            Self::Effect(effect) => content.check(effect),
        }
    }

    fn give(self, sim: &mut Sim<'_>, slot: Slot, serial: Serial) {
        let grantor = Grantor::Global(serial);
        match self {
            Self::Ability(ability) => grantor.grant(sim, slot, ability.into(), OnRevoke::Cancel),
            Self::Effect(effect) => grantor.apply(sim, slot, &Spec::new(effect)),
        }
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Globals {
    pub(super) entries: Vec<(Serial, Global)>,
    pub(super) last: Serial,
}

impl Globals {
    pub(crate) fn is_valid(&self, content: &Content) -> bool {
        self.last.is_valid()
            && self.entries.iter().all(|(_, entry)| entry.validate(content).is_ok())
    }
}

fn each_entry(sim: &mut Sim<'_>, mut visit: impl FnMut(&mut Sim<'_>, Serial, Global)) {
    let newest = sim.rt.shared.globals.last;
    let mut cursor = Serial::default();
    while let Some(&(serial, entry)) = sim
        .rt
        .shared
        .globals
        .entries
        .iter()
        .find(|(serial, _)| cursor < *serial && *serial <= newest)
    {
        cursor = serial;
        visit(sim, serial, entry);
    }
}

pub(crate) fn join(sim: &mut Sim<'_>, slot: Slot) {
    if !std::mem::replace(&mut sim.edit(slot).extras.edit().is_global, true) {
        each_entry(sim, |sim, serial, entry| entry.give(sim, slot, serial));
    }
}

/// # The global registry
impl Sim<'_> {
    /// Gives an ability or an effect to every actor that has [joined](ActorMut::join_global), and
    /// to each that joins later. Adding the same one again changes nothing.
    pub fn add_global(&mut self, entry: impl Into<Global>) -> Result<GlobalHandle, Error> {
        let entry = entry.into();
        entry.validate(self.content)?;
        let Globals { entries, last } = &mut self.rt.shared.globals;
        if let Some(&(serial, _)) = entries.iter().find(|(_, known)| *known == entry) {
            return Ok(GlobalHandle(serial));
        }
        let serial = last.advance();
        entries.push((serial, entry));
        self.each_member(|sim, slot| entry.give(sim, slot, serial));
        Ok(GlobalHandle(serial))
    }

    /// Takes an entry back from every actor that got it.
    pub fn remove_global(&mut self, GlobalHandle(serial): GlobalHandle) -> Result<(), Error> {
        let entries = &mut self.rt.shared.globals.entries;
        entries.remove(
            entries.iter().position(|(known, _)| *known == serial).ok_or(Error::StaleHandle)?,
        );
        self.each_member(|sim, slot| Grantor::Global(serial).revoke(sim, slot, |_| true));
        Ok(())
    }

    fn each_member(&mut self, mut visit: impl FnMut(&mut Self, Slot)) {
        let mut members = std::mem::take(&mut self.rt.scratch.order);
        self.rt.actors.sort_into(&mut members);
        members.retain(|&(_, slot)| {
            self.state(slot).extras.is_global && self.role(slot) != Role::Replica
        });
        for &(id, slot) in &members {
            if self.rt.actors.holds(slot, id) {
                self.settled(|sim| visit(sim, slot));
            }
        }
        self.rt.scratch.order = members;
    }
}

/// # The global registry
impl ActorMut<'_> {
    /// Makes the actor get all that [`Sim::add_global`] gives. Binding a separate avatar does too.
    pub fn join_global(&mut self) -> Result<(), Error> {
        self.command(join)
    }

    /// Takes back all that the actor got from the global registry, and gives it no more.
    pub fn leave_global(&mut self) -> Result<(), Error> {
        self.command(|sim, slot| {
            sim.edit(slot).extras.edit().is_global = false;
            each_entry(sim, |sim, serial, _| Grantor::Global(serial).revoke(sim, slot, |_| true));
        })
    }
}
