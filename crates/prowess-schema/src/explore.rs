//! Finds a file's shape by putting trial values at each place in it, and reading them.

use std::collections::{BTreeSet, VecDeque};

use super::shape::{Family, Form, Shape, Table, entry, samples};
use crate::Read;
use prowess_base::limits;
use prowess_base::source::{Entry, Node, Span, Value};
use prowess_base::survey::{Leaf, Note, SAMPLE_NAME};

/// The keys whose word decides which other keys a table has.
const DECIDING_KEYS: [&str; 2] = ["do", "use"];

/// One level of the way from the top of a file to a value.
enum Level {
    Item,
    Key { key: String, beside: Vec<Entry> },
}

pub(super) struct Explorer<'a> {
    read: &'a Read<'a>,
    pub(super) families: Vec<Family>,
    way: Vec<Level>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(read: &'a Read<'a>) -> Self {
        Self { read, families: Vec::new(), way: Vec::new() }
    }

    pub(super) fn file(&mut self) -> Table {
        self.table(Vec::new())
    }

    /// What the readers say of `value`, in the present place.
    fn attempt(&self, value: Value) -> Vec<Note> {
        let subject = Span::caller();
        let wrap = |node, level: &Level| match level {
            Level::Item => Node::new(Value::List(vec![node]), Span::Nowhere),
            Level::Key { key, beside } => {
                let entries = with(beside, Entry::new(key, Span::Nowhere, node));
                Node::new(Value::Table(entries), Span::Nowhere)
            }
        };
        let file = self.way.iter().rev().fold(Node::new(value, subject), wrap);
        (self.read)(&file, subject)
    }

    fn inside(&mut self, level: Level) -> Shape {
        // A table that can hold itself would never end, so its third level is left unknown.
        let is_repeat = |outer: &&Level| match (outer, &level) {
            (Level::Key { key, .. }, Level::Key { key: own, .. }) => {
                key == own && key != SAMPLE_NAME
            }
            _ => false,
        };
        if self.way.iter().filter(is_repeat).count() >= 2 || self.way.len() > limits::NESTING {
            return Shape::new();
        }
        self.way.push(level);
        let shape = self.value();
        self.way.pop();
        shape
    }

    fn value(&mut self) -> Shape {
        let trials = [
            Value::Integer(1),
            Value::Flag(true),
            Value::Text(SAMPLE_NAME.into()),
            Value::List(Vec::new()),
            filled(Vec::new()),
        ];
        let mut notes = Vec::new();
        for note in trials.into_iter().flat_map(|trial| self.attempt(trial)) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        if notes
            .iter()
            .any(|note| matches!(note, Note::Leaf(Leaf::Words(_) | Leaf::Suggestions(_))))
        {
            notes.retain(|note| !matches!(note, Note::Leaf(Leaf::Text(_))));
        }
        notes.into_iter().filter_map(|note| self.form(note)).collect()
    }

    fn form(&mut self, note: Note) -> Option<Form> {
        Some(match note {
            Note::Leaf(leaf) => Form::Leaf(leaf),
            Note::List => Form::List(self.inside(Level::Item)),
            Note::Map { dotted } => {
                let level = Level::Key { key: SAMPLE_NAME.into(), beside: Vec::new() };
                Form::Map { values: self.inside(level), dotted }
            }
            Note::Table => self.family().unwrap_or_else(|| Form::Table(self.table(Vec::new()))),
            _ => return None,
        })
    }

    fn family(&mut self) -> Option<Form> {
        let notes = self.attempt(filled(Vec::new()));
        let (key, words) = notes.iter().find_map(|note| match note {
            Note::Choices(key, words) if DECIDING_KEYS.contains(key) => Some((*key, words)),
            _ => None,
        })?;
        let known = self.families.iter().position(|it| it.key == key && it.words == *words);
        Some(Form::Family(known.unwrap_or_else(|| {
            let shared = notes.iter().filter_map(|note| match note {
                Note::Asked(key) => Some(key.clone()),
                _ => None,
            });
            let (at, shared) = (self.families.len(), shared.collect());
            self.families.push(Family { key, words: words.clone(), shared, members: Vec::new() });
            let member = |word: &String| self.table(vec![entry(key, Value::Text(word.clone()))]);
            self.families[at].members = words.iter().map(member).collect();
            at
        })))
    }

    /// A reader may ask for a key only once it has another, so each key found leads to new trials.
    fn table(&mut self, given: Vec<Entry>) -> Table {
        let mut table = Table { is_open: true, ..Table::default() };
        let (mut trials, mut tested) = (VecDeque::from([given.clone()]), BTreeSet::new());
        while let Some(entries) = trials.pop_front() {
            let notes = self.attempt(filled(entries.clone()));
            table.is_open &= notes.contains(&Note::GaveUp);
            let mut missing = Vec::new();
            for note in &notes {
                let is_new = |key| !table.keys.contains_key(key) && !has(&given, key);
                match note {
                    Note::Asked(key) if is_new(key) => {
                        let shape = self.key(key, &entries, &notes);
                        let values = samples(&shape).into_iter();
                        trials.extend(values.map(|value| with(&entries, entry(key, value))));
                        table.keys.insert(key.clone(), shape);
                    }
                    Note::Tested(key) if is_new(key) && tested.insert(key.clone()) => {
                        trials.push_back(with(&entries, entry(key, Value::Integer(1))));
                    }
                    Note::Help(key, text) => _ = table.help.insert(key.clone(), text),
                    Note::Required(key) if !has(&entries, key) => missing.push(key.clone()),
                    _ => {}
                }
            }
            let found = Vec::from_iter(missing.iter().filter_map(|key| table.sample(key)));
            if !found.is_empty() {
                if entries.len() == given.len() + table.required.len() {
                    table.required.extend(found.iter().map(|entry| entry.key.clone()));
                }
                trials.push_front([entries, found].concat());
            }
        }
        table
    }

    fn key(&mut self, key: &str, beside: &[Entry], notes: &[Note]) -> Shape {
        let choices = notes.iter().find_map(|note| match note {
            Note::Choices(own, words) if *own == key => Some(words),
            _ => None,
        });
        match choices {
            Some(words) => vec![Form::Leaf(Leaf::Words(words.clone()))],
            // Inheritance is worked out before any reader runs.
            None if key == "extends" => vec![Form::Leaf(Leaf::Name("definition"))],
            None => self.inside(Level::Key { key: key.into(), beside: beside.to_vec() }),
        }
    }
}

fn has(entries: &[Entry], key: &str) -> bool {
    entries.iter().any(|entry| entry.key == key)
}

fn with(entries: &[Entry], new: Entry) -> Vec<Entry> {
    let mut entries = entries.to_vec();
    entries.retain(|entry| entry.key != new.key);
    entries.push(new);
    entries
}

/// Some readers refuse an empty table without asking for any key.
fn filled(entries: Vec<Entry>) -> Value {
    let filler = || vec![entry(SAMPLE_NAME, Value::Integer(1))];
    Value::Table(if entries.is_empty() { filler() } else { entries })
}
