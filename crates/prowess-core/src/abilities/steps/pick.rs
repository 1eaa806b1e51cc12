//! The running effects that a step picks, and the steps that act on those.

use smallvec::SmallVec;

use super::interpret::Frame;
use super::intervene::has_turned_away;
use super::recipients::{RecipientFilter, Who};
use super::{Recipient, local};
use crate::content::{Keys, Reader};
use crate::effects::{self, Query, Removal, Spec};
use crate::formula::{
    EffectItem, Expr, Given, Inputs, Item, Items, Kind, List, Narrowing, list_of,
};
use crate::ids::{EffectHandle, EffectId};
use crate::sim::{Sim, Slot};
use crate::source::{Node, Value};
use crate::{Applied, Content, Error, Role, Target, Time, limits};

/// Whether a client picks among the effects that it has been sent of actors that it does not predict.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Replicas {
    Included,
    LeftOut,
}

pub(super) struct Pick {
    query: Query,
    /// The effects themselves, in place of those of the step's recipients.
    among: Option<List>,
    /// Those are only the effect whose handler has the step.
    is_this: bool,
    source: Option<List>,
    narrowing: Narrowing,
    /// The local that gets how many were picked.
    into: Option<usize>,
}

keys! {
    const PICK {
        /// Picks effects by their definition, or gives them as a formula, such as `this`.
        effect;
        /// Picks only what these actors applied, such as `self`.
        source;
        /// Which come first: `oldest`, `newest`, `random`, or the lowest of a formula about `it`.
        sort;
        /// How many to pick on each actor.
        most;
        /// The local that gets how many were picked.
        into;
    }
}

impl Pick {
    pub(super) fn read(keys: &mut Keys<'_, '_>) -> Option<Self> {
        keys.describe(&PICK);
        let (mut query, mut among): (Query, _) = (keys.or_default("matching"), None);
        let is_in_handler = keys.reader().scope.handled().is_some();
        let mut is_this = false;
        keys.with("effect", |node, reader| {
            is_this = node.text() == Some("this");
            match reader.name_or_list(node, Kind::Effects)? {
                Ok(effect) => query.fixed = std::mem::take(&mut query.fixed).effect(effect),
                Err(list) => among = Some(list),
            }
            Some(())
        });
        if !keys.has("matching") && !keys.has("effect") {
            if is_in_handler
                && !["on", "from", "source", "sort", "most"].iter().any(|key| keys.has(key))
            {
                let (this, reader) =
                    (Node::new(Value::Text("this".into()), keys.node().span), keys.reader());
                (among, is_this) = (list_of(Kind::Effects)(&this, reader), true);
            } else {
                keys.require("effect");
            }
        }
        let source = keys.with("source", list_of(Kind::Actors));
        let narrowing = Narrowing::read(keys, Kind::Effects, ["oldest", "newest"]);
        Some(Self { query, among, is_this, source, narrowing, into: local(keys, "into") })
    }

    /// Whether it could pick an `effect` that an actor other than its owner holds.
    pub(crate) fn may_reach(&self, holders: &Who, content: &Content, effect: EffectId) -> bool {
        match (&self.among, holders) {
            (Some(_), _) => !self.is_this,
            (None, Who::Word(Recipient::Owner)) => false,
            (None, _) => {
                let query = &self.query.fixed;
                query.tests_source_tags() || query.reaches(content, &Spec::new(effect))
            }
        }
    }

    /// Adds each effect of `all` that it picks to `found`, followed by the values of `formulas` for it.
    fn narrow(
        &self,
        mut all: Items,
        inputs: &Inputs<'_>,
        formulas: &[Option<&Expr>],
        found: &mut Items,
    ) -> Result<(), Error> {
        let (world, sources) =
            (inputs.world(), self.source.as_ref().map(|it| it.items(inputs)).transpose()?);
        all.keep::<Error>(|item| {
            let Some(held) = item.effect().and_then(|effect| effect.held(world)) else {
                return Ok(false);
            };
            let (spec, EffectHandle { actor, serial }) = (held.spec(), held.handle());
            Ok(!world.rt.taken_from_replicas.is_gone(held.handle())
                && sources.as_ref().is_none_or(|sources| spec.is_from(sources, world))
                && self.query.picks(inputs, spec, (actor, serial))?)
        })?;
        self.narrowing.apply(&mut all, inputs)?;
        for item in all.drain(..) {
            let value = |formula: &Option<&Expr>| {
                inputs
                    .with_element(&item, |it| formula.map_or(Ok(f64::NAN), |own| own.value(it)))
                    .map(Item::Number)
            };
            let values: Items = formulas.iter().map(value).collect::<Result<_, _>>()?;
            found.extend([item].into_iter().chain(values.iter().cloned()));
        }
        Ok(())
    }
}

/// Reads a formula in which `it` is each effect that the step has picked.
pub(super) fn about_effect(node: &Node, reader: &mut Reader<'_>) -> Option<Expr> {
    reader.about_each(Kind::Effects, |reader| reader.read(node))
}

pub(super) fn variables_of_effect(node: &Node, reader: &mut Reader<'_>) -> Option<Vec<Given>> {
    reader.about_each(Kind::Effects, |reader| Given::read_all(node, reader))
}

impl Frame<'_, '_> {
    /// Picks effects and works `formulas` out for each, and only then visits those that are still there.
    pub(super) fn each_effect<const N: usize>(
        &mut self,
        pick: &Pick,
        (holders, replicas): (&Who, Replicas),
        formulas: [Option<&Expr>; N],
        mut visit: impl FnMut(&mut Self, Slot, usize, [Option<f64>; N]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let is_picked_from = |sim: &Sim<'_>, holder| {
            replicas == Replicas::Included || sim.role(holder) != Role::Replica
        };
        let (mut found, mut failure) = (Items::new(), Ok(()));
        if let Some(among) = &pick.among {
            let holder = |item: &Item| item.effect().map(|it| it.handle.actor);
            self.ask_handlers_of(&|view| {
                Ok(among
                    .items(&view.inputs(None))?
                    .iter()
                    .filter_map(holder)
                    .map(Item::from)
                    .collect())
            })?;
            let (run, inputs) = (self.run()?, self.view()?.inputs(None));
            let mut all = among.items(&inputs)?;
            all.keep::<Error>(|item| Ok(!holder(item).is_some_and(|it| has_turned_away(it, run))))?;
            pick.narrow(all, &inputs, &formulas, &mut found)?;
        } else {
            self.each(
                holders,
                RecipientFilter::Actors,
                [].into_iter(),
                |frame, holder, target, _| {
                    let Some(holder) = holder.filter(|&it| is_picked_from(frame.sim, it)) else {
                        return Ok(());
                    };
                    let held =
                        frame.sim.view().at(holder).effects().map(|held| Item::Effect(held.item()));
                    let inputs = frame.view()?.inputs(holders.is_list().then_some(target));
                    let earlier = found.len();
                    let picked = pick.narrow(held.collect(), &inputs, &formulas, &mut found);
                    let picked = picked.inspect_err(|_| found.truncate(earlier));
                    // A formula may read what a replica lacks, so only the server can call it a fault.
                    if frame.sim.role(holder) != Role::Replica {
                        failure = failure.and(picked);
                    }
                    Ok(())
                },
            )?;
        }
        self.set_local(pick.into, (found.len() / (1 + N)) as f64)?;
        let remover = self.author()?;
        let outer = self.sim.rt.work.remover.replace(remover);
        let result = found.chunks(1 + N).try_for_each(|picked| {
            let values =
                std::array::from_fn(|at| picked[1 + at].number().filter(|it| !it.is_nan()));
            let place = picked[0].effect().and_then(|EffectItem { handle, .. }| {
                let holder = self
                    .sim
                    .rt
                    .actors
                    .find(handle.actor)
                    .filter(|&it| is_picked_from(self.sim, it))?;
                Some((holder, self.sim.state(holder).effects.position(handle.serial)?))
            });
            place.map_or(Ok(()), |(holder, at)| visit(self, holder, at, values))
        });
        self.sim.rt.work.remover = outer;
        result.and(failure)
    }
}

fn take(sim: &mut Sim<'_>, (holder, at): (Slot, usize), stacks: Option<u32>) {
    if sim.role(holder) != Role::Replica {
        return effects::remove(sim, holder, at, stacks, Removal::Removed);
    }
    let state = sim.state(holder);
    let (handle, seen) = (state.effect_handle(at), state.effects.list[at].spec.stacks);
    sim.rt.taken_from_replicas.take(handle, seen, stacks);
}

pub(super) fn remove(
    frame: &mut Frame<'_, '_>,
    pick: &Pick,
    from: &Who,
    stacks: Option<&Expr>,
) -> Result<(), Error> {
    // Applications with their own timers count as one stack, so they share what is taken.
    let mut taken = SmallVec::<[(Slot, EffectId, u32); 8]>::new();
    frame.each_effect(pick, (from, Replicas::Included), [stacks], |frame, holder, at, [stacks]| {
        let &Spec { effect, stacks: held, .. } = &frame.sim.state(holder).effects.list[at].spec;
        let earlier = taken.iter().filter(|it| (it.0, it.1) == (holder, effect)).map(|it| it.2);
        let stacks = stacks.map(|stacks| earlier.fold(stacks as u32, u32::saturating_sub));
        taken.extend(
            frame.sim.content.effects[effect].has_own_timers().then_some((holder, effect, held)),
        );
        take(frame.sim, (holder, at), stacks);
        Ok(())
    })
}

/// Works all the values out for the effect at `at`, and then sets them.
pub(super) fn set_variables(
    frame: &mut Frame<'_, '_>,
    (holder, at): (Slot, usize),
    on: &Who,
    variables: &[Given],
) -> Result<(), Error> {
    let (actor, held) = (frame.sim.id(holder), &frame.sim.state(holder).effects.list[at]);
    let (item, target) =
        (Item::Effect(EffectItem::of(&held.spec, actor, held.serial)), Target::Actor(actor));
    let (own, mut values) =
        (&frame.sim.content.effects[held.spec.effect].variables, SmallVec::<[_; 4]>::new());
    for given in variables.iter().filter(|given| own.iter().any(|own| given.suits(own))) {
        let inputs = frame.view()?.inputs(on.is_list().then_some(&target));
        let items = inputs.with_element(&item, |it| given.value.items(it))?;
        if items.len() > limits::LIST_ITEMS {
            return Err(Error::TooManyItems);
        }
        values.push((given.name, items));
    }
    if !values.is_empty() {
        effects::replace_spec(frame.sim, holder, at, |spec| {
            for (name, mut items) in values {
                spec.extra_mut().bindings.set(name, items.drain(..));
            }
        });
    }
    Ok(())
}

pub(super) fn change(
    sim: &mut Sim<'_>,
    holder: Slot,
    at: usize,
    [level, stacks, remaining, pool]: [Option<f64>; 4],
) {
    let serial = sim.state(holder).effects.list[at].serial;
    if let Some((pool, _)) = pool.zip(sim.state(holder).effects.list[at].spec.pool()) {
        effects::set_pool(sim, holder, at, pool);
    }
    level.into_iter().for_each(|level| effects::set_level(sim, holder, at, level));
    match stacks.map(|stacks| stacks as u32) {
        Some(0) => return effects::remove(sim, holder, at, None, Removal::Removed),
        Some(stacks) => {
            let spec = &sim.state(holder).effects.list[at].spec;
            let stacking = sim.content.effects[spec.effect].stacking.as_ref();
            effects::set_stacks(
                sim,
                holder,
                at,
                stacking.map_or(stacks, |own| own.cap(spec, stacks)),
            );
        }
        None => {}
    }
    let Some(at) = sim.state(holder).effects.position(serial) else { return };
    let held = &sim.state(holder).effects.list[at];
    let left = held.expiry.remaining(sim.reading(holder, held.timebase));
    if let Some((seconds, left)) = remaining.zip(left) {
        effects::change_remaining(sim, holder, at, Time::from_seconds(seconds.max(0.0)) - left);
    }
}

/// Gives `to` the effect at `at`, with the time and the pool that it has left.
pub(super) fn transfer(
    frame: &mut Frame<'_, '_>,
    (holder, at): (Slot, usize),
    to: &Who,
    is_copy: bool,
) -> Result<(), Error> {
    let (now, rt) = (
        frame.sim.reading(holder, frame.sim.state(holder).effects.list[at].timebase),
        &mut *frame.sim.rt,
    );
    let held = &rt.actors[holder].state.effects.list[at];
    let (mut spec, left) = (rt.scratch.specs.copy_of(&held.spec), held.expiry.remaining(now));
    spec.forget_places();
    spec.unadjust_level();
    if !is_copy {
        take(frame.sim, (holder, at), None);
    }
    let result = frame.each_simulated(to, None, |frame, receiver, _, _| {
        let handle = effects::apply_for(frame.sim, receiver, &spec, left).and_then(Applied::handle);
        let at =
            handle.and_then(|handle| frame.sim.state(receiver).effects.position(handle.serial));
        at.zip(spec.pool())
            .into_iter()
            .for_each(|(at, pool)| effects::set_pool(frame.sim, receiver, at, pool));
        Ok(())
    });
    frame.sim.rt.scratch.specs.give_back(spec);
    result
}
