use std::any::{Any, TypeId};
use std::fmt::{self, Debug};

use serde::de::DeserializeOwned;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Visibility;
use crate::save::Shape;
use crate::store::{Packed, USUAL_ROOM, encode_into, is_all_finite};

/// A game's own value on an actor: plain data that can be cloned, compared and serialised.
///
/// Its serialised form must be deterministic, so use `BTreeMap` rather than `HashMap`. Its floats
/// must be finite.
pub trait GameState:
    Clone + PartialEq + Debug + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<T> GameState for T where
    T: Clone + PartialEq + Debug + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

trait AnyState: Any + Debug + Send + Sync {
    fn boxed(&self) -> Box<dyn AnyState>;
    /// Returns whether `other` has the same type.
    fn copy_from(&mut self, other: &dyn Any) -> bool;
    fn equals(&self, other: &dyn Any) -> bool;
    fn encode(&self) -> Packed;
    /// The same bytes, unless there is too little room for them.
    fn encode_into<'a>(&self, room: &'a mut [u8]) -> Option<&'a [u8]>;
}

/// Bytes that were deserialised without a registry to say what type they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Undecoded(Packed);

impl<T: GameState> AnyState for T {
    fn boxed(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Any) -> bool {
        other.downcast_ref().map(|other| self.clone_from(other)).is_some()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn encode(&self) -> Packed {
        match (self as &dyn Any).downcast_ref() {
            Some(Undecoded(bytes)) => bytes.clone(),
            // A value that cannot be serialised is left empty, which then fails to decode.
            None => Packed::of(self).unwrap_or_default(),
        }
    }

    fn encode_into<'a>(&self, room: &'a mut [u8]) -> Option<&'a [u8]> {
        let is_decoded = !(self as &dyn Any).is::<Undecoded>();
        let used = is_decoded.then(|| encode_into(room, self))?.ok()?;
        room.get(..used)
    }
}

/// What the registry knows about one type of state.
#[derive(Clone, Copy)]
pub(crate) struct StateKind {
    pub(crate) type_id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) is_input: bool,
    pub(crate) visibility: Visibility,
    pub(crate) accepts: fn(&Packed) -> bool,
    /// Stores the value in the bytes, and returns whether they held one.
    pub(crate) decode: fn(&Packed, usize, &mut GameStates) -> bool,
    pub(crate) shape: Shape,
}

impl StateKind {
    pub(crate) fn of<T: GameState>(is_input: bool, visibility: Visibility) -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            type_name: std::any::type_name::<T>(),
            is_input,
            visibility,
            accepts: |bytes| bytes.read::<T>().is_some_and(|value| is_all_finite(&value)),
            decode: |bytes, kind, states| {
                let value = bytes.read::<T>().filter(is_all_finite);
                value.map(|value| states.insert(kind, value)).is_some()
            },
            shape: Shape::of::<T>(),
        }
    }
}

struct Holder {
    kind: usize,
    /// That of the value, which would take a call to ask.
    type_id: TypeId,
    /// A removed value keeps its box, so that putting one back does not allocate.
    present: bool,
    value: Box<dyn AnyState>,
}

impl Holder {
    #[inline]
    fn holds<T: GameState>(&self) -> bool {
        self.type_id == TypeId::of::<T>() && self.present
    }
}

/// The registered state on one actor, sorted by kind.
#[derive(Default)]
pub(crate) struct GameStates(Vec<Holder>);

impl GameStates {
    #[inline]
    pub(crate) fn get<T: GameState>(&self) -> Option<&T> {
        let holder = self.0.iter().find(|holder| holder.holds::<T>())?;
        (&*holder.value as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn get_mut<T: GameState>(&mut self) -> Option<&mut T> {
        let holder = self.0.iter_mut().find(|holder| holder.holds::<T>())?;
        (&mut *holder.value as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn kind_of<T: GameState>(&self) -> Option<usize> {
        self.0.iter().find(|holder| holder.holds::<T>()).map(|holder| holder.kind)
    }

    /// Returns whether it had no `T`.
    pub(crate) fn insert<T: GameState>(&mut self, kind: usize, value: T) -> bool {
        let is_new = self.get_mut::<T>().map(|held| held.clone_from(&value)).is_none();
        if is_new {
            self.put(kind, TypeId::of::<T>(), &value);
        }
        is_new
    }

    /// Becomes a copy of the wanted kinds in `source`.
    pub(crate) fn copy_where(&mut self, source: &Self, is_wanted: impl Fn(usize) -> bool) {
        self.0.iter_mut().for_each(|holder| holder.present = false);
        let wanted = source.present().filter(|holder| is_wanted(holder.kind));
        wanted.for_each(|holder| self.put(holder.kind, holder.type_id, &*holder.value));
    }

    pub(crate) fn remove(&mut self, kind: usize) -> bool {
        let holder = self.0.iter_mut().find(|holder| holder.kind == kind);
        holder.is_some_and(|holder| std::mem::take(&mut holder.present))
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.0
            .iter_mut()
            .for_each(|holder| holder.present = holder.present && is_kept(holder.kind));
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = usize> {
        self.present().map(|holder| holder.kind)
    }

    /// Each kind that is present, with its value.
    pub(crate) fn packed(&self) -> impl Iterator<Item = (usize, Packed)> {
        self.present().map(|holder| (holder.kind, holder.value.encode()))
    }

    /// Turns deserialised bytes into typed values, and returns whether all of them fitted.
    pub(crate) fn decode(&mut self, kinds: &[StateKind]) -> bool {
        std::mem::take(self).present().all(|Holder { kind, value, .. }| {
            kinds.get(*kind).is_some_and(|known| (known.decode)(&value.encode(), *kind, self))
        })
    }

    fn put(&mut self, kind: usize, type_id: TypeId, value: &dyn AnyState) {
        match self.0.binary_search_by_key(&kind, |holder| holder.kind) {
            Ok(at) => {
                let holder = &mut self.0[at];
                (holder.type_id, holder.present) = (type_id, true);
                if !holder.value.copy_from(value) {
                    holder.value = value.boxed();
                }
            }
            Err(at) => {
                self.0.insert(at, Holder { kind, type_id, present: true, value: value.boxed() })
            }
        }
    }

    fn present(&self) -> impl Iterator<Item = &Holder> {
        self.0.iter().filter(|holder| holder.present)
    }
}

impl Clone for GameStates {
    fn clone(&self) -> Self {
        let mut copy = Self(Vec::with_capacity(self.0.len()));
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.copy_where(source, |_| true);
    }
}

impl PartialEq for GameStates {
    fn eq(&self, other: &Self) -> bool {
        self.kinds().eq(other.kinds())
            && self.present().zip(other.present()).all(|(a, b)| a.value.equals(&*b.value))
    }
}

impl Debug for GameStates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.present().map(|holder| &holder.value)).finish()
    }
}

/// In postcard it reads back as [`Packed`], and is written at once instead of byte by byte.
struct Raw<'a>(&'a [u8]);

impl Serialize for Raw<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for GameStates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.present().count()))?;
        let mut room = [0; USUAL_ROOM];
        for Holder { kind, value, .. } in self.present() {
            match value.encode_into(&mut room) {
                Some(bytes) => list.serialize_element(&(kind, Raw(bytes)))?,
                None => list.serialize_element(&(kind, value.encode()))?,
            }
        }
        list.end()
    }
}

impl<'de> Deserialize<'de> for GameStates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut states = Self::default();
        for (kind, bytes) in Vec::deserialize(deserializer)? {
            states.put(kind, TypeId::of::<Undecoded>(), &Undecoded(bytes));
        }
        Ok(states)
    }
}
