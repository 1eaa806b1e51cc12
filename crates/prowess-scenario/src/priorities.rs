//! Actors that choose their own abilities, from a list.

use prowess_base::source::Node;
use prowess_core::internal::{self, Reader, ResultType};
use prowess_core::{AbilityId, AbilityRef, ActorId, FromContent, Input, Sim, Target, View};

use crate::formula::{About, Formula};
use crate::read::Context;
use crate::{Failure, Stage};

/// One line of an actor's `priorities`.
pub(crate) struct Priority {
    pub(crate) ability: AbilityId,
    condition: Option<Formula>,
    target: Option<Formula>,
    /// While its condition holds, nothing below it is tried.
    waits: bool,
}

impl Priority {
    pub(crate) fn read(node: &Node, reader: &mut Reader<'_>, context: &Context) -> Option<Self> {
        if node.table().is_none() {
            let ability = AbilityId::read(node, reader)?;
            return Some(Self { ability, condition: None, target: None, waits: false });
        }
        reader.table(node, |keys| {
            let condition = context.formula(keys, "if", ResultType::Test);
            let target = context.formula(keys, "target", ResultType::Actors);
            let waits = keys.or_default("wait");
            Some(Self { ability: keys.required("ability")?, condition, target, waits })
        })
    }

    /// Most lines are held back most of the time, which is quicker to find than their conditions.
    fn is_worth_a_look(&self, own: AbilityRef<'_>) -> bool {
        own.id() == self.ability && (self.waits || internal::may_start(own))
    }

    fn choice(&self, about: About<'_>) -> Result<Choice, Box<Failure>> {
        let actor = about.world.actor(about.actor);
        if !actor.is_ok_and(|actor| actor.abilities().any(|own| self.is_worth_a_look(own))) {
            return Ok(Choice::Skip);
        }
        let target = match &self.target {
            Some(formula) => match about.first_actor(formula)? {
                None => return Ok(Choice::Skip),
                found => found,
            },
            None => None,
        };
        let about = About { target, ..about };
        let holds = self.condition.as_ref().map_or(Ok(true), |it| about.holds(it))?;
        Ok(if holds { Choice::Try(target) } else { Choice::Skip })
    }
}

enum Choice {
    Skip,
    /// Aimed at this actor, or else at the chosen target.
    Try(Option<ActorId>),
}

impl Stage {
    /// Lets each actor that is standing start the first ability on its list that it can.
    pub(crate) fn follow_priorities(&self, sim: &mut Sim<'_>, failures: &mut Vec<Failure>) {
        for at in self.spawn_order() {
            let (id, list) = (self.cast()[at].id, &self.scenario.script.actors[at].priorities);
            let is_wanted = |own| list.iter().any(|line| line.is_worth_a_look(own));
            let has_choice = sim.actor(id).is_ok_and(|actor| actor.abilities().any(is_wanted));
            if !has_choice || !self.is_standing(sim.view(), id) {
                continue;
            }
            if let Some(enemy) = self.next_enemy(sim.view(), at) {
                let choice = Input::Choose(Some(enemy.into()));
                let _its_queue_may_be_full = sim
                    .actor_mut(id)
                    .and_then(|mut actor| actor.submit(choice).and_then(|()| actor.flush_input()));
            }
            for line in list {
                match line.choice(self.about(sim.view(), id)) {
                    Ok(Choice::Skip) => {}
                    Ok(Choice::Try(target)) => {
                        let started = sim.actor_mut(id).and_then(|mut actor| {
                            internal::try_start(&mut actor, line.ability, target.map(Target::from))
                        });
                        if line.waits || started != Ok(false) {
                            break;
                        }
                    }
                    Err(failure) => failures.push(*failure),
                }
            }
        }
    }

    /// The first enemy that is standing, for an actor with no target or with one that has fallen.
    fn next_enemy(&self, world: View<'_>, at: usize) -> Option<ActorId> {
        let chosen = world.actor(self.cast()[at].id).ok()?.chosen_targets().first();
        if chosen.is_some_and(|it| it.actor().is_none_or(|id| self.is_standing(world, id))) {
            return None;
        }
        self.standing(world)
            .find(|&other| self.side(other) != self.side(at))
            .map(|it| self.cast()[it].id)
    }
}
