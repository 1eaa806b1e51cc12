use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher13;

use crate::ids::ActorId;

/// A position in a sequence of random numbers.
///
/// Each number is a keyed hash of its position, so a client that holds one key, or sees many
/// draws, learns nothing about the world's seed or any other stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub(super) key: u64,
    pub(super) drawn: u64,
}

fn keyed_hash(key: u64, purpose: u64, position: u64) -> u64 {
    SipHasher13::new_with_keys(key, purpose).hash(&position.to_le_bytes())
}

impl Stream {
    /// Uniform from 0 up to, but not including, 1.
    pub(crate) fn draw(&mut self) -> f64 {
        self.drawn = self.drawn.wrapping_add(1);
        (keyed_hash(self.key, 0, self.drawn) >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// One of many independent numbers from 0 up to 1, made from a single draw.
pub(crate) fn spread_draw(draw: f64, salts: impl Iterator<Item = u64>) -> f64 {
    Stream { key: salts.fold(draw.to_bits(), |key, salt| keyed_hash(key, 3, salt)), drawn: 0 }
        .draw()
}

/// An actor's two streams. The key of the server's comes from the seed, and is never stored here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Randomness {
    pub(super) predicted: Stream,
    pub(super) drawn_by_server: u64,
}

impl Randomness {
    pub(super) fn new(seed: u64, actor: ActorId) -> Self {
        let key = keyed_hash(seed, 1, actor.to_bits());
        Self { predicted: Stream { key, drawn: 0 }, drawn_by_server: 0 }
    }

    /// For an actor whose summoning a client predicts, without knowing the seed.
    pub(super) fn inherited_by(&self, summon: ActorId) -> Self {
        Self::new(self.predicted.key, summon)
    }

    pub(crate) fn reseed(&mut self, seed: u64, actor: ActorId) {
        self.predicted.key = Self::new(seed, actor).predicted.key;
    }

    pub(crate) fn hide_server_stream(&mut self) {
        self.drawn_by_server = 0;
    }

    pub(crate) fn stream(&self, is_predicted: bool, seed: u64, actor: ActorId) -> Stream {
        if is_predicted {
            self.predicted
        } else {
            Stream { key: keyed_hash(seed, 2, actor.to_bits()), drawn: self.drawn_by_server }
        }
    }

    pub(crate) fn advance_to(&mut self, is_predicted: bool, stream: Stream) {
        if is_predicted {
            self.predicted = stream;
        } else {
            self.drawn_by_server = stream.drawn;
        }
    }
}
