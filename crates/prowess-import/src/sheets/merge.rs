//! Puts the values in sheets into the definitions in documents.

use std::collections::{BTreeMap, BTreeSet};

use prowess_base::source::{Entry, Node, Problem, SourceFiles, Span, Value, index, nearest};

use super::Section;
use super::names::{Names, Spellings};
use super::redirects::Redirects;
use super::rows::{self, Assignment, Definition};
use super::sheet::{Sheet, filled};

/// What a sheet's reader must know of the content format.
pub struct Format {
    /// The keys of an ability, and those of an effect.
    pub keys: [Vec<String>; 2],
    /// The keys that hold a list of tags.
    pub tag_lists: &'static [&'static str],
}

/// Completes the definitions in `documents` with their rows in `sheets`, and adds those that only a
/// sheet has.
pub fn merge(
    sheets: &[Sheet],
    format: &Format,
    files: &SourceFiles,
    documents: &mut Vec<Node>,
    problems: &mut Vec<Problem>,
) {
    let mut names = Names::of(documents);
    for table in sheets.iter().flat_map(|sheet| &sheet.tables) {
        let headings = BTreeMap::from_iter(
            filled(&table.header).map(|it| (it.column, it.text.to_lowercase())),
        );
        for cell in table.rows.iter().flat_map(filled).filter(|cell| cell.column != table.names) {
            let heading = headings
                .get(&cell.column)
                .filter(|it| !super::heads_notes(it) && !it.starts_with("data."));
            heading.into_iter().for_each(|heading| names.add_words(heading, &cell.text));
        }
    }
    for section in Section::ALL {
        let rows =
            sheets.iter().flat_map(|sheet| rows::read(sheet, section, format, &names, problems));
        let rows = Vec::from_iter(rows);
        let added = merge_section(section, rows, files, documents, problems);
        let table = |entries| Node::new(Value::Table(entries), Span::Nowhere);
        documents.push(table(vec![Entry::new(section.key(), Span::Nowhere, table(added))]));
    }
}

/// Returns the definitions that no document has.
fn merge_section(
    section: Section,
    mut rows: Vec<Definition>,
    files: &SourceFiles,
    documents: &mut [Node],
    problems: &mut Vec<Problem>,
) -> Vec<Entry> {
    let redirects = Redirects::of(documents, section.key());
    let tables = documents.iter_mut().filter_map(|document| document.get_mut(section.key()));
    let written = tables.filter_map(Node::table_mut).flatten();
    let mut written =
        BTreeMap::from_iter(written.map(|entry| (entry.key.clone(), &mut entry.node)));
    respell(&mut rows, written.keys().map(String::as_str).collect(), &redirects);
    warn_of_strays(section, &rows, &written, problems);
    let mut added = BTreeMap::new();
    for Definition { name, span, assignments } in rows {
        let empty = || Entry::new(&name, span, Node::new(Value::Table(Vec::new()), span));
        if written.contains_key(&name) || added.contains_key(&name) {
            index::used(section.key(), &name, span);
        }
        let definition = match written.get_mut(&name) {
            Some(definition) => definition,
            None => &mut added.entry(name.clone()).or_insert_with(empty).node,
        };
        for Assignment { path, key_span, node } in assignments {
            let key = format!("{}.{name}.{}", section.key(), path.join("."));
            problems.extend(
                assign(definition, &path, key_span, &node)
                    .map(|other| conflict(&node, &other, files).under(key)),
            );
        }
    }
    added.into_values().collect()
}

/// Gives the rows' names and parents the letter case that they have in the documents, or the name
/// that they are redirected to.
fn respell(rows: &mut [Definition], mut known: Spellings, redirects: &Redirects) {
    let present = |name: &str, known: &Spellings| {
        // `Bolt_2` is another name than `Bolt2`.
        let is_alike = |found: &&str| found.to_lowercase() == name.to_lowercase();
        let found = (redirects.follow(name).or_else(|| known.find(name).filter(is_alike)))
            .or_else(|| redirects.follow(redirects.olds.find(name).filter(is_alike)?));
        found.unwrap_or(name).to_owned()
    };
    let listed = BTreeSet::from_iter(rows.iter().map(|row| (row.span.file(), row.name.clone())));
    for row in rows.iter_mut() {
        let new = (row.span.file(), present(&row.name, &known));
        // Beside a row with the new name, one with the old name is another definition.
        if redirects.follow(&row.name).is_none() || !listed.contains(&new) {
            row.name = new.1;
        }
    }
    rows.iter().for_each(|row| known.insert(&row.name));
    for assignment in rows.iter_mut().flat_map(|row| &mut row.assignments) {
        if let (Value::Text(parent), true) =
            (&mut assignment.node.value, assignment.path == ["extends"])
        {
            *parent = present(parent, &known);
        }
    }
}

/// A row whose name is misspelt, or was changed only in a file, would define something new in silence.
fn warn_of_strays(
    section: Section,
    rows: &[Definition],
    written: &BTreeMap<String, &mut Node>,
    problems: &mut Vec<Problem>,
) {
    let parents = rows.iter().filter_map(Definition::parent);
    let parents = BTreeSet::from_iter(
        parents.chain(written.values().filter_map(|it| it.get("extends")?.text())),
    );
    let listed = BTreeSet::from_iter(rows.iter().map(|row| &*row.name));
    let unlisted = || written.keys().map(String::as_str).filter(|name| !listed.contains(name));
    let has_parent =
        BTreeSet::from_iter(rows.iter().filter(|it| it.parent().is_some()).map(|it| &*it.name));
    for Definition { name, span, assignments } in rows {
        if written.contains_key(name) || parents.contains(&**name) || has_parent.contains(&**name) {
            continue;
        }
        let spelling = nearest(name, unlisted());
        let is_whole = assignments.iter().any(|it| !super::export::KEYS.contains(&&*it.path[0]));
        if !is_whole && (section == Section::Abilities || spelling.is_some()) {
            let message =
                format!("`{name}` is in no file and extends nothing, so it has only this row");
            let help =
                format!("fill in `extends`, or write `[{}.{name}]` in a file", section.key());
            let problem = Problem::warning(*span, message).help(help).suggest(spelling);
            problems.push(problem.under(format!("{}.{name}", section.key())).missing(name));
        }
    }
}

/// Puts `value` at `path` in `table`, or else returns what is in the way.
fn assign(table: &mut Node, path: &[String], key_span: Span, value: &Node) -> Option<Node> {
    let (key, rest) = path.split_first()?;
    let Some(inner) = table.get_mut(key) else {
        let nest = |inner, key: &String| {
            Node::new(Value::Table(vec![Entry::new(key, key_span, inner)]), value.span)
        };
        let node = rest.iter().rfold(value.clone(), nest);
        // A definition that is no table has an error of its own.
        let key_span = if rest.is_empty() { key_span } else { value.span };
        table.table_mut()?.push(Entry::new(key, key_span, node));
        return None;
    };
    // `cooldown = 5` is short for `cooldown = { duration = 5 }`.
    match (key == "cooldown" && path.len() < 3, inner.table(), rest) {
        (true, Some(_), []) => assign(inner, &["duration".into()], key_span, value),
        (true, None, [_]) => {
            inner.value = Value::Table(vec![Entry::new("duration", inner.span, inner.clone())]);
            assign(inner, rest, key_span, value)
        }
        (_, Some(_), [_, ..]) => assign(inner, rest, key_span, value),
        _ => Some(inner.clone()),
    }
}

fn conflict(own: &Node, other: &Node, files: &SourceFiles) -> Problem {
    let place = files.locate(other.span).map(|place| format!("at {place}"));
    let message =
        format!("this is set both here and {}", place.as_deref().unwrap_or("in Rust code"));
    let problem = Problem::error(own.span, message);
    if own.spell() != other.spell() {
        return problem.help("a value lives in one place: remove one of the two");
    }
    let help = "a value lives in one place: remove one of the two, or delete an exported copy and export with `--move`";
    problem.help(help).caused_by(format!("copied to {:?}", own.span.file()))
}
