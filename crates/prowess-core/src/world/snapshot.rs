use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::World;
use crate::actors::{ActorState, Slot};
use crate::sim::Shared;
use crate::store::{Blank, Recycled};
use crate::{ActorId, ActorRef, Content};

/// Why a snapshot was refused. The world is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// It was made with other definitions or registrations, or by another version of Prowess.
    #[error("the snapshot was made with other content, registrations or version of Prowess")]
    OtherContent,
    /// The bytes are cut short, changed, or not a snapshot.
    #[error("the snapshot is damaged")]
    Damaged,
}

/// All the state of a world at one moment. It is for rollback, and holds only for the same content
/// and the same version of Prowess.
#[derive(Debug, Default, educe::Educe)]
#[educe(Clone, PartialEq)]
pub struct Snapshot {
    pub(super) fingerprint: u64,
    pub(super) shared: Shared,
    /// Sorted by id.
    pub(super) actors: Recycled<ActorState>,
    /// Kept only for its memory.
    #[educe(PartialEq(ignore))]
    order: Vec<(ActorId, Slot)>,
}

/// All the state of one actor at one moment.
#[derive(Debug, PartialEq, educe::Educe)]
#[educe(Clone)]
pub struct ActorSnapshot {
    pub(crate) fingerprint: u64,
    pub(crate) state: ActorState,
}

/// The fingerprint, the state, then a digest of both.
fn encode(fingerprint: u64, state: &impl Serialize) -> Vec<u8> {
    // State is plain data, and a game's own values are already bytes, so this cannot fail.
    let mut bytes =
        postcard::to_extend(state, fingerprint.to_le_bytes().to_vec()).unwrap_or_default();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn decode<T: DeserializeOwned>(bytes: &[u8], content: &Content) -> Result<T, SnapshotError> {
    let body =
        bytes.split_last_chunk().filter(|(body, digest)| xxh3_64(body).to_le_bytes() == **digest);
    let (fingerprint, state) =
        body.and_then(|(body, _)| body.split_first_chunk()).ok_or(SnapshotError::Damaged)?;
    if u64::from_le_bytes(*fingerprint) != content.fingerprint() {
        return Err(SnapshotError::OtherContent);
    }
    postcard::from_bytes(state).or(Err(SnapshotError::Damaged))
}

struct Digest(Xxh3);

impl postcard::ser_flavors::Flavor for &mut Digest {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.update(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// A digest of the serialised form, which is the same on every platform.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    let mut digest = Digest(Xxh3::new());
    let _cannot_fail = postcard::serialize_with_flavor(value, &mut digest);
    digest.0.digest()
}

/// Adding the actors' digests makes their order, and so their storage, irrelevant.
fn checksum<'a>(shared: &Shared, actors: impl Iterator<Item = &'a ActorState>) -> u64 {
    let Shared { clock, seed, next_actor, globals } = shared;
    let shared = digest(&(clock.without_past_still_ticks(), seed, next_actor, globals));
    actors.map(digest).fold(shared, u64::wrapping_add)
}

impl Snapshot {
    /// The tick that it was taken after.
    pub fn tick(&self) -> u64 {
        self.shared.clock.tick
    }

    /// The same as [`World::checksum`] gave when it was taken.
    pub fn checksum(&self) -> u64 {
        checksum(&self.shared, self.actors.iter())
    }

    /// Serialises it.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self.fingerprint, &(&self.shared, &self.actors))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, checking all of it against `content`.
    pub fn from_bytes(bytes: &[u8], content: &Content) -> Result<Self, SnapshotError> {
        let (shared, mut actors): (Shared, Recycled<ActorState>) = decode(bytes, content)?;
        let is_valid = shared.is_valid(content)
            && actors.is_sorted_by(|a, b| a.id < b.id)
            && actors.iter_mut().all(|actor| actor.admit(content));
        let snapshot =
            Self { fingerprint: content.fingerprint(), shared, actors, order: Vec::new() };
        is_valid.then_some(snapshot).ok_or(SnapshotError::Damaged)
    }
}

impl ActorSnapshot {
    /// The actor that it was taken of.
    pub fn id(&self) -> ActorId {
        self.state.id
    }

    /// The current value that an attribute had.
    pub fn attribute(&self, attribute: crate::AttributeId) -> Option<f64> {
        self.state.attributes.get(attribute).map(|value| value.current)
    }

    /// The value that the actor had of a registered type.
    pub fn get<T: crate::GameState>(&self) -> Option<&T> {
        self.state.extras.game.get()
    }

    /// The position that [`set_position`](crate::ActorMut::set_position) had stored.
    pub fn position(&self) -> Option<crate::Vec3> {
        self.state.extras.position
    }

    /// The same as [`ActorRef::checksum`] gave when it was taken.
    pub fn checksum(&self) -> u64 {
        digest(&self.state)
    }

    /// Serialises it.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self.fingerprint, &self.state)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, checking all of it against `content`.
    pub fn from_bytes(bytes: &[u8], content: &Content) -> Result<Self, SnapshotError> {
        let mut state: ActorState = decode(bytes, content)?;
        let is_valid = state.admit(content);
        is_valid
            .then_some(Self { fingerprint: content.fingerprint(), state })
            .ok_or(SnapshotError::Damaged)
    }
}

/// # Snapshots
impl ActorRef<'_> {
    /// Copies the actor's state, for [`World::restore_actor`].
    pub fn snapshot(self) -> ActorSnapshot {
        let mut snapshot = ActorSnapshot { fingerprint: 0, state: ActorState::blank().clone() };
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Like [`snapshot`](Self::snapshot), reusing the memory of an old one.
    pub fn snapshot_into(self, snapshot: &mut ActorSnapshot) {
        snapshot.fingerprint = self.view.content.fingerprint();
        snapshot.state.clone_from(self.state());
    }

    /// A digest of the actor's state.
    pub fn checksum(self) -> u64 {
        digest(self.state())
    }
}

/// # Snapshots
impl World {
    /// Copies all state, for [`restore`](Self::restore). Events and roles are not state.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Like [`snapshot`](Self::snapshot), reusing the memory of an old one.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.fingerprint = self.content.fingerprint();
        snapshot.shared.clone_from(&self.rt.shared);
        self.rt.actors.sort_into(&mut snapshot.order);
        snapshot.actors.clear();
        for (_, slot) in snapshot.order.drain(..) {
            snapshot.actors.push_copy(&self.rt.actors[slot].state);
        }
    }

    /// A digest of all state. Two worlds that will behave alike have the same one, on any platform.
    pub fn checksum(&self) -> u64 {
        let actors = &self.rt.actors;
        checksum(&self.rt.shared, actors.unordered().map(|(_, slot)| &actors[slot].state))
    }
}
