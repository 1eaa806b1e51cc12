//! The steps that happen at once. [`perform`](super::perform) does them.

use super::assign::{Assignment, Place};
use super::cast::{Cast, Choice, GrantStep, about_ability};
use super::compile::local;
use super::intervene::{Alter, Pending, Redirect};
use super::motion::{MotionStep, Teleport};
use super::pick::{Pick, about_effect, variables_of_effect};
use super::recipients::Who;
use super::spawn::Spawn;
use crate::abilities::Group;
use crate::abilities::check::Only;
use crate::abilities::read::seconds;
use crate::clocks::Keeper;
use crate::content::{Keys, Spanned, keywords, pairs};
use crate::formula::{Expr, Given, Kind, List, list_of};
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
        pub(super) to: Who;
        /// Who counts as its source. The default is the owner or, in a handler, its effect's source.
        pub(super) by: Option<List> [read = list_of(Kind::Actors)];
        /// Values for the effect's parameters and variables.
        pub(crate) params: Vec<Given> [read = Given::read_all];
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
            pick: Box<Pick> [inline = Pick::read];
            from: Who;
            /// How many stacks to remove. The default is all.
            stacks: Option<Expr> [within = 1.0..=f64::INFINITY, read = about_effect];
        }
        /// Lengthens or shortens running effects.
        ChangeDuration = "change_duration" => change_duration(by: [into Magnitude]) {
            pick: Box<Pick> [inline = Pick::read];
            on: Who;
            /// The time to add. A negative value shortens.
            by: Expr [required, read = about_effect];
        }
        /// Changes running effects, without starting them again. In its formulas, `it` is each effect.
        ChangeEffect = "change_effect" => change_effect() {
            pick: Box<Pick> [inline = Pick::read];
            on: Who;
            /// The new level.
            level: Option<Expr> [read = about_effect];
            /// The new stacks. With none, it is removed.
            stacks: Option<Expr> [read = about_effect];
            /// The new time left.
            remaining: Option<Expr> [read = about_effect] => set(into Magnitude);
            /// What is left in its pool, if it has one. With none, it ends.
            pool: Option<Expr> [read = about_effect] => set(into Magnitude);
            /// New values for those of these variables that it has.
            variables: Vec<Given> [read = variables_of_effect];
        }
        /// Moves or copies running effects, with the time that they have left.
        Transfer = "transfer" => transfer() {
            pick: Box<Pick> [inline = Pick::read];
            /// Whose effects. The default is the owner's.
            from: Who;
            /// Who gets them. The default is the owner.
            to: Who;
            /// With true, their holder keeps them too.
            copy: bool => set(bool);
        }
        /// Lengthens or shortens cooldowns.
        ChangeCooldown = "change_cooldown" => change_cooldown(by: [into Magnitude]) {
            which: Box<Choice> [inline = Choice::read];
            on: Who;
            /// The time to add. A negative value shortens. In it, `it` is each ability.
            by: Expr [required, read = about_ability];
        }
        /// Gives abilities all their charges back.
        ResetCooldown = "reset_cooldown" => reset_cooldown() {
            which: Box<Choice> [inline = Choice::read];
            on: Who;
        }
        /// Casts an ability, which need not be granted.
        Cast = "cast" => cast(ability: [into String]) {
            step: Box<Cast> [inline = Cast::read_keys];
        }
        /// Grants an ability until a `revoke` step, or a `grant` with `replace`, takes it back.
        Grant = "grant" => grant(ability: [into String]) {
            step: Box<GrantStep> [inline = GrantStep::read_keys];
        }
        /// Takes back abilities that `grant` steps gave.
        Revoke = "revoke" => revoke() {
            which: Box<Choice> [inline = Choice::read];
            from: Who;
        }
        /// Stops the hit, effect or cast that the handler runs before.
        Veto = "veto" => veto() {
            _pending: Pending [from = Pending::read];
        }
        /// Multiplies the hit, or the magnitude of the effect or the cast.
        Scale = "scale" => scale(by: [into Magnitude]) {
            pending: Pending [from = Pending::read_scalable];
            /// The factor.
            by: Expr [required];
        }
        /// Gives the hit, effect or cast other numbers or more tags.
        Alter = "alter" => alter() {
            step: Box<Alter> [inline = Alter::read];
        }
        /// Sends the hit or a share of it, the effect or the cast to another actor.
        Redirect = "redirect" => redirect(to: [into String]) {
            step: Box<Redirect> [inline = |keys| Redirect::read(keys, true)];
        }
        /// Makes the hit or a share of it, the effect or the cast into another kind.
        Convert = "convert" => convert() {
            step: Box<Redirect> [inline = |keys| Redirect::read(keys, false)];
        }
        /// Moves the owner along its aim, or to a place, and waits until it gets there.
        Dash = "dash" => dash() {
            step: Box<MotionStep> [inline = |keys| MotionStep::read(keys, "dash")];
        } indirect {
            /// Whether the run waits for the dash to end. The default is true.
            wait;
            /// The local that gets 1 if something stopped it early.
            into;
        }
        /// Moves the targets away from the owner.
        Push = "push" => push() {
            step: Box<MotionStep> [inline = |keys| MotionStep::read(keys, "push")];
        }
        /// Moves the targets towards the owner.
        Pull = "pull" => pull() {
            step: Box<MotionStep> [inline = |keys| MotionStep::read(keys, "pull")];
        }
        /// Puts an actor somewhere else at once.
        Teleport = "teleport" => teleport(to: [into String]) {
            step: Box<Teleport> [inline = Teleport::read_keys];
        }
        /// Changes an actor's aim, and with it the course of a projectile.
        Turn = "turn" => turn() {
            on: Who;
            /// The place to face.
            toward: Option<List> [read = list_of(Kind::Points)];
            /// The actor whose aim it takes.
            like: Option<List> [read = list_of(Kind::Actors)] => set(into String);
            /// Degrees to the left, after those.
            by: Option<Expr>;
        }
        /// Makes summons the owner's, with all that they carry.
        TakeOver = "take_over" => take_over() {
            /// Which summons. The default is the targets.
            on: Who [default = Recipient::Targets.into()];
        }
        /// Passes a turn.
        AdvanceClock = "advance_clock" => advance_clock(clock: [into String]) {
            /// The clock that counts it.
            clock: ClockId [inline = turn_clock];
            on: Who;
        }
        /// Sends a one-off cue.
        Cue = "cue" => cue(tag: [into String]) {
            on: Who;
            /// Its magnitude. The default is the level.
            magnitude: Option<Expr>;
            /// The cue.
            tag: Tag [required];
        }
        /// Sends a gameplay event.
        SendEvent = "send_event" => send_event(tag: [into String]) {
            to: Who;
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
        /// Sets a local or a variable, which later formulas read by name.
        Set = "set" => set(local: [into String], value: [into Magnitude]) {
            step: Box<Assignment> [inline = Assignment::read];
        } indirect {
            /// A local, which is made if it is new. It lasts as long as the run.
            local;
            /// A variable of the handler's effect, or one in `[variables]`.
            variable;
            /// The actor whose row of a `table` is set.
            for;
            /// Its new value.
            value;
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
            /// Who gets them. The default is the targets.
            to: Who [default = Recipient::Targets.into()];
        }
        /// Removes the owner from the world.
        Despawn = "despawn" => despawn() {}
    }
}

/// The steps that only the run of an ability can take.
pub(super) const OF_ABILITIES: [&str; 4] =
    ["commit", "set_group", "set_cancellable", "confirm_targets"];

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

impl Action {
    /// Whether it acts on the run's targets, which decides whether its ability needs valid ones.
    pub(super) fn acts_on_targets(&self) -> bool {
        match self {
            Self::Apply { step } => step.to.is_targets(),
            Self::Grant { step } => step.to.is_targets(),
            Self::Spawn { step } => step.at.is_targets(),
            // Like `activate`, it passes its targets on to an ability that may not need them.
            Self::Cast { step } => step.by.is_targets(),
            Self::Teleport { step } => step.on.is_targets(),
            Self::Transfer { from, to, .. } => from.is_targets() || to.is_targets(),
            Self::Set { step } => matches!(&step.place, Place::Actor { on, .. } if on.is_targets()),
            Self::Push { step } | Self::Pull { step } | Self::Dash { step } => {
                step.on.as_ref().is_some_and(Who::is_targets)
            }
            Self::Remove { from: who, .. }
            | Self::Revoke { from: who, .. }
            | Self::Turn { on: who, .. }
            | Self::ChangeDuration { on: who, .. }
            | Self::ChangeEffect { on: who, .. }
            | Self::ChangeCooldown { on: who, .. }
            | Self::ResetCooldown { on: who, .. }
            | Self::AdvanceClock { on: who, .. }
            | Self::Cue { on: who, .. }
            | Self::TakeOver { on: who }
            | Self::SendEvent { to: who, .. }
            | Self::Deliver { to: who } => who.is_targets(),
            Self::Commit { .. }
            | Self::Veto { .. }
            | Self::Scale { .. }
            | Self::Alter { .. }
            | Self::Redirect { .. }
            | Self::Convert { .. }
            | Self::Message { .. }
            | Self::Activate { .. }
            | Self::Cancel { .. }
            | Self::Roll { .. }
            | Self::ForgetRoll { .. }
            | Self::SetGroup { .. }
            | Self::SetCancellable { .. }
            | Self::ConfirmTargets {}
            | Self::MontageSection { .. }
            | Self::StopMontage {}
            | Self::Despawn {} => false,
        }
    }

    /// Whether it does more than steer its own ability and send notifications.
    pub(super) fn changes_state(&self) -> bool {
        match self {
            Self::Set { step } => matches!(step.place, Place::Actor { .. }),
            _ => !matches!(
                self,
                Self::Commit { .. }
                    | Self::Cue { .. }
                    | Self::Message { .. }
                    | Self::SetCancellable { .. }
                    | Self::ConfirmTargets {}
            ),
        }
    }
}
