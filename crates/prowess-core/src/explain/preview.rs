//! Trying a command on a copy of the world.

use super::{Attempt, HitRecord};
use crate::abilities::activate_any;
use crate::sim::{Sim, step};
use crate::world::restore;
use crate::{
    ActorId, ActorRef, Applied, AttributeId, Error, Events, Role, Spec, Target, Time, View, Which,
};

/// What a command would lead to, with all its reactions and follow-ups.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview<T> {
    /// What the command would return.
    pub outcome: T,
    /// The attributes whose current values would differ afterwards, by actor and attribute.
    /// An actor that would be spawned or despawned has none, and shows in `events`.
    pub differences: Vec<Difference>,
    /// The amounts that would go through meta attributes, in the order in which they would land.
    pub hits: Vec<HitRecord>,
    /// The events and faults that it would cause. The world itself reports none of them.
    pub events: Events,
    /// Whether it would draw random numbers. The preview then shows the very next draws, which an
    /// interface may want to keep from the player.
    pub is_random: bool,
}

/// How one attribute would change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Whose attribute it is.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: AttributeId,
    /// The current value now.
    pub old: f64,
    /// The current value afterwards.
    pub new: f64,
}

impl<T> Preview<T> {
    /// How far an attribute's current value would move.
    pub fn change(&self, actor: ActorId, attribute: AttributeId) -> f64 {
        let mut all = self.differences.iter();
        let found = all.find(|own| (own.actor, own.attribute) == (actor, attribute));
        found.map_or(0.0, |own| own.new - own.old)
    }
}

/// # Explaining
impl View<'_> {
    /// Runs `commands` on a copy of the world, and tells what came of them. Copying takes time in
    /// proportion to the number of actors.
    ///
    /// On a client, the copy decides for every actor from what the client knows of it, so the result
    /// is an estimate.
    pub fn preview<T>(self, commands: impl FnOnce(&mut Sim<'_>) -> T) -> Preview<T> {
        let decide = |role: Role| if role.is_authority() { role } else { Role::Local };
        let mut rt = restore::copy(self, decide);
        (rt.now, rt.origin, rt.hit_log) = (self.rt.now, self.rt.origin, Some(Vec::new()));
        let outcome = commands(&mut Sim { content: self.content, rt: &mut rt });
        let (copy, mut differences, mut is_random) = (View { rt: &rt, ..self }, Vec::new(), false);
        for before in self.actors_and_world() {
            let Ok(after) = copy.actor(before.id()) else { continue };
            is_random |= before.state().random != after.state().random;
            differences.extend(before.attributes().filter_map(|(attribute, old)| {
                let new = after.attribute(attribute).filter(|&new| new != old)?;
                Some(Difference { actor: before.id(), attribute, old, new })
            }));
        }
        let hits = rt.hit_log.unwrap_or_default();
        Preview { outcome, differences, hits, events: rt.events, is_random }
    }
}

/// # Explaining
impl ActorRef<'_> {
    /// What [applying](crate::ActorMut::apply) `spec` to this actor would do. See [`View::preview`].
    pub fn preview(self, spec: &Spec) -> Preview<Result<Applied, Error>> {
        self.view.preview(|sim| sim.actor_mut(self.id())?.apply(spec))
    }

    /// What starting an ability would do. See [`View::preview`].
    ///
    /// The copy then ticks on, with no new input, until the ability has ended or `follow_for` has
    /// passed. The preview includes all else that happens in those ticks.
    pub fn preview_ability(
        self,
        which: impl Into<Which>,
        attempt: Attempt<'_>,
        follow_for: Time,
    ) -> Preview<Result<(), Error>> {
        let (id, which, end) = (self.id(), which.into(), self.view.now() + follow_for);
        self.view.preview(|sim| {
            Target::validate_all(attempt.targets.into_iter().flatten(), self.view.content)?;
            which.checked(self.view.content)?;
            let handle = sim.actor_mut(id)?.command(|sim, slot| {
                activate_any(sim, slot, which, attempt.mode(), attempt.targets)
            })??;
            while sim.rt.now < end && sim.actor(id).is_ok_and(|actor| actor.is_active(handle)) {
                step::step(sim, |_| ());
            }
            Ok(())
        })
    }
}
