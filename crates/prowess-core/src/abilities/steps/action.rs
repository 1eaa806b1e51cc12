//! The steps that happen at once. [`perform`](super::perform) does them.

use std::num::NonZeroU32;

use super::compile::local;
use super::spawn::Spawn;
use crate::abilities::Group;
use crate::abilities::check::Only;
use crate::abilities::read::seconds;
use crate::clocks::Keeper;
use crate::content::{Keys, Spanned, keywords, pairs};
use crate::effects::EffectQuery;
use crate::formula::Expr;
use crate::ids::{AbilityId, ClockId, EffectId};
use crate::tags::{Tag, TagSet};

keywords! {
    /// Whom a step acts on.
    pub enum Recipient {
        /// The ability's owner.
        Owner = "self",
        /// Each of the ability's targets.
        Targets = "target",
        /// The instigator of the latest gameplay event.
        Instigator = "instigator",
        /// The actor that summoned the owner.
        Summoner = "summoner",
        /// Each of the owner's [summons](crate::ActorRef::summons).
        Summons = "summons",
    }
}

table! {
    pub(crate) struct Apply for Step.0 {
        pub(super) to: Recipient;
        /// Its level. The default is the run's.
        pub(super) level: Option<Expr> => set(into Magnitude);
        /// How many stacks. An `apply` gives 1 by default, and a `remove` takes all.
        pub(super) stacks: Option<Expr> => set(into Magnitude);
        /// Replaces a lasting effect's own duration.
        pub(crate) duration: Option<Expr> [read = seconds] => set(into Magnitude);
        /// Values that its formulas read with caller(Tag).
        pub(crate) caller: Vec<(Tag, Expr)> [read = pairs];
        /// Takes a lasting effect back when the run ends.
        pub(crate) until_end: bool => set(bool);
        /// The effect to apply.
        pub(crate) effect: Spanned<EffectId> [required];
    }
}

steps! {
    pub(super) enum Action {
        /// Starts the cooldown and pays. If either is refused, the run is cancelled.
        Commit = "commit" => commit() {
            /// Commits just this part.
            only: Option<Only> => set(Only);
        }
        /// Applies an effect.
        Apply = "apply" => apply(effect: [into String]) {
            step: Box<Apply> [inline = Apply::read_keys];
        }
        /// Removes lasting effects.
        Remove = "remove" => remove() {
            query: Box<EffectQuery> [from = required_query];
            from: Recipient;
            /// How many stacks to remove. The default is all.
            stacks: Option<NonZeroU32>;
        }
        /// Lengthens or shortens running effects.
        ChangeDuration = "change_duration" => change_duration(by: [into Magnitude]) {
            query: Box<EffectQuery> [from = required_query];
            on: Recipient;
            /// The time to add. A negative value shortens.
            by: Expr [required];
        }
        /// Lengthens or shortens one of the owner's cooldowns.
        ChangeCooldown = "change_cooldown" => change_cooldown(by: [into Magnitude]) {
            /// Whose cooldown. The default is this ability's.
            ability: Option<AbilityId>;
            /// The time to add. A negative value shortens.
            by: Expr [required];
        }
        /// Passes a turn.
        AdvanceClock = "advance_clock" => advance_clock(clock: [into String]) {
            /// The clock that counts it.
            clock: ClockId [inline = turn_clock];
            on: Recipient;
        }
        /// Sends a one-off cue.
        Cue = "cue" => cue(tag: [into String]) {
            on: Recipient;
            /// Its magnitude. The default is the level.
            magnitude: Option<Expr>;
            /// The cue.
            tag: Tag [required];
        }
        /// Sends a gameplay event.
        SendEvent = "send_event" => send_event(tag: [into String]) {
            to: Recipient;
            /// The number that it carries.
            magnitude: Option<Expr> => set(into Magnitude);
            /// The event's tag.
            tag: Tag [required];
        }
        /// Sends a message to the rest of the game.
        Message = "message" => message(channel: [into String]) {
            /// What happened. The default is the channel.
            verb: Option<Tag> => set(into String);
            /// The number that it carries.
            magnitude: Option<Expr>;
            /// The tag that listeners subscribe to.
            channel: Tag [required];
        }
        /// Tries another of the owner's abilities, on the same targets.
        Activate = "activate" => activate(ability: [into String]) {
            /// The ability to start.
            ability: AbilityId [required];
        }
        /// Cancels the owner's other abilities.
        Cancel = "cancel" => cancel(tags: [list of String]) {
            /// Those with one of these tags.
            tags: TagSet [required];
        }
        /// Sets a local, which later formulas read by name.
        Set = "set" => set(local: [into String], value: [into Magnitude]) {
            /// Its name.
            local: usize [inline = |keys| required_local(keys, "local")];
            /// Its new value.
            value: Expr [required];
        }
        /// Draws a random number.
        Roll = "roll" => roll(into: [into String]) {
            /// The least. The default is 0.
            min: Expr [default = Expr::Number(0.0)] => set(into Magnitude);
            /// What it stays below. The default is 1.
            max: Expr [default = Expr::Number(1.0)] => set(into Magnitude);
            /// The local that gets it.
            into: usize [inline = |keys| required_local(keys, "into")];
        }
        /// Makes the next application of an effect to the owner roll its affixes afresh.
        ForgetRoll = "forget_roll" => forget_roll(effect: [into String]) {
            /// The effect whose roll is forgotten.
            effect: EffectId [required];
        }
        /// Moves the run to another group.
        SetGroup = "set_group" => set_group(group: [Group]) {
            /// The new group.
            group: Group [required];
        }
        /// Protects the run from cancelling, or stops doing so.
        SetCancellable = "set_cancellable" => set_cancellable(cancellable: [bool]) {
            /// Whether it can be cancelled.
            cancellable: bool [required];
        }
        /// Confirms a `target` step that waits in another branch.
        ConfirmTargets = "confirm_targets" => confirm_targets() {}
        /// Jumps within the montage that is playing.
        MontageSection = "montage_section" => montage_section(section: [into String]) {
            /// The section to jump to.
            section: Spanned<String> [required];
        }
        /// Interrupts the montage that is playing.
        StopMontage = "stop_montage" => stop_montage() {}
        /// Summons an actor.
        Spawn = "spawn" => spawn() {
            step: Box<Spawn> [inline = Spawn::read_keys];
        }
        /// Applies the effects that the owner carries.
        Deliver = "deliver" => deliver() {
            to: Recipient [default = Recipient::Targets];
        }
        /// Removes the owner from the world.
        Despawn = "despawn" => despawn() {}
    }
}

fn required_local(keys: &mut Keys<'_, '_>, key: &'static str) -> Option<usize> {
    keys.require(key);
    local(keys, key)
}

fn turn_clock(keys: &mut Keys<'_, '_>) -> Option<ClockId> {
    let clock = keys.required("clock")?;
    if keys.reader().vocabulary.clocks[clock].keeper == Keeper::World {
        keys.forbid(&["on"], "a clock that actors keep: this one is the world's");
    }
    Some(clock)
}

/// The effects that a step picks by `effect`, by `matching`, or by both.
pub(super) fn effect_query(keys: &mut Keys<'_, '_>) -> EffectQuery {
    let query: EffectQuery = keys.or_default("matching");
    match keys.optional("effect") {
        Some(effect) => query.effect(effect),
        None => query,
    }
}

fn required_query(keys: &mut Keys<'_, '_>) -> Box<EffectQuery> {
    if !keys.has("matching") {
        keys.require("effect");
    }
    Box::new(effect_query(keys))
}

impl Action {
    /// Whom it acts on, which decides whether its ability needs valid targets.
    pub(super) fn recipient(&self) -> Option<Recipient> {
        match self {
            Self::Apply { step } => Some(step.to),
            Self::Spawn { step } => Some(step.at),
            Self::Remove { from: who, .. }
            | Self::ChangeDuration { on: who, .. }
            | Self::AdvanceClock { on: who, .. }
            | Self::Cue { on: who, .. }
            | Self::SendEvent { to: who, .. }
            | Self::Deliver { to: who } => Some(*who),
            Self::Commit { .. }
            | Self::ChangeCooldown { .. }
            | Self::Message { .. }
            | Self::Activate { .. }
            | Self::Cancel { .. }
            | Self::Set { .. }
            | Self::Roll { .. }
            | Self::ForgetRoll { .. }
            | Self::SetGroup { .. }
            | Self::SetCancellable { .. }
            | Self::ConfirmTargets {}
            | Self::MontageSection { .. }
            | Self::StopMontage {}
            | Self::Despawn {} => None,
        }
    }

    /// Whether it does more than steer its own ability and send notifications.
    pub(super) fn changes_state(&self) -> bool {
        !matches!(
            self,
            Self::Commit { .. }
                | Self::Cue { .. }
                | Self::Message { .. }
                | Self::Set { .. }
                | Self::SetCancellable { .. }
                | Self::ConfirmTargets {}
        )
    }
}
