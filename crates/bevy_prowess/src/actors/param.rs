use std::ops::{Deref, DerefMut};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use prowess::{
    AbilityHandle, AbilityId, AbilitySetId, Applied, AttributeId, EffectId, Input, SetHandle, Spec,
    Tag, Target,
};

use crate::{Lookup, ProwessError, Simulation};

/// Reads and commands actors by their entities, with names or ids.
///
/// It dereferences to the [`Simulation`], whose [`actor`](Simulation::actor) and
/// [`actor_mut`](Simulation::actor_mut) give the whole API. A system that takes it is skipped while
/// there is no simulation. One that only reads can take `Res<Simulation>`, and run beside others.
#[derive(SystemParam, Debug)]
pub struct Actors<'w> {
    simulation: If<ResMut<'w, Simulation>>,
}

/// # Reading
impl Actors<'_> {
    /// An attribute's current value.
    pub fn attribute<'a>(
        &self,
        entity: Entity,
        attribute: impl Into<Lookup<'a, AttributeId>>,
    ) -> Result<f64, ProwessError> {
        let attribute = attribute.into().find(self.content())?;
        let value = self.actor(entity)?.attribute(attribute);
        Ok(value.ok_or(prowess::Error::MissingAttribute(attribute))?)
    }

    /// Whether the actor holds a tag or one of its descendants.
    pub fn has_tag<'a>(
        &self,
        entity: Entity,
        tag: impl Into<Lookup<'a, Tag>>,
    ) -> Result<bool, ProwessError> {
        Ok(self.actor(entity)?.has_tag(tag.into().find(self.content())?))
    }
}

/// # Commands
///
/// These act at once, and a client is refused them.
impl Actors<'_> {
    /// Grants an ability.
    pub fn grant<'a>(
        &mut self,
        entity: Entity,
        ability: impl Into<Lookup<'a, AbilityId>>,
    ) -> Result<AbilityHandle, ProwessError> {
        let ability = ability.into().find(self.content())?;
        Ok(self.actor_mut(entity)?.grant(ability)?)
    }

    /// Grants an ability set.
    pub fn grant_set<'a>(
        &mut self,
        entity: Entity,
        set: impl Into<Lookup<'a, AbilitySetId>>,
    ) -> Result<SetHandle, ProwessError> {
        let set = set.into().find(self.content())?;
        Ok(self.actor_mut(entity)?.grant_set(set)?)
    }

    /// Starts an ability, aimed at `target` or else at the actor's chosen targets.
    pub fn activate<'a>(
        &mut self,
        entity: Entity,
        ability: impl Into<Lookup<'a, AbilityId>>,
        target: impl Into<Option<Entity>>,
    ) -> Result<AbilityHandle, ProwessError> {
        let ability = ability.into().find(self.content())?;
        Ok(match self.target(target.into())? {
            Some(target) => self.actor_mut(entity)?.activate_on(ability, &[target])?,
            None => self.actor_mut(entity)?.activate(ability)?,
        })
    }

    /// Applies an effect to `target`. For a level or values of your own, apply a [`Spec`] through
    /// [`actor_mut`](Simulation::actor_mut).
    #[inline]
    pub fn apply<'a>(
        &mut self,
        target: Entity,
        effect: impl Into<Lookup<'a, EffectId>>,
        source: impl Into<Option<Entity>>,
    ) -> Result<Applied, ProwessError> {
        let mut spec = Spec::new(effect.into().find(self.content())?);
        if let Some(source) = source.into() {
            spec = spec.with_source(self.require(source)?);
        }
        Ok(self.actor_mut(target)?.apply(&spec)?)
    }
}

/// # Input
///
/// These wait for the next tick, and are the same offline, on a host and on a client.
impl Actors<'_> {
    /// Presses the button that an input tag names.
    pub fn press<'a>(
        &mut self,
        entity: Entity,
        input: impl Into<Lookup<'a, Tag>>,
    ) -> Result<(), ProwessError> {
        let input = Input::Press(input.into().find(self.content())?);
        self.submit(entity, input)
    }

    /// Releases the button that an input tag names.
    pub fn release<'a>(
        &mut self,
        entity: Entity,
        input: impl Into<Lookup<'a, Tag>>,
    ) -> Result<(), ProwessError> {
        let input = Input::Release(input.into().find(self.content())?);
        self.submit(entity, input)
    }

    /// Asks to [`activate`](Self::activate) an ability. A refusal comes as an
    /// [`AbilityRefused`](crate::events::AbilityRefused).
    pub fn request<'a>(
        &mut self,
        entity: Entity,
        ability: impl Into<Lookup<'a, AbilityId>>,
        target: impl Into<Option<Entity>>,
    ) -> Result<(), ProwessError> {
        let ability = ability.into().find(self.content())?;
        let input = Input::Activate(ability, self.target(target.into())?);
        self.submit(entity, input)
    }

    /// Chooses the target that abilities start aimed at, until another is chosen.
    pub fn choose(
        &mut self,
        entity: Entity,
        target: impl Into<Option<Entity>>,
    ) -> Result<(), ProwessError> {
        let input = Input::Choose(self.target(target.into())?);
        self.submit(entity, input)
    }

    fn target(&self, entity: Option<Entity>) -> Result<Option<Target>, ProwessError> {
        entity.map(|entity| Ok(self.require(entity)?.into())).transpose()
    }
}

impl Deref for Actors<'_> {
    type Target = Simulation;

    #[inline]
    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Actors<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
