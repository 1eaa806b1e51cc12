use std::num::NonZeroU32;
use std::sync::Arc;

use super::steps::Program;
use super::target_rule::TargetRule;
use super::{Cost, Granted, Reason};
use crate::Role;
use crate::clocks::ClockChoice;
use crate::content::{Spanned, keywords};
use crate::formula::{Expr, Read};
use crate::ids::{AttributeId, EffectId};
use crate::registry::Check;
use crate::tags::{Condition, HasTags, Tag, TagSet};

keywords! {
    /// What starts an ability, besides direct calls and triggers.
    pub enum Activation {
        /// A press of its input.
        Press = "press",
        /// Its input being down: it starts again whenever it can.
        Held = "held",
        /// Being granted, and each new avatar. It starts as soon as its checks pass.
        Spawn = "spawn",
    }

    /// What starting an ability does while it is running.
    pub enum Instancing {
        /// It is refused.
        Single = "single",
        /// The running one ends first.
        Restart = "restart",
        /// Both run.
        Many = "many",
    }

    /// How an ability shares its actor with others. At most one that is not independent runs.
    pub enum Group {
        /// It neither minds others nor stops them.
        Independent = "independent",
        /// The next exclusive ability cancels it.
        Replaceable = "replaceable",
        /// Other exclusive abilities are refused while it runs.
        Blocking = "blocking",
    }

    /// Which machines run an ability. Offline, all four are the same.
    pub enum NetPolicy {
        /// The controlling client at once, and then the server.
        Predicted = "predicted",
        /// Only the controlling machine.
        Local = "local",
        /// The server starts it, and the controlling client then runs it too.
        ServerInitiated = "server_initiated",
        /// Only the server.
        Server = "server",
    }

    /// What a controller's input may do to an ability. The game's own calls are never limited.
    pub enum Security {
        /// Start it and cancel it.
        Open = "open",
        /// Cancel it, but not start it.
        ServerStarts = "server_starts",
        /// Start it, but not cancel it.
        ServerEnds = "server_ends",
        /// Neither.
        ServerOnly = "server_only",
    }
}

impl NetPolicy {
    pub(crate) fn starts_on(self, role: Role) -> bool {
        match self {
            Self::Predicted => role != Role::Replica,
            Self::Local => role.is_controller(),
            Self::ServerInitiated | Self::Server => role.is_authority(),
        }
    }

    /// Whether both the server and the controlling client take its steps.
    pub(crate) fn is_shared(self) -> bool {
        matches!(self, Self::Predicted | Self::ServerInitiated)
    }
}

impl Security {
    pub(crate) fn input_may_start(self) -> bool {
        matches!(self, Self::Open | Self::ServerEnds)
    }

    pub(crate) fn input_may_end(self) -> bool {
        matches!(self, Self::Open | Self::ServerStarts)
    }
}

pub(crate) struct Cooldown {
    pub(super) duration: Expr,
    pub(crate) clock: ClockChoice,
    pub(crate) tags: TagSet,
    pub(crate) charges: NonZeroU32,
    pub(crate) effect: EffectId,
}

#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Event(Tag),
    TagAdded(Tag),
    /// It also cancels the ability when the tag goes.
    TagPresent(Tag),
}

/// What an ability asks of its owner and does to other abilities.
#[derive(Default)]
pub(super) struct TagRules {
    pub(super) requires: Condition,
    pub(super) blocks: TagSet,
    pub(super) cancels: TagSet,
}

#[derive(Default)]
pub(crate) struct AbilityDef {
    pub(crate) tags: TagSet,
    pub(super) rules: TagRules,
    pub(super) source_requires: Condition,
    pub(super) target_requires: Condition,
    pub(super) targeting: TargetRule,
    /// Input that breaks `targeting` is refused. Otherwise it only loses those targets, so that a
    /// distant lock-on does not stop a jump.
    pub(super) needs_valid_targets: bool,
    pub(super) only_if: Option<Expr>,
    pub(super) checks: Vec<Arc<dyn Check>>,
    pub(super) cancel_if: Condition,
    pub(crate) cost: Vec<(Spanned<AttributeId>, Expr)>,
    pub(super) custom_costs: Vec<Arc<dyn Cost>>,
    pub(crate) cooldown: Option<Cooldown>,
    pub(crate) activation: Activation,
    pub(super) instancing: Instancing,
    pub(super) group: Group,
    pub(super) is_uncancellable: bool,
    pub(crate) net: NetPolicy,
    pub(super) security: Option<Security>,
    pub(super) triggers: Vec<Trigger>,
    pub(super) failure_cues: Vec<(Reason, Tag)>,
    pub(crate) program: Program,
    pub(super) interests: super::Interests,
    pub(crate) reads: Vec<Read>,
    /// The snapshots that its steps read, taken when it starts.
    pub(super) captures: Vec<Read>,
}

/// Rules that are added to every ability with a given tag, on the actors that use the table.
#[derive(Default)]
pub(crate) struct Relationships {
    pub(super) rows: Vec<(Tag, TagRules)>,
}

impl AbilityDef {
    #[cfg(feature = "load")]
    pub(crate) fn cooldown_counts_turns(&self) -> bool {
        self.cooldown.as_ref().is_some_and(Cooldown::counts_turns)
    }

    /// What input may do to `grant`. Unless content or a binding says otherwise, input has no say
    /// over what a trigger, a spawn or the server starts.
    pub(super) fn security(&self, grant: &Granted) -> Security {
        let is_for_input = self.triggers.is_empty()
            && self.activation != Activation::Spawn
            && matches!(self.net, NetPolicy::Predicted | NetPolicy::Local);
        let is_open = is_for_input || grant.input.is_some();
        self.security.unwrap_or(if is_open { Security::Open } else { Security::ServerOnly })
    }

    /// Its own rules, then those that `table` adds.
    pub(super) fn all_rules<'a>(
        &'a self,
        table: Option<&'a Relationships>,
    ) -> impl Iterator<Item = &'a TagRules> {
        let rows = table.into_iter().flat_map(|table| &table.rows);
        let added = rows.filter(|(tag, _)| self.tags.has(*tag)).map(|(_, rules)| rules);
        std::iter::once(&self.rules).chain(added)
    }
}
