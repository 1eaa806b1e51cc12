//! Replacing one number of the content before it is compiled, as a sweep does.

use crate::ContentBuilder;
use crate::source::{Entry, Node, Problem, Span, Value};

/// Gives `value` to the number that `name` stands for, or else makes the build fail.
///
/// A name is a key's whole path, a constant, `Definition.key`, `Definition.parameter`, or
/// `actor.Attribute`.
pub fn set_number(builder: &mut ContentBuilder, name: &str, value: f64) {
    builder.finish_loading();
    let value = match value as i64 {
        whole if whole as f64 == value => Value::Integer(whole),
        _ => Value::Number(value),
    };
    let mut paths = vec![name.to_owned(), format!("constants.{name}")];
    for (at, _) in name.match_indices('.') {
        let (definition, key) = (&name[..at], &name[at + 1..]);
        for section in ["abilities", "effects"] {
            paths.push(format!("{section}.{definition}.params.{key}"));
            paths.push(format!("{section}.{definition}.{key}"));
        }
    }
    // `Nova.cost.Mana` gives the same path at each of its dots.
    paths.sort();
    paths.dedup();
    paths.retain(|path| set_in_content(&mut builder.documents, path, &value));
    for table in builder.loaded.scenarios.iter_mut().filter(|table| !table.is_included) {
        paths.extend(set_in_scenario(&mut table.node, name, &value));
    }
    let problem = match &paths[..] {
        [_] => return,
        [] => Problem::error(Span::Nowhere, format!("there is no number `{name}` to change"))
            .missing(name)
            .help(
                "name `actor.Attribute`, `Ability.parameter`, a constant, or a key's whole path \
                 such as `effects.Burn.modifiers.0.value`",
            ),
        _ => Problem::error(Span::Nowhere, format!("`{name}` could mean several numbers"))
            .help(format!("write one of: {}", paths.join(", "))),
    };
    builder.problems.push(problem);
}

/// Returns the whole path of what it set.
fn set_in_scenario(scenario: &mut Node, name: &str, value: &Value) -> Option<String> {
    let path = name.strip_prefix("scenario.");
    if path.is_some_and(|path| replace(scenario, path, value)) {
        return Some(name.into());
    }
    let (actor, attribute) = match path {
        Some(path) => path.strip_prefix("actors.")?.split_once(".attributes.")?,
        None => name.rsplit_once('.')?,
    };
    let own = find(scenario, &format!("actors.{actor}"))?;
    let empty = Node::new(Value::Table(Vec::new()), own.span);
    let bases = key_or_insert(own, "attributes", &empty)?;
    key_or_insert(bases, attribute, &empty)?.value = value.clone();
    Some(format!("scenario.actors.{actor}.attributes.{attribute}"))
}

fn set_in_content(documents: &mut [Node], path: &str, value: &Value) -> bool {
    let replace_all = |documents: &mut [Node]| {
        documents.iter_mut().map(|root| replace(root, path, value)).filter(|&done| done).count() > 0
    };
    replace_all(documents) || copy_inherited(documents, path, value).is_some()
}

/// Gives a definition its own copy of the key that it inherits, so that its siblings stay as they are.
fn copy_inherited(documents: &mut [Node], path: &str, value: &Value) -> Option<()> {
    let (section, rest) = path.split_once('.')?;
    let (heir, rest) = rest.split_once('.')?;
    let mut keys = rest.split('.');
    // Parameters are inherited one at a time, and other keys whole.
    let (key, parameter) = match keys.next()? {
        "params" => ("params", Some(keys.next()?)),
        key => (key, None),
    };
    let (mut name, mut seen) = (heir, Vec::new());
    let inherited = loop {
        let parts = || documents.iter().filter_map(|root| root.get(section)?.get(name));
        let own = |part: &'_ Node| match parameter {
            Some(parameter) => part.get(key)?.get(parameter).cloned(),
            None => part.get(key).cloned(),
        };
        match parts().find_map(own) {
            Some(found) => break found,
            None if seen.contains(&name) => return None,
            None => seen.push(name),
        }
        name = parts().find_map(|part| part.get("extends")?.text())?;
    };
    let path = format!("{section}.{heir}");
    let heir = documents.iter_mut().find_map(|root| find(root, &path))?;
    let (mut changed, empty) = (heir.clone(), Node::new(Value::Table(Vec::new()), heir.span));
    match parameter {
        Some(name) => key_or_insert(key_or_insert(&mut changed, key, &empty)?, name, &inherited),
        None => key_or_insert(&mut changed, key, &inherited),
    }?;
    replace(&mut changed, rest, value).then(|| *heir = changed)
}

/// Replaces a number, a formula or a list of numbers by level, and returns whether there was one.
fn replace(root: &mut Node, path: &str, value: &Value) -> bool {
    let is_number = |node: &&mut Node| match node.list() {
        Some(ranks) => ranks.iter().all(|rank| rank.number().is_some()),
        None => node.number().is_some() || node.text().is_some(),
    };
    find(root, path).filter(is_number).map(|node| node.value = value.clone()).is_some()
        // A cooldown with charges is a table.
        || path.ends_with("cooldown") && replace(root, &format!("{path}.duration"), value)
}

/// Follows keys and positions in lists. A key may itself have dots in it.
fn find<'a>(node: &'a mut Node, path: &str) -> Option<&'a mut Node> {
    let follow = |key: &str, inner: &'a mut Node| match path.strip_prefix(key)? {
        "" => Some(inner),
        rest => find(inner, rest.strip_prefix('.')?),
    };
    match &mut node.value {
        Value::Table(entries) => entries.iter_mut().find_map(|it| follow(&it.key, &mut it.node)),
        Value::List(items) => {
            items.iter_mut().enumerate().find_map(|(at, item)| follow(&at.to_string(), item))
        }
        _ => None,
    }
}

fn key_or_insert<'a>(table: &'a mut Node, key: &str, default: &Node) -> Option<&'a mut Node> {
    let Value::Table(entries) = &mut table.value else { return None };
    if entries.iter().all(|entry| entry.key != key) {
        entries.push(Entry::new(key, default.span, default.clone()));
    }
    entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
}
