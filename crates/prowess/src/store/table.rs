use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

/// An id that is a position in a table.
pub(crate) trait Key: Copy {
    /// What the id names, for messages.
    const NOUN: &'static str;

    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Definitions of one kind, by id.
pub(crate) struct Table<K, V>(Vec<V>, PhantomData<K>);

impl<K: Key, V> Table<K, V> {
    pub(crate) fn push(&mut self, value: V) -> K {
        self.0.push(value);
        K::at(self.0.len() - 1)
    }

    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.0.get(key.index())
    }

    pub(crate) fn has(&self, key: K) -> bool {
        key.index() < self.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.0.iter().enumerate().map(|(index, value)| (K::at(index), value))
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K, V> FromIterator<V> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<K: Key, V> Index<K> for Table<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.0[key.index()]
    }
}

impl<K: Key, V> IndexMut<K> for Table<K, V> {
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.0[key.index()]
    }
}

/// The names of the definitions of one kind, by position.
#[derive(Default)]
pub(crate) struct Names {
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
        self.0.position(name).map(K::at)
    }

    pub(crate) fn name(&self, id: K) -> Option<&str> {
        self.0.at(id.index())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &str)> {
        self.0.all().enumerate().map(|(index, name)| (K::at(index), name))
    }
}

impl<'a, K: Key> FromIterator<&'a str> for NameTable<K> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let names: Vec<String> = names.into_iter().map(String::from).collect();
        let positions = names.iter().cloned().zip(0..).collect();
        Self(Names { names, positions }, PhantomData)
    }
}

impl<K: Key> Default for NameTable<K> {
    fn default() -> Self {
        Self::from_iter([])
    }
}
