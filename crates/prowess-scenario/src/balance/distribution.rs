//! The spread of a figure's values, in memory that does not grow with their number.

use std::collections::BTreeMap;

/// Up to this many different values are kept exactly.
const MOST_BINS: usize = 512;

#[derive(Clone, Copy)]
struct Bin {
    count: u32,
    low: f64,
    high: f64,
}

/// A histogram of numbers that are not negative. A bin holds the numbers whose bits agree but for
/// the last `shift`, and neighbours merge when there are too many.
#[derive(Default)]
pub(super) struct Distribution {
    bins: BTreeMap<u64, Bin>,
    shift: u32,
}

impl Distribution {
    pub(super) fn add(&mut self, value: f64, count: u32) {
        self.merge(Bin { count, low: value + 0.0, high: value + 0.0 });
        while self.bins.len() > MOST_BINS {
            self.shift += 1;
            std::mem::take(&mut self.bins).into_values().for_each(|bin| self.merge(bin));
        }
    }

    fn merge(&mut self, new: Bin) {
        let bin =
            self.bins.entry(new.low.to_bits() >> self.shift).or_insert(Bin { count: 0, ..new });
        bin.count += new.count;
        (bin.low, bin.high) = (bin.low.min(new.low), bin.high.max(new.high));
    }

    fn count(&self) -> f64 {
        self.bins.values().map(|bin| f64::from(bin.count)).sum()
    }

    /// Interpolates between the two nearest values, as a spreadsheet's `PERCENTILE` does.
    pub(super) fn quantile(&self, share: f64) -> f64 {
        let rank = share * (self.count() - 1.0);
        let (below, above) = (self.ranked(rank.floor()), self.ranked(rank.ceil()));
        below + (above - below) * rank.fract()
    }

    /// The value that `rank` others come before, taking those in a bin as evenly spaced.
    fn ranked(&self, mut rank: f64) -> f64 {
        for &Bin { count, low, high } in self.bins.values() {
            if rank < count.into() {
                return low + (high - low) * (rank / f64::from(count.max(2) - 1));
            }
            rank -= f64::from(count);
        }
        0.0
    }

    /// Each bar's least and greatest value, and its share. Few values get a bar each, and many are
    /// spread over `most` bars of one width.
    pub(super) fn histogram(&self, most: usize) -> Vec<[f64; 3]> {
        let total = self.count();
        if self.bins.len() <= most {
            let bar = |bin: &Bin| [bin.low, bin.high, f64::from(bin.count) / total];
            return self.bins.values().map(bar).collect();
        }
        let (min, max) = (self.ranked(0.0), self.ranked(total - 1.0));
        let edge = |at: usize| min + (max - min) * (at as f64 / most as f64);
        let below = |at: usize| if at == most { total } else { self.count_below(edge(at)) };
        (0..most).map(|at| [edge(at), edge(at + 1), (below(at + 1) - below(at)) / total]).collect()
    }

    fn count_below(&self, value: f64) -> f64 {
        let part = |bin: &Bin| ((value - bin.low) / (bin.high - bin.low)).min(1.0);
        let bins = self.bins.values().filter(|bin| bin.low < value);
        bins.map(|bin| f64::from(bin.count) * part(bin)).sum()
    }
}
