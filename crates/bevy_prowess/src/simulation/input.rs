//! Input, which takes the same calls on every machine.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::RangeBounds;

use bevy::prelude::Entity;
use prowess::{ActorId, GameState, Input, Vec3};

use super::{NetMode, Simulation, Turn};
use crate::ProwessError;

/// For each actor, the newest value of each kind of continuous input. `None` is the aim.
pub(super) type Latest = BTreeMap<ActorId, Vec<(Option<TypeId>, Input)>>;

/// # Input
impl Simulation {
    /// Queues input for the next tick, however many frames away that is. It runs exactly once.
    pub fn submit(&mut self, entity: Entity, input: Input) -> Result<(), ProwessError> {
        self.submit_to(self.require(entity)?, input)
    }

    pub(crate) fn submit_to(&mut self, actor: ActorId, input: Input) -> Result<(), ProwessError> {
        // It was given when the tick first ran.
        if self.turn == Turn::Replay {
            return Ok(());
        }
        self.submit_latest(actor..=actor);
        self.mode.submit(actor, input)
    }

    /// Sets input of a type that is registered with [the app](crate::PredictAppExt::predict_input) or
    /// [the content](prowess::Registry::input), such as a stick's position. Call it every
    /// frame if you like: only the newest value goes to the next tick.
    ///
    /// It is dropped if the actor is gone by then, or is not this client's.
    pub fn set_input<T: GameState>(
        &mut self,
        entity: Entity,
        value: &T,
    ) -> Result<(), ProwessError> {
        let input = match self.registered.inputs.iter().find(|(kind, _)| *kind == TypeId::of::<T>())
        {
            Some(&(_, key)) => Input::host(self.world().view(), key, value)?,
            None => Input::typed(self.content(), value)?,
        };
        self.set_latest(entity, Some(TypeId::of::<T>()), input)
    }

    /// Like [`set_input`](Self::set_input), for the direction that the actor aims in.
    pub fn set_aim(&mut self, entity: Entity, direction: Vec3) -> Result<(), ProwessError> {
        self.set_latest(entity, None, Input::Aim(direction))
    }

    /// Says whether the button that an input tag names is down. Call it every frame: it is pressed or
    /// released when that changes. What a client cannot send yet is tried again on the next call.
    ///
    /// Like an `InputMap`, it is not for a host that rolls input back itself.
    pub fn set_held(
        &mut self,
        entity: Entity,
        input: &str,
        is_down: bool,
    ) -> Result<(), ProwessError> {
        let (actor, tag) = (self.require(entity)?, self.content().tag(input)?);
        let was_down =
            self.entities.held.get(&entity).is_some_and(|all| all.iter().any(|it| it == input));
        let change = if is_down { Input::Press(tag) } else { Input::Release(tag) };
        if is_down != was_down && self.turn != Turn::Replay && self.submit_to(actor, change).is_ok()
        {
            let held = self.entities.held.entry(entity).or_default();
            held.retain(|it| it != input);
            held.extend(is_down.then(|| input.into()));
        }
        Ok(())
    }

    fn set_latest(
        &mut self,
        entity: Entity,
        kind: Option<TypeId>,
        input: Input,
    ) -> Result<(), ProwessError> {
        input.validate(self.content())?;
        let actor = self.require(entity)?;
        // A loopback's server has actors that have yet to reach its client.
        let is_on_server = self.mode.authority().is_some_and(|world| world.actor(actor).is_ok());
        if self.turn == Turn::Replay || !is_on_server && self.actor(entity).is_err() {
            return Ok(());
        }
        let inputs = self.latest.entry(actor).or_default();
        inputs.retain(|(other, _)| *other != kind);
        inputs.push((kind, input));
        Ok(())
    }

    pub(super) fn submit_latest(&mut self, actors: impl RangeBounds<ActorId>) {
        let submitted = self.latest.extract_if(actors, |&actor, inputs| {
            inputs.retain(|(_, input)| {
                self.mode.submit(actor, input.clone()).is_err_and(|it| self.mode.is_retryable(it))
            });
            inputs.is_empty()
        });
        submitted.for_each(drop);
    }
}

impl NetMode {
    fn submit(&mut self, actor: ActorId, input: Input) -> Result<(), ProwessError> {
        #[cfg(feature = "net")]
        match self {
            Self::Client(client) => return Ok(client.submit(actor, input)?),
            Self::Loopback(both) if both.is_client_controlled(actor) => {
                return Ok(both.client.submit(actor, input)?);
            }
            _ => {}
        }
        let world = self.authority().ok_or(ProwessError::NotAuthority)?;
        Ok(world.actor_mut(actor)?.submit(input)?)
    }

    /// Whether input that was refused with `error` is worth keeping.
    fn is_retryable(&self, error: ProwessError) -> bool {
        #[cfg(feature = "net")]
        use prowess_net::SubmitError::{Backlog, NotControlled};
        match error {
            #[cfg(feature = "net")]
            ProwessError::Submit(Backlog) => true,
            #[cfg(feature = "net")]
            ProwessError::Submit(NotControlled(_)) => matches!(self, Self::Loopback(_)),
            _ => false,
        }
    }
}
