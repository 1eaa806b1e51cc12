//! The values that a run's formulas read with `snapshot(...)`.

use super::state::Run;
use crate::formula::{Inputs, Party, Read, Site};
use crate::{ActorRef, Target};

impl Run {
    /// Takes those of a run that is starting. What has no value yet is read live instead.
    pub(super) fn take_snapshots(&mut self, owner: ActorRef<'_>) {
        for (at, read) in owner.view.content.abilities[self.ability].captures.iter().enumerate() {
            let take = |run: &Self, place: Option<usize>| {
                let recipient = place.map(|place| &run.targets[place]);
                let value = Inputs::new(owner, Site::Run { run, recipient }).read(read);
                crate::error::finite(value).ok()
            };
            for place in (0..self.targets.len()).filter(|_| read.party == Party::Target) {
                let taken = self.targets[place].actor().zip(take(self, Some(place)));
                self.target_captures.extend(taken.map(|(id, value)| (id, at, value)));
            }
            self.captures.push(take(self, None));
        }
    }

    pub(crate) fn snapshot(&self, read: &Read, recipient: Option<&Target>) -> Option<f64> {
        let at = read.capture?;
        let Some(recipient) = recipient.filter(|_| read.party == Party::Target) else {
            return *self.captures.get(at)?;
        };
        let wanted = (recipient.actor()?, at);
        let mut kept = self.target_captures.iter();
        kept.find(|&&(actor, at, _)| (actor, at) == wanted).map(|&(.., value)| value)
    }
}
