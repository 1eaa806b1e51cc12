//! A simulated network, for tests.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;
use std::time::Duration;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// How bad a simulated network is. The default is a perfect one.
///
/// It parses from text such as `rtt=200,jitter=20,loss=5,seed=1`, in milliseconds and per cent.
/// The other keys are `burst`, `duplicate`, `reorder` and `kbit`. In code, set the fields of the default,
/// where fractions run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Conditions {
    /// The mean round-trip time.
    pub round_trip: Duration,
    /// The most by which a round trip differs from the mean. Each direction has half.
    pub jitter: Duration,
    /// The fraction of packets lost in each direction, from 0 to 1.
    pub loss: f64,
    /// How many packets in a row a loss takes on average. Up to 1, losses are independent.
    pub burst: f64,
    /// The fraction of packets that are duplicated.
    pub duplicate: f64,
    /// The fraction of packets that are delayed by up to 100 ms, so that later ones overtake them.
    pub reorder: f64,
    /// The kilobits a second that each direction carries, with UDP's headers. Packets beyond that
    /// queue for up to half a second, and are then dropped. 0 is no limit.
    pub kbit: f64,
    /// Seeds the choice of packets to lose, duplicate and delay.
    pub seed: u64,
}

/// Why text does not describe [`Conditions`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BadConditions {
    /// A part is not one of the known keys with `=` and a value.
    #[error(
        "`{0}` is not of the form key=value; the keys are rtt, jitter, loss, seed, burst, duplicate, reorder and kbit"
    )]
    UnknownKey(String),
    /// A value is no number, or is out of range.
    #[error("`{part}` needs a number from 0 to {most}")]
    #[non_exhaustive]
    BadValue {
        /// The key and its value.
        part: String,
        /// The greatest value allowed.
        most: u64,
    },
}

impl FromStr for Conditions {
    type Err = BadConditions;

    fn from_str(text: &str) -> Result<Self, BadConditions> {
        let mut conditions = Self::default();
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let (key, value) = part.split_once('=').unwrap_or_default();
            let bad_value = |most| BadConditions::BadValue { part: part.into(), most };
            let number = |most: u64| {
                let number =
                    value.trim().parse().ok().filter(|number| (0.0..=most as f64).contains(number));
                number.ok_or_else(|| bad_value(most))
            };
            let milliseconds = || number(5000).map(|ms| Duration::from_secs_f64(ms / 1000.0));
            let share = || number(100).map(|per_cent| per_cent / 100.0);
            match key.trim() {
                "rtt" => conditions.round_trip = milliseconds()?,
                "jitter" => conditions.jitter = milliseconds()?,
                "loss" => conditions.loss = share()?,
                "burst" => conditions.burst = number(1000)?,
                "duplicate" => conditions.duplicate = share()?,
                "reorder" => conditions.reorder = share()?,
                "kbit" => conditions.kbit = number(1_000_000)?,
                "seed" => {
                    conditions.seed = value.trim().parse().map_err(|_| bad_value(u64::MAX))?
                }
                _ => return Err(BadConditions::UnknownKey(part.into())),
            }
        }
        Ok(conditions)
    }
}

const HELD_BACK: Duration = Duration::from_millis(100);
const LONGEST_QUEUE: Duration = Duration::from_millis(500);

/// One direction of a simulated network. The same seed and calls lose and delay the same packets.
#[derive(Clone, Debug)]
pub struct Link {
    conditions: Conditions,
    random: Pcg64Mcg,
    is_in_burst: bool,
    sent: u64,
    /// When the last packet in its queue leaves.
    busy_until: Duration,
    /// By arrival, then by the order of sending.
    in_flight: BinaryHeap<Reverse<(Duration, u64, Vec<u8>)>>,
}

impl Link {
    /// Links with the same conditions behave independently if their `stream` numbers differ.
    pub fn new(conditions: Conditions, stream: u64) -> Self {
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&stream.to_le_bytes(), conditions.seed);
        Self {
            conditions,
            random: Pcg64Mcg::seed_from_u64(seed),
            is_in_burst: false,
            sent: 0,
            busy_until: Duration::ZERO,
            in_flight: BinaryHeap::new(),
        }
    }

    /// Changes the conditions for packets sent from now on. The seed is not used again.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Sends a packet at the time `now`.
    pub fn send(&mut self, packet: &[u8], now: Duration) {
        let Conditions { round_trip, jitter, duplicate, reorder, kbit, .. } = self.conditions;
        if self.loses_packet() || self.busy_until > now.saturating_add(LONGEST_QUEUE) {
            return;
        }
        let seconds = (packet.len() as u64 + crate::HEADER_BYTES) as f64
            / crate::bitrate::bytes_per_second(kbit);
        let now = Duration::try_from_secs_f64(seconds)
            .map_or(now, |taken| self.busy_until.max(now).saturating_add(taken));
        self.busy_until = now;
        for _ in 0..1 + usize::from(self.draw() < duplicate) {
            let mut delay = (round_trip / 2)
                .saturating_add(jitter.mul_f64(self.draw()))
                .saturating_sub(jitter / 2);
            if self.draw() < reorder {
                delay = delay.saturating_add(HELD_BACK.mul_f64(self.draw()));
            }
            self.sent += 1;
            self.in_flight.push(Reverse((now.saturating_add(delay), self.sent, packet.to_vec())));
        }
    }

    /// The next packet that has arrived by the time `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.in_flight.peek().filter(|Reverse((arrival, ..))| *arrival <= now)?;
        self.in_flight.pop().map(|Reverse((.., packet))| packet)
    }

    /// A two-state (Gilbert) loss model, whose transition probabilities give both the mean loss and
    /// the mean burst.
    fn loses_packet(&mut self) -> bool {
        let Conditions { loss, burst, .. } = self.conditions;
        let chance = match self.is_in_burst {
            _ if burst <= 1.0 || loss <= 0.0 || loss >= 1.0 => loss,
            true => 1.0 - 1.0 / burst,
            false => loss / (1.0 - loss) / burst,
        };
        self.is_in_burst = self.draw() < chance;
        self.is_in_burst
    }

    fn draw(&mut self) -> f64 {
        (self.random.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}
