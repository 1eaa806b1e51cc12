use glam::Vec3;

use super::{Attitude, Target};
use crate::{ActorMut, ActorRef, Error, Team};

/// # Place and team
impl ActorRef<'_> {
    /// Where the actor's avatar is, as the registered [`Space`](crate::Space) says.
    pub fn position(self) -> Option<Vec3> {
        let body = self.view.actor(self.avatar()?).ok()?;
        self.view.seen_place(body.id()).or_else(|| self.view.space().position(body))
    }

    /// What [`set_position`](ActorMut::set_position) stored, for a [`Space`](crate::Space) to fall back on.
    pub fn stored_position(self) -> Option<Vec3> {
        self.state().extras.position
    }

    /// Whether searches, auras, projectiles and input can pick it. A body is not targetable if its
    /// owner is not, and the other way round.
    pub fn is_targetable(self) -> bool {
        let body = self.avatar().and_then(|body| self.view.actor(body).ok()).unwrap_or(self);
        [body, self.owner_or_self()].iter().all(|actor| !actor.state().extras.is_untargetable)
    }

    /// The actor's team or, for an avatar with none, its owner's.
    pub fn team(self) -> Option<Team> {
        self.state().extras.team.or_else(|| self.owner_or_self().state().extras.team)
    }

    /// How the actor stands towards `other`, as the registered [`Space`](crate::Space) says.
    pub fn attitude_to(self, other: ActorRef<'_>) -> Attitude {
        self.view.space().attitude(self, other)
    }
}

/// # Place and team
impl ActorMut<'_> {
    /// Places this body for the default [`Space`](crate::Space), or takes it out.
    pub fn set_position(&mut self, position: impl Into<Option<Vec3>>) -> Result<(), Error> {
        let position = position.into();
        position.iter().try_for_each(|&point| Target::Point(point).validate())?;
        self.command(|sim, slot| sim.rt.actors.set_position(slot, position))
    }

    /// Sets its aim at once, as [`Input::Aim`](crate::Input::Aim) would on the next tick.
    pub fn set_aim(&mut self, direction: Vec3) -> Result<(), Error> {
        Target::Direction(direction).validate()?;
        self.command(|sim, slot| {
            let aim = &mut sim.edit(slot).abilities.edit().input.aim;
            *aim = direction.try_normalize().or(*aim);
        })
    }

    /// With `false`, searches, auras and projectiles pass the actor by, and input cannot aim at it.
    pub fn set_targetable(&mut self, is_targetable: bool) -> Result<(), Error> {
        self.command(|sim, slot| sim.edit(slot).extras.edit().is_untargetable = !is_targetable)
    }

    /// Puts the actor in a team, or in none.
    pub fn set_team(&mut self, team: impl Into<Option<Team>>) -> Result<(), Error> {
        self.command(|sim, slot| sim.edit(slot).extras.edit().team = team.into())
    }
}
