//! Reading an ability's definition.

use super::Only;
use super::def::*;
use super::steps::Program;
use crate::content::{FromContent, Keys, Reader};
use crate::formula::{Expr, Kind, Party, Scope, ScopeKind, Test, list_of};
use crate::source::{Node, Span, Value};

impl FromContent for AbilityDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.scope = Scope::new(ScopeKind::Activation);
        let mut def = reader.table(node, |keys| {
            keys.allow_extends();
            Self::read_keys(keys).inspect(|def| check(keys, def))
        })?;
        let params = std::mem::take(&mut def.params).finish(&mut reader.scope);
        let is_cast_at_start = !def.program.has_commit()
            && def.triggers.is_empty()
            && def.activation != Activation::Spawn;
        let Scope { reads, captures, histories, last_casts, .. } =
            std::mem::take(&mut reader.scope);
        let reads_target = reads.iter().any(|read| read.party == Party::Target);
        let needs_valid_targets =
            def.targeting.is_declared || def.program.uses_first_targets().unwrap_or(reads_target);
        Some(Self {
            params,
            histories,
            last_casts,
            is_cast_at_start,
            has_heirs: reader.has_heirs,
            captures,
            needs_valid_targets,
            ..def
        })
    }
}

/// What involves more than one key.
fn check(keys: &mut Keys<'_, '_>, def: &AbilityDef) {
    if !def.cancellable && def.group == Group::Replaceable {
        keys.reject("cancellable", "a `replaceable` ability must stay `cancellable`");
    }
    let has_event_trigger = def.triggers.iter().any(|trigger| matches!(trigger, Trigger::Event(_)));
    if !has_event_trigger {
        keys.forbid(&["source_requires", "target_requires"], "an `event` in `triggers`");
    }
    let pays = !def.cost.is_empty() || def.cooldown.is_some();
    if def.net == NetPolicy::Local && (pays || def.program.changes_state()) {
        let message = "a `local` ability never reaches the server, which undoes its costs, \
                       cooldown and effects on a client";
        keys.warn("net", message);
    }
    warn_if_free(keys, &def.program);
}

fn warn_if_free(keys: &mut Keys<'_, '_>, program: &Program) {
    let leaves_steps_to_heirs = keys.reader().has_heirs && !keys.has("steps");
    // `extends` is only left if it failed, and then the parent may have had the steps.
    if leaves_steps_to_heirs || keys.has("extends") {
        return;
    }
    let parts = [("cost", Only::Cost), ("custom_costs", Only::Cost), ("cooldown", Only::Cooldown)];
    for (key, _) in parts.into_iter().filter(|&(_, part)| !program.may_commit(part)) {
        keys.warn(key, format!("no `commit` step spends `{key}`, so it never takes effect"));
    }
}

/// Reads a test whose bare attribute names are those of a party to the event.
pub(super) fn about_event(party: &'static str) -> impl Fn(&Node, &mut Reader<'_>) -> Option<Test> {
    move |node, reader| {
        let subject =
            list_of(Kind::Actors)(&Node::new(Value::Text(party.into()), Span::Nowhere), reader)?;
        reader.about(subject, |reader| reader.read(node))
    }
}

pub(super) fn seconds(node: &Node, reader: &mut Reader<'_>) -> Option<Expr> {
    let seconds: Expr = reader.read(node)?;
    match seconds.constant() {
        Some(..0.0) => reader.mismatch(node, "zero or more seconds"),
        _ => Some(seconds),
    }
}

keys! {
    const TRIGGER {
        /// A gameplay event with this tag or a descendant.
        event;
        /// The owner gains this tag.
        tag_added;
        /// The owner gains this tag. Losing it cancels the run.
        tag_present;
    }
}

from_table!(Trigger, |keys| {
    keys.describe(&TRIGGER);
    let event = keys.optional("event").map(Self::Event);
    let added = keys.optional("tag_added").map(Self::TagAdded);
    let present = keys.optional("tag_present").map(Self::TagPresent);
    let node = keys.node();
    if node.table().is_some_and(|entries| entries.len() != 1) {
        let message = "a trigger needs one of `event`, `tag_added` and `tag_present`";
        keys.reader().error(node.span, message);
    }
    event.or(added).or(present)
});

from_table!(Relationships, |keys| {
    keys.reader().scope = Scope::new(ScopeKind::Activation);
    Self::read_keys(keys)
});
