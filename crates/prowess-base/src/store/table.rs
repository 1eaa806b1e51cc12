use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::first_number;

/// An id of a row in a table. `numbering.rs` says how ids are numbered.
pub trait Key: Copy {
    /// What the id names, for messages.
    const NOUN: &'static str;

    fn from_number(number: u32) -> Self;
    fn number(self) -> u32;

    /// A placeholder that is in no table.
    fn unset() -> Self {
        Self::from_number(0)
    }
}

impl Key for u32 {
    const NOUN: &'static str = "definition";

    #[inline]
    fn from_number(number: u32) -> Self {
        number
    }

    #[inline]
    fn number(self) -> u32 {
        self
    }
}

/// Definitions of one kind, by id.
#[derive(educe::Educe)]
#[educe(Default(bound(false)))]
pub struct Table<K, V> {
    first: u32,
    rows: Vec<V>,
    key: PhantomData<K>,
}

impl<K: Key, V> Table<K, V> {
    pub fn push(&mut self, value: V) -> K {
        self.rows.push(value);
        self.id_at(self.len() - 1)
    }

    pub fn id_at(&self, position: usize) -> K {
        K::from_number(self.first + position as u32)
    }

    /// It is past the end for an id from other content.
    #[inline(always)]
    pub fn position(&self, key: K) -> usize {
        key.number().wrapping_sub(self.first) as usize
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.rows.get(self.position(key))
    }

    #[inline]
    pub fn has(&self, key: K) -> bool {
        self.position(key) < self.len()
    }

    #[expect(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = K> + use<K, V> {
        (self.first..self.first + self.len() as u32).map(K::from_number)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.ids().zip(&self.rows)
    }
}

impl<K: Key, V> Index<K> for Table<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.rows[self.position(key)]
    }
}

impl<K: Key, V> IndexMut<K> for Table<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        let position = self.position(key);
        &mut self.rows[position]
    }
}

/// The names of the definitions of one kind, by position.
#[derive(Default)]
pub struct Names {
    /// The number of the first one's id.
    pub first: u32,
    names: Vec<String>,
    /// It also holds the old names that are redirected.
    positions: FxHashMap<String, usize>,
}

impl Names {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    #[inline]
    pub fn at(&self, position: usize) -> Option<&str> {
        self.names.get(position).map(String::as_str)
    }

    pub fn number_of(&self, position: usize) -> u32 {
        self.first + position as u32
    }

    /// It is past the end for an id from other content.
    #[inline]
    pub fn position_of(&self, number: u32) -> usize {
        number.wrapping_sub(self.first) as usize
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn redirect(&mut self, old_name: &str, position: usize) {
        self.positions.insert(old_name.into(), position);
    }
}

/// The names of the definitions of one kind, by id.
pub struct NameTable<K>(pub Names, PhantomData<K>);

impl<K: Key> NameTable<K> {
    pub fn find(&self, name: &str) -> Option<K> {
        self.0.position(name).map(|at| K::from_number(self.0.number_of(at)))
    }

    pub fn name(&self, id: K) -> Option<&str> {
        self.0.at(self.0.position_of(id.number()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &str)> {
        (self.0.first..).map(K::from_number).zip(self.0.all())
    }

    /// A table with these ids, whose rows are in the order of the names.
    pub fn table<V>(&self, rows: impl IntoIterator<Item = V>) -> Table<K, V> {
        Table { first: self.0.first, rows: Vec::from_iter(rows), key: PhantomData }
    }

    /// For ids whose meaning depends on more than these names.
    pub fn numbered_from(mut self, first: u32) -> Self {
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
