//! Delta encoding of short byte strings: small patches that are cheap to compute.
//!
//! A patch is a list of edits, each after some bytes that are kept. State is mostly whole numbers in
//! postcard's varints, so one kind of edit adds a difference to each of a few fields in a row. The
//! other replaces bytes. What is left is kept.

use super::bits::{BitReader, BitWriter, number_bits};
use super::edits::{Fields, Literal};
use crate::Disconnect;

/// An edit costs about two bytes, so a shorter run of equal bytes is not worth ending one for.
const MATCH: usize = 4;
/// How far past a difference the two sides are searched for their next match.
const SEARCH: usize = 96;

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

pub(crate) fn write(packet: &mut BitWriter, mut old: &[u8], mut new: &[u8]) {
    loop {
        let kept = common_prefix(old, new);
        if !packet.flag(kept < old.len().max(new.len())) {
            return;
        }
        let (dropped, inserted) = gap(&old[kept..], &new[kept..]);
        let resizing = if dropped == inserted { 0 } else { number_bits(dropped as u64, LENGTH) };
        let literal = Literal::new(&new[kept..][..inserted]);
        let replacing = 1 + resizing + number_bits(inserted as u64, LENGTH) + literal.bits();
        // The first byte that differs may be in the middle of its field.
        let back = old[..kept].iter().rev().take(4).take_while(|&&byte| byte >= 0x80).count();
        let (start, ends) = (kept - back, (back + dropped, back + inserted));
        if let Some(fields) = Fields::covering(&old[start..], &new[start..], ends)
            && let coding = fields.coding()
            && coding.bits < replacing
        {
            packet.count(start, LENGTH);
            packet.flag(true);
            fields.write(packet, coding);
            (old, new) = (&old[start + fields.lengths.0..], &new[start + fields.lengths.1..]);
            continue;
        }
        packet.count(kept, LENGTH);
        packet.flag(false);
        packet.count(inserted, LENGTH);
        if packet.flag(dropped != inserted) {
            packet.count(dropped, LENGTH);
        }
        literal.write(packet);
        (old, new) = (&old[kept + dropped..], &new[kept + inserted..]);
    }
}

pub(crate) fn apply(packet: &mut BitReader<'_>, old: &[u8]) -> Result<Vec<u8>, Disconnect> {
    let mut new = Vec::with_capacity(old.len() + WORD);
    apply_into(packet, old, &mut new).and(Ok(new))
}

/// Adds the new bytes to `new`.
pub(super) fn apply_into(
    packet: &mut BitReader<'_>,
    mut old: &[u8],
    new: &mut Vec<u8>,
) -> Result<(), Disconnect> {
    while packet.flag()? {
        new.extend_from_slice(old.split_off(..packet.count(LENGTH)?).ok_or(Disconnect::Malformed)?);
        if packet.flag()? {
            Fields::apply(packet, &mut old, new)?;
        } else {
            let inserted = packet.count(LENGTH)?;
            let dropped = if packet.flag()? { packet.count(LENGTH)? } else { inserted };
            Literal::apply(packet, inserted, new)?;
            old.split_off(..dropped).ok_or(Disconnect::Malformed)?;
        }
    }
    new.extend_from_slice(old);
    Ok(())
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
        packet.to_bytes()
    }

    #[test]
    fn fields_that_change_a_little_cost_a_byte_each_however_large_they_are() {
        let state =
            |by: u64| postcard::to_allocvec(&[1 << 20, 1 << 30, 1 << 40].map(|it: u64| it - by));
        let [old, new] = [0, 9].map(|by| state(by).unwrap());
        assert_eq!(patch(&old, &new).len(), 2 + 3);
    }

    #[test]
    fn a_signed_field_costs_no_more_than_an_unsigned_one() {
        let signed = [9000, 9200].map(|it: i32| postcard::to_allocvec(&[it; 7]).unwrap());
        let unsigned = [18_000, 18_200].map(|it: u32| postcard::to_allocvec(&[it; 7]).unwrap());
        assert_eq!(patch(&signed[0], &signed[1]).len(), patch(&unsigned[0], &unsigned[1]).len());
    }

    #[test]
    fn a_new_zero_byte_costs_a_bit() {
        assert_eq!(patch(&[], &[0; 200]).len() - patch(&[], &[0; 120]).len(), 10);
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
