//! Whom a step acts on, and its formulas for each of them.

use super::Recipient;
use super::interpret::Frame;
use super::intervene::has_turned_away;
use crate::abilities::RunRef;
use crate::content::Keyword;
use crate::content::{FromContent, Leaf, Reader};
use crate::formula::{Expr, Inputs, Item, Items, Kind, List, ListSource, list_of};
use crate::sim::{Sim, Slot};
use crate::source::{Node, Problem};
use crate::{ActorRef, Error, Target};

/// Whom a step acts on: one of the usual words, or any formula that gives actors.
#[derive(Clone)]
pub(crate) enum Who {
    Word(Recipient),
    List(List),
}

impl Default for Who {
    fn default() -> Self {
        Recipient::Owner.into()
    }
}

impl From<Recipient> for Who {
    fn from(word: Recipient) -> Self {
        Self::Word(word)
    }
}

impl FromContent for Who {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let words = Vec::from_iter(Recipient::ALL.iter().map(|&(word, _)| word));
        reader.note(node, || Leaf::Suggestions(crate::content::words(&words)));
        let text = reader.text(node, "a recipient in quotes, such as \"target\"")?;
        if let Some(word) = Recipient::from_keyword(text) {
            return Some(word.into());
        }
        let first_problem = reader.problems.len();
        let list = actors_or_points(node, reader);
        // A lone unknown word is a slip for a recipient, and not for an attribute.
        if text.chars().all(char::is_alphanumeric)
            && reader.problems[first_problem..]
                .iter()
                .any(|problem| problem.message.starts_with("unknown"))
        {
            reader.problems.truncate(first_problem);
            let problem = Problem::unknown(
                node.span,
                "recipient",
                text,
                words.into_iter().chain(reader.scope.names()),
            );
            reader.report(problem);
        }
        list.map(Self::List)
    }
}

/// Reads a formula that is meant to give actors. It may give points, as a run's targets may be those.
pub(super) fn actors_or_points(node: &Node, reader: &mut Reader<'_>) -> Option<List> {
    let (text, first_problem) = (node.text(), reader.problems.len());
    let list = list_of(if text.is_some() { Kind::Points } else { Kind::Actors })(node, reader);
    for problem in &mut reader.problems[first_problem..] {
        // This stays true for an argument inside the formula, since an actor is also a place.
        problem.message = problem.message.replacen("expected a point", "expected an actor", 1);
    }
    list
}

impl Who {
    /// Whether `target` in the step's formulas is each recipient in turn.
    #[inline]
    pub(super) fn is_list(&self) -> bool {
        !matches!(self, Self::Word(Recipient::Owner | Recipient::Instigator | Recipient::Summoner))
    }

    pub(super) fn is_targets(&self) -> bool {
        matches!(
            self,
            Self::Word(Recipient::Targets) | Self::List(List { source: ListSource::Targets, .. })
        )
    }

    #[inline]
    fn for_each(
        &self,
        view @ RunRef { owner, run }: RunRef<'_>,
        mut visit: impl FnMut(&Target),
    ) -> Result<(), Error> {
        match self {
            Self::Word(Recipient::Owner) => visit(&owner.id().into()),
            Self::Word(Recipient::Targets) => run.targets.iter().for_each(visit),
            Self::Word(Recipient::Instigator) => {
                run.event.instigator.into_iter().for_each(|id| visit(&id.into()))
            }
            Self::Word(Recipient::Summoner) => {
                owner.summoner().into_iter().for_each(|id| visit(&id.into()))
            }
            Self::Word(Recipient::Summons) => {
                owner.summons().for_each(|pet| visit(&pet.id().into()))
            }
            Self::List(list) => {
                list.items(&view.inputs(None))?.iter().filter_map(Item::target).for_each(visit)
            }
        }
        Ok(())
    }

    pub(super) fn items(&self, view: RunRef<'_>) -> Result<Items, Error> {
        let mut items = Items::new();
        self.for_each(view, |target| items.push(Item::Target(target.clone()))).and(Ok(items))
    }
}

/// The recipients of one step.
#[derive(Default)]
pub(crate) struct Recipients {
    /// Each with the actor that it stands for: a body stands for the actor whose avatar it is.
    list: Vec<(Target, Option<Slot>)>,
    /// The values of the step's formulas, for one recipient after another.
    values: Vec<Option<f64>>,
    /// All `None`: the values for a step that gives none of its formulas.
    blanks: Vec<Option<f64>>,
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
    /// does to one changes nothing for the next. A failure spares the other recipients. A step that acts
    /// on actors first asks their `before_targeted` handlers.
    pub(super) fn each<'f>(
        &mut self,
        who: &Who,
        filter: RecipientFilter,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
        mut visit: impl FnMut(&mut Self, Option<Slot>, &Target, &[Option<f64>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if filter == RecipientFilter::Actors {
            self.ask_targeted_handlers(who)?;
        }
        let mut found = self.sim.rt.scratch.recipients.spare();
        let mut result = found.gather(self.view()?, who, filter);
        let (count, has_formula) =
            formulas.clone().fold((0, false), |(count, any), it| (count + 1, any | it.is_some()));
        if has_formula {
            result = result.and(found.evaluate(self.view()?, who, formulas));
        } else if found.blanks.len() < count {
            found.blanks.resize(count, None);
        }
        for (at, (target, holder)) in found.list.iter().enumerate() {
            let values = if has_formula { &found.values[at * count..] } else { &found.blanks };
            if let Err(error) = visit(self, *holder, target, &values[..count]) {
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
        who: &Who,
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
        who: &Who,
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

    /// Like [`each_simulated`](Self::each_simulated), for formulas that are not single numbers.
    /// `plan` appends what `act` needs to know of a recipient. All plans are made before any is acted on.
    pub(super) fn each_planned(
        &mut self,
        who: &Who,
        plan: impl Fn(ActorRef<'_>, &Inputs<'_>, &mut Items) -> Result<(), Error>,
        act: impl FnMut(&mut Self, Slot, &[Item]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.each_prepared(who, |_, _| false, plan, act)
    }

    /// The same, and it does `prepare` to each recipient that has a plan. If that changes it, it plans again.
    pub(super) fn each_prepared(
        &mut self,
        who: &Who,
        prepare: fn(&mut Sim<'_>, Slot) -> bool,
        plan: impl Fn(ActorRef<'_>, &Inputs<'_>, &mut Items) -> Result<(), Error>,
        mut act: impl FnMut(&mut Self, Slot, &[Item]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // Each recipient is followed by the length of its plan, and then by that.
        let (mut plans, mut failure) = (Items::new(), Ok(()));
        self.each_simulated(who, None, |frame, holder, target, _| {
            let make = |frame: &Self| {
                let (inputs, mut own) =
                    (frame.view()?.inputs(who.is_list().then_some(target)), Items::new());
                plan(frame.sim.view().at(holder), &inputs, &mut own).map(|()| own)
            };
            let planned = match make(frame) {
                Ok(own) if !own.is_empty() && prepare(frame.sim, holder) => make(frame),
                planned => planned,
            };
            match planned {
                Ok(mut own) => {
                    plans.extend([frame.sim.id(holder).into(), Item::Number(own.len() as f64)]);
                    plans.append(&mut own);
                }
                Err(error) => failure = failure.and(Err(error)),
            }
            Ok(())
        })?;
        let mut rest = &plans[..];
        while let [Item::Target(Target::Actor(id)), Item::Number(length), tail @ ..] = rest {
            let (own, later) = tail.split_at(*length as usize);
            self.sim.simulated(*id).map_or(Ok(()), |holder| act(self, holder, own))?;
            rest = later;
        }
        failure
    }
}

impl Recipients {
    fn gather(
        &mut self,
        view @ RunRef { owner, run }: RunRef<'_>,
        who: &Who,
        filter: RecipientFilter,
    ) -> Result<(), Error> {
        self.list.clear();
        self.values.clear();
        who.for_each(
            view,
            #[inline(always)]
            |target| {
                let body = target.actor().map(|id| owner.view.rt.actors.find(id));
                let is_reached = match body {
                    Some(body) => body.is_some() || filter == RecipientFilter::All,
                    None => filter != RecipientFilter::Actors,
                };
                let holder = body.flatten().map(|slot| owner.view.at(slot).owner_or_self());
                if is_reached && !holder.is_some_and(|it| has_turned_away(it.id(), run)) {
                    self.list.push((target.clone(), holder.map(|holder| holder.slot)));
                }
            },
        )
    }

    /// Works the formulas out for each recipient, and drops those for whom one fails.
    #[inline(never)]
    fn evaluate<'f>(
        &mut self,
        view: RunRef<'_>,
        who: &Who,
        formulas: impl Iterator<Item = Option<&'f Expr>> + Clone,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.list.retain(|(target, _)| {
            let (start, inputs) = (self.values.len(), view.inputs(who.is_list().then_some(target)));
            let done = formulas.clone().try_for_each(|formula| {
                self.values.push(formula.map(|it| it.value(&inputs)).transpose()?);
                Ok(())
            });
            result = result.and(done);
            done.inspect_err(|_| self.values.truncate(start)).is_ok()
        });
        result
    }
}
