use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{EncodeError, EncodeErrorKind, Mark, Packed, check_readable, is_all_finite, marking};

/// A game's own value in serialised form, so that it can travel inside simulation state.
///
/// It notes where the value holds tags, definitions and actors, so that a save can
/// name them. Up to 24 bytes with 4 such ids are held without allocating.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename = "prowess.blob")]
pub struct Blob {
    pub(super) bytes: Packed,
    pub(super) marks: super::Inline<Mark, 4>,
}

impl Clone for Blob {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), marks: self.marks.clone() }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        self.bytes.0.clone_from(&source.bytes.0);
        self.marks.clone_from(&source.marks);
    }
}

impl Blob {
    /// Serialises `value`. Its floats must be finite, and any ids in it must lie within its first 64 KiB.
    pub fn of<T: Serialize + DeserializeOwned>(value: &T) -> Result<Self, EncodeError> {
        check_readable(value)?;
        if is_all_finite(value) {
            marking::encode(value)
        } else {
            Err(EncodeError(EncodeErrorKind::NotFinite))
        }
    }

    /// The value inside, unless the bytes are not those of a `T` whose floats are finite. A client
    /// can put any bytes in a `Target::Game`.
    pub fn read<T: Serialize + DeserializeOwned>(&self) -> Option<T> {
        self.bytes.read().filter(is_all_finite)
    }

    /// The serialised bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes.0
    }

    /// Where its ids start, in order. Those of a blob from outside may be wrong.
    #[doc(hidden)]
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    #[doc(hidden)]
    pub fn extend(&mut self, bytes: &[u8]) {
        self.bytes.0.extend_from_slice(bytes);
    }

    /// Notes that the next bytes are an id of the kind that `label` names.
    #[doc(hidden)]
    pub fn mark(&mut self, label: &str) -> Result<(), EncodeError> {
        let at = self.bytes.0.len().try_into().or(Err(EncodeError::FAILED))?;
        self.marks.push(Mark { at, kind: Mark::kind_of(label) });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_that_is_not_finite_neither_goes_in_nor_comes_out() {
        assert!(Blob::of(&(1, f64::INFINITY)).is_err());
        let read_as_float = |float: f32| Blob::of(&float.to_le_bytes()).unwrap().read::<f32>();
        assert_eq!([1.5, f32::NAN].map(read_as_float), [Some(1.5), None]);
    }
}
