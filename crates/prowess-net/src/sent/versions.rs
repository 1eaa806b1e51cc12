//! Each view of an actor that some client may have, stored once for all of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;

use prowess::{ActorRef, ActorSnapshot, Vec3};
use smallvec::SmallVec;

use crate::history::Seen;
use crate::protocol::ViewFlags;

/// Memory is kept for about this many versions that nobody holds. A client that is timing out holds
/// thousands, whose memory is given back afterwards.
const SPARE: usize = 128;

/// One view of one actor. Whoever keeps it must [hold](Versions::hold) it, and release it afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Version(NonZeroU32);

impl Version {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The arrays are apart, since most work needs only one of them.
#[derive(Clone, Default)]
pub(crate) struct Versions {
    holders: Vec<u32>,
    views: Vec<SmallVec<[u8; 120]>>,
    seen: Vec<Seen<Box<ActorSnapshot>>>,
    /// Their numbers may still be the keys of patches, until the next [`collect`](Self::collect).
    released: Vec<Version>,
    /// The lowest is taken first, so that the ends of the arrays fall out of use.
    vacant: BinaryHeap<Reverse<Version>>,
    #[expect(clippy::vec_box, reason = "they go back into `seen` without being touched")]
    spare_states: Vec<Box<ActorSnapshot>>,
}

impl Versions {
    /// The caller must go on to hold it.
    pub(crate) fn add(&mut self, flags: ViewFlags, view: &[u8]) -> Version {
        let version = self.vacant.pop().map(|Reverse(version)| version).unwrap_or_else(|| {
            let number = NonZeroU32::MIN.saturating_add(self.holders.len() as u32);
            self.holders.push(0);
            self.views.push(SmallVec::new());
            self.seen.push(Seen { place: None, state: None });
            Version(number)
        });
        let mut labelled = SmallVec::with_capacity(1 + view.len());
        labelled.push(flags.to_byte());
        labelled.extend_from_slice(view);
        self.views[version.index()] = labelled;
        version
    }

    /// Keeps a place and a state with a version, for lag compensation.
    pub(crate) fn set_seen(
        &mut self,
        version: Version,
        place: Option<Vec3>,
        actor: Option<ActorRef<'_>>,
    ) {
        let state = actor.map(|actor| match self.spare_states.pop() {
            Some(mut spare) => {
                actor.snapshot_into(&mut spare);
                spare
            }
            None => Box::new(actor.snapshot()),
        });
        self.seen[version.index()] = Seen { place, state };
    }

    /// With its flags.
    #[inline]
    pub(crate) fn view(&self, version: Version) -> &[u8] {
        self.views.get(version.index()).map_or(&[], |view| view)
    }

    pub(super) fn seen(&self, version: Version) -> Option<Seen<&ActorSnapshot>> {
        let Seen { place, state } = self.seen.get(version.index())?;
        (place.is_some() || state.is_some())
            .then_some(Seen { place: *place, state: state.as_deref() })
    }

    #[inline]
    pub(crate) fn hold(&mut self, version: Option<Version>) -> Option<Version> {
        *self.holders.get_mut(version?.index())? += 1;
        version
    }

    #[inline]
    pub(crate) fn release(&mut self, version: Option<Version>) {
        if let Some(version) = version
            && let Some(holders @ 1..) = self.holders.get_mut(version.index())
        {
            *holders -= 1;
            if *holders == 0 {
                self.released.push(version);
            }
        }
    }

    /// Holds `version` in `place`, and releases what was there.
    #[inline]
    pub(crate) fn replace(&mut self, place: &mut Option<Version>, version: Option<Version>) {
        let old = std::mem::replace(place, self.hold(version));
        self.release(old);
    }

    /// Lets new versions take the numbers and the memory of those that nobody holds.
    pub(crate) fn collect(&mut self) {
        self.spare_states.truncate(SPARE);
        for version in self.released.drain(..) {
            let seen = &mut self.seen[version.index()];
            (seen.place, self.views[version.index()]) = (None, SmallVec::new());
            self.spare_states.extend(seen.state.take());
            self.vacant.push(Reverse(version));
        }
        if self.vacant.len() > SPARE + self.holders.len() / 2 && self.holders.last() == Some(&0) {
            let len = self.holders.iter().rposition(|&holders| holders > 0).map_or(0, |at| at + 1);
            self.vacant.retain(|Reverse(version)| version.index() < len);
            cut(&mut self.holders, len);
            cut(&mut self.views, len);
            cut(&mut self.seen, len);
        }
    }

    #[cfg(test)]
    pub(crate) fn capacity(&self) -> usize {
        self.views.capacity()
    }

    #[cfg(test)]
    pub(crate) fn held(&self) -> usize {
        self.holders.iter().filter(|&&holders| holders > 0).count()
    }
}

fn cut<T>(array: &mut Vec<T>, len: usize) {
    array.truncate(len);
    array.shrink_to_fit();
}
