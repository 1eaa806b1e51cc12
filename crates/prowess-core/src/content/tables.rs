//! Tables of definitions that a game adds to the content format, such as items or maps.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::inherit::{self, Resolved};
use super::sections::{Definitions, report_duplicate};
use super::{Content, Named, Reader, Review, Vocabulary};
use crate::Error;
use crate::formula::Scope;
use crate::registry::Registry;
use crate::source::{Node, Problem, Value, nearest};
use crate::store::{NameTable, first_number};

/// A kind of definition that a game adds with [`Registry::table`].
pub trait Definition: Send + Sync + 'static {
    /// What one is called in messages, such as "item". No two tables may use the same word.
    const NOUN: &'static str;

    /// Checks what depends on other definitions. It is called only for content with no other error.
    #[expect(unused_variables, reason = "the name documents the default's argument")]
    fn review(&self, review: &mut Review<'_>) {}
}

/// Names a [`Definition`]. It is plain data, so registered state may hold it.
///
/// In other [`Content`] it keeps its meaning or is [foreign](Error::ForeignId).
pub struct Def<T>(pub(super) u32, pub(super) PhantomData<fn() -> T>);

impl<T> Clone for Def<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Def<T> {}

impl<T> PartialEq for Def<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Def<T> {}

impl<T> std::hash::Hash for Def<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: Definition> fmt::Debug for Def<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", T::NOUN, self.0)
    }
}

pub(crate) type AnyDefinition = dyn Reviewed;

pub(crate) trait Reviewed: Any + Send + Sync {
    fn review(&self, review: &mut Review<'_>);
}

impl<T: Definition> Reviewed for T {
    fn review(&self, review: &mut Review<'_>) {
        Definition::review(self, review);
    }
}

/// One registered table. Its rows are empty until all names are known.
pub(crate) struct GameTable {
    type_id: TypeId,
    pub(super) names: NameTable<u32>,
    rows: Vec<Option<Arc<AnyDefinition>>>,
}

fn table_of<T: Definition>(vocabulary: &Vocabulary) -> Option<&GameTable> {
    vocabulary.tables.iter().find(|table| table.type_id == TypeId::of::<T>())
}

impl<T: Definition> Named for Def<T> {
    const NOUN: &'static str = T::NOUN;

    fn find(vocabulary: &Vocabulary, name: &str) -> Option<Self> {
        table_of::<T>(vocabulary)?.names.find(name).map(|row| Self(row, PhantomData))
    }

    fn name(self, vocabulary: &Vocabulary) -> Option<&str> {
        table_of::<T>(vocabulary)?.names.name(self.0)
    }

    fn all(vocabulary: &Vocabulary) -> impl Iterator<Item = (Self, &str)> {
        let names = table_of::<T>(vocabulary).into_iter().flat_map(|table| table.names.iter());
        names.map(|(row, name)| (Self(row, PhantomData), name))
    }
}

impl Content {
    /// One of a game's own definitions.
    pub fn get<T: Definition>(&self, def: Def<T>) -> Result<&T, Error> {
        let row = table_of::<T>(&self.vocabulary)
            .and_then(|table| table.rows.get(table.names.0.position_of(def.0)));
        row.and_then(|row| (row.as_deref()? as &dyn Any).downcast_ref())
            .ok_or(Error::ForeignId(T::NOUN))
    }

    /// The first of a game's own definitions of one kind, by name, for a table that holds settings.
    pub fn first<T: Definition>(&self) -> Option<&T> {
        self.get(self.all::<Def<T>>().next()?.0).ok()
    }
}

/// The registered tables' definitions, before they are read.
pub(super) struct Written(Vec<Resolved>);

impl Written {
    /// Takes `[namespace.table.Name]` out of the documents, for each registered `namespace.table`.
    pub(super) fn extract(
        documents: &mut [Node],
        registry: &Registry,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut found: BTreeMap<&str, Definitions> =
            registry.tables.keys().map(|name| (name.as_str(), Definitions::new())).collect();
        let is_namespace =
            |key: &str| registry.tables.keys().any(|name| name.split('.').next() == Some(key));
        for document in documents {
            let Value::Table(entries) = &mut document.value else { continue };
            for namespace in entries
                .extract_if(.., |entry| is_namespace(&entry.key) && entry.node.table().is_some())
            {
                for table in namespace.node.table().unwrap_or_default() {
                    let name = format!("{}.{}", namespace.key, table.key);
                    let Some((known, entries)) =
                        found.get_mut(name.as_str()).zip(table.node.table())
                    else {
                        let spelling = nearest(&name, registry.tables.keys().map(String::as_str));
                        let message = format!("`{name}` is not a table of definitions");
                        problems.push(Problem::error(table.key_span, message).suggest(spelling));
                        continue;
                    };
                    for entry in entries {
                        if let Some(other) = known.insert(entry.key.clone(), entry.clone()) {
                            report_duplicate(&name, &other, entry, problems);
                        }
                    }
                }
            }
        }
        Self(
            found
                .into_iter()
                .map(|(name, table)| inherit::resolve(name, table, problems))
                .collect(),
        )
    }

    pub(super) fn digest(&self, digest: &mut Xxh3) {
        for table in &self.0 {
            digest.update(&(table.entries.len() as u64).to_le_bytes());
            for entry in &table.entries {
                digest.update(entry.key.as_bytes());
                entry.node.digest(digest);
            }
        }
    }

    pub(super) fn names(&self, registry: &Registry) -> Vec<GameTable> {
        fn keys(table: &Resolved) -> impl Iterator<Item = &str> {
            table.entries.iter().map(|entry| entry.key.as_str())
        }
        let tables = registry.tables.keys().zip(&self.0);
        let first = first_number(tables.flat_map(|(name, table)| keys(table).chain([&**name])));
        let table = |(written, &(type_id, _)): (&Resolved, &(TypeId, _))| GameTable {
            type_id,
            names: NameTable::from_iter(keys(written)).numbered_from(first),
            rows: Vec::new(),
        };
        self.0.iter().zip(registry.tables.values()).map(table).collect()
    }

    pub(super) fn read(&self, vocabulary: &mut Vocabulary, problems: &mut Vec<Problem>) {
        let mut reader = Reader::new(vocabulary);
        let mut tables = Vec::new();
        for (written, (name, (_, factory))) in self.0.iter().zip(&vocabulary.registry.tables) {
            let mut rows = vec![None; written.entries.len()];
            for &at in &written.parents_first {
                let entry = &written.entries[at];
                reader.scope = Scope::default();
                rows[at] = reader.under(&format!("{name}.{}", entry.key), |reader| {
                    reader.table(&entry.node, |keys| {
                        keys.allow_extends();
                        factory.make(keys)
                    })
                });
            }
            tables.push(rows);
        }
        problems.append(&mut reader.problems);
        let formulas = reader.formulas;
        vocabulary.formulas.extend(formulas);
        vocabulary.tables.iter_mut().zip(tables).for_each(|(table, rows)| table.rows = rows);
    }

    pub(super) fn review(&self, content: &Content, problems: &mut Vec<Problem>) {
        let Vocabulary { tables, registry, .. } = &content.vocabulary;
        for ((written, table), name) in self.0.iter().zip(tables).zip(registry.tables.keys()) {
            for (entry, row) in written.entries.iter().zip(&table.rows) {
                let (key, span) = (format!("{name}.{}", entry.key), entry.key_span);
                let mut review = Review { content, key, span, problems };
                row.iter().for_each(|row| row.review(&mut review));
            }
        }
    }
}
