//! Merges documents into one sorted collection of definitions of each kind.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3;

use super::allow::Allowed;
use super::{Reader, Vocabulary};
use crate::source::{Entry, Node, Problem, Value, nearest};

/// Definitions by name. Their sorted order gives the ids, so the order of files does not matter.
pub(super) type Definitions = BTreeMap<String, Entry>;

keys! {
    pub(crate) const NAMED {
        /// Numbers, or lists of numbers by rank, that any formula reads by name.
        constants;
        /// Formulas that others use by name. One with `arguments` is called like a function.
        formulas;
        /// What every actor can remember, by name, each with its type.
        variables;
        /// Lists of steps that a `call` step runs, by name.
        routines;
        /// Functions of one number, by name. Formulas read one with curve(Name, x).
        curves;
        /// Counters of turns, by name, which durations, cooldowns and waits can count instead of seconds.
        clocks;
        /// Sets of an actor's numbers. An attribute is its first base, or a table.
        attribute_sets;
        /// Changes to attributes and tags, by name. One with no `duration` is instant.
        effects;
        /// Checks and a program of steps, by name.
        abilities;
        /// Attributes, abilities and effects that are granted and revoked together, by name.
        ability_sets;
        /// Tables of named modifiers that effects draw from at random, by name.
        affixes;
        /// Timelines of animations, by name.
        montages;
        /// Tables that add rules to every ability with a given tag, by name.
        relationships;
        /// Weigh two tags against each other on every actor, by name.
        responses;
        /// The names to which the simulation itself gives a meaning.
        settings;
        /// Which clients see each tag, and cues and gameplay events with it.
        visibility;
        /// Which clients are sent the messages on each channel.
        relay;
    }
}

keys! {
    pub(crate) const OTHER_KEYS {
        /// The version of the content format, which is 1.
        format;
        /// Files and folders to load too, relative to this file, or embedded content such as "shooter:stock".
        include;
        /// Declares tags, as in "State.Debuff.Stunned". Their ancestors are implied.
        tags;
        /// Old names, and the new ones that they now mean.
        redirects;
        /// For each warning of `prowess check`, the names that it passes over, or "*".
        allow;
        /// A test, with actors and a timeline of actions and expectations.
        scenario;
    }
}

#[derive(Default)]
pub(super) struct Sections {
    pub(super) tags: Vec<Node>,
    pub(super) tag_redirects: Vec<Entry>,
    /// Those of all other kinds, as `kind.Old`.
    pub(super) redirects: Vec<Entry>,
    pub(super) allowed: Allowed,
    named: BTreeMap<&'static str, Definitions>,
}

impl Sections {
    pub(super) fn merge(documents: Vec<Node>, problems: &mut Vec<Problem>) -> Self {
        let mut sections = Self::default();
        for document in documents {
            if let Value::Table(entries) = document.value {
                entries.into_iter().for_each(|entry| sections.add(entry, problems));
            }
        }
        sections
    }

    pub(super) fn take(&mut self, section: &str) -> Definitions {
        let definitions = self.named.remove(section).unwrap_or_default();
        super::references::note_section(section, definitions.values());
        definitions
    }

    pub(super) fn digest(&self, digest: &mut Xxh3) {
        for (section, definitions) in &self.named {
            for (name, entry) in definitions {
                digest.update(format!("{section}.{name}").as_bytes());
                entry.node.digest(digest);
            }
        }
    }

    fn add(&mut self, Entry { key, key_span, node }: Entry, problems: &mut Vec<Problem>) {
        let mut report = |problem| problems.push(Problem { key: key.clone(), ..problem });
        let section = NAMED.names.iter().copied().find(|section| *section == key);
        let mismatch = |wanted| format!("`{key}` must be {wanted}, not {}", node.describe());
        match (key.as_str(), section, &node.value) {
            ("tags", _, Value::List(tags)) => self.tags.extend_from_slice(tags),
            ("tags", ..) => {
                let problem = Problem::error(node.span, mismatch("a list in [brackets]"));
                report(problem.hiding(&node.names()));
            }
            ("allow", ..) => {
                let no_names = Vocabulary::default();
                let mut reader = Reader::new(&no_names);
                let Allowed(names) = reader.under(&key, |it| it.read(&node)).unwrap_or_default();
                self.allowed.0.extend(names);
                problems.append(&mut reader.problems);
            }
            ("redirects", _, Value::Table(kinds)) => {
                for kind in kinds {
                    match kind.node.table() {
                        Some(tags) if kind.key == "tags" => {
                            self.tag_redirects.extend(flatten(tags))
                        }
                        Some([]) => {}
                        _ => self.redirects.extend(flatten(std::slice::from_ref(kind))),
                    }
                }
            }
            (_, Some(section), Value::Table(_)) => self.define(section, node, problems),
            ("redirects", ..) | (_, Some(_), _) => {
                report(Problem::error(node.span, mismatch("a table")));
            }
            _ => {
                let known = [OTHER_KEYS.names, NAMED.names].concat();
                let problem = Problem::error(key_span, format!("unknown key `{key}`"))
                    .help(format!("the keys here are: {}", known.join(", ")))
                    .suggest(nearest(&key, known));
                problems.push(problem.hiding(&node.names()));
            }
        }
    }

    fn define(&mut self, section: &'static str, table: Node, problems: &mut Vec<Problem>) {
        let Value::Table(mut entries) = table.value else { return };
        if section == "curves" {
            entries = join_dotted(entries, |inner| inner.iter().all(|e| e.node.table().is_some()));
        }
        let definitions = self.named.entry(section).or_default();
        for entry in entries {
            match definitions.get(&entry.key) {
                Some(first) => report_duplicate(section, first, &entry, problems),
                None => drop(definitions.insert(entry.key.clone(), entry)),
            }
        }
    }
}

/// Points at both places, since either may be the one to remove.
pub(super) fn report_duplicate(section: &str, a: &Entry, b: &Entry, problems: &mut Vec<Problem>) {
    for entry in [a, b] {
        let message = format!("duplicate definition: `{}` is defined more than once", entry.key);
        let key = format!("{section}.{}", entry.key);
        problems.push(Problem { key, ..Problem::error(entry.key_span, message) });
    }
}

/// Turns `A.B = 1`, which TOML reads as a table inside a table, into the one key `"A.B"`.
pub(super) fn flatten(entries: &[Entry]) -> Vec<Entry> {
    join_dotted(entries.to_vec(), |_| true)
}

fn join_dotted(entries: Vec<Entry>, is_prefix: fn(&[Entry]) -> bool) -> Vec<Entry> {
    let mut joined = Vec::new();
    for entry in entries {
        match entry.node.value {
            Value::Table(inner) if !inner.is_empty() && is_prefix(&inner) => {
                let prefixed = |e: Entry| Entry { key: format!("{}.{}", entry.key, e.key), ..e };
                joined.extend(join_dotted(inner, is_prefix).into_iter().map(prefixed));
            }
            _ => joined.push(entry),
        }
    }
    joined
}
