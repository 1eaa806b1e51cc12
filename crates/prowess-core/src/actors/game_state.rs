use super::holders::Cursor;
use crate::registry::{GameState, GameStates};
use crate::sim::{Origin, Slot};
use crate::visibility::Circle;
use crate::{ActorMut, ActorRef, Error, Sim, View};

/// # A game's own state
impl<'w> ActorRef<'w> {
    /// The actor's value of a [registered](crate::Registry::state) type.
    pub fn get<T: GameState>(self) -> Option<&'w T> {
        self.state().extras.game.get()
    }
}

/// # A game's own state
impl ActorMut<'_> {
    /// Gives the actor a value of a [registered](crate::Registry::state) type, replacing any it has.
    ///
    /// A type that could not be read back from a snapshot or a packet is an [`Error::Encode`].
    pub fn insert<T: GameState>(&mut self, value: T) -> Result<(), Error> {
        let (kind, id) = (self.content().rules.state_kind::<T>()?, self.id());
        crate::error::storable(&value)?;
        crate::store::check_round_trip(&value)?;
        self.command(|sim, slot| {
            if sim.edit_game_state(slot, kind).insert(kind, value) {
                sim.rt.actors.holders.add(kind, id);
            }
            sim.may_need_ticks(slot);
        })
    }

    /// The actor's value of a registered type, to change.
    ///
    /// Unlike [`insert`](Self::insert), it cannot refuse a number that is not finite. A snapshot
    /// or a packet that holds one is refused when it is read, and a save loses that value.
    pub fn get_mut<T: GameState>(&mut self) -> Option<&mut T> {
        let (sim, slot) = self.parts().ok()?;
        let kind = sim.state(slot).extras.game.kind_of::<T>()?;
        sim.may_need_ticks(slot);
        sim.edit_game_state(slot, kind).get_mut()
    }

    /// Takes away the actor's value of a registered type, and returns whether it had one.
    pub fn remove<T: GameState>(&mut self) -> Result<bool, Error> {
        let (kind, id) = (self.content().rules.state_kind::<T>()?, self.id());
        self.command(|sim, slot| {
            sim.rt.actors.holders.remove(kind, id);
            sim.edit(slot).extras.edit().game.remove(kind)
        })
    }
}

impl<'w> View<'w> {
    /// The actors that hold a `T`, in the order of their ids.
    pub fn with<T: GameState>(self) -> impl Iterator<Item = (ActorRef<'w>, &'w T)> {
        let kind = self.content.rules.state_kind::<T>().ok();
        let holders = kind.map_or(&[][..], |kind| self.rt.actors.holders.of(kind));
        holders.iter().filter_map(move |&id| {
            let actor = self.actor(id).ok()?;
            Some((actor, actor.get()?))
        })
    }
}

impl Sim<'_> {
    /// For a change to the value of one `kind` alone.
    pub(crate) fn edit_game_state(&mut self, slot: Slot, kind: usize) -> &mut GameStates {
        let is_shown = self.content.rules.states[kind].visibility.includes(Circle::Teammate);
        let state = if is_shown { self.edit(slot) } else { self.rt.actors.edit_privately(slot) };
        &mut state.extras.edit().game
    }

    /// Calls `update` for each actor that holds a `T` and is simulated on this machine, in the order
    /// of their ids. What it does to that actor counts as predicted by its client.
    ///
    /// An error for one actor becomes a [`Fault`](crate::Fault), and the rest still run.
    pub fn for_each<T: GameState>(
        &mut self,
        mut update: impl FnMut(&mut ActorMut<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let kind = self.content.rules.state_kind::<T>()?;
        let outer = self.rt.origin;
        let mut cursor = Cursor::default();
        while let Some(id) = self.rt.actors.holders.next(kind, &mut cursor) {
            let Some(slot) = self.simulated(id) else { continue };
            self.rt.origin = Origin { predictor: Some(id), ..outer };
            if let Err(error) = update(&mut self.actor_at(slot)) {
                self.fault(Some(id), crate::Fault::Rule(error));
            }
        }
        self.rt.origin = outer;
        Ok(())
    }
}
