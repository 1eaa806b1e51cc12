//! A game's own values as JSON that keeps their field names, and that shows where their ids are.
//!
//! | Value | JSON |
//! |---|---|
//! | Struct, enum, tuple, text, number | As `serde_json` writes it |
//! | `None`, `Some(x)` | `null`, `{"$some": x}` |
//! | List, map | `{"$list": [x]}`, `{"$map": [[key, x]]}` |
//! | NaN or infinity, 128 bits | `{"$float": "inf"}`, `{"$wide": "1"}` |
//! | A type whose serde name is `prowess.kind` | `{"$kind": x}` |
//!
//! Options, lists and maps are told apart from the rest since they can do without a part.

mod read;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::ser::Error as _;
use serde_json::Error;
pub(crate) use serde_json::Value as Tree;

use crate::store::{EncodeError, Packed};

pub(super) fn of<T: Serialize + ?Sized>(value: &T) -> Result<Tree, Error> {
    value.serialize(write::Writer)
}

/// It looks through the markers of types.
pub(super) fn read<T: DeserializeOwned>(tree: &Tree) -> Result<T, Error> {
    T::deserialize(read::Reader::new(tree))
}

pub(super) fn marked(marker: &str, inner: Tree) -> Tree {
    single(format!("${marker}"), inner)
}

/// The opposite of [`marked`].
pub(super) fn unmarked(tree: &Tree) -> Option<(&str, &Tree)> {
    let (key, inner) = only_entry(tree)?;
    Some((key.strip_prefix('$')?, inner))
}

pub(super) fn only_entry(tree: &Tree) -> Option<(&String, &Tree)> {
    tree.as_object().filter(|fields| fields.len() == 1)?.iter().next()
}

pub(super) fn single(key: String, inner: Tree) -> Tree {
    Tree::Object([(key, inner)].into_iter().collect())
}

pub(super) fn depth(tree: &Tree) -> usize {
    let deepest = match tree {
        Tree::Array(items) => items.iter().map(depth).max(),
        Tree::Object(fields) => fields.values().map(depth).max(),
        _ => None,
    };
    deepest.unwrap_or(0) + 1
}

/// Turns the packed values of one type into trees, and back.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(super) type_name: &'static str,
    pub(super) unpack: fn(&Packed) -> Result<Tree, Error>,
    pub(super) pack: fn(&Tree) -> Result<Packed, Error>,
}

impl Shape {
    pub(crate) fn of<T: Serialize + DeserializeOwned>() -> Self {
        Self {
            type_name: std::any::type_name::<T>(),
            unpack: |packed| {
                of(&packed.read::<T>().ok_or_else(|| Error::custom(EncodeError::FAILED))?)
            },
            pack: |tree| {
                let value = read::<T>(tree)?;
                crate::error::all_finite(&value).map_err(Error::custom)?;
                Packed::of(&value).map_err(Error::custom)
            },
        }
    }
}
