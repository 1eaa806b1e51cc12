//! Redirects from the old names of definitions. Those of tags are in `tags`.

use std::collections::BTreeMap;

use super::{Vocabulary, graph};
use crate::source::{Entry, Problem, nearest};
use crate::store::Names;

/// The entry and the new name, by the old name.
type Links<'a> = BTreeMap<&'a str, (&'a Entry, &'a str)>;

/// Makes each old name find what it leads to. Each entry's key is `kind.Old`.
pub(super) fn follow(vocabulary: &mut Vocabulary, entries: &[Entry], problems: &mut Vec<Problem>) {
    let kinds: Vec<String> = vocabulary.kinds().map(|kind| kind.key.into()).collect();
    let mut by_kind = BTreeMap::<&str, Links<'_>>::new();
    for entry in entries {
        let added = split(entry, &kinds)
            .and_then(|(kind, old)| add(by_kind.entry(kind).or_default(), old, entry));
        problems.extend(added.err().map(|problem| problem.under("redirects")));
    }
    for (kind, links) in by_kind {
        let Some(names) = vocabulary.names_mut(kind) else { continue };
        let mut report =
            |problem: Problem| problems.push(problem.under(format!("redirects.{kind}")));
        link(names, &links, &mut report);
        let rename = |old: &&str| Some((old.to_string(), names.at(names.position(old)?)?.into()));
        let renames: Vec<(String, String)> = links.keys().filter_map(rename).collect();
        if kind == "affix_tables" {
            renames
                .iter()
                .for_each(|(old, new)| rename_members(&mut vocabulary.affixes.0, old, new));
        }
        vocabulary.renames.extend(renames);
    }
}

/// An affix is named `Table.Entry`, so it is renamed with its table.
fn rename_members(members: &mut Names, old_table: &str, table: &str) {
    let old_name =
        |name: &str| Some(format!("{old_table}.{}", name.strip_prefix(table)?.strip_prefix('.')?));
    for (position, old) in Vec::from_iter(members.all().map(old_name).enumerate()) {
        old.into_iter().for_each(|old| members.redirect(&old, position));
    }
}

fn split<'a>(entry: &'a Entry, kinds: &'a [String]) -> Result<(&'a str, &'a str), Problem> {
    let old_name =
        |kind: &'a String| Some((&**kind, entry.key.strip_prefix(kind)?.strip_prefix('.')?));
    kinds.iter().find_map(old_name).ok_or_else(|| {
        let known = || ["tags"].into_iter().chain(kinds.iter().map(String::as_str));
        let kind = entry.key.rsplit_once('.').map_or(&*entry.key, |(kind, _)| kind);
        if known().any(|known| known == kind) {
            let message = format!("`{kind}` must be a table, not {}", entry.node.describe());
            return Problem::error(entry.node.span, message);
        }
        Problem::error(entry.key_span, format!("unknown key `{kind}`"))
            .help(format!("the keys here are: {}", Vec::from_iter(known()).join(", ")))
            .suggest(nearest(kind, known()))
    })
}

fn add<'a>(links: &mut Links<'a>, old: &'a str, entry: &'a Entry) -> Result<(), Problem> {
    let new = entry.node.text().ok_or_else(|| {
        let message = format!("expected a name in quotes, found {}", entry.node.describe());
        Problem::error(entry.node.span, message)
    })?;
    match links.insert(old, (entry, new)) {
        Some((_, other)) if other != new => {
            let message = format!("`{old}` is redirected to both `{other}` and `{new}`");
            Err(Problem::error(entry.key_span, message))
        }
        _ => Ok(()),
    }
}

fn link(names: &mut Names, links: &Links<'_>, report: &mut impl FnMut(Problem)) {
    let olds: Vec<&str> = links.keys().copied().collect();
    let next = |(_, new): &(_, &str)| Vec::from_iter(olds.binary_search(new).ok());
    let nexts: Vec<_> = links.values().map(next).collect();
    let ordering = graph::order(&nexts);
    for cycle in &ordering.cycles {
        let members = graph::describe(cycle, |member| olds[member]);
        let message = format!("these redirects form a cycle: {members}");
        report(Problem::error(links[olds[cycle[0]]].0.key_span, message).hiding(&members));
    }
    for at in ordering.order {
        let (old, (entry, new)) = (olds[at], links[olds[at]]);
        if names.position(old).is_some() {
            let message = format!("`{old}` is redirected, but it is still defined");
            report(Problem::error(entry.key_span, message));
        } else if let Some(position) = names.position(new) {
            names.redirect(old, position);
        } else if nexts[at].is_empty() {
            let message = format!("`{old}` is redirected to the unknown name `{new}`");
            let spelling = nearest(new, names.all());
            report(Problem::error(entry.node.span, message).missing(new).suggest(spelling));
        }
    }
}
