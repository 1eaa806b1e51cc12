use super::{Keeper, Timebase, advance, rescale, world_keeper};
use crate::error::finite;
use crate::{ActorId, ActorMut, ActorRef, ClockId, Content, Error, Sim, Time, View, limits};

impl Content {
    /// Whose turns a clock counts.
    pub fn keeper_of(&self, clock: ClockId) -> Option<Keeper> {
        self.vocabulary.clocks.get(clock).map(|def| def.keeper)
    }

    fn check_keeper(&self, clock: ClockId, keeper: Keeper) -> Result<(), Error> {
        self.check(clock)?;
        if self.keeper_of(clock) == Some(keeper) { Ok(()) } else { Err(Error::WrongClock) }
    }
}

/// # Clocks
impl View<'_> {
    /// How often one of the world's clocks has advanced. It is 0 for a clock that actors keep.
    pub fn turn(self, clock: ClockId) -> u64 {
        self.actor(ActorId::WORLD).map_or(0, |keeper| keeper.state().extras.clocks.turn(clock))
    }
}

/// # Clocks
impl Sim<'_> {
    /// Passes one turn on one of the world's clocks, for every actor.
    pub fn advance_clock(&mut self, clock: ClockId) -> Result<(), Error> {
        self.content.check_keeper(clock, Keeper::World)?;
        let keeper = world_keeper(self);
        self.settled(|sim| advance(sim, keeper, clock));
        Ok(())
    }
}

/// # Clocks
impl ActorRef<'_> {
    /// How often a clock has advanced for this actor or, if it is the world's, for the world.
    pub fn turn(self, clock: ClockId) -> u64 {
        match self.view.content.keeper_of(clock) {
            Some(Keeper::World) => self.view.turn(clock),
            _ => self.state().extras.clocks.turn(clock),
        }
    }

    /// How fast the actor's own time runs: 1 as the world's does, and 0 while it is paused.
    pub fn time_scale(self) -> f64 {
        self.state().pace().scale()
    }

    /// The present in the actor's own time. It equals the world's until the actor is first scaled.
    pub fn own_time(self) -> Time {
        self.reading(Timebase::Own)
    }

    /// How much of the actor's own time the current tick has covered. A system that moves or drains
    /// an actor should use this in place of [`View::tick_length`].
    pub fn own_tick_length(self) -> Time {
        self.state().pace().passed_in_tick(self.view.rt.shared.clock.tick_start(), self.view.now())
    }
}

/// # Clocks
impl ActorMut<'_> {
    /// Passes one of this actor's turns. For a clock of the world's, see [`Sim::advance_clock`].
    pub fn advance_clock(&mut self, clock: ClockId) -> Result<(), Error> {
        self.content().check_keeper(clock, Keeper::Actor)?;
        self.command(|sim, slot| advance(sim, slot, clock))
    }

    /// Makes the actor's own time run `scale` times as fast as the world's, from 0, which pauses
    /// it, to 100. The attribute that `settings.time_scale` names multiplies it.
    pub fn set_time_scale(&mut self, scale: f64) -> Result<(), Error> {
        let scale = finite(scale)?;
        if !(0.0..=limits::TIME_SCALE).contains(&scale) {
            return Err(Error::BadTimeScale);
        }
        self.command(|sim, slot| {
            sim.edit(slot).extras.edit().clocks.edit().factor = (scale != 1.0).then_some(scale);
            rescale(sim, slot);
        })
    }
}
