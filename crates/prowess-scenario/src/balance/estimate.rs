//! Means, and how well they are known.

/// The standard deviations on each side of a normal mean that hold 95% of it.
const Z: f64 = 1.959_963_984_540_054;

/// A mean over the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// The ends of its 95% confidence interval: Student's, or for a rate Wilson's. One run has none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// Whether the interval leaves out 0, so that a difference is more than chance.
    pub fn is_significant(self) -> bool {
        self.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }

    /// Takes the two as independent.
    pub(super) fn minus(self, other: Self) -> Self {
        let margin = |it: Self| it.interval.map(|[low, high]| (high - low) / 2.0);
        let margin = margin(self).zip(margin(other)).map(|(a, b)| (a * a + b * b).sqrt());
        let value = self.value - other.value;
        Self { value, interval: margin.map(|margin| [value - margin, value + margin]) }
    }

    pub(super) fn divided_by(self, divisor: f64) -> Self {
        let interval = self.interval.map(|ends| ends.map(|end| end / divisor));
        let interval = interval.map(|[a, b]| [a.min(b), a.max(b)]);
        Self { value: self.value / divisor, interval }
    }
}

/// Welford's running mean and variance.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub(super) count: u32,
    mean: f64,
    squared_deviations: f64,
}

impl Moments {
    pub(super) fn of_zeros(count: u32) -> Self {
        Self { count, ..Self::default() }
    }

    pub(super) fn add(&mut self, value: f64) {
        let deviation = value - self.mean;
        self.count += 1;
        self.mean += deviation / f64::from(self.count);
        self.squared_deviations += deviation * (value - self.mean);
    }

    /// Of the sample.
    pub(super) fn std_dev(self) -> f64 {
        (self.squared_deviations / f64::from(self.count.max(2) - 1)).sqrt()
    }

    pub(super) fn mean(self) -> Estimate {
        let margin = || student(self.count - 1) * self.std_dev() / f64::from(self.count).sqrt();
        let interval = (self.count > 1).then(margin).map(|it| [self.mean - it, self.mean + it]);
        Estimate { value: self.mean, interval }
    }

    /// For values that are 0 or 1. Student's interval would have no width if all were the same.
    pub(super) fn rate(self) -> Estimate {
        let count = f64::from(self.count);
        let (rate, weight) = ((self.mean * count).round() / count, Z * Z / count);
        let centre = (rate + weight / 2.0) / (1.0 + weight);
        let margin = (weight * (rate * (1.0 - rate) + weight / 4.0)).sqrt() / (1.0 + weight);
        let ends = [(centre - margin).clamp(0.0, rate), (centre + margin).clamp(rate, 1.0)];
        Estimate { value: rate, interval: (self.count > 1).then_some(ends) }
    }
}

/// The 97.5th percentile of Student's t. From five degrees of freedom on, its expansion around the
/// normal is good to three decimals.
fn student(degrees: u32) -> f64 {
    const FEW: [f64; 4] = [12.706_205, 4.302_653, 3.182_446, 2.776_445];
    const EXPANSION: [f64; 5] = [Z, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    let expanded = EXPANSION.iter().rfold(0.0, |sum, term| sum / f64::from(degrees) + term);
    FEW.get(degrees as usize - 1).copied().unwrap_or(expanded)
}
