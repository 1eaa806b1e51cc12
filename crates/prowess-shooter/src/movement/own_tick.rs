//! Applies a player's time scale to timestamps that are in world time.
//!
//! A pawn is an actor of its own, so its state cannot be kept in its player's time. Instead, each
//! tick shifts its timestamps by the time that the player has lost or gained.

use prowess::{ActorRef, Time};

/// The current tick, with its length in world time and in the player's own time.
#[derive(Clone, Copy)]
pub(super) struct OwnTick {
    now: Time,
    length: Time,
    pub(super) own_length: Time,
}

impl OwnTick {
    pub(super) fn of(player: ActorRef<'_>) -> Self {
        let world = player.world();
        Self { now: world.now(), length: world.tick_length(), own_length: player.own_tick_length() }
    }

    /// How much later this tick has made the end of something that began at `since`.
    pub(super) fn delay(self, since: Time) -> Time {
        let covered = (self.now - since).clamp(Time::ZERO, self.length);
        let lost =
            i128::from(covered.units()) * i128::from((self.length - self.own_length).units());
        Time::from_units(lost.checked_div(self.length.units().into()).unwrap_or(0) as i64)
    }
}
