use std::collections::BTreeMap;
use std::fmt;

use crate::ActorId;

/// What became of saved state in the world that took it in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Migration {
    pub(super) losses: Vec<Loss>,
    pub(super) actors: BTreeMap<ActorId, ActorId>,
}

impl Migration {
    /// All that was dropped or cancelled, by actor. A game should log these.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    pub(crate) fn without(mut self, reported: &[Loss]) -> Self {
        let reported = std::collections::BTreeSet::from_iter(reported);
        self.losses.retain(|loss| !reported.contains(loss));
        self
    }

    /// The id that a saved actor has now.
    pub fn actor(&self, saved: ActorId) -> Option<ActorId> {
        self.actors.get(&saved).copied()
    }

    /// The id that each actor had in the save, with the one that it has now.
    pub fn actors(&self) -> impl Iterator<Item = (ActorId, ActorId)> {
        self.actors.iter().map(|(&saved, &now)| (saved, now))
    }
}

/// Something that could not be carried over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Loss {
    /// The actor that had it, by its present id, unless the world as a whole did.
    pub actor: Option<ActorId>,
    /// What it was.
    pub what: Lost,
}

/// What a [`Loss`] is of. Names are those that the save holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lost {
    /// A tag or definition is gone, with no redirect, so whatever named it was dropped.
    Definition {
        /// Its kind, such as "effect".
        noun: String,
        /// Its name.
        name: String,
    },
    /// This effect was lasting, and has become instant.
    Effect(String),
    /// A modifier made at run time was to change the base of this attribute, which now has a formula.
    Modifier(String),
    /// This ability was cooling down, and no longer has a cooldown.
    Cooldown(String),
    /// This ability was running, and was cancelled because its steps or its montage changed.
    Run(String),
    /// This montage was playing, and was stopped because it changed.
    Montage(String),
    /// An ability set no longer lists something, which was taken back.
    Unlisted {
        /// The ability set.
        set: String,
        /// The attribute set, ability, effect or relationship table, by its present name.
        entry: String,
    },
    /// A game's own value could not be read as the type that it has now.
    #[non_exhaustive]
    Value {
        /// The Rust type.
        type_name: &'static str,
        /// What did not fit.
        reason: String,
    },
    /// A [host's value](crate::host::HostTypes), such as a predicted component, could not be restored.
    #[non_exhaustive]
    HostValue {
        /// Its name.
        name: String,
        /// What is missing, or did not fit.
        reason: String,
    },
    /// The actor with this saved id was referred to but not saved. It now counts as despawned.
    Actor(ActorId),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.actor.iter().try_for_each(|actor| write!(f, "actor {actor}: "))?;
        match &self.what {
            Lost::Definition { noun, name } => write!(f, "dropped the unknown {noun} `{name}`"),
            Lost::Effect(name) => write!(f, "dropped the effect `{name}`, which is now instant"),
            Lost::Modifier(name) => write!(f, "dropped a change to `{name}`, which is now derived"),
            Lost::Cooldown(name) => write!(f, "dropped the cooldown that `{name}` no longer has"),
            Lost::Run(name) => write!(f, "cancelled `{name}`, which changed while it ran"),
            Lost::Montage(name) => write!(f, "stopped the montage `{name}`, which changed"),
            Lost::Unlisted { set, entry } => {
                write!(f, "took back `{entry}`, which `{set}` no longer lists")
            }
            Lost::Value { type_name, reason } => write!(f, "dropped a `{type_name}`: {reason}"),
            Lost::HostValue { name, reason } => write!(f, "dropped its `{name}`: {reason}"),
            Lost::Actor(id) => write!(f, "refers to actor {id}, which is not in the save"),
        }
    }
}
