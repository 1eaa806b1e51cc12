//! Handing definitions to a [`ContentBuilder`].

use super::Value;
use super::fields::Fields;
use crate::source::{self, Entry, Node};
use crate::{ContentBuilder, Reason, Visibility};

/// Any top-level builder, ready for [`ContentBuilder::add`].
#[derive(Clone, Debug)]
pub struct Declaration(Node);

fn table_of(key: impl Into<String>, node: Node) -> Node {
    let span = node.span;
    Node::new(source::Value::Table(vec![Entry::new(key, span, node)]), span)
}

impl Declaration {
    pub(super) fn named(section: &str, name: String, fields: Fields) -> Self {
        Self(table_of(section, table_of(name, Value::from(fields).0)))
    }
}

builder! {
    /// The names to which the simulation itself gives a meaning.
    Settings with Default
    new {
        /// No settings.
        new();
    }
}

impl Settings {
    /// The tag that a refusal for `reason` carries.
    #[track_caller]
    pub fn failure_tag(self, reason: Reason, tag: impl Into<String>) -> Self {
        Self(self.0.pair("failure_tags", &reason.to_string(), tag.into()))
    }
}

impl From<Settings> for Declaration {
    fn from(settings: Settings) -> Self {
        Self(table_of("settings", Value::from(settings.0).0))
    }
}

/// # Content written in Rust
impl ContentBuilder {
    /// Adds a definition made with one of the builders in [`define`](crate::define).
    pub fn add(&mut self, definition: impl Into<Declaration>) -> &mut Self {
        self.documents.push(definition.into().0);
        self
    }

    /// Declares tags. Their ancestors are implied.
    #[track_caller]
    pub fn tags(&mut self, names: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        let names = Value::list(names.into_iter().map(Into::<String>::into));
        self.add(Declaration(table_of("tags", names.place())))
    }

    /// Names a number, a list of numbers by rank or a formula, as the table `[constants]` does.
    #[track_caller]
    pub fn constant(&mut self, name: impl Into<String>, value: impl Into<Value>) -> &mut Self {
        self.add(Declaration(table_of("constants", table_of(name, value.into().place()))))
    }

    /// Declares a variable that every actor has, as the table `[variables]` does.
    #[track_caller]
    pub fn variable(&mut self, name: impl Into<String>, holds: super::VariableType) -> &mut Self {
        self.add(Declaration(table_of("variables", table_of(name, Value::from(holds).place()))))
    }

    /// Says which clients may see a tag and its descendants, as the table `[visibility]` does.
    #[track_caller]
    pub fn tag_visibility(&mut self, tag: impl Into<String>, to: Visibility) -> &mut Self {
        self.add(Declaration(table_of("visibility", table_of(tag, Value::from(to).place()))))
    }

    /// Sends the messages on a channel and its descendants to clients, as the table `[relay]` does.
    #[track_caller]
    pub fn relay(&mut self, channel: impl Into<String>, to: Visibility) -> &mut Self {
        self.add(Declaration(table_of("relay", table_of(channel, Value::from(to).place()))))
    }

    /// Makes the name `old` mean the definition `new`, as the table `[redirects.kind]` does. The
    /// kind is that of the definition's own table, such as `effects` or `shooter.items`.
    #[track_caller]
    pub fn redirect(
        &mut self,
        kind: &str,
        old: impl Into<String>,
        new: impl Into<String>,
    ) -> &mut Self {
        let redirect = table_of(old, Value::from(new.into()).place());
        self.add(Declaration(table_of("redirects", table_of(kind, redirect))))
    }

    /// Makes the name `old` mean the tag `new`.
    #[track_caller]
    pub fn redirect_tag(&mut self, old: impl Into<String>, new: impl Into<String>) -> &mut Self {
        self.redirect("tags", old, new)
    }
}
