//! Delta encoding of short byte strings: small patches that are cheap to compute.
//!
//! A patch is a list of edits, each after some bytes that are kept. State is mostly whole numbers in
//! postcard's varints, so one kind of edit adds a difference to each of a few fields in a row. The
//! other replaces bytes. What is left is kept.

use super::bits::{BitReader, BitWriter, number_bits, zigzag};
use super::wire::{put_number, varint};
use crate::Disconnect;

/// An edit costs about two bytes, so a shorter run of equal bytes is not worth ending one for.
const MATCH: usize = 4;
/// How far past a difference the two sides are searched for their next match.
const SEARCH: usize = 96;

/// The most fields in one edit, and the order of the code for their differences.
const FIELDS: usize = 8;
const DIFFERENCE: u32 = 5;
/// The order of the code for a number of bytes.
const LENGTH: u32 = 3;

/// The longest number that is looked for as having changed in place.
const IN_PLACE: usize = 12;
/// Equal spans are compared this many bytes at a time.
const WORD: usize = 8;

fn count_equal<T: PartialEq>(pairs: impl Iterator<Item = (T, T)>) -> usize {
    pairs.take_while(|(a, b)| a == b).count()
}

pub(super) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let whole = WORD * count_equal(a.as_chunks::<WORD>().0.iter().zip(b.as_chunks().0));
    whole + count_equal(a[whole..].iter().zip(&b[whole..]))
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let [a_words, b_words] = [a, b].map(|bytes| bytes.as_rchunks::<WORD>().1.iter().rev());
    let whole = WORD * count_equal(a_words.zip(b_words));
    let [a, b] = [a, b].map(|bytes| bytes[..bytes.len() - whole].iter().rev());
    whole + count_equal(a.zip(b))
}

/// A one-hash Bloom filter of byte runs, which quickly rules out most runs that have no match.
struct BloomFilter([u64; 64]);

impl BloomFilter {
    fn of<'a>(runs: impl Iterator<Item = &'a [u8; MATCH]>) -> Self {
        let mut words = [0; 64];
        runs.map(Self::bit_of).for_each(|(word, bit)| words[word] |= bit);
        Self(words)
    }

    fn may_contain(&self, run: &[u8; MATCH]) -> bool {
        let (word, bit) = Self::bit_of(run);
        self.0[word] & bit != 0
    }

    fn bit_of(run: &[u8; MATCH]) -> (usize, u64) {
        let hash = u32::from_le_bytes(*run).wrapping_mul(0x9e37_79b1) >> 20;
        (hash as usize / 64, 1 << (hash % 64))
    }
}

/// How much to drop from `old` and to insert from `new` before they agree again.
fn gap(old: &[u8], new: &[u8]) -> (usize, usize) {
    let suffix = common_suffix(old, new);
    let (old_end, new_end) = (old.len() - suffix, new.len() - suffix);
    let old_runs = old.array_windows::<MATCH>().take(old_end + 1);
    let new_runs = new.array_windows::<MATCH>().take(new_end + 1);
    // A number that changed in place is by far the commonest case.
    let mut in_place = old_runs.clone().zip(new_runs.clone()).skip(1).take(IN_PLACE);
    if let Some(at) = in_place.position(|(a, b)| a == b) {
        return (at + 1, at + 1);
    }
    // Each match narrows the search to those that would drop and insert fewer bytes together.
    let (mut best, mut limit) = ((old_end, new_end), SEARCH + 1);
    let filter = BloomFilter::of(new_runs.clone().take(limit));
    for (dropped, run) in old_runs.enumerate() {
        if dropped >= limit {
            break;
        }
        if filter.may_contain(run)
            && let Some(inserted) =
                new_runs.clone().take(limit - dropped).position(|own| own == run)
        {
            (best, limit) = ((dropped, inserted), dropped + inserted);
        }
    }
    best
}

/// The differences between some fields in a row.
#[derive(Default)]
struct Fields {
    differences: [i64; FIELDS],
    count: usize,
    /// The bytes that they took, and take now.
    lengths: (usize, usize),
}

impl Fields {
    /// Those that cover `ends` of the two sides, if the bytes are fields and end in step.
    fn covering(old: &[u8], new: &[u8], ends: (usize, usize)) -> Option<Self> {
        let mut fields = Self::default();
        while let (from, to) = fields.lengths
            && (from < ends.0 || to < ends.1 || from - ends.0 != to - ends.1)
        {
            let ((was, taken), (is, given)) = (varint(&old[from..])?, varint(&new[to..])?);
            *fields.differences.get_mut(fields.count)? = is.wrapping_sub(was).cast_signed();
            (fields.count, fields.lengths) = (fields.count + 1, (from + taken, to + given));
        }
        Some(fields)
    }

    fn bits(&self) -> usize {
        let each = |&by| if by == 0 { 1 } else { 1 + number_bits(zigzag(by), DIFFERENCE) };
        3 + self.differences[..self.count].iter().map(each).sum::<usize>()
    }

    fn write(&self, packet: &mut BitWriter) {
        packet.bits(self.count as u64 - 1, 3);
        for &by in &self.differences[..self.count] {
            if packet.flag(by != 0) {
                packet.signed(by, DIFFERENCE);
            }
        }
    }
}

pub(crate) fn write(packet: &mut BitWriter, mut old: &[u8], mut new: &[u8]) {
    loop {
        let kept = common_prefix(old, new);
        if !packet.flag(kept < old.len().max(new.len())) {
            return;
        }
        let (dropped, inserted) = gap(&old[kept..], &new[kept..]);
        let resizing = if dropped == inserted { 0 } else { number_bits(dropped as u64, LENGTH) };
        let replacing = 1 + resizing + number_bits(inserted as u64, LENGTH) + 8 * inserted;
        // The first byte that differs may be in the middle of its field.
        let back = old[..kept].iter().rev().take(4).take_while(|&&byte| byte >= 0x80).count();
        let (start, ends) = (kept - back, (back + dropped, back + inserted));
        let fields = Fields::covering(&old[start..], &new[start..], ends);
        if let Some(fields) = fields.filter(|fields| fields.bits() < replacing) {
            packet.count(start, LENGTH);
            packet.flag(true);
            fields.write(packet);
            (old, new) = (&old[start + fields.lengths.0..], &new[start + fields.lengths.1..]);
            continue;
        }
        packet.count(kept, LENGTH);
        packet.flag(false);
        packet.count(inserted, LENGTH);
        if packet.flag(dropped != inserted) {
            packet.count(dropped, LENGTH);
        }
        packet.bytes(&new[kept..][..inserted]);
        (old, new) = (&old[kept + dropped..], &new[kept + inserted..]);
    }
}

pub(crate) fn apply(packet: &mut BitReader<'_>, mut old: &[u8]) -> Result<Vec<u8>, Disconnect> {
    let mut new = Vec::with_capacity(old.len() + WORD);
    while packet.flag()? {
        new.extend_from_slice(old.split_off(..packet.count(LENGTH)?).ok_or(Disconnect::Malformed)?);
        if packet.flag()? {
            for _ in 0..=packet.bits(3)? {
                let (was, taken) = varint(old).ok_or(Disconnect::Malformed)?;
                let by = if packet.flag()? { packet.signed(DIFFERENCE)? } else { 0 };
                put_number(&mut new, was.wrapping_add_signed(by));
                old = &old[taken..];
            }
        } else {
            let inserted = packet.count(LENGTH)?;
            let dropped = if packet.flag()? { packet.count(LENGTH)? } else { inserted };
            packet.bytes(inserted, &mut new)?;
            old.split_off(..dropped).ok_or(Disconnect::Malformed)?;
        }
    }
    new.extend_from_slice(old);
    Ok(new)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn patch(old: &[u8], new: &[u8]) -> Vec<u8> {
        let mut packet = BitWriter::default();
        write(&mut packet, old, new);
        packet.into_bytes()
    }

    #[test]
    fn fields_that_change_a_little_cost_a_byte_each_however_large_they_are() {
        let state =
            |by: u64| postcard::to_allocvec(&[1 << 20, 1 << 30, 1 << 40].map(|it: u64| it - by));
        let [old, new] = [0, 9].map(|by| state(by).unwrap());
        assert_eq!(patch(&old, &new).len(), 1 + 3);
    }

    #[test]
    fn dropping_a_stretch_costs_three_bytes() {
        let old: Vec<u8> = (0..200).collect();
        assert_eq!(patch(&old, &[&old[..20], &old[90..]].concat()).len(), 3);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_patch_gives_the_new_bytes_and_is_read_to_its_end(old in vec(0u8..4, 0..200), new in vec(0u8..4, 0..200)) {
            let [old, new] = [old, new].map(|all| Vec::from_iter(all.iter().map(|it| it * 85)));
            let packet = patch(&old, &new);
            let mut reader = BitReader::new(&packet);
            prop_assert_eq!(apply(&mut reader, &old), Ok(new));
            prop_assert_eq!(reader.finish(), Ok(()));
        }

        #[test]
        fn a_gap_of_another_length_is_the_shortest_that_leads_to_a_match(mut old in vec(0u8..4, 0..150), mut new in vec(0u8..4, 0..150)) {
            // They differ at both ends, and for too long to have changed in place.
            old.splice(..0, [4; IN_PLACE + 1]);
            old.push(4);
            new.insert(0, 5);
            new.push(5);
            let mut gaps = (0..=SEARCH).flat_map(|sum| (0..=sum).map(move |dropped| (dropped, sum - dropped)));
            let shortest = gaps.find(|&(a, b)| old.get(a..a + MATCH).is_some_and(|run| Some(run) == new.get(b..b + MATCH)));
            prop_assert_eq!(gap(&old, &new), shortest.unwrap_or((old.len(), new.len())));
        }

        #[test]
        fn noise_gives_bytes_in_proportion_to_what_went_in(old in vec(any::<u8>(), 0..50), noise in vec(any::<u8>(), 0..50)) {
            let length = apply(&mut BitReader::new(&noise), &old).map_or(0, |new| new.len());
            prop_assert!(length <= old.len() + 10 * noise.len());
        }
    }
}
