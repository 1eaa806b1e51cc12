//! The two kinds of edit in a [patch](super::patch).

use super::bits::{BitReader, BitWriter, number_bits, unzigzag, zigzag};
use super::wire::{put_number, varint};
use crate::Disconnect;

/// The most fields in one edit, and the orders of the code that it may choose for their differences.
const FIELDS: usize = 8;
const ORDERS: [u32; 4] = [2, 5, 7, 9];

/// The differences between some fields in a row, zigzagged.
#[derive(Default)]
pub(super) struct Fields {
    /// With the fields read as unsigned numbers, and as signed ones. Bytes do not say which they are.
    differences: [[u64; FIELDS]; 2],
    count: usize,
    /// The bytes that they took, and take now.
    pub(super) lengths: (usize, usize),
}

/// How the differences of an edit are written.
#[derive(Clone, Copy)]
pub(super) struct Coding {
    is_signed: bool,
    /// A position in [`ORDERS`].
    order: usize,
    pub(super) bits: usize,
}

impl Fields {
    /// Those that cover `ends` of the two sides, if the bytes are fields and end in step.
    pub(super) fn covering(old: &[u8], new: &[u8], ends: (usize, usize)) -> Option<Self> {
        let mut fields = Self::default();
        while let (from, to) = fields.lengths
            && (from < ends.0 || to < ends.1 || from - ends.0 != to - ends.1)
        {
            let ((was, taken), (is, given)) = (varint(&old[from..])?, varint(&new[to..])?);
            let [unsigned, signed] = &mut fields.differences;
            *unsigned.get_mut(fields.count)? = zigzag(is.wrapping_sub(was).cast_signed());
            signed[fields.count] = zigzag(unzigzag(is).wrapping_sub(unzigzag(was)));
            (fields.count, fields.lengths) = (fields.count + 1, (from + taken, to + given));
        }
        Some(fields)
    }

    fn differences(&self, is_signed: bool) -> &[u64] {
        &self.differences[usize::from(is_signed)][..self.count]
    }

    pub(super) fn coding(&self) -> Coding {
        let zeros = |is_signed| self.differences(is_signed).iter().map(|by| by.leading_zeros());
        let is_signed = zeros(true).sum::<u32>() > zeros(false).sum();
        let mut sizes = [3 + 1 + 2 + self.count; ORDERS.len()];
        for &by in self.differences(is_signed).iter().filter(|&&by| by != 0) {
            sizes
                .iter_mut()
                .zip(ORDERS)
                .for_each(|(size, order)| *size += number_bits(by - 1, order));
        }
        let order = (0..ORDERS.len()).min_by_key(|&at| sizes[at]).unwrap_or_default();
        Coding { is_signed, order, bits: sizes[order] }
    }

    pub(super) fn write(&self, packet: &mut BitWriter, Coding { is_signed, order, .. }: Coding) {
        packet.bits(self.count as u64 - 1, 3);
        packet.flag(is_signed);
        packet.bits(order as u64, 2);
        for &by in self.differences(is_signed) {
            if packet.flag(by != 0) {
                packet.number(by - 1, ORDERS[order]);
            }
        }
    }

    pub(super) fn apply(
        packet: &mut BitReader<'_>,
        old: &mut &[u8],
        new: &mut Vec<u8>,
    ) -> Result<(), Disconnect> {
        let (count, is_signed) = (1 + packet.bits(3)?, packet.flag()?);
        let order = ORDERS[packet.bits(2)? as usize];
        for _ in 0..count {
            let (was, taken) = varint(old).ok_or(Disconnect::Malformed)?;
            let by =
                if packet.flag()? { unzigzag(packet.number(order)?.wrapping_add(1)) } else { 0 };
            let signed = zigzag(unzigzag(was).wrapping_add(by));
            put_number(new, if is_signed { signed } else { was.wrapping_add_signed(by) });
            *old = &old[taken..];
        }
        Ok(())
    }
}

/// New bytes. They are sparse if enough are zero to pay for a bit on each that says so.
pub(super) struct Literal<'a> {
    bytes: &'a [u8],
    sparse_bits: usize,
}

impl<'a> Literal<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let others = bytes.iter().filter(|&&byte| byte != 0).count();
        Self { bytes, sparse_bits: bytes.len() + 8 * others }
    }

    pub(super) fn bits(&self) -> usize {
        1 + self.sparse_bits.min(8 * self.bytes.len())
    }

    pub(super) fn write(&self, packet: &mut BitWriter) {
        if self.bytes.is_empty() || !packet.flag(self.sparse_bits < 8 * self.bytes.len()) {
            return packet.bytes(self.bytes);
        }
        for &byte in self.bytes {
            packet.bits(u64::from(byte) << 1 | u64::from(byte != 0), if byte == 0 { 1 } else { 9 });
        }
    }

    pub(super) fn apply(
        packet: &mut BitReader<'_>,
        count: usize,
        new: &mut Vec<u8>,
    ) -> Result<(), Disconnect> {
        let is_sparse = count > 0 && packet.flag()?;
        for _ in 0..count {
            new.push(if !is_sparse || packet.flag()? { packet.bits(8)? as u8 } else { 0 });
        }
        Ok(())
    }
}
