use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{USUAL_ROOM, encode_into};

/// A game's own value in serialised form, so that it can travel inside simulation state.
///
/// Up to 24 bytes are held without allocating.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Packed(pub(super) SmallVec<[u8; 24]>);

/// A value's `Serialize` implementation failed, or needs a self-describing format. Or a value for a
/// [`Blob`](crate::Blob) holds a float that is not finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value cannot be serialised, or holds a number that is not finite")]
#[non_exhaustive]
pub struct EncodeError;

impl Packed {
    /// Serialises `value`.
    pub(crate) fn of<T: Serialize>(value: &T) -> Result<Self, EncodeError> {
        let mut packed = Self::default();
        packed.write(value)?;
        Ok(packed)
    }

    /// The value inside, unless the bytes are not those of a `T`.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        match postcard::take_from_bytes(&self.0) {
            Ok((value, [])) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn write<T: Serialize>(&mut self, value: &T) -> Result<(), EncodeError> {
        self.clear();
        let mut room = [0; USUAL_ROOM];
        if let Ok(used) = encode_into(&mut room, value) {
            self.0.extend_from_slice(&room[..used]);
        } else {
            self.0 =
                postcard::to_extend(value, std::mem::take(&mut self.0)).or(Err(EncodeError))?;
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
