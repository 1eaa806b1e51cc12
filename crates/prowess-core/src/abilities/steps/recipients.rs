//! Whom a step acts on, and its formulas for each of them.

use super::Recipient;
use super::interpret::Frame;
use crate::abilities::RunRef;
use crate::formula::Expr;
use crate::sim::Slot;
use crate::{Error, Target};

/// The recipients of one step.
#[derive(Default)]
pub(crate) struct Recipients {
    /// Each with the actor that it stands for: a body stands for the actor whose avatar it is.
    list: Vec<(Target, Option<Slot>)>,
    /// The values of the step's formulas, for one recipient after another.
    values: Vec<Option<f64>>,
}

/// Which recipients a step can act on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RecipientFilter {
    Actors,
    /// Also a target that is no actor, but not an actor that has gone.
    ActorsAndPlaces,
    All,
}

impl Frame<'_, '_> {
    /// A copy of the run's targets, from the pool.
    pub(super) fn targets(&mut self) -> Result<Vec<Target>, Error> {
        let mut list = self.sim.rt.scratch.targets.empty();
        list.extend_from_slice(&self.run()?.targets);
        Ok(list)
    }

    /// Works `formulas` out for each recipient, and only then visits them, so that what the step
    /// does to one changes nothing for the next. A failure spares the other recipients.
    pub(super) fn each<'f>(
        &mut self,
        who: Recipient,
        filter: RecipientFilter,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
        mut visit: impl FnMut(&mut Self, Option<Slot>, &Target, &[Option<f64>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut found = self.sim.rt.scratch.recipients.spare();
        let mut result = found.gather(self.view()?, who, filter, formulas.clone());
        let count = formulas.count();
        for (at, (target, holder)) in found.list.iter().enumerate() {
            if let Err(error) = visit(self, *holder, target, &found.values[at * count..][..count]) {
                result = Err(error);
                break;
            }
        }
        self.sim.rt.scratch.recipients.give_back(found);
        result
    }

    /// Like [`each`](Self::each), for the recipients that are actors.
    pub(super) fn each_actor<'f>(
        &mut self,
        who: Recipient,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
        mut visit: impl FnMut(&mut Self, Slot, &Target, &[Option<f64>]),
    ) -> Result<(), Error> {
        self.each(who, RecipientFilter::Actors, formulas, |frame, holder, target, values| {
            holder.into_iter().for_each(|holder| visit(frame, holder, target, values));
            Ok(())
        })
    }

    /// Like [`each`](Self::each), for the actors that this machine may change, and one formula.
    pub(super) fn each_simulated(
        &mut self,
        who: Recipient,
        formula: Option<&Expr>,
        mut visit: impl FnMut(&mut Self, Slot, &Target, Option<f64>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.each(
            who,
            RecipientFilter::Actors,
            [formula].into_iter(),
            |frame, holder, target, values| {
                let holder =
                    holder.filter(|&holder| frame.sim.role(holder) != crate::Role::Replica);
                holder.map_or(Ok(()), |holder| visit(frame, holder, target, values[0]))
            },
        )
    }
}

impl Recipients {
    #[inline]
    fn gather<'f>(
        &mut self,
        view @ RunRef { owner, run }: RunRef<'_>,
        who: Recipient,
        filter: RecipientFilter,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
    ) -> Result<(), Error> {
        self.list.clear();
        self.values.clear();
        let (mut result, is_list) =
            (Ok(()), matches!(who, Recipient::Targets | Recipient::Summons));
        let mut add = |target: &Target| {
            let body = target.actor().map(|id| owner.view.actor(id).ok());
            let is_reached = match body {
                Some(body) => body.is_some() || filter == RecipientFilter::All,
                None => filter != RecipientFilter::Actors,
            };
            if !is_reached {
                return;
            }
            let start = self.values.len();
            for formula in formulas.clone() {
                match formula.map(|it| it.value(&view.inputs(is_list.then_some(target)))) {
                    Some(Err(error)) => {
                        result = result.and(Err(error));
                        return self.values.truncate(start);
                    }
                    value => self.values.push(value.and_then(Result::ok)),
                }
            }
            self.list.push((target.clone(), body.flatten().map(|body| body.owner_or_self().slot)));
        };
        match who {
            Recipient::Owner => add(&owner.id().into()),
            Recipient::Targets => run.targets.iter().for_each(add),
            Recipient::Instigator => {
                run.event.instigator.into_iter().for_each(|id| add(&id.into()))
            }
            Recipient::Summoner => owner.summoner().into_iter().for_each(|id| add(&id.into())),
            Recipient::Summons => owner.summons().for_each(|pet| add(&pet.id().into())),
        }
        result
    }
}
