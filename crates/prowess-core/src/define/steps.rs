use super::fields::Fields;
use super::{Magnitude, Value};

builder! {
    /// One step of an [`Ability`](super::Ability).
    ///
    /// A constructor takes the keys that the step needs, and the manual lists those that it may
    /// have. Every step that waits for something other than time may also have `timeout` and
    /// `into_local`, and most may have `on_timeout`. A key that does not belong to the step is an
    /// error in the content.
    Step
    new {
        /// Waits for a number of a clock's turns.
        wait_turns(turns: [into Magnitude], clock: [into String]) with "do" = "wait";
    }
}
values!(Step);

impl Step {
    /// The step that a game registered as `name`. Give its keys with [`with`](Self::with).
    #[track_caller]
    pub fn registered(name: impl Into<String>) -> Self {
        Self(Fields::new().set("do", name.into()))
    }

    /// Gives any key by name.
    #[track_caller]
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        Self(self.0.set(key, value))
    }

    /// Gives one of the summon's attributes its first base.
    #[track_caller]
    pub fn attribute(self, name: &str, base: impl Into<Magnitude>) -> Self {
        Self(self.0.pair("attributes", name, base.into()))
    }

    /// Gives a parameter to the effect, summon, ability or routine.
    #[track_caller]
    pub fn param(self, name: &str, value: impl Into<Magnitude>) -> Self {
        Self(self.0.pair("params", name, value.into()))
    }

    /// Sets a value that the applied effect reads as `caller(tag)`.
    #[track_caller]
    pub fn caller(self, tag: &str, value: impl Into<Magnitude>) -> Self {
        Self(self.0.pair("caller", tag, value.into()))
    }
}
