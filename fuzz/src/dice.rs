//! The fuzzer's bytes as choices, and as edits to something real.

use arbitrary::{Arbitrary, Unstructured};

/// Numbers at which arithmetic tends to go wrong.
const FLOATS: [f64; 12] =
    [0.0, -0.0, -1.0, 1e-4, 5e-324, 1e19, 3e38, 1e300, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];

/// Once the bytes run out, every choice is the first.
pub struct Dice<'a>(Unstructured<'a>);

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.0.arbitrary().unwrap_or_default()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.choose_index(count).unwrap_or_default()
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        let at = self.below(items.len());
        items.into_iter().nth(at)
    }

    pub fn float(&mut self) -> f64 {
        FLOATS.get(self.below(FLOATS.len() + 1)).copied().unwrap_or_else(|| self.any())
    }

    /// Up to `most` bytes, as they are.
    pub fn bytes(&mut self, most: usize) -> &'a [u8] {
        let count = self.below(most + 1).min(self.0.len());
        self.0.bytes(count).unwrap_or_default()
    }

    /// Makes one edit to bytes in postcard's format.
    pub fn damage(&mut self, bytes: &mut Vec<u8>) {
        let at = usize::from(self.any::<u16>()) % (bytes.len() + 1);
        let (removed, added) = match self.below(10) {
            0..3 => (1, vec![self.any()]),
            3 => (1, vec![bytes.get(at).map_or(0, |old| old.wrapping_add(1))]),
            // A small number becomes the greatest of its type, or nearly.
            4 => {
                let (length, last) = [(2, 3), (4, 15), (8, 127), (9, 1)][self.below(4)];
                let mut number = [vec![0xff; length], vec![last]].concat();
                number[0] -= self.below(4) as u8;
                (1, number)
            }
            5 => (8, self.float().to_le_bytes().into()),
            6 => (4, (self.float() as f32).to_le_bytes().into()),
            7 => (self.below(16), self.bytes(16).into()),
            8 => (0, bytes[at..].iter().copied().take(self.below(64)).collect()),
            _ => (bytes.len(), Vec::new()),
        };
        bytes.splice(at..(at + removed).min(bytes.len()), added);
    }
}

/// Bytes that look random and depend only on `seed`.
pub fn noise(seed: u64, length: u64) -> Vec<u8> {
    let word = |at: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&at.to_le_bytes(), seed);
    (0..length.div_ceil(8)).flat_map(|at| word(at).to_le_bytes()).collect()
}
