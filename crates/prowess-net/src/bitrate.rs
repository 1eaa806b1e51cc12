//! Rates of bytes, which people give in kilobits a second.

const BYTES_PER_KILOBIT: f64 = 125.0;

/// The kilobits a second that so many bytes in so many seconds come to.
pub fn kbit_per_second(bytes: f64, seconds: f64) -> f64 {
    bytes / BYTES_PER_KILOBIT / seconds
}

pub(crate) fn bytes_per_second(kbit: f64) -> f64 {
    kbit * BYTES_PER_KILOBIT
}
