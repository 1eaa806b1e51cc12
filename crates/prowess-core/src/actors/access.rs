use std::fmt;

use super::{ActorState, Role, Slot};
use crate::{ActorId, Content, Error, Sim, View};

/// One actor, to read.
#[derive(Clone, Copy)]
pub struct ActorRef<'w> {
    pub(crate) view: View<'w>,
    pub(crate) slot: Slot,
}

impl<'w> ActorRef<'w> {
    /// The actor's id.
    #[inline]
    pub fn id(self) -> ActorId {
        self.state().id
    }

    /// What this machine does with the actor.
    #[inline]
    pub fn role(self) -> Role {
        self.view.rt.actors[self.slot].role
    }

    /// The rest of the world, to read.
    #[doc(alias = "view")]
    pub fn world(self) -> View<'w> {
        self.view
    }

    #[inline]
    pub(crate) fn state(self) -> &'w ActorState {
        &self.view.rt.actors[self.slot].state
    }
}

/// Shows the actor's whole state.
impl fmt::Debug for ActorRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state().fmt(f)
    }
}

/// One actor, to command.
///
/// A method returns once all its consequences have settled. Inside a registered step, hook or cost
/// the method's own work is done at once, and its consequences settle when that rule returns.
pub struct ActorMut<'w> {
    sim: Sim<'w>,
    slot: Slot,
    id: ActorId,
}
brief_debug!(ActorMut<'_>, |it| id: it.id);

impl<'w> ActorMut<'w> {
    #[inline]
    pub(crate) fn new(sim: Sim<'w>, slot: Slot) -> Self {
        Self { id: sim.id(slot), sim, slot }
    }

    /// The actor's id.
    pub fn id(&self) -> ActorId {
        self.id
    }

    /// The definitions that the world runs on.
    pub fn content(&self) -> &'w Content {
        self.sim.content
    }

    /// The actor, to read. It fails if an earlier command led to its despawning.
    #[inline]
    pub fn read(&self) -> Result<ActorRef<'_>, Error> {
        self.check_alive()?;
        Ok(self.sim.view().at(self.slot))
    }

    /// The rest of the world, to command.
    #[doc(alias = "sim")]
    pub fn world(&mut self) -> &mut Sim<'w> {
        &mut self.sim
    }

    /// A random number from 0 up to 1, from the actor's own streams.
    ///
    /// Inside its predicted abilities and [`Sim::for_each`], its client draws the same number.
    pub fn random(&mut self) -> Result<f64, Error> {
        self.command(|sim, slot| sim.draw(slot))
    }

    #[inline]
    fn check_alive(&self) -> Result<(), Error> {
        let is_alive = self.sim.rt.actors.holds(self.slot, self.id);
        if is_alive { Ok(()) } else { Err(Error::NoSuchActor(self.id)) }
    }

    /// For a change that may be asked of a replica, or that causes nothing.
    #[inline]
    pub(crate) fn parts(&mut self) -> Result<(&mut Sim<'w>, Slot), Error> {
        self.check_alive()?;
        Ok((&mut self.sim, self.slot))
    }

    /// Makes a change, then settles its consequences.
    #[inline]
    pub(crate) fn command<T>(
        &mut self,
        change: impl FnOnce(&mut Sim<'w>, Slot) -> T,
    ) -> Result<T, Error> {
        let (sim, slot) = self.parts()?;
        if sim.role(slot) == Role::Replica {
            return Err(Error::Replica(sim.id(slot)));
        }
        Ok(sim.settled(|sim| change(sim, slot)))
    }
}
