use super::def::Cooldown;
use super::end::{end_where_on, set_group};
use super::*;
use crate::error::finite;
use crate::ids::{AbilityHandle, AbilityId, RelationshipsId};
use crate::{ActorMut, Error, Target, Time};

/// # Abilities
impl<'w> ActorMut<'w> {
    /// Gives the actor an ability. Granting one twice gives two grants, which share a cooldown.
    pub fn grant(&mut self, ability: impl Into<Grant>) -> Result<AbilityHandle, Error> {
        let (ability, actor) = (self.checked(ability.into())?, self.id());
        self.command(|sim, slot| AbilityHandle { actor, serial: grant(sim, slot, ability) })
    }

    /// Grants an ability, starts it, and revokes it when it ends or if it cannot start.
    pub fn grant_and_activate_once(&mut self, ability: impl Into<Grant>) -> Result<(), Error> {
        let ability = self.checked(ability.into())?;
        Ok(self.command(|sim, slot| {
            let serial = grant(sim, slot, ability);
            let mut result = Ok(());
            if !sim.state(slot).abilities.is_active(serial) {
                result = activate(sim, slot, serial, ActivationMode::Game, Aim::Chosen);
            }
            revoke_once_idle(sim, slot, serial);
            result
        })??)
    }

    /// Takes an ability back, cancelling it even if it is uncancellable.
    pub fn revoke(&mut self, handle: AbilityHandle) -> Result<(), Error> {
        self.own(handle)?;
        self.command(|sim, slot| _ = revoke(sim, slot, handle.serial))
    }

    /// Changes the level that an ability starts at from now on.
    pub fn set_ability_level(&mut self, handle: AbilityHandle, level: f64) -> Result<(), Error> {
        let (level, _) = (finite(level)?, self.own(handle)?);
        self.command(|sim, slot| {
            let grant = sim.edit(slot).abilities.edit().grant_mut(handle.serial);
            grant.into_iter().for_each(|grant| grant.level = level);
        })
    }

    /// Starts the oldest ability that `which` picks and that passes its checks, aimed at the
    /// actor's [chosen targets](crate::ActorRef::chosen_targets). A refusal is an
    /// [`Error::Refused`].
    pub fn activate(&mut self, which: impl Into<Which>) -> Result<AbilityHandle, Error> {
        self.start(which.into(), None)
    }

    /// Like [`activate`](Self::activate), aimed at `targets`.
    pub fn activate_on(
        &mut self,
        which: impl Into<Which>,
        targets: &[Target],
    ) -> Result<AbilityHandle, Error> {
        Target::validate_all(targets, self.content())?;
        self.start(which.into(), Some(targets))
    }

    /// Cancels what `which` picks, unless it is uncancellable, and returns how many runs that was.
    pub fn cancel(&mut self, which: impl Into<Which>) -> Result<usize, Error> {
        let which = which.into().checked(self.content())?;
        self.cancel_where(|ability| which.picks(ability))
    }

    /// Like [`cancel`](Self::cancel), with a test of the game's own.
    pub fn cancel_where(
        &mut self,
        mut is_wanted: impl FnMut(AbilityRef<'_>) -> bool,
    ) -> Result<usize, Error> {
        self.end_where(Ending::Cancelled, |ability, run| run.is_cancellable && is_wanted(ability))
    }

    /// Ends what `which` picks, even if it is uncancellable, and returns how many runs that was.
    pub fn end(&mut self, which: impl Into<Which>) -> Result<usize, Error> {
        let which = which.into().checked(self.content())?;
        self.end_where(Ending::Finished, |ability, _| which.picks(ability))
    }

    /// Moves an ability's oldest run to another group, until it ends.
    pub fn set_group(&mut self, handle: AbilityHandle, group: Group) -> Result<(), Error> {
        let key = self.own(handle)?.runs().next().ok_or(Error::NotRunning)?.run.key;
        self.command(|sim, slot| set_group(sim, slot, key, group))?
    }

    /// Lengthens an ability's running cooldown, or shortens it if `by` is negative. Effects that
    /// grant its cooldown tags move with it. What is cut beyond the next charge comes
    /// off those after it.
    pub fn change_cooldown(&mut self, ability: AbilityId, by: Time) -> Result<(), Error> {
        self.move_cooldown(ability, by, false)
    }

    /// Like [`change_cooldown`](Self::change_cooldown), for a cooldown that counts turns.
    pub fn change_cooldown_turns(&mut self, ability: AbilityId, by: i32) -> Result<(), Error> {
        self.move_cooldown(ability, crate::clocks::turns(by), true)
    }

    pub(crate) fn move_cooldown(
        &mut self,
        ability: AbilityId,
        by: Time,
        is_turns: bool,
    ) -> Result<(), Error> {
        let own = self.cooldown_of(ability)?;
        if own.is_some_and(|own| own.counts_turns() != is_turns) {
            return Err(Error::WrongClock);
        }
        self.command(|sim, slot| {
            own.into_iter().for_each(|own| cooldown::change(sim, slot, own, by))
        })
    }

    /// Gives an ability all its charges back, and removes the effects that grant its cooldown tags.
    pub fn reset_cooldown(&mut self, ability: AbilityId) -> Result<(), Error> {
        let own = self.cooldown_of(ability)?;
        self.command(|sim, slot| own.into_iter().for_each(|own| cooldown::reset(sim, slot, own)))
    }

    /// Refuses every ability from now on, or stops refusing. Running ones carry on.
    pub fn inhibit_abilities(&mut self, inhibited: bool) -> Result<(), Error> {
        self.command(|sim, slot| {
            sim.edit(slot).abilities.edit().is_inhibited = inhibited;
            start_passives(sim, slot);
        })
    }

    /// Chooses the relationship table that adds to the rules of the actor's abilities.
    pub fn set_relationships(
        &mut self,
        table: impl Into<Option<RelationshipsId>>,
    ) -> Result<(), Error> {
        let table = table.into();
        table.iter().try_for_each(|&table| self.content().check(table))?;
        self.command(|sim, slot| {
            sim.edit(slot).abilities.edit().relationships = table;
            start_passives(sim, slot);
        })
    }

    fn start(&mut self, which: Which, targets: Option<&[Target]>) -> Result<AbilityHandle, Error> {
        let which = which.checked(self.content())?;
        let (sim, slot) = self.parts()?;
        Ok(sim.settled(|sim| activate_any(sim, slot, which, ActivationMode::Game, targets))?)
    }

    fn end_where(
        &mut self,
        ending: Ending,
        mut is_wanted: impl FnMut(AbilityRef<'_>, &Run) -> bool,
    ) -> Result<usize, Error> {
        self.command(|sim, slot| {
            end_where_on(sim, slot, ending, |owner, run| {
                let grant = owner.state().abilities.grant(run.key.grant);
                grant.is_some_and(|grant| is_wanted(AbilityRef { owner, grant }, run))
            })
        })
    }

    fn own(&self, handle: AbilityHandle) -> Result<AbilityRef<'_>, Error> {
        self.read()?.ability(handle).ok_or(Error::StaleHandle)
    }

    fn checked(&self, grant: Grant) -> Result<Grant, Error> {
        self.content().check(grant.ability)?;
        grant.input.iter().try_for_each(|&tag| self.content().check(tag))?;
        Ok(grant.with_level(finite(grant.level)?))
    }

    fn cooldown_of(&self, ability: AbilityId) -> Result<Option<&'w Cooldown>, Error> {
        self.content().check(ability)?;
        Ok(self.content().abilities[ability].cooldown.as_ref())
    }
}
