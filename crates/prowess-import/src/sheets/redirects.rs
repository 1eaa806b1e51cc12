//! The old names in `[redirects]`. A rename cannot edit a workbook, so its rows and headings follow them.

use std::collections::BTreeMap;

use prowess_base::source::{Entry, Node};

use super::names::{Spellings, entries};

/// The redirects of one kind. The compiler reports the mistakes in them.
#[derive(Default)]
pub(super) struct Redirects {
    pub(super) olds: Spellings,
    links: BTreeMap<String, String>,
}

impl Redirects {
    pub(super) fn of(documents: &[Node], kind: &str) -> Self {
        let mut all = Self::default();
        let tables = documents.iter().filter_map(|document| document.get("redirects"));
        let mut pending = Vec::from_iter(tables.map(|table| (String::new(), table)));
        // TOML reads a name with dots as tables inside tables.
        while let Some((path, node)) = pending.pop() {
            let inner = |entry: &Entry| format!("{path}.{}", entry.key);
            pending.extend(entries(node).iter().map(|entry| (inner(entry), &entry.node)));
            if let Some((old, new)) = path.strip_prefix(&format!(".{kind}.")).zip(node.text()) {
                all.olds.insert(old);
                all.links.insert(old.into(), new.into());
            }
        }
        all
    }

    /// The present name of what was called exactly `old`.
    pub(super) fn follow(&self, old: &str) -> Option<&str> {
        let chain = std::iter::successors(self.links.get(old), |name| self.links.get(*name));
        let last = chain.take(self.links.len()).last()?;
        (!self.links.contains_key(last)).then_some(last)
    }
}
