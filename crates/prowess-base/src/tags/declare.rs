//! Turns declarations and redirects into a [`TagTable`].

use std::collections::BTreeMap;

use super::TagTable;
use super::table::fold;
use crate::source::{Entry, Node, Problem, nearest};
use crate::{graph, limits};

/// Leaves out the declarations and redirects that it adds `problems` for.
pub fn table(declarations: &[Node], redirects: &[Entry], problems: &mut Vec<Problem>) -> TagTable {
    let names = declarations.iter().filter_map(|node| {
        valid_name(node)
            .map_err(|problem| problems.push(Problem { key: "tags".into(), ..problem }))
            .ok()
    });
    let mut table = TagTable::new(names);
    let first_new_problem = problems.len();
    follow_redirects(&mut table, redirects, problems);
    for problem in &mut problems[first_new_problem..] {
        problem.key = "redirects.tags".into();
    }
    table
}

fn valid_name(node: &Node) -> Result<&str, Problem> {
    let error = |message| Problem::error(node.span, message);
    let Some(name) = node.text().map(str::trim) else {
        return Err(error(format!("expected a tag's name, found {}", node.describe())));
    };
    if let Some(bad) = name.chars().find(|c| "\"',".contains(*c) || c.is_control()) {
        Err(error(format!("the tag `{}` may not contain {bad:?}", name.escape_debug())))
    } else if name.split('.').any(|part| part.is_empty() || part != part.trim()) {
        Err(error(format!("the tag `{name}` has an empty part, or a space beside a dot")))
    } else if name.split('.').count() > limits::NESTING {
        Err(error(format!("a tag may have at most {} parts", limits::NESTING)))
    } else {
        Ok(name)
    }
}

/// Whether a redirect leads to no tag, or only changes the case of a name.
fn renames_nothing(redirect: &Entry) -> bool {
    redirect.node.text().map(fold).is_some_and(|new| new.is_empty() || new == fold(&redirect.key))
}

fn follow_redirects(table: &mut TagTable, redirects: &[Entry], problems: &mut Vec<Problem>) {
    let mut targets = BTreeMap::new();
    for entry in redirects.iter().filter(|entry| !renames_nothing(entry)) {
        match valid_name(&entry.node) {
            Ok(new) => match targets.insert(fold(&entry.key), (entry, new)) {
                Some((_, other)) if fold(other) != fold(new) => {
                    let old = &entry.key;
                    let message = format!("`{old}` is redirected to both `{other}` and `{new}`");
                    problems.push(Problem::error(entry.key_span, message));
                }
                _ => {}
            },
            Err(problem) => problems.push(problem),
        }
    }
    let olds: Vec<_> = targets.keys().collect();
    let links: Vec<_> = targets.values().collect();
    let next = |(_, new): &&(_, &str)| Vec::from_iter(olds.binary_search(&&fold(new)).ok());
    let nexts: Vec<_> = links.iter().map(next).collect();
    let ordering = graph::order(&nexts);
    for cycle in &ordering.cycles {
        let members = graph::describe(cycle, |member| &links[member].0.key);
        let message = format!("these redirects form a cycle: {members}");
        problems.push(Problem::error(links[cycle[0]].0.key_span, message).hiding(&members));
    }
    let mut ends = vec![None; links.len()];
    for at in ordering.order {
        let &(entry, new) = links[at];
        ends[at] = nexts[at].first().map_or_else(|| table.find(new), |&next| ends[next]);
        if let Some(tag) = ends[at] {
            table.redirect(&entry.key, tag);
        } else if nexts[at].is_empty() {
            let message = format!("`{}` is redirected to the unknown tag `{new}`", entry.key);
            let spelling = nearest(new, table.all_names());
            problems.push(Problem::error(entry.node.span, message).missing(new).suggest(spelling));
        }
    }
}
