//! Whom a step acts on, and its formulas for each of them.

use super::Recipient;
use super::interpret::Frame;
use crate::abilities::RunRef;
use crate::formula::Expr;
use crate::sim::Slot;
use crate::{Error, Target};

impl Frame<'_, '_> {
    /// The list comes from the pool of targets.
    pub(super) fn recipients(&mut self, who: Recipient) -> Result<Vec<Target>, Error> {
        let mut list = self.sim.rt.scratch.targets.empty();
        let RunRef { owner, run, .. } = self.view()?;
        match who {
            Recipient::Owner => list.push(owner.id().into()),
            Recipient::Targets => run.targets.iter().for_each(|it| list.push(it.clone())),
            Recipient::Instigator => list.extend(run.event.instigator.map(Target::Actor)),
            Recipient::Summoner => list.extend(owner.summoner().map(Target::Actor)),
            Recipient::Summons => list.extend(owner.summons().map(|pet| Target::Actor(pet.id()))),
        }
        Ok(list)
    }

    /// A body stands for the actor whose avatar it is.
    #[inline]
    pub(super) fn holder_of(&self, target: &Target) -> Option<Slot> {
        Some(self.sim.actor(target.actor()?).ok()?.owner_or_self().slot)
    }

    /// Works `formulas` out for each wanted recipient, and only then visits them, so that what the
    /// step does to one changes nothing for the next. A failure spares the other recipients.
    pub(super) fn each<'f>(
        &mut self,
        who: Recipient,
        is_wanted: impl Fn(&Self, &Target) -> bool,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
        mut visit: impl FnMut(&mut Self, &Target, &[Option<f64>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut list, mut values) = (self.recipients(who)?, self.sim.rt.scratch.values.empty());
        let (run, mut result) = (self.view()?, Ok(()));
        let is_list = matches!(who, Recipient::Targets | Recipient::Summons);
        list.retain(|target| {
            if !is_wanted(self, target) {
                return false;
            }
            let (inputs, start) = (run.inputs(is_list.then_some(target)), values.len());
            let outcome = formulas.clone().try_for_each(|formula| {
                formula.map(|formula| formula.value(&inputs)).transpose().map(|it| values.push(it))
            });
            if outcome.is_err() {
                values.truncate(start);
                result = result.and(outcome);
            }
            outcome.is_ok()
        });
        let count = formulas.count();
        for (at, target) in list.iter().enumerate() {
            visit(self, target, &values[at * count..][..count])?;
        }
        self.sim.rt.scratch.targets.give_back(list);
        self.sim.rt.scratch.values.give_back(values);
        result
    }

    /// Like [`each`](Self::each), for the recipients that are actors.
    pub(super) fn each_actor<'f>(
        &mut self,
        who: Recipient,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
        mut visit: impl FnMut(&mut Self, Slot, &Target, &[Option<f64>]),
    ) -> Result<(), Error> {
        let is_actor = |frame: &Self, target: &Target| frame.holder_of(target).is_some();
        self.each(who, is_actor, formulas, |frame, target, values| {
            if let Some(holder) = frame.holder_of(target) {
                visit(frame, holder, target, values);
            }
            Ok(())
        })
    }

    /// The same, without the replicas.
    pub(super) fn each_simulated(
        &mut self,
        who: Recipient,
        formula: Option<&Expr>,
        mut visit: impl FnMut(&mut Self, Slot, &Target, Option<f64>),
    ) -> Result<(), Error> {
        self.each_actor(who, [formula].into_iter(), |frame, holder, target, values| {
            if frame.sim.role(holder) != crate::Role::Replica {
                visit(frame, holder, target, values[0]);
            }
        })
    }
}
