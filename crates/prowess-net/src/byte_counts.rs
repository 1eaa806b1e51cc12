/// The bytes of one direction of a connection by what they were for, without the transport's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BytesByKind {
    /// The handshake, acknowledgements, clock sync, frames that repeat an earlier one, and fragments
    /// that were sent again.
    pub overhead: u64,
    /// A client's input and view times, with their repeats.
    pub input: u64,
    /// A client's digests of what it predicted.
    pub claims: u64,
    /// The state of the client's own actors, where it did not predict that.
    pub own_actors: u64,
    /// The state of other actors.
    pub other_actors: u64,
    /// Events and messages that are sent until they arrive.
    pub events: u64,
    /// One-off cues on other actors.
    pub cues: u64,
}

impl BytesByKind {
    /// All of them.
    pub fn total(self) -> u64 {
        let Self { overhead, input, claims, own_actors, other_actors, events, cues } = self;
        overhead + input + claims + own_actors + other_actors + events + cues
    }
}
