//! Delta encoding of short byte strings: small patches that are cheap to compute.
//!
//! A patch is one or more hunks. Each gives how many bytes to keep; how many to insert, with two
//! flags; how many to drop, if that differs; and the inserted bytes. What is left is kept.

use super::{Reader, put_number};
use crate::Disconnect;

/// A hunk costs two bytes, so a shorter run of equal bytes is not worth ending one for.
const MATCH: usize = 4;
/// How far past a difference the two sides are searched for their next match.
const SEARCH: usize = 96;

const RESIZES: usize = 1;
const HAS_MORE: usize = 2;

/// The longest number that is looked for as having changed in place.
const IN_PLACE: usize = 12;
/// Equal spans are compared this many bytes at a time.
const WORD: usize = 8;

fn count_equal<T: PartialEq>(pairs: impl Iterator<Item = (T, T)>) -> usize {
    pairs.take_while(|(a, b)| a == b).count()
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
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

pub(crate) fn write(packet: &mut Vec<u8>, mut old: &[u8], mut new: &[u8]) {
    loop {
        let kept = if old == new { 0 } else { common_prefix(old, new) };
        (old, new) = (&old[kept..], &new[kept..]);
        let (dropped, inserted) = if old == new { (0, 0) } else { gap(old, new) };
        let has_more = old[dropped..] != new[inserted..];
        let flags =
            (usize::from(dropped != inserted) * RESIZES) | (usize::from(has_more) * HAS_MORE);
        put_number(packet, kept as u128);
        put_number(packet, (inserted << 2 | flags) as u128);
        if dropped != inserted {
            put_number(packet, dropped as u128);
        }
        packet.extend_from_slice(&new[..inserted]);
        if !has_more {
            return;
        }
        (old, new) = (&old[dropped..], &new[inserted..]);
    }
}

pub(crate) fn apply(reader: &mut Reader<'_>, old: &[u8]) -> Result<Vec<u8>, Disconnect> {
    let (mut old, mut new) = (Reader(old), Vec::with_capacity(old.len()));
    loop {
        let (kept, header): (usize, usize) = reader.take()?;
        let inserted = header >> 2;
        let dropped = if header & RESIZES == 0 { inserted } else { reader.take()? };
        new.extend_from_slice(old.bytes(kept)?);
        new.extend_from_slice(reader.bytes(inserted)?);
        old.bytes(dropped)?;
        if header & HAS_MORE == 0 {
            new.extend_from_slice(old.0);
            return Ok(new);
        }
    }
}

/// The offset and bytes of the difference, if `new` differs in only one span of unchanged length.
/// At the end of a packet it needs no length, so it is a byte less than a patch.
pub(crate) fn as_overwrite<'a>(old: &[u8], new: &'a [u8]) -> Option<(usize, &'a [u8])> {
    let kept = common_prefix(old, new);
    let (old, new) = (&old[kept..], &new[kept..]);
    let (dropped, inserted) = gap(old, new);
    (dropped == inserted && old[dropped..] == new[inserted..]).then(|| (kept, &new[..inserted]))
}

pub(crate) fn overwrite(reader: &mut Reader<'_>, old: &[u8]) -> Result<Vec<u8>, Disconnect> {
    let (kept, mut new): (usize, _) = (reader.take()?, old.to_vec());
    let bytes = std::mem::take(&mut reader.0);
    let span = new.get_mut(kept..).and_then(|rest| rest.get_mut(..bytes.len()));
    span.ok_or(Disconnect::Malformed)?.copy_from_slice(bytes);
    Ok(new)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn patch(old: &[u8], new: &[u8]) -> Vec<u8> {
        let mut packet = Vec::new();
        write(&mut packet, old, new);
        packet
    }

    #[test]
    fn a_change_in_place_costs_two_bytes_more_than_what_changed() {
        let old: Vec<u8> = (0..100).collect();
        let mut new = old.clone();
        new[40..43].fill(0);
        assert_eq!(patch(&old, &new).len(), 2 + 3);
    }

    #[test]
    fn dropping_a_stretch_costs_three_bytes() {
        let old: Vec<u8> = (0..200).collect();
        assert_eq!(patch(&old, &[&old[..20], &old[90..]].concat()).len(), 3);
    }

    #[test]
    fn an_overwrite_fits_one_change_in_place_and_stays_within_the_old_bytes() {
        let old: Vec<u8> = (0..100).collect();
        let mut new = old.clone();
        new[40..43].fill(0);
        assert_eq!(as_overwrite(&old, &new), Some((40, &[0; 3][..])));
        assert_eq!(overwrite(&mut Reader(&[40, 0, 0, 0]), &old).as_ref(), Ok(&new));
        assert_eq!(overwrite(&mut Reader(&[98, 0, 0, 0]), &old), Err(Disconnect::Malformed));
        assert_eq!(as_overwrite(&old, &new[..99]), None);
        new[80] = 0;
        assert_eq!(as_overwrite(&old, &new), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_patch_gives_the_new_bytes_and_is_read_to_its_end(old in vec(0u8..3, 0..200), new in vec(0u8..3, 0..200)) {
            let packet = patch(&old, &new);
            let mut reader = Reader(&packet);
            prop_assert_eq!(apply(&mut reader, &old), Ok(new));
            prop_assert!(reader.0.is_empty());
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
        fn noise_never_gives_more_bytes_than_went_in(old in vec(any::<u8>(), 0..50), noise in vec(0u8..24, 0..50)) {
            let length = apply(&mut Reader(&noise), &old).map_or(0, |new| new.len());
            prop_assert!(length <= old.len() + noise.len());
        }
    }
}
