//! Input, which takes the same calls on every machine.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::RangeBounds;

use bevy::prelude::Entity;
use prowess::{ActorId, GameState, Input, Vec3};

use super::Simulation;
use crate::ProwessError;

/// For each actor, the newest value of each kind of steady input. `None` is the aim.
pub(super) type Latest = BTreeMap<ActorId, Vec<(Option<TypeId>, Input)>>;

/// # Input
impl Simulation {
    /// Queues input for the next tick, however many frames away that is. It runs exactly once.
    pub fn submit(&mut self, entity: Entity, input: Input) -> Result<(), ProwessError> {
        self.submit_to(self.require(entity)?, input)
    }

    pub(crate) fn submit_to(&mut self, actor: ActorId, input: Input) -> Result<(), ProwessError> {
        self.submit_latest(actor..=actor);
        self.pass_on(actor, input)
    }

    /// Sets [registered input](prowess::Registry::input), such as a stick's position. Call it every
    /// frame if you like: only the newest value goes to the next tick.
    ///
    /// It is dropped if the actor is gone by then, or is not this client's.
    pub fn set_input<T: GameState>(
        &mut self,
        entity: Entity,
        value: &T,
    ) -> Result<(), ProwessError> {
        self.set_latest(entity, Some(TypeId::of::<T>()), Input::typed(self.content(), value)?)
    }

    /// Like [`set_input`](Self::set_input), for the direction that the actor aims in.
    pub fn set_aim(&mut self, entity: Entity, direction: Vec3) -> Result<(), ProwessError> {
        self.set_latest(entity, None, Input::Aim(direction))
    }

    fn set_latest(
        &mut self,
        entity: Entity,
        kind: Option<TypeId>,
        input: Input,
    ) -> Result<(), ProwessError> {
        input.validate(self.content())?;
        let actor = self.actor(entity)?.id();
        let inputs = self.latest.entry(actor).or_default();
        inputs.retain(|(other, _)| *other != kind);
        inputs.push((kind, input));
        Ok(())
    }

    pub(super) fn submit_latest(&mut self, actors: impl RangeBounds<ActorId> + Clone) {
        while let Some((actor, inputs)) =
            { self.latest.extract_if(actors.clone(), |_, _| true).next() }
        {
            for (_, input) in inputs {
                let _may_be_gone = self.pass_on(actor, input);
            }
        }
    }

    fn pass_on(&mut self, actor: ActorId, input: Input) -> Result<(), ProwessError> {
        #[cfg(feature = "net")]
        if let Some(client) = self.as_client_mut() {
            return Ok(client.submit(actor, input)?);
        }
        let world = self.world_mut().ok_or(ProwessError::NotAuthority)?;
        Ok(world.actor_mut(actor)?.submit(input)?)
    }
}
