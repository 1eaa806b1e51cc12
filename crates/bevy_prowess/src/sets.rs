use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

/// The phases of one tick, in order, in the [plugin's schedule](crate::ProwessPlugin::in_schedule).
///
/// A client's ticks follow the server's clock instead, and run in [`FrameSystems::Predict`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProwessSystems {
    /// Empty, for the game's commands and input before the tick.
    First,
    /// A server reports the clients that joined and left.
    Prepare,
    /// The simulation runs one tick.
    Step,
    /// Entities are spawned and despawned, mirrors are refreshed, and observers and cue handlers
    /// run. Where the host owns rollback, this waits for [`FrameSystems::Writeback`].
    Writeback,
    /// Empty, for the game's systems after the tick.
    Last,
}

/// What happens once a frame, in order. Everything is up to date by `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrameSystems {
    /// In `PreUpdate`: content is loaded or reloaded, and a new simulation starts.
    Load,
    /// In `PreUpdate`: a transport delivers the packets that it received.
    Receive,
    /// In `RunFixedMainLoop`, before the fixed ticks: empty, for the game's aim and other input.
    /// Each [`InputMap`](crate::InputMap) is read after it, so a press acts on this frame's aim.
    Input,
    /// In `RunFixedMainLoop`, after the fixed ticks: a client corrects itself and runs its ticks.
    Predict,
    /// In `RunFixedMainLoop`: like [`ProwessSystems::Writeback`], for all that is still unreported.
    Writeback,
    /// In `PostUpdate`: a transport takes the packets to send.
    Send,
}

/// The schedule that the game chose.
#[derive(Resource, Clone, Copy)]
pub(crate) struct TickSchedule(pub(crate) InternedScheduleLabel);

impl TickSchedule {
    pub(crate) fn is_fixed(self) -> bool {
        let inner = [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()];
        inner.contains(&self.0) || [FixedFirst.intern(), FixedLast.intern()].contains(&self.0)
    }
}
