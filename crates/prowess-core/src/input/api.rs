use glam::Vec3;

use super::queue::{drop_superseded, pending};
use super::{Input, buttons, run_batch};
use crate::{AbilityHandle, ActorMut, ActorRef, Error, GameState, Tag, Target, limits};

/// # Input
impl<'w> ActorRef<'w> {
    /// What the controller has chosen. Abilities start aimed at these unless they are given others.
    pub fn chosen_targets(self) -> &'w [Target] {
        &self.state().abilities.input.chosen
    }

    /// The direction that the actor aims in, of length 1. It starts as negative Z.
    pub fn aim(self) -> Vec3 {
        self.view.space().aim(self).or(self.state().abilities.input.aim).unwrap_or(Vec3::NEG_Z)
    }

    /// Whether an ability's button is down.
    pub fn is_held(self, ability: AbilityHandle) -> bool {
        ability.actor == self.id() && self.state().abilities.input.held.contains(&ability.serial)
    }

    /// Whether the actor holds the tag in `settings.input_blocked`.
    pub fn is_input_blocked(self) -> bool {
        self.view.content.settings.input_blocked.is_some_and(|tag| self.has_tag(tag))
    }
}

/// # Input
impl ActorMut<'_> {
    /// Queues input for the next tick. None is lost or doubled, however many ticks a frame holds.
    pub fn submit(&mut self, input: Input) -> Result<(), Error> {
        input.validate(self.content())?;
        self.command(|sim, slot| {
            let content = sim.content;
            let pending = pending(sim, slot);
            if pending.len() >= limits::PENDING_INPUT {
                drop_superseded(pending, content);
            }
            if pending.len() >= limits::PENDING_INPUT {
                return Err(Error::TooMuchInput);
            }
            pending.push_back(input);
            sim.rt.actors_with_input.insert(sim.id(slot), slot);
            Ok(())
        })?
    }

    /// Short for submitting [`Input::Press`].
    pub fn press(&mut self, input: Tag) -> Result<(), Error> {
        self.submit(Input::Press(input))
    }

    /// Short for submitting [`Input::Release`].
    pub fn release(&mut self, input: Tag) -> Result<(), Error> {
        self.submit(Input::Release(input))
    }

    /// Short for submitting [`Input::typed`].
    pub fn submit_typed<T: GameState>(&mut self, value: &T) -> Result<(), Error> {
        self.submit(Input::typed(self.content(), value)?)
    }

    /// Drops the queued input, releases every button, and then takes away all
    /// [registered input](crate::Registry::input), as when the controller has gone. A server and a
    /// load do it themselves. What [`Input::Aim`] and [`Input::Choose`] have set stays.
    pub fn clear_input(&mut self) -> Result<(), Error> {
        self.command(|_, _| ())?;
        let (state, kinds) = (self.read()?.state(), &self.content().rules.states);
        // A load clears every actor, and most have no memory for input yet.
        if state.abilities.input.is_idle()
            && !state.extras.game.kinds().any(|at| kinds[at].is_input)
        {
            return Ok(());
        }
        self.command(|sim, slot| {
            sim.edit(slot).abilities.edit().input.pending.clear();
            buttons::clear(sim, slot);
        })?;
        let _a_release_may_have_despawned_it = self.command(|sim, slot| {
            let (id, kinds) = (sim.id(slot), &sim.content.rules.states);
            for kind in (0..kinds.len()).filter(|&kind| kinds[kind].is_input) {
                sim.rt.actors.holders.remove(kind, id);
                sim.edit(slot).extras.edit().game.remove(kind);
            }
        });
        Ok(())
    }

    /// Runs the queued input now, up to the next [`Input::Barrier`], instead of on the next tick.
    /// Returns whether it met a barrier.
    pub fn flush_input(&mut self) -> Result<bool, Error> {
        self.command(|_, _| ())?;
        let (sim, slot) = self.parts()?;
        Ok(run_batch(sim, slot))
    }
}
