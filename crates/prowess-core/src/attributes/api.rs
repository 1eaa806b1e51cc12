use super::update::store;
use super::{Change, Op, execute, grant_sets, recompute_stale, revoke_sets};
use crate::error::finite;
use crate::ids::{AttributeId, AttributeSetId};
use crate::{ActorMut, ActorRef, Content, Error};

/// # Attributes
impl ActorRef<'_> {
    /// The current value: the base with all modifiers applied. `None` if the actor lacks it.
    #[inline]
    pub fn attribute(self, attribute: AttributeId) -> Option<f64> {
        self.state().attributes.get(attribute).map(|value| value.current)
    }

    /// The value without lasting modifiers. `None` if the actor lacks it.
    pub fn base(self, attribute: AttributeId) -> Option<f64> {
        self.state().attributes.get(attribute).map(|value| value.base)
    }

    /// Each of the actor's attributes, with its current value.
    #[inline]
    pub fn attributes(self) -> impl Iterator<Item = (AttributeId, f64)> {
        self.state().attributes.values.iter().map(|value| (value.id, value.current))
    }
}

pub(crate) fn check_writable(
    content: &Content,
    attribute: AttributeId,
    value: f64,
) -> Result<(), Error> {
    content.check(attribute)?;
    finite(value)?;
    let is_derived = content.attributes[attribute].is_derived;
    if is_derived { Err(Error::DerivedAttribute(attribute)) } else { Ok(()) }
}

/// # Attributes
impl ActorMut<'_> {
    /// Gives the actor a set of attributes. Grants are counted, and a repeat keeps the values.
    pub fn grant_attributes(&mut self, set: AttributeSetId) -> Result<(), Error> {
        self.grant_attributes_with(&[set], &[])
    }

    /// Grants several sets together, starting new attributes at `bases` instead of their own.
    pub fn grant_attributes_with(
        &mut self,
        sets: &[AttributeSetId],
        bases: &[(AttributeId, f64)],
    ) -> Result<(), Error> {
        let content = self.content();
        sets.iter().try_for_each(|&set| content.check(set))?;
        for &(attribute, base) in bases {
            check_writable(content, attribute, base)?;
            if !sets.iter().any(|&set| content.attribute_sets[set].attributes.contains(&attribute))
            {
                return Err(Error::MissingAttribute(attribute));
            }
        }
        self.command(|sim, slot| grant_sets(sim, slot, sets, bases))
    }

    /// Takes back one grant of a set, and returns whether there was one. Modifiers on its
    /// attributes lie idle until it is granted again.
    pub fn revoke_attributes(&mut self, set: AttributeSetId) -> Result<bool, Error> {
        self.content().check(set)?;
        self.command(|sim, slot| revoke_sets(sim, slot, &[set]))
    }

    /// Sets a base within its clamps, without running the hooks for executions.
    pub fn set_base(&mut self, attribute: AttributeId, base: f64) -> Result<(), Error> {
        check_writable(self.content(), attribute, base)?;
        self.command(|sim, slot| {
            let at = sim.state(slot).attributes.position(attribute);
            let at = at.or(Err(Error::MissingAttribute(attribute)))?;
            let def = &sim.content.attributes[attribute];
            sim.edit(slot).attributes.restore_bonuses(attribute, def);
            store(sim, slot, at, def, base, None);
            recompute_stale(sim);
            Ok(())
        })?
    }

    /// Changes it as an instant effect's modifier would, and returns how far its base moved or, for
    /// a resource, its current value.
    pub fn modify(&mut self, attribute: AttributeId, op: Op, value: f64) -> Result<f64, Error> {
        check_writable(self.content(), attribute, value)?;
        self.read()?.base(attribute).ok_or(Error::MissingAttribute(attribute))?;
        let change = Change { attribute, op, value, spec: None };
        self.command(|sim, slot| execute(sim, slot, &change).unwrap_or(0.0))
    }
}
