//! What a debugger needs of a world: a place in its loop, and a way to rebuild a past moment.

use super::{ActorSnapshot, SnapshotError, World, restore};
use crate::Role;

/// A debugger that a world calls, so that the game's own loop need not.
#[doc(hidden)]
pub trait Observer: Send + Sync {
    /// Called before each tick. If it returns `false`, [`World::step`] does nothing.
    fn before_tick(&self, world: &mut World) -> bool;

    /// Called before the events are cleared or taken.
    fn before_clearing(&self, world: &World);
}

#[doc(hidden)]
impl World {
    /// A clone of the world has none.
    pub fn set_observer(&mut self, observer: Option<std::sync::Arc<dyn Observer>>) {
        self.observer = observer;
    }

    /// Moves the clock, and runs nothing. Such a world is for reading.
    pub fn set_tick(&mut self, tick: u64) {
        self.rt.shared.clock.tick = tick;
        self.rt.rest();
    }

    /// Like [`restore_actor`](Self::restore_actor), with a role.
    pub fn put_actor(&mut self, snapshot: &ActorSnapshot, role: Role) -> Result<(), SnapshotError> {
        self.check_fingerprint(snapshot.fingerprint)?;
        self.forget(snapshot.id());
        restore::put(&mut self.sim(), &snapshot.state, role);
        Ok(())
    }

    #[inline]
    pub(super) fn may_tick(&mut self) -> bool {
        self.observer.clone().is_none_or(|observer| observer.before_tick(self))
    }

    #[inline]
    pub(super) fn show_events(&self) {
        self.observer.iter().for_each(|observer| observer.before_clearing(self));
    }
}
