use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::first_number;

/// An id of a row in a table. See [`numbering`](super::numbering).
pub(crate) trait Key: Copy {
    /// What the id names, for messages.
    const NOUN: &'static str;

    fn from_number(number: u32) -> Self;
    fn number(self) -> u32;

    /// A placeholder that is in no table.
    fn unset() -> Self {
        Self::from_number(0)
    }
}

/// Definitions of one kind, by id.
pub(crate) struct Table<K, V> {
    first: u32,
    rows: Vec<V>,
    key: PhantomData<K>,
}

impl<K: Key, V> Table<K, V> {
    pub(crate) fn push(&mut self, value: V) -> K {
        self.rows.push(value);
        self.id_at(self.len() - 1)
    }

    pub(crate) fn id_at(&self, position: usize) -> K {
        K::from_number(self.first + position as u32)
    }

    /// It is past the end for an id from other content.
    #[inline(always)]
    pub(crate) fn position(&self, key: K) -> usize {
        key.number().wrapping_sub(self.first) as usize
    }

    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.rows.get(self.position(key))
    }

    pub(crate) fn has(&self, key: K) -> bool {
        self.position(key) < self.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = K> + use<K, V> {
        (self.first..self.first + self.len() as u32).map(K::from_number)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.ids().zip(&self.rows)
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { first: 0, rows: Vec::new(), key: PhantomData }
    }
}

impl<K: Key, V> Index<K> for Table<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.rows[self.position(key)]
    }
}

impl<K: Key, V> IndexMut<K> for Table<K, V> {
    fn index_mut(&mut self, key: K) -> &mut V {
        let position = self.position(key);
        &mut self.rows[position]
    }
}

/// The names of the definitions of one kind, by position.
#[derive(Default)]
pub(crate) struct Names {
    /// The number of the first one's id.
    pub(crate) first: u32,
    names: Vec<String>,
    /// It also holds the old names that are redirected.
    positions: FxHashMap<String, usize>,
}

impl Names {
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub(crate) fn at(&self, position: usize) -> Option<&str> {
        self.names.get(position).map(String::as_str)
    }

    pub(crate) fn number_of(&self, position: usize) -> u32 {
        self.first + position as u32
    }

    /// It is past the end for an id from other content.
    pub(crate) fn position_of(&self, number: u32) -> usize {
        number.wrapping_sub(self.first) as usize
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub(crate) fn redirect(&mut self, old_name: &str, position: usize) {
        self.positions.insert(old_name.into(), position);
    }
}

/// The names of the definitions of one kind, by id.
pub(crate) struct NameTable<K>(pub(crate) Names, PhantomData<K>);

impl<K: Key> NameTable<K> {
    pub(crate) fn find(&self, name: &str) -> Option<K> {
        self.0.position(name).map(|at| K::from_number(self.0.number_of(at)))
    }

    pub(crate) fn name(&self, id: K) -> Option<&str> {
        self.0.at(self.0.position_of(id.number()))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &str)> {
        (self.0.first..).map(K::from_number).zip(self.0.all())
    }

    /// A table with these ids, whose rows are in the order of the names.
    pub(crate) fn table<V>(&self, rows: impl IntoIterator<Item = V>) -> Table<K, V> {
        Table { first: self.0.first, rows: Vec::from_iter(rows), key: PhantomData }
    }

    /// For ids whose meaning depends on more than these names.
    pub(crate) fn numbered_from(mut self, first: u32) -> Self {
        self.0.first = first;
        self
    }
}

impl<'a, K: Key> FromIterator<&'a str> for NameTable<K> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let names: Vec<String> = names.into_iter().map(String::from).collect();
        let positions = names.iter().cloned().zip(0..).collect();
        let first = first_number(names.iter().map(String::as_str));
        Self(Names { first, names, positions }, PhantomData)
    }
}

impl<K: Key> Default for NameTable<K> {
    fn default() -> Self {
        Self::from_iter([])
    }
}
