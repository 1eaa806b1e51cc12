use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A game's own value in serialised form, so that it can travel inside simulation state.
///
/// Up to 24 bytes are held without allocating.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub struct Blob(SmallVec<[u8; 24]>);

/// A value's `Serialize` implementation failed, or needs a self-describing format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value cannot be serialised")]
#[non_exhaustive]
pub struct EncodeError;

impl Blob {
    /// Serialises `value`.
    pub fn of<T: Serialize>(value: &T) -> Result<Self, EncodeError> {
        let mut blob = Self::default();
        blob.write(value)?;
        Ok(blob)
    }

    /// The value inside, unless the bytes are not those of a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        match postcard::take_from_bytes(&self.0) {
            Ok((value, [])) => Some(value),
            _ => None,
        }
    }

    /// The serialised bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn write<T: Serialize>(&mut self, value: &T) -> Result<(), EncodeError> {
        self.clear();
        self.0 = postcard::to_extend(value, std::mem::take(&mut self.0)).or(Err(EncodeError))?;
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
