use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Inline;

use super::{USUAL_ROOM, encode_into};

/// A game's own value in serialised form, so that it can travel inside simulation state.
///
/// Up to 24 bytes are held without allocating.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub struct Packed(pub(super) Inline<u8, 24>);

/// A game's own value cannot be stored as bytes and read back. Its text says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EncodeError(#[doc(hidden)] pub EncodeErrorKind);

impl EncodeError {
    #[doc(hidden)]
    pub const FAILED: Self = Self(EncodeErrorKind::Failed);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeErrorKind {
    #[error("the value cannot be serialised, or read back")]
    Failed,
    #[error("the value holds a number that is not finite")]
    NotFinite,
    #[error(
        "`{0}` could not be read back, since state is stored without names or types: remove `#[serde(untagged)]`, `tag` or `flatten` from it, and any type such as `serde_json::Value`"
    )]
    NeedsNames(&'static str),
    #[error(
        "the field `{0}` could not be read back, since state is stored without names: remove its `#[serde(skip_serializing_if)]`"
    )]
    SkippedField(&'static str),
    #[error(
        "a list or map does not say its length before its items, as `#[serde(flatten)]` does not, so it could not be read back"
    )]
    UnknownLength,
    #[error(
        "`{0}` does not read back what it writes, as when a field or variant has `#[serde(skip_serializing)]` or `skip_deserializing`"
    )]
    Asymmetric(&'static str),
}

impl Packed {
    /// Serialises `value`.
    pub fn of<T: Serialize>(value: &T) -> Result<Self, EncodeError> {
        let mut packed = Self::default();
        packed.write(value)?;
        Ok(packed)
    }

    /// The value inside, unless the bytes are not those of a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        match postcard::take_from_bytes(&self.0) {
            Ok((value, [])) => Some(value),
            _ => None,
        }
    }

    pub fn write<T: Serialize>(&mut self, value: &T) -> Result<(), EncodeError> {
        self.clear();
        let mut room = [0; USUAL_ROOM];
        if let Ok(used) = encode_into(&mut room, value) {
            self.0.extend_from_slice(&room[..used]);
        } else {
            *self.0 = postcard::to_extend(value, std::mem::take(&mut *self.0))
                .or(Err(EncodeError::FAILED))?;
        }
        Ok(())
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
