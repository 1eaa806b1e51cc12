use crate::content::keywords;

keywords! {
    /// How a curve runs from one key to the next.
    pub enum Interpolation {
        /// A straight line.
        Linear = "linear",
        /// The left key's value, until the next key.
        Constant = "constant",
        /// A Bézier segment that follows the keys' tangents.
        Cubic = "cubic",
    }

    /// What a curve does before its first key or after its last.
    pub enum Extrapolation {
        /// Holds the outermost value.
        Constant = "constant",
        /// Extends the line through the outermost two keys.
        Linear = "linear",
        /// Repeats.
        Cycle = "cycle",
        /// Repeats, starting each lap where the one before ended.
        CycleOffset = "cycle_offset",
        /// Repeats, mirroring every other lap.
        Oscillate = "oscillate",
    }
}

/// The share of a segment's width at which an unweighted control point sits.
pub(super) const EVEN_WEIGHT: f64 = 1.0 / 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tangent {
    pub(super) slope: f64,
    pub(super) weight: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) interpolation: Interpolation,
    pub(super) arrive: Tangent,
    pub(super) leave: Tangent,
}

/// A function of one number, defined by keys.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    /// In strictly ascending order of `x`.
    pub(super) keys: Vec<Key>,
    pub(super) before: Extrapolation,
    pub(super) after: Extrapolation,
    pub(super) default: Option<f64>,
}

impl Curve {
    /// The value at `x`. A curve with no keys and no default of its own gives 0.
    pub fn sample(&self, x: f64) -> f64 {
        self.sample_or(x, 0.0)
    }

    /// The value at `x`. A curve with no keys and no default of its own gives `fallback`.
    pub fn sample_or(&self, x: f64, fallback: f64) -> f64 {
        let (first, last) = match self.keys[..] {
            [] => return self.default.unwrap_or(fallback),
            [only] => return only.y,
            [first, .., last] => (first, last),
        };
        let (rule, edge, inner) = if x < first.x {
            (self.before, first, self.keys[1])
        } else if x > last.x {
            (self.after, last, self.keys[self.keys.len() - 2])
        } else {
            return self.between_keys(x);
        };
        let width = last.x - first.x;
        let laps = libm::floor((x - first.x) / width);
        let into_lap = x - first.x - laps * width;
        match rule {
            Extrapolation::Constant => edge.y,
            Extrapolation::Linear => {
                edge.y + (x - edge.x) * (inner.y - edge.y) / (inner.x - edge.x)
            }
            Extrapolation::CycleOffset => {
                self.between_keys(first.x + into_lap) + laps * (last.y - first.y)
            }
            Extrapolation::Oscillate if libm::fmod(laps, 2.0) != 0.0 => {
                self.between_keys(last.x - into_lap)
            }
            Extrapolation::Cycle | Extrapolation::Oscillate => {
                self.between_keys(first.x + into_lap)
            }
        }
    }

    /// The `(x, y)` of each key, from left to right.
    pub fn keys(&self) -> impl Iterator<Item = (f64, f64)> {
        self.keys.iter().map(|key| (key.x, key.y))
    }

    fn between_keys(&self, x: f64) -> f64 {
        if x.is_nan() {
            return x;
        }
        let next = self.keys.partition_point(|key| key.x <= x).max(1);
        let left = self.keys[next - 1];
        let Some(right) = self.keys.get(next) else { return left.y };
        let width = right.x - left.x;
        let along = (x - left.x) / width;
        match left.interpolation {
            Interpolation::Constant => left.y,
            Interpolation::Linear => left.y + (right.y - left.y) * along,
            Interpolation::Cubic => {
                let (leave, arrive) = (left.leave, right.arrive);
                let heights = [
                    left.y,
                    left.y + leave.slope * leave.weight * width,
                    right.y - arrive.slope * arrive.weight * width,
                    right.y,
                ];
                bezier(heights, parameter_at(along, leave.weight, arrive.weight))
            }
        }
    }
}

/// The Bézier parameter at which a segment has come `along` its width.
fn parameter_at(along: f64, leave_weight: f64, arrive_weight: f64) -> f64 {
    if leave_weight == EVEN_WEIGHT && arrive_weight == EVEN_WEIGHT {
        return along;
    }
    // Weights from 0 to 1 keep x rising with the parameter, so bisection finds it.
    let positions = [0.0, leave_weight, 1.0 - arrive_weight, 1.0];
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = (low + high) / 2.0;
        if bezier(positions, middle) <= along {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

fn bezier([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    let blend = |from: f64, to: f64| from + (to - from) * t;
    let middle = blend(b, c);
    blend(blend(blend(a, b), middle), blend(middle, blend(c, d)))
}
