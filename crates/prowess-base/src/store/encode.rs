//! Serialising with postcard into memory that is already there.

use postcard::ser_flavors::Flavor;
use postcard::{Error, Result};
use serde::Serialize;

/// Enough for most of a game's own values, and little enough for the stack.
pub const USUAL_ROOM: usize = 256;

struct Filling<'a> {
    room: &'a mut [u8],
    used: usize,
}

impl Flavor for Filling<'_> {
    type Output = usize;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> Result<()> {
        *self.room.get_mut(self.used).ok_or(Error::SerializeBufferFull)? = byte;
        self.used += 1;
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> Result<()> {
        // Most numbers take one byte, which is not worth a call to copy.
        if let [byte] = *bytes {
            return self.try_push(byte);
        }
        let free = self.room.get_mut(self.used..self.used + bytes.len());
        free.ok_or(Error::SerializeBufferFull)?.copy_from_slice(bytes);
        self.used += bytes.len();
        Ok(())
    }

    fn finalize(self) -> Result<usize> {
        Ok(self.used)
    }
}

/// Writes `value` at the start of `room`, and returns how many bytes that took.
pub fn encode_into(room: &mut [u8], value: &impl Serialize) -> Result<usize> {
    postcard::serialize_with_flavor(value, Filling { room, used: 0 })
}
