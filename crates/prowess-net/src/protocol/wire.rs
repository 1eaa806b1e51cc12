use serde::{Deserialize, Serialize};

use crate::Disconnect;

/// Appends `value`. Everything in the protocol is plain data, so this cannot fail.
pub(crate) fn put(bytes: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).unwrap_or_default();
}

/// Appends the same bytes as [`put`] does for an unsigned integer wider than a byte, but faster.
#[inline]
pub(super) fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// The number that `bytes` start with and its length, if [`put_number`] would write just that.
#[inline]
pub(super) fn varint(bytes: &[u8]) -> Option<(u64, usize)> {
    let last = bytes.iter().take(9).position(|&byte| byte < 0x80)?;
    let number =
        bytes[..=last].iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7f));
    (last == 0 || bytes[last] != 0).then_some((number, last + 1))
}

pub(crate) fn size_of(value: &impl Serialize) -> usize {
    let counter = postcard::ser_flavors::Size::default();
    postcard::serialize_with_flavor(value, counter).unwrap_or(usize::MAX)
}

/// The unread part of a packet.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn take<T: Deserialize<'a>>(&mut self) -> Result<T, Disconnect> {
        let (value, rest) = postcard::take_from_bytes(self.0).or(Err(Disconnect::Malformed))?;
        self.0 = rest;
        Ok(value)
    }

    /// Takes a value that must end the packet.
    pub(crate) fn take_last<T: Deserialize<'a>>(mut self) -> Result<T, Disconnect> {
        let value = self.take()?;
        self.finish().and(Ok(value))
    }

    /// Checks that nothing is left.
    pub(crate) fn finish(&self) -> Result<(), Disconnect> {
        if self.0.is_empty() { Ok(()) } else { Err(Disconnect::Malformed) }
    }
}
