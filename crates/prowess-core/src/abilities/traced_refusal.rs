//! Recording why an ability was refused, before the rest of the tick changes the answer.

use super::activate::{ActivationMode, BadTargets};
use super::check::{Checker, Failed};
use super::{AbilityRef, Reason, Run};
use crate::explain::Obstacle;
use crate::ids::Serial;
use crate::{AbilityId, ActorId, ActorRef, ActorSnapshot, Condition, EffectId, Role, Time, World};

/// A [`Failed`] that borrows nothing.
#[derive(Clone, Debug, PartialEq)]
enum Kept {
    Requires(Reason, Condition),
    Other(Failed<'static>),
}

impl From<Failed<'_>> for Kept {
    fn from(failed: Failed<'_>) -> Self {
        Self::Other(match failed {
            Failed::RequiresFormula => Failed::RequiresFormula,
            Failed::Requires(reason, condition) => {
                return Self::Requires(reason, condition.clone());
            }
            Failed::Plain(reason) => Failed::Plain(reason),
            Failed::NotFinite(reason) => Failed::NotFinite(reason),
            Failed::Registered(reason, place, tag) => Failed::Registered(reason, place, tag),
            Failed::Shortfall { attribute, needed, available } => {
                Failed::Shortfall { attribute, needed, available }
            }
        })
    }
}

/// An ability that failed its checks or its commit, with its actor as it was at that instant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracedRefusal {
    /// When.
    pub time: Time,
    /// Who has the ability.
    pub actor: ActorId,
    /// The ability.
    pub ability: AbilityId,
    /// Whether the controller's input asked for it.
    pub is_input: bool,
    /// The effect whose `before_cast` handler vetoed or replaced it, once it had passed its checks.
    pub stopped_by: Option<EffectId>,
    grant: Serial,
    state: ActorSnapshot,
    role: Role,
    failures: Vec<Kept>,
}

impl TracedRefusal {
    #[cold]
    pub(super) fn new(
        owner: ActorRef<'_>,
        run: &Run,
        (mode, aimed): (ActivationMode, Result<(), BadTargets>),
        was_checked: impl Fn(Reason) -> bool,
    ) -> Self {
        let mut failures = Vec::new();
        let Ok(()) = Checker::new(owner, run).check_all(mode, aimed, &mut |failed| {
            if was_checked(failed.refusal(owner.view.content).reason) {
                failures.push(failed.into());
            }
            Ok::<_, std::convert::Infallible>(())
        });
        Self {
            time: owner.view.now(),
            actor: owner.id(),
            ability: run.ability,
            is_input: mode.is_input(),
            stopped_by: None,
            grant: run.key.grant,
            state: owner.snapshot(),
            role: owner.role(),
            failures,
        }
    }

    /// Gives `read` the actor as it was, alone in a world, and every check that failed. It is `None`
    /// if `world`, which gives the content and the tick rate, has other content by now.
    pub fn explain<T>(
        &self,
        world: &World,
        read: impl FnOnce(ActorRef<'_>, &[Obstacle<'_>]) -> T,
    ) -> Option<T> {
        let mut then = World::with_options(world.content().clone(), world.options());
        then.set_tick(world.tick());
        then.put_actor(&self.state, self.role).ok()?;
        then.rt.now = self.time;
        let owner = then.actor(self.actor).ok()?;
        let ability = AbilityRef { owner, grant: owner.state().abilities.grant(self.grant)? };
        let obstacles = Vec::from_iter(self.failures.iter().map(|kept| {
            let failed = match kept {
                Kept::Requires(reason, condition) => Failed::Requires(*reason, condition),
                Kept::Other(failed) => *failed,
            };
            let refusal = failed.refusal(world.content());
            Obstacle { refusal, hindrance: owner.hindrance(ability, failed) }
        }));
        Some(read(owner, &obstacles))
    }
}
