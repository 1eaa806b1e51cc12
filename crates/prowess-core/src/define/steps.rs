use super::fields::Fields;
use super::{
    AbilityMoment, Confirmation, EffectMoment, Magnitude, MontageMoment, Only, Query, Recipient,
    Shape, Side, Value,
};
use crate::Group;

builder! {
    /// One step of an [`Ability`](super::Ability).
    ///
    /// A constructor takes the keys that the step needs, and names those that it may have. Every
    /// step that waits for something other than time may also have `timeout` and `into_local`, and
    /// most may have `on_timeout`. A key that does not belong to the step is an error in the content.
    Step
    new {
        /// Checks and pays the cost, and starts the cooldown. Failure ends the ability. Takes
        /// `only`.
        commit() with "do" = "commit";
        /// Applies an effect. Takes `to`, `level`, `stacks`, `duration`, `caller`, `until_end`.
        apply(effect: [into String]) with "do" = "apply";
        /// Removes effects. Takes `effect`, `matching`, `from`, `stacks`.
        remove() with "do" = "remove";
        /// Adds seconds to running effects. Takes `effect`, `matching`, `on`.
        change_duration(by: [into Magnitude]) with "do" = "change_duration";
        /// Adds seconds to a running cooldown. Takes `ability`.
        change_cooldown(by: [into Magnitude]) with "do" = "change_cooldown";
        /// Passes a turn on a clock. Takes `on`.
        advance_clock(clock: [into String]) with "do" = "advance_clock";
        /// Sends a one-off cue. Takes `on`, `magnitude`.
        cue(tag: [into String]) with "do" = "cue";
        /// Sends a gameplay event. Takes `to`, `magnitude`.
        send_event(tag: [into String]) with "do" = "send_event";
        /// Sends a [`Verb`](crate::Verb) message. Takes `verb`, `magnitude`.
        message(channel: [into String]) with "do" = "message";
        /// Starts another ability.
        activate(ability: [into String]) with "do" = "activate";
        /// Cancels the abilities with these tags.
        cancel(tags: [list of String]) with "do" = "cancel";
        /// Sets a local.
        set(local: [into String], value: [into Magnitude]) with "do" = "set";
        /// Puts a random number into a local. Takes `min`, `max`.
        roll(into: [into String]) with "do" = "roll";
        /// Makes the next application of an effect to the owner roll its affixes afresh.
        forget_roll(effect: [into String]) with "do" = "forget_roll";
        /// Moves the ability to another group.
        set_group(group: [Group]) with "do" = "set_group";
        /// Changes whether the ability can be cancelled.
        set_cancellable(cancellable: [bool]) with "do" = "set_cancellable";
        /// Confirms a waiting `target` step.
        confirm_targets() with "do" = "confirm_targets";
        /// Jumps to a section of the montage.
        montage_section(section: [into String]) with "do" = "montage_section";
        /// Stops the montage.
        stop_montage() with "do" = "stop_montage";
        /// Summons an actor. Takes `attribute_sets`, `ability_sets`, `attribute`, `tags`, `limit`,
        /// `carries`, `level`, `caller`, `at`, `lifetime`, `ends_with_summoner`, `targetable`.
        spawn() with "do" = "spawn";
        /// Applies the specs that the owner carries. Takes `to`.
        deliver() with "do" = "deliver";
        /// Despawns the owner.
        despawn() with "do" = "despawn";
        /// Waits for a number of seconds, or `"infinite"`.
        wait(seconds: [into Magnitude]) with "do" = "wait";
        /// Waits for a number of a clock's turns.
        wait_turns(turns: [into Magnitude], clock: [into String]) with "do" = "wait";
        /// Waits for the ability's input to be pressed. Takes `buffer`.
        wait_press() with "do" = "wait_press";
        /// Waits for the ability's input to be released.
        wait_release() with "do" = "wait_release";
        /// Waits for the controller to confirm. Takes `on_cancel`.
        wait_confirm() with "do" = "wait_confirm";
        /// Waits for the controller to cancel.
        wait_cancel() with "do" = "wait_cancel";
        /// Waits for the server to reach this step.
        wait_server() with "do" = "wait_server";
        /// Waits for the owner's avatar.
        wait_avatar() with "do" = "wait_avatar";
        /// Waits for a gameplay event. Takes `exact`.
        wait_event(tag: [into String]) with "do" = "wait_event";
        /// Waits until the owner's tags meet a condition.
        wait_tags(tags: [into String]) with "do" = "wait_tags";
        /// Waits for a tag's count to change.
        wait_tag_count(tag: [into String]) with "do" = "wait_tag_count";
        /// Waits for an attribute to change.
        wait_attribute(attribute: [into String]) with "do" = "wait_attribute";
        /// Waits until a formula holds.
        wait_until(test: [into Magnitude]) with "do" = "wait_until";
        /// Waits for something to happen to an effect. Takes `effect`, `matching`.
        wait_effect(until: [EffectMoment]) with "do" = "wait_effect";
        /// Waits for something to happen to another ability. Takes `ability`, `ability_tags`.
        wait_ability(until: [AbilityMoment]) with "do" = "wait_ability";
        /// Waits for an actor to come within range. Takes `side`, `filter`, `most`.
        wait_overlap(range: [into Magnitude]) with "do" = "wait_overlap";
        /// Plays a montage. Takes `rate`, `section`, `until`, `stop_on_end`, `on_interrupted`.
        play_montage(montage: [into String]) with "do" = "play_montage";
        /// Finds targets. Takes `range`, `area`, `angle`, `width`, `side`, `filter`, `most`,
        /// `confirm`, `reticle`, `each`, `on_cancel`.
        target(shape: [Shape]) with "do" = "target";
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
        /// Ends the ability. Takes `cancelled`.
        end() with "do" = "end";
    }
    keys {
        /// Commits only the cost, or only the cooldown.
        set only(Only);
        /// Who gets it.
        set to(Recipient);
        /// Whom to remove effects from.
        set from(Recipient);
        /// Whom it acts on.
        set on(Recipient);
        /// Where the summon appears.
        set at(Recipient);
        /// The effect's level.
        set level(into Magnitude);
        /// How many stacks to apply or remove.
        set stacks(into Magnitude);
        /// Replaces the effect's duration.
        set duration(into Magnitude);
        /// Whether the effect is removed when the ability ends.
        set until_end(bool);
        /// Picks effects by name.
        set effect(into String);
        /// Picks effects by a query.
        set matching(into Query);
        /// Picks an ability by name.
        set ability(into String);
        /// Picks abilities by a condition on their tags.
        set ability_tags(into String) = "tags";
        /// The number that it carries.
        set magnitude(into Magnitude);
        /// The message's verb, if not its channel.
        set verb(into String);
        /// The lowest roll.
        set min(into Magnitude);
        /// The highest roll.
        set max(into Magnitude);
        /// The summon's attribute sets.
        extend attribute_sets(list of String);
        /// The summon's ability sets.
        extend ability_sets(list of String);
        /// The effects that the summon carries.
        extend carries(list of String);
        /// The seconds until the summon is despawned.
        set lifetime(into Magnitude);
        /// The most summons with these `tags` that the owner may have. The oldest make room.
        set limit(u32);
        /// Whether the summon is despawned when its summoner is, or loses its body.
        set ends_with_summoner(bool);
        /// Whether searches and projectiles can find the summon, as they can by default.
        set targetable(bool);
        /// The most seconds to wait.
        set timeout(into Magnitude);
        /// What a wait, a `timeout` or `every` counts: a clock's turns, or `"own"` or `"world"` seconds.
        set clock(into String);
        /// What to do if the wait times out.
        extend on_timeout(steps);
        /// The local that gets the step's result.
        set into_local(into String) = "into";
        /// How many seconds old a press may be, and still count.
        set buffer(into Magnitude);
        /// Whether descendants of the event's tag are ignored.
        set exact(bool);
        /// The montage's speed.
        set rate(into Magnitude);
        /// The section to start at.
        set section(into String);
        /// How much of the montage to wait for.
        set until(MontageMoment);
        /// Whether the montage stops when the ability ends, as it does by default.
        set stop_on_end(bool);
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
        /// What settles the choice of targets.
        set confirm(Confirmation);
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

    /// Sets a value that the applied effect reads as `caller(tag)`.
    #[track_caller]
    pub fn caller(self, tag: &str, value: impl Into<Magnitude>) -> Self {
        Self(self.0.pair("caller", tag, value.into()))
    }
}
