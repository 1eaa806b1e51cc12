use super::fields::Fields;
use super::{Magnitude, Query, Recipient, Side, Value};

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
        /// The `if` step. Takes `otherwise`.
        when(test: [into Magnitude], then: [steps]) with "do" = "if";
        /// Runs steps a number of times. Takes `every`, `into_local`.
        repeat(times: [into Magnitude], steps: [steps]) with "do" = "repeat";
        /// The `while` step.
        repeat_while(test: [into Magnitude], steps: [steps]) with "do" = "while";
        /// The `loop` step.
        forever(steps: [steps]) with "do" = "loop";
        /// The `break` step.
        break_loop() with "do" = "break";
        /// Runs branches side by side until one has finished. Takes `into_local`.
        race(branches: [branches]) with "do" = "race";
        /// Runs branches side by side until all have finished.
        parallel(branches: [branches]) with "do" = "parallel";
        /// Runs steps with their own tags, cues and clean-up. Takes `tags`, `cues`, `on_end`.
        scope(steps: [steps]) with "do" = "scope";
        /// Runs steps for each of the run's targets. Takes `in` and `as`, through `with`.
        for_each(steps: [steps]) with "do" = "for_each";
        /// Runs the steps of a routine. Takes `param`.
        call(routine: [into String]) with "do" = "call";
        /// Ends the ability. Takes `cancelled`.
        end() with "do" = "end";
    }
    keys {
        /// Who gets it.
        set to(Recipient);
        /// Whom to remove effects from.
        set from(Recipient);
        /// Whom it acts on.
        set on(Recipient);
        /// Picks effects by name.
        set effect(into String);
        /// Picks effects by a query.
        set matching(into Query);
        /// Picks an ability by name.
        set ability(into String);
        /// The most seconds to wait.
        set timeout(into Magnitude);
        /// What a wait, a `timeout` or `every` counts: a clock's turns, or `"own"` or `"world"`
        /// seconds.
        set clock(into String);
        /// What to do if the wait times out.
        extend on_timeout(steps);
        /// The local that gets the step's result.
        set into_local(into String) = "into";
        /// What to do if the montage is interrupted, instead of cancelling the ability.
        extend on_interrupted(steps);
        /// How far to look, in metres.
        set range(into Magnitude);
        /// Widens the place found into the actors within this many metres.
        set area(into Magnitude);
        /// A cone's whole angle, in degrees.
        set angle(into Magnitude);
        /// A beam's whole width, in metres.
        set width(into Magnitude);
        /// Which actors to accept.
        set side(Side);
        /// A condition on the tags of the actors to accept.
        set filter(into String);
        /// The most targets to accept.
        set most(u32);
        /// A cue that lasts while the choice is open.
        set reticle(into String);
        /// What to do after each confirmation, before choosing again.
        extend each(steps);
        /// What to do if the controller cancels.
        extend on_cancel(steps);
        /// What to do if the test fails.
        extend otherwise(steps) = "else";
        /// The seconds between laps.
        set every(into Magnitude);
        /// Tags that the owner holds during the scope, or that the summon holds.
        extend tags(list of String);
        /// Cues that last during the scope.
        extend cues(list of String);
        /// What to do as the scope ends, for any reason.
        extend on_end(steps);
        /// Whether the ability counts as cancelled.
        set cancelled(bool);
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
