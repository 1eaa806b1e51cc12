//! Naming the ids inside a game's own values, and finding them again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tree::{self, Shape, Tree, marked, unmarked};
use super::{Loader, Lost, Saver, format};
use crate::clocks::Timebase;
use crate::store::{Blob, Mark, Packed};
use crate::{ActorId, Spec, Tag, Time, TypedInput};

/// Leaves room for the rest of the body, within the depth that `serde_json` will read.
const DEEPEST: usize = 100;

/// The same tree, with `change` applied to each of its children. It fails if one of them does.
fn map_children(tree: &Tree, change: &mut dyn FnMut(&Tree) -> Option<Tree>) -> Option<Tree> {
    match tree {
        Tree::Array(items) => items.iter().map(change).collect(),
        Tree::Object(fields) => {
            fields.iter().map(|(key, value)| Some((key.clone(), change(value)?))).collect()
        }
        leaf => Some(leaf.clone()),
    }
}

/// Applies `shift` to every whole number in a tree.
fn shifted(tree: &Tree, shift: &dyn Fn(i64) -> i64) -> Option<Tree> {
    match tree.as_i64() {
        Some(units) => Some(shift(units).into()),
        None => map_children(tree, &mut |child| shifted(child, shift)),
    }
}

fn translate<T: DeserializeOwned, U: Serialize>(
    raw: &Tree,
    to: impl FnOnce(T) -> U,
) -> Option<Tree> {
    serde_json::to_value(to(tree::read(raw).ok()?)).ok()
}

fn translate_back<T: DeserializeOwned, U: Serialize>(
    named: &Tree,
    to: impl FnOnce(T) -> Option<U>,
) -> Option<Tree> {
    tree::of(&to(T::deserialize(named).ok()?)?).ok()
}

impl Saver<'_> {
    pub(crate) fn value(&self, shape: Shape, packed: &Packed) -> Tree {
        self.tree(shape.type_name, (shape.unpack)(packed).map_err(|error| error.to_string()))
    }

    pub(crate) fn tree(&self, type_name: &'static str, raw: Result<Tree, String>) -> Tree {
        let named = raw.and_then(|raw| match self.with_names(&raw) {
            Some(named) if tree::depth(&named) <= DEEPEST => Ok(named),
            Some(_) => Err("it is nested too deeply".into()),
            None => Err("it holds a definition from a table that is not registered".into()),
        });
        named.unwrap_or_else(|reason| {
            self.refuse(type_name, reason);
            Tree::Null
        })
    }

    fn with_names(&self, raw: &Tree) -> Option<Tree> {
        let Some((marker, inner)) = unmarked(raw) else {
            return map_children(raw, &mut |child| self.with_names(child));
        };
        let named = match marker {
            "some" | "list" | "map" | "float" | "wide" | "actor" => self.with_names(inner),
            "moment" => shifted(inner, &|units| self.moment(Time::from_units(units))),
            "own_moment" => {
                let from_now = |units| self.moment_on(Timebase::Own, Time::from_units(units));
                return Some(marked("moment", shifted(inner, &from_now)?));
            }
            "tags" => translate(inner, |tag: Tag| self.name(tag)),
            "effects" => translate(inner, |effect| self.effect(effect)),
            "spec" => translate(inner, |spec: Spec| spec.save(self)),
            "blob" => translate(inner, |blob| self.blob(&blob)),
            "input" => translate(inner, |input: TypedInput| input.save(self)),
            "row" => return tree::only_entry(inner).and_then(|(noun, at)| self.row(noun, at)),
            label => return self.row(label, inner),
        };
        Some(marked(marker, named?))
    }

    fn row(&self, label: &str, number: &Tree) -> Option<Tree> {
        let kind = self.content.vocabulary.kinds().find(|kind| kind.label == label)?;
        let name = kind.names.at(kind.names.position_of(number.as_u64()?.try_into().ok()?));
        Some(marked(kind.key, name.unwrap_or_default().into()))
    }

    /// A blob whose marks are wrong, as one from a client may be, is kept as plain bytes.
    pub(crate) fn blob(&self, blob: &Blob) -> format::Blob {
        let mut pieces = self.pieces(blob).unwrap_or_else(|| vec![blob.bytes().into()]);
        pieces.retain(|piece| piece.as_array().is_none_or(|bytes| !bytes.is_empty()));
        pieces
    }

    fn pieces(&self, blob: &Blob) -> Option<format::Blob> {
        let (bytes, mut pieces, mut done) = (blob.bytes(), Vec::new(), 0);
        for &Mark { at, kind } in blob.marks() {
            pieces.push(bytes.get(done..at.into())?.into());
            let labels = self.content.vocabulary.kinds().map(|kind| kind.label);
            let label = labels.chain(["tags", "actor"]).find(|it| Mark::kind_of(it) == kind)?;
            let id = &bytes[at.into()..];
            let (raw, rest) = match label {
                "tags" => take::<Tag>(id)?,
                "actor" => take::<ActorId>(id)?,
                _ => take::<u32>(id).map(|(number, rest)| (marked(label, number), rest))?,
            };
            pieces.push(self.with_names(&raw)?);
            done = bytes.len() - rest.len();
        }
        pieces.push(bytes[done..].into());
        Some(pieces)
    }
}

fn take<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Option<(Tree, &[u8])> {
    let (id, rest) = postcard::take_from_bytes::<T>(bytes).ok()?;
    Some((tree::of(&id).ok()?, rest))
}

impl Loader<'_> {
    pub(crate) fn value(&mut self, shape: Shape, saved: &Tree) -> Option<Packed> {
        let packed = self.packed(shape, saved);
        packed.map_err(|reason| self.lose(Lost::Value { type_name: shape.type_name, reason })).ok()
    }

    pub(crate) fn packed(&mut self, shape: Shape, saved: &Tree) -> Result<Packed, String> {
        let raw = self.tree(saved)?;
        self.pack(shape, &raw).map_err(|error| error.to_string())
    }

    /// The opposite of [`Saver::tree`].
    pub(crate) fn tree(&mut self, saved: &Tree) -> Result<Tree, String> {
        self.with_ids(saved).ok_or_else(|| "it cannot do without what is gone".into())
    }

    /// A save counts every moment from the present, and only the type knows on which clock.
    fn pack(&self, shape: Shape, raw: &Tree) -> Result<Packed, serde_json::Error> {
        fn on_own_clock(raw: &Tree, lead: Time) -> Option<Tree> {
            match unmarked(raw) {
                Some(("own_moment", inner)) => {
                    shifted(inner, &|units| match Time::from_units(units) {
                        Time::NEVER => units,
                        moment => (moment + lead).units(),
                    })
                }
                _ => map_children(raw, &mut |child| on_own_clock(child, lead)),
            }
        }
        let (packed, lead) =
            ((shape.pack)(raw)?, self.moment_on(Timebase::Own, 0) - self.moment(0));
        if lead == Time::ZERO {
            return Ok(packed);
        }
        on_own_clock(&(shape.unpack)(&packed)?, lead).map_or(Ok(packed), |raw| (shape.pack)(&raw))
    }

    /// A name that is gone takes with it the nearest option, item of a list or entry of a map.
    fn with_ids(&mut self, named: &Tree) -> Option<Tree> {
        let Some((marker, inner)) = unmarked(named) else {
            return map_children(named, &mut |child| self.with_ids(child));
        };
        match marker {
            "some" => Some(self.with_ids(inner).map_or(Tree::Null, |kept| marked(marker, kept))),
            "list" | "map" => {
                let kept = inner.as_array()?.iter().filter_map(|item| self.with_ids(item));
                Some(marked(marker, kept.collect()))
            }
            "float" | "wide" => Some(named.clone()),
            "moment" => Some(marked(marker, shifted(inner, &|it| self.moment(it).units())?)),
            "actor" => translate_back(inner, |id| Some(self.actor(id))),
            "tags" => translate_back(inner, |name: String| self.find::<Tag>(&name)),
            "effects" => translate_back(inner, |name| self.effect(&name)),
            "spec" => translate_back(inner, |spec| Spec::load_unapplied(&spec, self)),
            "blob" => translate_back(inner, |blob: format::Blob| self.blob(&blob)),
            "input" => translate_back(inner, |input| TypedInput::load(&input, self)),
            kind => {
                let position = self.position(kind, inner.as_str()?)?;
                let kind = self.content.vocabulary.kind(kind)?;
                let number = kind.names.number_of(position).into();
                Some(marked("row", tree::single(kind.label.into(), number)))
            }
        }
    }

    /// It has no parts that it can do without.
    pub(crate) fn blob(&mut self, pieces: &[Tree]) -> Option<Blob> {
        let mut blob = Blob::default();
        for piece in pieces {
            let Some((marker, _)) = unmarked(piece) else {
                blob.extend(&self.require(tree::read::<Vec<u8>>(piece).ok())?);
                continue;
            };
            let raw = self.with_ids(piece)?;
            let bytes = match marker {
                "tags" => tree::read::<Tag>(&raw).map(|tag| postcard::to_allocvec(&tag)),
                _ => tree::read::<u64>(&raw).map(|number| postcard::to_allocvec(&number)),
            };
            blob.mark(self.content.vocabulary.kind(marker).map_or(marker, |kind| kind.label))
                .ok()?;
            blob.extend(&self.require(bytes.ok().and_then(Result::ok))?);
        }
        Some(blob)
    }
}
