//! Turns declarations and redirects into a [`TagTable`].

use std::collections::BTreeMap;

use super::TagTable;
use super::table::fold;
use crate::limits;
use crate::source::{Entry, Node, Problem, nearest};

pub(crate) fn table(
    declarations: &[Node],
    redirects: &[Entry],
    problems: &mut Vec<Problem>,
) -> TagTable {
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

fn follow_redirects(table: &mut TagTable, redirects: &[Entry], problems: &mut Vec<Problem>) {
    let mut targets = BTreeMap::new();
    for entry in redirects {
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
    for &(entry, first) in targets.values() {
        let mut chain = vec![entry.key.as_str()];
        let mut last = first;
        while let Some(&(_, next)) = targets.get(&fold(last))
            && !chain.iter().any(|seen| fold(seen) == fold(last))
        {
            chain.push(std::mem::replace(&mut last, next));
        }
        if targets.contains_key(&fold(last)) {
            let message = format!("these redirects form a cycle: {} -> {last}", chain.join(" -> "));
            problems.push(Problem::error(entry.key_span, message));
        } else if let Some(tag) = table.find(last) {
            table.redirect(&entry.key, tag);
        } else {
            let message = format!("`{}` is redirected to the unknown tag `{last}`", entry.key);
            let spelling = nearest(last, table.all_names());
            problems.push(Problem::error(entry.node.span, message).missing(last).suggest(spelling));
        }
    }
}
