use super::Timebase;
use crate::Content;
use crate::content::{FromContent, Keys, Reader, keywords};
use crate::ids::ClockId;
use crate::source::Node;
use crate::tags::Tag;

keywords! {
    /// Whose turns a named clock counts.
    pub enum Keeper {
        /// Each actor has turns of its own.
        Actor = "actor",
        /// A turn passes for all actors at once.
        World = "world",
    }
}

table! {
    pub(crate) struct ClockDef for Clock.fields with Default {
        /// Whether each `actor` has turns of its own, or a turn passes for the whole `world`.
        pub(crate) keeper as of: Keeper => set(Keeper);
        /// A gameplay event that an actor gets when its turn passes, after the timers that are due.
        pub(super) event: Option<Tag> => set(into String);
    }
}
from_table!(ClockDef);

/// What the `clock` key of an effect, a cooldown or a wait says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ClockChoice {
    #[default]
    Unstated,
    Own,
    World,
    Named(ClockId),
}

impl ClockChoice {
    /// The words that no clock may be named.
    pub(crate) const WORDS: [&str; 2] = ["own", "world"];

    pub(crate) fn timebase(self) -> Timebase {
        match self {
            Self::Unstated | Self::Own => Timebase::Own,
            Self::World => Timebase::World,
            Self::Named(_) => Timebase::Turns,
        }
    }

    pub(crate) fn named(self) -> Option<ClockId> {
        match self {
            Self::Named(clock) => Some(clock),
            _ => None,
        }
    }

    /// Reads `clock`, and makes sure that the numbers under `lengths` can be counted on it.
    pub(crate) fn read_for(keys: &mut Keys<'_, '_>, lengths: &[&str]) -> Self {
        let choice: Self = keys.or_default("clock");
        for key in lengths.iter().filter(|_| choice.named().is_some()) {
            let number = keys.node().get(key).and_then(Node::number);
            if let Some(number) = number.filter(|number| number.fract() != 0.0) {
                keys.reject(key, format!("`{key}` counts whole turns, so it cannot be {number}"));
            }
        }
        choice
    }
}

impl FromContent for ClockChoice {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.text() {
            Some("own") => Some(Self::Own),
            Some("world") => Some(Self::World),
            _ => reader.read(node).map(Self::Named),
        }
    }
}

/// An effect that scales time counts the world's seconds, or one that pauses it would never end.
/// So does an aura that gives such an effect, since it may reach its own holder.
pub(crate) fn exempt_scaling_effects(content: &mut Content) {
    let Some(scale) = content.settings.time_scale else { return };
    content.attributes[scale].is_watched = true;
    for id in content.effects.ids() {
        let given = content.effects[id].aura.as_ref().map(|aura| aura.effect.value);
        let scales = [id].into_iter().chain(given).any(|id| {
            content.effects[id].all_modifiers().any(|modifier| modifier.attribute.value == scale)
        });
        let effect = &mut content.effects[id];
        if scales && effect.clock == ClockChoice::Unstated {
            effect.clock = ClockChoice::World;
        }
    }
}
