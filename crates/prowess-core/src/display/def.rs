use std::collections::BTreeMap;

use super::Data;
use super::template::Template;
use crate::Content;
use crate::content::{Note, Reader};
use crate::ids::{AbilityId, AttributeId, EffectId};
use crate::source::Node;

table! {
    /// What players are shown of an ability, an effect or an attribute.
    pub struct Display for Ability.fields, Effect.fields, Attribute.0 with Default {
        /// What players call it.
        name: Option<String> => set(into String);
        /// Text for players. A formula in braces, such as {damage} or {chance:%}, is filled in.
        pub(super) description: Option<Template> => set(into String);
        /// The game's name for its picture.
        icon: Option<String> => set(into String);
        /// Anything else that the game wants to know about it.
        data: BTreeMap<String, Data> [read = read_data] => set(Table);
    }
}

brief_debug!(Display, |it| name: it.name, icon: it.icon, data: it.data);

fn read_data(node: &Node, reader: &mut Reader<'_>) -> Option<BTreeMap<String, Data>> {
    reader.note(node, || Note::Map { dotted: false });
    match Data::of(node) {
        Data::Table(entries) => Some(entries),
        _ => reader.mismatch(node, "a table"),
    }
}

impl Display {
    /// Its `name`, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its `description` as it is written. A [`Tooltip`](super::Tooltip) has it filled in.
    pub fn description(&self) -> Option<&str> {
        self.description.as_ref().map(|template| template.text.as_str())
    }

    /// Its `icon`, if it has one.
    pub fn icon(&self) -> Option<&str> {
        self.icon.as_deref()
    }

    /// The entry `key` of its `data`.
    pub fn data(&self, key: &str) -> Option<&Data> {
        self.data.get(key)
    }
}

/// # What players read
impl Content {
    /// The name, description, icon and data of an ability.
    pub fn ability_display(&self, id: AbilityId) -> Option<&Display> {
        Some(&self.abilities.get(id)?.display)
    }

    /// The same for an effect.
    pub fn effect_display(&self, id: EffectId) -> Option<&Display> {
        Some(&self.effects.get(id)?.display)
    }

    /// The same for an attribute.
    pub fn attribute_display(&self, id: AttributeId) -> Option<&Display> {
        Some(&self.attributes.get(id)?.display)
    }
}
