//! The redirects that let saves, and a game's code, go on using the old names.

use std::collections::{BTreeMap, BTreeSet};

use prowess_base::source::index::{Reference, Role, SymbolId};

use super::edits::{Edits, key};
use super::{NewNames, RenameError};
use crate::Analysis;
use crate::symbols::is_same_name;
use crate::syntax::{Gap, Syntax};
use crate::text::line_around;

/// Each goes in the file of its definition, so that whatever includes only that file gets it.
pub(super) fn add(
    edits: &mut Edits<'_>,
    root: SymbolId,
    names: &NewNames,
) -> Result<(), RenameError> {
    let (analysis, index) = (edits.analysis, &edits.analysis.index);
    let kind = &*analysis.symbol(root).kind;
    if !index.redirectable.contains_key(kind) {
        return Ok(());
    }
    let existing = Vec::from_iter(
        index
            .references
            .iter()
            .filter(|it| it.role == Role::RedirectFrom && analysis.symbol(it.symbol).kind == kind),
    );
    let definitions =
        Vec::from_iter(analysis.references_to(root).filter(|it| it.role == Role::Definition));
    let mut by_file = BTreeMap::<_, (_, Vec<_>)>::new();
    // An affix is redirected with its table.
    for (&id, new) in names.iter().filter(|(id, _)| analysis.symbol(**id).kind == kind) {
        let old = &*analysis.symbol(id).name;
        let leads_back = |it: &&&Reference| is_same_name(kind, index.written(it), new);
        if existing.iter().filter(leads_back).map(|back| rekey(edits, back, old)).count() > 0
            || is_same_name(kind, old, new)
        {
            continue;
        }
        let own = definitions.iter().copied().find(|it| it.symbol == id);
        let Some(definition) = own.or_else(|| analysis.definitions(id).first().copied()) else {
            continue;
        };
        let definition = holder(analysis, definition).ok_or_else(|| analysis.only_in_sheet(id))?;
        let file = definition.origin.span.file();
        by_file.entry(file).or_insert((definition, Vec::new())).1.push((old, &**new));
        // TOML reads `Old.Child` without quotes as a table `Old`, which the new key would repeat.
        for other in existing.iter().filter(|it| it.origin.span.file() == file) {
            let written = index.written(other);
            let is_below = written.strip_prefix(old).is_some_and(|rest| rest.starts_with('.'));
            if is_below {
                rekey(edits, other, written);
            }
        }
    }
    for (definition, redirects) in by_file.into_values() {
        let source = analysis.source_of(definition).map(|(source, _)| source);
        if let Some((source, syntax)) = source.and_then(|it| Some((it, it.syntax()?))) {
            let (at, text) = insertion(&source.tidy, syntax, kind, &redirects);
            edits.replace(definition, at..at, text);
        }
    }
    Ok(())
}

/// A sheet holds no redirects. Those of its rows go beside something that it needs, such as their parent.
fn holder<'a>(analysis: &'a Analysis, definition: &'a Reference) -> Option<&'a Reference> {
    if !analysis.is_in_sheet(definition) {
        return Some(definition);
    }
    let (all, sheet) = (&analysis.index.references, definition.origin.span.file());
    let in_sheet = all.iter().filter(|it| it.role == Role::Use && it.origin.span.file() == sheet);
    let needed = BTreeSet::from_iter(in_sheet.map(|it| it.symbol));
    let is_in_toml = |it: &&Reference| {
        analysis.source_of(it).is_some_and(|(source, _)| source.syntax().is_some())
    };
    let kind = |it: &Reference| &analysis.symbol(it.symbol).kind;
    let holders =
        all.iter().filter(|it| it.role == Role::Definition && needed.contains(&it.symbol));
    holders.filter(is_in_toml).min_by_key(|it| kind(it) != kind(definition))
}

/// Gives a redirect another old name, as one key.
fn rekey<'a>(edits: &mut Edits<'a>, redirect: &'a Reference, old: &str) {
    match edits.analysis.exact_bytes(redirect) {
        Some(all) => all.into_iter().for_each(|bytes| edits.replace(redirect, bytes, key(old))),
        None => edits.refuse(redirect),
    }
}

/// Where to add `redirects` and in what words: after those that the file has, and in their style.
fn insertion(
    text: &str,
    syntax: &Syntax,
    kind: &str,
    redirects: &[(&str, &str)],
) -> (usize, String) {
    let table = Vec::from_iter(["redirects"].into_iter().chain(kind.split('.')));
    let entries = |depth: usize, separator| {
        let prefix = String::from_iter(table[depth..].iter().map(|name| key(name) + "."));
        let entry = |(old, new): &(&str, &str)| format!("{prefix}{} = \"{new}\"", key(old));
        Vec::from_iter(redirects.iter().map(entry)).join(separator)
    };
    let rank = |gap| {
        let &Gap { table: own, after, .. } = gap;
        let (around, keys) = (syntax.names(own), syntax.names(after.unwrap_or(own)));
        let shared = keys.iter().zip(&table).take_while(|(a, b)| a == b).count();
        (shared > 0 && table.starts_with(&around)).then_some((shared, around.len(), gap))
    };
    let Some((_, depth, gap)) = syntax.gaps.iter().filter_map(rank).max_by_key(|it| (it.0, it.1))
    else {
        // Neovim adds an empty line to an edit that comes after the last line ending.
        let (at, heading) = (text.trim_end_matches('\n').len(), table.join("."));
        let ending = if at == text.len() { "\n" } else { "" };
        return (at, format!("\n\n[{heading}]\n{}{ending}", entries(table.len(), "\n")));
    };
    match gap {
        Gap { is_inline: true, after: Some(_), .. } => {
            (gap.at, format!(", {}", entries(depth, ", ")))
        }
        Gap { is_inline: true, .. } => (gap.at, format!(" {} ", entries(depth, ", "))),
        _ => (line_around(text, gap.at).end, format!("\n{}", entries(depth, "\n"))),
    }
}
