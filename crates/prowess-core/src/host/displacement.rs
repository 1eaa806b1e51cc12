//! Leaving a body's dashes, pushes and pulls to the host's own movement.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::HostKey;
use crate::sim::{Sim, Slot};
use crate::{ActorMut, ActorRef, Error, Hit};

/// What motions have asked for, and the space's own attempt at it, which stands in meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Request {
    by: Vec3,
    from: Option<Vec3>,
    to: Option<Vec3>,
}

pub(crate) fn has_body_that_moves_itself(actor: ActorRef<'_>) -> bool {
    actor.avatar().and_then(|body| actor.view.actor(body).ok()).is_some_and(ActorRef::moves_itself)
}

/// Carries out one tick of the actor's motion, and gives the scenery that ends it.
pub(crate) fn displace(sim: &mut Sim<'_>, slot: Slot, by: Vec3) -> Result<Option<Hit>, Error> {
    let body = sim.view().at(slot).avatar().and_then(|body| sim.actor(body).ok());
    let asked = body.and_then(|body| {
        let earlier = body.host_state::<Option<Request>>(HostKey::DISPLACEMENT)?;
        Some((body.id(), body.stored_position(), earlier))
    });
    let wall = sim.ask_space(slot, |space, actor| space.displace(actor, by))?;
    let Some((body, from, earlier)) = asked else { return Ok(wall) };
    let to = sim.actor(body)?.stored_position();
    let request = match earlier.filter(|earlier| earlier.to == from) {
        Some(earlier) => Request { by: earlier.by + by, to, ..earlier },
        None => Request { by, from, to },
    };
    sim.actor_mut(body)?.set_host_state(HostKey::DISPLACEMENT, Some(&Some(request))).and(Ok(None))
}

/// # A host's state
impl ActorRef<'_> {
    /// What [`set_moves_itself`](ActorMut::set_moves_itself) has said.
    pub fn moves_itself(self) -> bool {
        self.host_state::<Option<Request>>(HostKey::DISPLACEMENT).is_some()
    }
}

/// # A host's state
impl ActorMut<'_> {
    /// With `true`, the [host](crate::host) carries out this body's dashes, pushes and pulls, from
    /// [`take_displacement`](Self::take_displacement). Scenery then ends no motion until the host
    /// [stops](Self::stop_motion) it, so that the body can slide along walls. A motion
    /// ends a tick later than it otherwise would, once the host has made its last move.
    pub fn set_moves_itself(&mut self, moves_itself: bool) -> Result<(), Error> {
        self.set_host_state(HostKey::DISPLACEMENT, moves_itself.then_some(&None::<Request>))
    }

    /// How far motions have asked a body that [moves itself](Self::set_moves_itself) to go.
    ///
    /// Within the tick, rules saw it where the [`Space`](crate::Space) had put it. This takes that back,
    /// unless it has been teleported since.
    pub fn take_displacement(&mut self) -> Result<Vec3, Error> {
        let (place, asked) =
            (self.read()?.stored_position(), self.read()?.host_state(HostKey::DISPLACEMENT));
        let Some(Request { by, from, to }) = asked.flatten() else { return Ok(Vec3::ZERO) };
        self.set_moves_itself(true)?;
        if place == to { self.set_position(from).and(Ok(by)) } else { Ok(Vec3::ZERO) }
    }
}
