//! Trying a command on a copy of the world.

use std::collections::BTreeSet;

use super::{Attempt, HitRecord};
use crate::abilities::{Activation, Run, activate_any};
use crate::sim::{Sim, step};
use crate::world::restore;
use crate::{
    ActorId, ActorRef, Applied, AttributeId, Error, Events, Role, Spec, Target, Time, View, Which,
};

/// After this many partial copies, one of the whole world is the cheaper.
const MOST_ROUNDS: usize = 16;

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
        self.preview_on(self.actors_and_world().collect(), false, commands).0
    }

    /// Starts from `first` alone, and runs `commands` again with whoever they turned out to need.
    fn preview_from<T>(self, first: ActorId, commands: impl Fn(&mut Sim<'_>) -> T) -> Preview<T> {
        // A game's own rules may reach any actor, in ways that leave no trace.
        let rules = &self.content.rules;
        let can_track = !self.is_space_custom()
            && rules.systems.is_empty()
            && rules.states.len() == crate::host::STATE_KINDS;
        let mut copied = BTreeSet::from([first]);
        for _ in (0..MOST_ROUNDS).filter(|_| can_track) {
            let actors = copied.iter().filter_map(|&id| self.actor(id).ok());
            let (preview, Some(mut needed)) = self.preview_on(actors.collect(), true, &commands)
            else {
                break;
            };
            needed.retain(|&id| !copied.contains(&id) && self.actor(id).is_ok());
            if needed.is_empty() {
                return preview;
            }
            copied.extend(needed);
        }
        self.preview(commands)
    }

    /// Also gives the actors that the result depends on or would change, unless that is all of them.
    fn preview_on<T>(
        self,
        actors: Vec<ActorRef<'_>>,
        is_partial: bool,
        commands: impl FnOnce(&mut Sim<'_>) -> T,
    ) -> (Preview<T>, Option<Vec<ActorId>>) {
        let decide = |role: Role| if role.is_authority() { role } else { Role::Local };
        let mut rt = restore::copy(self, actors.iter().copied(), decide);
        (rt.now, rt.origin, rt.hit_log) = (self.rt.now, self.rt.origin, Some(Vec::new()));
        rt.actors.lookups = is_partial.then(Box::default);
        let outcome = commands(&mut Sim { content: self.content, rt: &mut rt });
        let mut asked = rt.actors.lookups.take().unwrap_or_default().take();
        // Auras act as ticks pass, on whatever has come their way.
        if rt.shared.clock.tick != self.tick() {
            let old_place = |id| self.rt.actors.state_of(id)?.extras.position;
            let states = rt.actors.all().map(|slot| &rt.actors[slot].state);
            let places = states
                .filter_map(|it| it.extras.position.filter(|&at| Some(at) != old_place(it.id)));
            let boxes = Vec::from_iter(places.map(|at| [at; 2]).chain(asked.boxes.iter().copied()));
            asked.actors.extend(crate::auras::holders_near(self, &boxes));
        }
        for corners in asked.boxes {
            self.rt.actors.for_each_in(corners, |id, _| asked.actors.push(id));
        }

        let (copy, mut differences, mut is_random) = (View { rt: &rt, ..self }, Vec::new(), false);
        for before in actors {
            let after = copy.actor(before.id()).ok();
            if after.is_none_or(|after| after.state() != before.state()) {
                asked
                    .actors
                    .extend(self.rt.actors[before.slot].followers.iter().map(|link| link.holder));
            }
            let Some(after) = after else { continue };
            is_random |= before.state().random != after.state().random;
            differences.extend(before.attributes().filter_map(|(attribute, old)| {
                let new = after.attribute(attribute).filter(|&new| new != old)?;
                Some(Difference { actor: before.id(), attribute, old, new })
            }));
        }
        let hits = rt.hit_log.unwrap_or_default();
        let preview = Preview { outcome, differences, hits, events: rt.events, is_random };
        (preview, (!asked.everyone).then_some(asked.actors))
    }
}

/// # Explaining
impl ActorRef<'_> {
    /// What [applying](crate::ActorMut::apply) `spec` to this actor would do. It is like
    /// [`View::preview`], but copies only the actors that it touches.
    pub fn preview(self, spec: &Spec) -> Preview<Result<Applied, Error>> {
        self.view.preview_from(self.id(), |sim| sim.actor_mut(self.id())?.apply(spec))
    }

    /// What starting an ability would do. It copies only the actors that it touches.
    ///
    /// The copy then ticks on, with no new input, until the ability, those that it casts or triggers,
    /// those of its summons and its pushes have ended or `follow_for` has passed. The preview includes
    /// all else that happens to those actors in those ticks.
    pub fn preview_ability(
        self,
        which: impl Into<Which>,
        attempt: Attempt<'_>,
        follow_for: Time,
    ) -> Preview<Result<(), Error>> {
        let (id, which, end) = (self.id(), which.into(), self.view.now() + follow_for);
        self.view.preview_from(id, |sim| {
            Target::validate_all(attempt.targets.into_iter().flatten(), self.view.content)?;
            which.checked(self.view.content)?;
            let handle = sim.actor_mut(id)?.command(|sim, slot| {
                activate_any(sim, slot, which, attempt.mode(), attempt.targets)
            })??;
            let is_under_way = |sim: &Sim<'_>| {
                let mut copied = sim.rt.actors.all().map(|slot| sim.view().at(slot));
                copied.any(|actor| has_new_work(self.view.actor(actor.id()).ok(), actor))
            };
            while sim.rt.now < end
                && (sim.actor(id).is_ok_and(|actor| actor.is_active(handle)) || is_under_way(sim))
            {
                step::step(sim, |_| ());
            }
            Ok(())
        })
    }
}

/// Whether a run or a motion that has begun in a preview goes on, other than one that would never end.
fn has_new_work(before: Option<ActorRef<'_>>, actor: ActorRef<'_>) -> bool {
    let mut runs = actor.state().abilities.active();
    let Some(before) = before else { return runs.next().is_some() };
    let is_new = |run: &Run| before.state().abilities.active().all(|old| old.key != run.key);
    let is_endless = |run: &Run| {
        let activation = actor.view.content.abilities[run.ability].activation;
        matches!(activation, Activation::Spawn | Activation::Held)
            && !run.bindings.has(Run::TRIGGERED)
    };
    actor.motion().is_some() && before.motion().is_none()
        || runs.any(|run| is_new(run) && !is_endless(run))
}
