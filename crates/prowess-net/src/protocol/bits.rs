//! Writing and reading packets bit by bit, lowest bit first.

use std::ops::Range;

use crate::Disconnect;

#[derive(Clone, Default)]
pub(crate) struct BitWriter {
    words: Vec<u64>,
    /// The bits that do not yet fill a word.
    rest: u64,
    len: usize,
}

impl BitWriter {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { words: Vec::with_capacity(bytes / 8), rest: 0, len: 0 }
    }

    /// In bits.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(8 * (self.words.len() + 1));
        self.words.iter().for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
        bytes.extend_from_slice(&self.rest.to_le_bytes());
        bytes.truncate(self.len.div_ceil(8));
        bytes
    }

    /// Takes back all but the first `len` bits.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.rest = self.words.get(len / 64).unwrap_or(&self.rest) & ((1 << (len % 64)) - 1);
        self.words.truncate(len / 64);
        self.len = len;
    }

    /// The low `count` bits of `value`, up to 64.
    #[inline]
    pub(crate) fn bits(&mut self, value: u64, count: u32) {
        let (value, used) = (value & ((1u128 << count) - 1) as u64, self.len as u32 % 64);
        self.rest |= value << used;
        self.len += count as usize;
        if used + count >= 64 {
            self.words.push(self.rest);
            self.rest = value >> 1 >> (63 - used);
        }
    }

    /// Returns `value`, for writing what depends on it.
    #[inline]
    pub(crate) fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// An exponential Golomb code: `order + 1` bits below `2^order`, and two more for each doubling.
    #[inline]
    pub(crate) fn number(&mut self, value: u64, order: u32) {
        let shifted = u128::from(value) + (1 << order);
        let width = shifted.ilog2();
        let prefix = width - order + 1;
        if prefix + width <= 64 {
            return self.bits(((shifted as u64) << 1 | 1) << (prefix - 1), prefix + width);
        }
        self.bits(0, prefix - 1);
        self.flag(true);
        self.bits(shifted as u64, width);
    }

    pub(crate) fn count(&mut self, value: usize, order: u32) {
        self.number(value as u64, order);
    }

    pub(crate) fn signed(&mut self, value: i64, order: u32) {
        self.number(zigzag(value), order);
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.bits(u64::from_le_bytes(word), 64));
        let last = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        self.bits(last, 8 * rest.len() as u32);
    }

    /// Some of the bits of `other`, which start at a whole word.
    #[inline]
    pub(crate) fn append(&mut self, other: &Self, bits: Range<usize>) {
        let whole = bits.start / 64..bits.end / 64;
        other.words[whole.clone()].iter().for_each(|&word| self.bits(word, 64));
        self.bits(*other.words.get(whole.end).unwrap_or(&other.rest), bits.end as u32 % 64);
    }

    /// Pads to a whole word.
    pub(crate) fn align(&mut self) {
        self.bits(0, self.len.wrapping_neg() as u32 % 64);
    }
}

#[inline]
pub(crate) fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63).cast_unsigned()
}

#[inline]
pub(crate) fn unzigzag(value: u64) -> i64 {
    (value >> 1).cast_signed() ^ -(value & 1).cast_signed()
}

/// The bits that [`BitWriter::number`] takes.
#[inline]
pub(crate) fn number_bits(value: u64, order: u32) -> usize {
    let width = value.checked_add(1 << order).map_or(64, u64::ilog2);
    (2 * width + 1 - order) as usize
}

/// Reads what the methods of [`BitWriter`] with the same names wrote.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// The bytes that it has begun on.
    pub(crate) fn bytes_read(&self) -> usize {
        self.at.div_ceil(8)
    }

    /// The next 65 bits or more, with zeros past the end.
    #[inline]
    fn peek(&self) -> u128 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = rest.first_chunk().map_or_else(
            || rest.iter().rfold(0, |word, &byte| word << 8 | u128::from(byte)),
            |&chunk| u128::from_le_bytes(chunk),
        );
        word >> (self.at % 8)
    }

    #[inline]
    pub(crate) fn bits(&mut self, count: u32) -> Result<u64, Disconnect> {
        let value = self.peek() & ((1 << count) - 1);
        self.at += count as usize;
        if self.at <= 8 * self.bytes.len() { Ok(value as u64) } else { Err(Disconnect::Malformed) }
    }

    #[inline]
    pub(crate) fn flag(&mut self) -> Result<bool, Disconnect> {
        Ok(self.bits(1)? == 1)
    }

    pub(crate) fn number(&mut self, order: u32) -> Result<u64, Disconnect> {
        let zeros = self.peek().trailing_zeros();
        let width =
            Some(zeros + order).filter(|&width| width <= 64).ok_or(Disconnect::Malformed)?;
        self.at += zeros as usize + 1;
        let shifted = 1 << width | u128::from(self.bits(width)?);
        u64::try_from(shifted - (1 << order)).or(Err(Disconnect::Malformed))
    }

    pub(crate) fn count(&mut self, order: u32) -> Result<usize, Disconnect> {
        self.number(order)?.try_into().or(Err(Disconnect::Malformed))
    }

    pub(crate) fn signed(&mut self, order: u32) -> Result<i64, Disconnect> {
        self.number(order).map(unzigzag)
    }

    /// Checks that only padding is left.
    pub(crate) fn finish(&self) -> Result<(), Disconnect> {
        let is_done = self.bytes_read() == self.bytes.len() && self.peek() == 0;
        if is_done { Ok(()) } else { Err(Disconnect::Malformed) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_are_read_back_from_as_many_bits_as_was_said() {
        let values = (0..64).flat_map(|shift| [(1 << shift) - 1, 1 << shift]).chain([u64::MAX]);
        for (value, order) in values.flat_map(|value| [0, 3, 16].map(|order| (value, order))) {
            let mut writer = BitWriter::default();
            writer.number(value, order);
            assert_eq!(writer.len(), number_bits(value, order));
            writer.signed(value.cast_signed(), order);
            let bytes = writer.to_bytes();
            let mut reader = BitReader::new(&bytes);
            assert_eq!(reader.number(order), Ok(value));
            assert_eq!(reader.signed(order), Ok(value.cast_signed()));
            assert_eq!((reader.finish(), reader.bits(8)), (Ok(()), Err(Disconnect::Malformed)));
        }
    }
}
