//! Who may see what, in a networked game.

use crate::content::{FromContent, Reader, keywords, pairs};
use crate::formula::{Probe, Read};
use crate::source::Node;
use crate::{Content, Tag};

keywords! {
    /// Which clients may learn of something on an actor.
    pub enum Visibility {
        /// Every client.
        All = "all",
        /// The actor's own client, and those on its team.
        Team = "team",
        /// The actor's own client.
        Owner = "owner",
        /// No client.
        Server = "server",
    }
}

/// How close a client stands to an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Circle {
    /// Neither of the others.
    Stranger,
    /// It controls an actor on the same team.
    Teammate,
    /// It controls the actor.
    Owner,
}

impl Visibility {
    /// Whether a client in `circle` may see the thing.
    pub fn includes(self, circle: Circle) -> bool {
        match self {
            Self::All => true,
            Self::Team => circle != Circle::Stranger,
            Self::Owner => circle == Circle::Owner,
            Self::Server => false,
        }
    }
}

/// A visibility for some tags, which their descendants inherit.
#[derive(Default)]
pub(crate) struct ByTag(Vec<(Tag, Visibility)>);

impl ByTag {
    /// Descendants sort after their ancestors, so the last match is the nearest.
    pub(crate) fn of(&self, tag: Tag) -> Option<Visibility> {
        self.0.iter().rfind(|(known, _)| tag.matches(*known)).map(|&(_, visibility)| visibility)
    }
}

impl FromContent for ByTag {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        pairs(node, reader).map(Self)
    }
}

impl Content {
    /// Who may see a tag, and a cue or gameplay event that it names.
    pub fn visibility(&self, tag: Tag) -> Visibility {
        self.tag_visibility.of(tag).unwrap_or_default()
    }
}

impl Circle {
    pub(crate) fn sees_tag(self, content: &Content, tag: Tag) -> bool {
        content.visibility(tag).includes(self)
    }

    /// A tag that a `local` ability may hold is left out, since the two sides would disagree on it.
    pub(crate) fn sees_captured_tag(self, content: &Content, tag: Tag) -> bool {
        self.sees_tag(content, tag) && !content.local_tags.contains(&tag)
    }

    pub(crate) fn sees_attribute(self, content: &Content, attribute: crate::AttributeId) -> bool {
        content.attributes[attribute].visibility.includes(self)
    }

    pub(crate) fn sees_effect(self, content: &Content, effect: crate::EffectId) -> bool {
        content.effects.get(effect).is_some_and(|def| def.visible.includes(self))
    }

    /// Whether a value captured by `read` may be shown.
    pub(crate) fn sees_read(self, content: &Content, read: &Read) -> bool {
        match &read.probe {
            Probe::Attribute { id, .. } => self.sees_attribute(content, *id),
            Probe::Has(condition) => !condition.mentions(&|tag| !self.sees_tag(content, tag)),
            Probe::Watch(_) => true,
            Probe::Count(tag) => self.sees_tag(content, *tag),
        }
    }

    /// The circle towards `other`, as far as it can be told from this one towards `holder`.
    pub(crate) fn towards(self, other: Option<crate::ActorId>, holder: crate::ActorId) -> Self {
        if other.is_none_or(|other| other == holder) { self } else { Self::Stranger }
    }
}
