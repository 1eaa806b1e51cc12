//! The names and types behind a host's keys.

use std::any::TypeId;
use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3;

use super::HostKey;
use super::displacement::Request;
use crate::save::Shape;
use crate::store::Packed;
use crate::{Blob, GameState, View};

/// Says what a host keeps in actors, for [`World::set_host_types`](crate::World::set_host_types).
///
/// A save holds each value under its name and with the names of its fields, as it does
/// [registered state](crate::Registry::state). A server refuses a client that declares other names.
/// One type may serve many names, as the values of a scripting language do.
#[derive(Clone)]
pub struct HostTypes {
    values: BTreeMap<HostKey, Declared>,
    inputs: BTreeMap<HostKey, Declared>,
    redirects: BTreeMap<String, String>,
}
brief_debug!(HostTypes, |it| names: Vec::from_iter(it.values.values().map(|it| &it.name)));

/// A name was not declared, since it could not be told from an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` clashes with `{other}`, which is declared already: rename one")]
#[non_exhaustive]
pub struct NameClash {
    /// The name that was refused.
    pub name: String,
    /// The same name with another type, or a name with the same key.
    pub other: String,
}

#[derive(Clone)]
pub(super) struct Declared {
    pub(super) name: String,
    type_id: TypeId,
    /// Whether the other side must declare it too.
    is_required: bool,
    pub(super) shape: Shape,
    pub(super) to_packed: fn(&Blob) -> Option<Packed>,
    pub(super) to_blob: fn(&Packed) -> Option<Blob>,
}

impl Declared {
    fn of<T: GameState>(name: &str, is_required: bool) -> Self {
        Self {
            name: name.into(),
            type_id: TypeId::of::<T>(),
            is_required,
            shape: Shape::of::<T>(),
            to_packed: |blob| Packed::of(&blob.read::<T>()?).ok(),
            to_blob: |packed| Blob::of(&packed.read::<T>()?).ok(),
        }
    }

    /// It replaces an earlier declaration of the same name and type.
    fn add(self, key: HostKey, all: &mut BTreeMap<HostKey, Self>) -> Result<HostKey, NameClash> {
        let mut earlier = key.either().into_iter().filter_map(|key| all.get(&key));
        if let Some(other) = earlier.find(|it| it.name != self.name || it.type_id != self.type_id) {
            return Err(NameClash { name: self.name, other: other.name.clone() });
        }
        all.retain(|_, other| other.name != self.name);
        all.insert(key, self);
        Ok(key)
    }
}

impl Default for HostTypes {
    fn default() -> Self {
        let displacement = Declared::of::<Option<Request>>("prowess.displacement", false);
        let values = [(HostKey::DISPLACEMENT, displacement)].into();
        Self { values, inputs: BTreeMap::new(), redirects: BTreeMap::new() }
    }
}

impl HostTypes {
    /// Declares nothing of a game's.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares the `T` under [`HostKey::private`], and gives that key.
    pub fn private<T: GameState>(&mut self, name: &str) -> Result<HostKey, NameClash> {
        Declared::of::<T>(name, true).add(HostKey::private(name), &mut self.values)
    }

    /// Declares the `T` under [`HostKey::shown`], and gives that key.
    pub fn shown<T: GameState>(&mut self, name: &str) -> Result<HostKey, NameClash> {
        Declared::of::<T>(name, true).add(HostKey::shown(name), &mut self.values)
    }

    /// Like [`shown`](Self::shown), for an adapter's own value, which a server or client that runs in
    /// another engine or in none need not declare.
    pub fn optional<T: GameState>(&mut self, name: &str) -> Result<HostKey, NameClash> {
        Declared::of::<T>(name, false).add(HostKey::shown(name), &mut self.values)
    }

    /// Lets [`Input::host`](crate::Input::host) take a `T` under [`HostKey::private`], and gives that key.
    pub fn input<T: GameState>(&mut self, name: &str) -> Result<HostKey, NameClash> {
        Declared::of::<T>(name, true).add(HostKey::private(name), &mut self.inputs)
    }

    /// Loads what a save holds under `old` as `new`, unless `old` is still declared. Redirects may
    /// form chains.
    pub fn redirect(&mut self, old: &str, new: &str) {
        self.redirects.insert(old.into(), new.into());
    }

    /// Adds what `other` declares and redirects. A name that this has declared or redirected stays as
    /// it is. Gives those of `other` that are thereby left without their type.
    #[must_use]
    pub fn merge(&mut self, other: &Self) -> Vec<NameClash> {
        let mut clashes = Vec::new();
        for (all, added) in [(&mut self.values, &other.values), (&mut self.inputs, &other.inputs)] {
            for (&key, declared) in added {
                let name = &declared.name;
                let is_known = |it: &Declared| it.name == *name && it.type_id == declared.type_id;
                if all.values().any(is_known) {
                    continue;
                }
                clashes.extend(match self.redirects.get(name) {
                    Some(new) => Some(NameClash { name: name.clone(), other: new.clone() }),
                    None => declared.clone().add(key, all).err(),
                });
            }
        }
        for (old, new) in &other.redirects {
            self.redirects.entry(old.clone()).or_insert_with(|| new.clone());
        }
        clashes
    }

    pub(super) fn value(&self, key: HostKey) -> Option<&Declared> {
        self.values.get(&key)
    }

    pub(super) fn find(&self, name: &str) -> Option<(HostKey, &Declared)> {
        let names =
            std::iter::successors(Some(name), |&old| self.redirects.get(old).map(|it| &**it));
        // The chain may be a cycle.
        let found = names
            .take(self.redirects.len() + 1)
            .find_map(|name| self.values.iter().find(|(_, declared)| declared.name == name));
        found.map(|(&key, declared)| (key, declared))
    }

    pub(super) fn input_type(&self, key: HostKey) -> Option<TypeId> {
        self.inputs.get(&key).map(|declared| declared.type_id)
    }
}

/// # A host's state
impl View<'_> {
    /// A digest of the [declared](HostTypes) names, with which of them are shown and which are input.
    /// A server and its clients must have the same.
    pub fn host_fingerprint(self) -> u64 {
        let mut digest = Xxh3::new();
        if let Some(types) = self.attached::<HostTypes>() {
            for (all, is_input) in [(&types.values, false), (&types.inputs, true)] {
                for (key, declared) in all.iter().filter(|(_, declared)| declared.is_required) {
                    digest.update(declared.name.as_bytes());
                    digest.update(&[0, key.kind() as u8, is_input.into()]);
                }
            }
        }
        digest.digest()
    }
}
