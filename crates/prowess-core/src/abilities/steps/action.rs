//! The steps that happen at once, and how they are read.

use std::num::NonZeroU32;

use super::compile::local;
use super::spawn::Spawn;
use crate::abilities::Group;
use crate::abilities::check::Only;
use crate::clocks::Keeper;
use crate::content::{Keys, Pairs, Spanned, keywords};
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

pub(crate) struct Apply {
    pub(crate) effect: Spanned<EffectId>,
    pub(super) to: Recipient,
    pub(super) level: Option<Expr>,
    pub(super) stacks: Option<Expr>,
    pub(crate) duration: Option<Expr>,
    pub(crate) caller: Vec<(Tag, Expr)>,
    pub(crate) until_end: bool,
}

pub(super) enum Action {
    Commit(Option<Only>),
    Apply(Box<Apply>),
    Remove {
        query: Box<EffectQuery>,
        from: Recipient,
        stacks: Option<NonZeroU32>,
    },
    ChangeDuration {
        query: Box<EffectQuery>,
        on: Recipient,
        by: Expr,
    },
    ChangeCooldown {
        ability: Option<AbilityId>,
        by: Expr,
    },
    AdvanceClock(ClockId, Recipient),
    Cue {
        tag: Tag,
        on: Recipient,
        magnitude: Option<Expr>,
    },
    SendEvent {
        tag: Tag,
        to: Recipient,
        magnitude: Option<Expr>,
    },
    Message {
        channel: Tag,
        verb: Option<Tag>,
        magnitude: Option<Expr>,
    },
    Activate(AbilityId),
    Cancel(TagSet),
    Set(usize, Expr),
    /// Adds one to a loop's counter.
    Count(usize),
    Roll {
        into: usize,
        min: Expr,
        max: Expr,
    },
    ForgetRoll(EffectId),
    SetGroup(Group),
    SetCancellable(bool),
    ConfirmTargets,
    MontageSection(Spanned<String>),
    StopMontage,
    Spawn(Box<Spawn>),
    Deliver(Recipient),
    Despawn,
}

pub(super) const NAMES: [&str; 22] = [
    "commit",
    "apply",
    "remove",
    "change_duration",
    "change_cooldown",
    "advance_clock",
    "cue",
    "send_event",
    "message",
    "activate",
    "cancel",
    "set",
    "roll",
    "forget_roll",
    "set_group",
    "set_cancellable",
    "confirm_targets",
    "montage_section",
    "stop_montage",
    "spawn",
    "deliver",
    "despawn",
];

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
    /// Each arm reads every key before it gives up on one, so that all mistakes are reported.
    pub(super) fn read(name: &str, keys: &mut Keys<'_, '_>) -> Option<Self> {
        match name {
            "commit" => Some(Self::Commit(keys.optional("only"))),
            "apply" => read_apply(keys).map(|apply| Self::Apply(Box::new(apply))),
            "remove" => {
                let (query, from) = (required_query(keys), keys.or_default("from"));
                Some(Self::Remove { query, from, stacks: keys.optional("stacks") })
            }
            "change_duration" => {
                let (query, on) = (required_query(keys), keys.or_default("on"));
                Some(Self::ChangeDuration { query, on, by: keys.required("by")? })
            }
            "change_cooldown" => Some(Self::ChangeCooldown {
                ability: keys.optional("ability"),
                by: keys.required("by")?,
            }),
            "advance_clock" => {
                let (clock, on) = (keys.required("clock"), keys.or_default("on"));
                if keys.reader().vocabulary.clocks[clock?].keeper == Keeper::World {
                    keys.forbid(&["on"], "a clock that actors keep: this one is the world's");
                }
                Some(Self::AdvanceClock(clock?, on))
            }
            "cue" => {
                let (on, magnitude) = (keys.or_default("on"), keys.optional("magnitude"));
                Some(Self::Cue { on, magnitude, tag: keys.required("tag")? })
            }
            "send_event" => {
                let (to, magnitude) = (keys.or_default("to"), keys.optional("magnitude"));
                Some(Self::SendEvent { to, magnitude, tag: keys.required("tag")? })
            }
            "message" => {
                let (verb, magnitude) = (keys.optional("verb"), keys.optional("magnitude"));
                Some(Self::Message { verb, magnitude, channel: keys.required("channel")? })
            }
            "activate" => keys.required("ability").map(Self::Activate),
            "cancel" => keys.required("tags").map(Self::Cancel),
            "set" => {
                keys.require("local");
                let (local, value) = (local(keys, "local"), keys.required("value"));
                Some(Self::Set(local?, value?))
            }
            "roll" => {
                keys.require("into");
                let min = keys.optional("min").unwrap_or(Expr::Number(0.0));
                let max = keys.optional("max").unwrap_or(Expr::Number(1.0));
                Some(Self::Roll { min, max, into: local(keys, "into")? })
            }
            "forget_roll" => keys.required("effect").map(Self::ForgetRoll),
            "set_group" => keys.required("group").map(Self::SetGroup),
            "set_cancellable" => keys.required("cancellable").map(Self::SetCancellable),
            "confirm_targets" => Some(Self::ConfirmTargets),
            "montage_section" => keys.required("section").map(Self::MontageSection),
            "stop_montage" => Some(Self::StopMontage),
            "spawn" => Some(Self::Spawn(Box::new(Spawn::read(keys)))),
            "deliver" => Some(Self::Deliver(keys.optional("to").unwrap_or(Recipient::Targets))),
            "despawn" => Some(Self::Despawn),
            _ => None,
        }
    }

    pub(super) fn recipient(&self) -> Option<Recipient> {
        match self {
            Self::Apply(step) => Some(step.to),
            Self::Spawn(step) => Some(step.at),
            Self::Remove { from: who, .. }
            | Self::ChangeDuration { on: who, .. }
            | Self::AdvanceClock(_, who)
            | Self::Cue { on: who, .. }
            | Self::SendEvent { to: who, .. }
            | Self::Deliver(who) => Some(*who),
            _ => None,
        }
    }

    /// Whether it does more than steer its own ability and send notifications.
    pub(super) fn changes_state(&self) -> bool {
        !matches!(
            self,
            Self::Commit(_)
                | Self::Cue { .. }
                | Self::Message { .. }
                | Self::Set(..)
                | Self::Count(_)
                | Self::SetCancellable(_)
                | Self::ConfirmTargets
        )
    }
}

fn read_apply(keys: &mut Keys<'_, '_>) -> Option<Apply> {
    Some(Apply {
        to: keys.or_default("to"),
        level: keys.optional("level"),
        stacks: keys.optional("stacks"),
        duration: keys.with("duration", crate::abilities::read::seconds),
        caller: keys.or_default::<Pairs<_, _>>("caller").0,
        until_end: keys.or_default("until_end"),
        effect: keys.required("effect")?,
    })
}
