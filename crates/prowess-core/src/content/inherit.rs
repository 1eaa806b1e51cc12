//! `extends`: a definition's keys replace its parent's, and tag lists add up.

use std::collections::BTreeSet;

use super::graph;
use super::sections::Definitions;
use crate::limits;
use crate::source::{Entry, Node, Problem, Value};

pub(crate) const TAG_LISTS: [&str; 6] =
    ["tags", "grant_tags", "cues", "owned_tags", "blocks", "cancels"];

/// The tables whose entries are replaced one at a time.
const BY_NAME: [&str; 3] = ["params", "variables", "data"];

/// Definitions that each hold all that they inherit.
pub(super) struct Resolved {
    /// In order of name. Only those whose ancestry is broken still have an `extends` key.
    pub(super) entries: Vec<Entry>,
    /// Positions in `entries`, with each parent before its children.
    pub(super) parents_first: Vec<usize>,
    /// The positions of those that another extends.
    pub(super) extended: BTreeSet<usize>,
}

pub(super) fn resolve(
    section: &str,
    definitions: Definitions,
    problems: &mut Vec<Problem>,
) -> Resolved {
    let mut entries: Vec<Entry> = definitions.into_values().collect();
    super::references::note_heirs(section, &entries);
    let mut report = |child: &Entry, problem| {
        problems.push(Problem { key: format!("{section}.{}.extends", child.key), ..problem });
    };
    let mut parents = Vec::new();
    for child in &entries {
        let parent = child.node.get("extends").map(|name| find_parent(name, &entries));
        let parent = parent.and_then(|found| found.map_err(|problem| report(child, problem)).ok());
        parents.push(Vec::from_iter(parent));
    }
    let ordering = graph::order(&parents);
    for cycle in ordering.cycles {
        cycle.iter().for_each(|&member| parents[member].clear());
        let first = &entries[cycle[0]];
        let members = graph::describe(&cycle, |member| &entries[member].key);
        let span = first.node.get("extends").map_or(first.key_span, |name| name.span);
        report(first, Problem::error(span, format!("`extends` forms a cycle: {members}")));
    }
    let mut inherited_bytes = 0;
    for &child in &ordering.order {
        let Some(parent) = parents[child].first().map(|&at| &entries[at].node) else { continue };
        inherited_bytes += written_size(parent);
        if inherited_bytes > limits::INHERITED_BYTES {
            let most = limits::INHERITED_BYTES >> 20;
            let message = format!("the {section} inherit more than {most} MiB in all");
            report(&entries[child], Problem::error(entries[child].key_span, message));
            break;
        }
        if let Some(inherited) = parent.table().map(<[Entry]>::to_vec)
            && let Value::Table(own) = &mut entries[child].node.value
        {
            own.retain(|entry| entry.key != "extends");
            inherit(own, inherited);
        }
    }
    Resolved {
        entries,
        parents_first: ordering.order,
        extended: parents.into_iter().flatten().collect(),
    }
}

/// The keys and texts, and 8 bytes for each value.
fn written_size(node: &Node) -> usize {
    let items = node.list().unwrap_or_default().iter().map(written_size);
    let entries = node.table().unwrap_or_default().iter();
    let inner = entries.map(|entry| entry.key.len() + written_size(&entry.node)).chain(items);
    8 + node.text().map_or(0, str::len) + inner.sum::<usize>()
}

fn find_parent(name: &Node, entries: &[Entry]) -> Result<usize, Problem> {
    let Some(text) = name.text() else {
        let message = format!("expected a name in quotes, found {}", name.describe());
        return Err(Problem::error(name.span, message));
    };
    entries.binary_search_by(|entry| entry.key.as_str().cmp(text)).map_err(|_| {
        let known = entries.iter().map(|entry| entry.key.as_str());
        Problem::unknown(name.span, "parent", text, known).missing(text)
    })
}

fn inherit(own: &mut Vec<Entry>, inherited: Vec<Entry>) {
    for parent in inherited {
        let Some(child) = own.iter_mut().find(|entry| entry.key == parent.key) else {
            own.push(parent);
            continue;
        };
        match (&mut child.node.value, &parent.node.value) {
            (Value::List(added), Value::List(first)) if TAG_LISTS.contains(&&*parent.key) => {
                let listed = BTreeSet::from_iter(added.iter().filter_map(Node::text));
                let is_new = |item: &&Node| item.text().is_none_or(|tag| !listed.contains(tag));
                let first: Vec<_> = first.iter().filter(is_new).cloned().collect();
                added.splice(..0, first);
            }
            (Value::Table(own), Value::Table(first)) if BY_NAME.contains(&&*parent.key) => {
                let is_new = |entry: &&Entry| own.iter().all(|other| other.key != entry.key);
                let first = Vec::from_iter(first.iter().filter(is_new).cloned());
                own.splice(..0, first);
            }
            // A cooldown that only names its own tags keeps the parent's length.
            (Value::Table(keys), _)
                if parent.key == "cooldown" && keys.iter().all(|key| key.key != "duration") =>
            {
                let duration = parent.node.get("duration").unwrap_or(&parent.node).clone();
                keys.push(Entry::new("duration", parent.key_span, duration));
                if keys.iter().all(|key| key.key != "clock") {
                    keys.extend(parent.node.entry("clock").cloned());
                }
            }
            _ => {}
        }
    }
}
