use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{EncodeError, Mark, Packed, marking};

/// A game's own value in serialised form, so that it can travel inside simulation state.
///
/// It notes where the value holds tags, definitions and actors, so that a [save](crate::save) can
/// name them. Up to 24 bytes with 4 such ids are held without allocating.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
#[serde(rename = "prowess.blob")]
pub struct Blob {
    pub(super) bytes: Packed,
    pub(super) marks: SmallVec<[Mark; 4]>,
}

impl Blob {
    /// Serialises `value`. Any ids in it must lie within its first 64 KiB.
    pub fn of<T: Serialize>(value: &T) -> Result<Self, EncodeError> {
        marking::encode(value)
    }

    /// The value inside, unless the bytes are not those of a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        self.bytes.read()
    }

    /// The serialised bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes.0
    }

    /// Where its ids start, in order. Those of a blob from outside may be wrong.
    pub(crate) fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        self.bytes.0.extend_from_slice(bytes);
    }

    /// Notes that the next bytes are an id of the kind that `label` names.
    pub(crate) fn mark(&mut self, label: &str) -> Result<(), EncodeError> {
        let at = self.bytes.0.len().try_into().or(Err(EncodeError))?;
        self.marks.push(Mark { at, kind: Mark::kind_of(label) });
        Ok(())
    }
}
