use serde::{Deserialize, Serialize};

use crate::content::keywords;
use crate::tags::Tag;

keywords! {
    /// Why an ability cannot start or commit, in the order in which the checks are made.
    pub enum Reason {
        /// The actor has no such ability, or is about to lose it.
        NotGranted = "not_granted",
        /// The actor has no avatar.
        NoAvatar = "no_avatar",
        /// The ability's `net` or `security` does not let this machine, or input, start it.
        Networking = "networking",
        /// All the actor's abilities are inhibited.
        Inhibited = "inhibited",
        /// It has no charge left, or the actor holds one of its cooldown tags.
        Cooldown = "cooldown",
        /// The actor cannot pay.
        Cost = "cost",
        /// A tag that it requires is missing.
        TagsMissing = "tags_missing",
        /// A tag that it forbids is present.
        TagsBlocked = "tags_blocked",
        /// A running ability or an effect blocks it.
        Blocked = "blocked",
        /// It was asked for through input while input is blocked.
        InputBlocked = "input_blocked",
        /// Input aimed it at a point where it takes an actor, or the like.
        TargetKind = "target_kind",
        /// Input aimed it at an actor that is untargetable, or that its `side` or `filter` rejects.
        InvalidTarget = "invalid_target",
        /// Input aimed it at something too far away.
        OutOfRange = "out_of_range",
        /// Input aimed it at more targets than it takes.
        TooManyTargets = "too_many_targets",
        /// Input aimed it at fewer targets than it needs.
        NoTarget = "no_target",
        /// `only_if` or a registered check failed.
        Check = "check",
        /// It is exclusive, and a blocking ability is running.
        Group = "group",
        /// It is already running.
        Active = "active",
        /// Too many abilities are running, or have set each other off.
        Limit = "limit",
    }
}

/// Why an ability cannot start or commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[error("the ability was refused: {reason}")]
#[non_exhaustive]
pub struct Refusal {
    /// The first check that failed.
    pub reason: Reason,
    /// The tag that the registered cost or check gave, or else the one in `settings.failure_tags`.
    pub tag: Option<Tag>,
}

impl Refusal {
    pub(crate) fn new(content: &crate::Content, reason: Reason) -> Self {
        let mut tags = content.settings.failure_tags.iter();
        Self { reason, tag: tags.find(|(known, _)| *known == reason).map(|&(_, tag)| tag) }
    }

    pub(super) fn with_tag(self, tag: Option<Tag>) -> Self {
        Self { tag: tag.or(self.tag), ..self }
    }
}
