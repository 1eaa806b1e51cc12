//! Taking one hit through the reactions of both parties.

use super::def::Deed;
use super::{OnHit, ReactionDef, ReactionKind, pool};
use crate::Tag;
use crate::attributes::{Interception, Passage};
use crate::effects::Spec;
use crate::effects::def::FollowUp;
use crate::events::Fault;
use crate::formula::{Expr, Inputs, Party, Read, Variable};
use crate::ids::Serial;
use crate::sim::{Sim, Slot, Upkeep, View};
use crate::tags::TagSet;

/// One reaction's place in one hit.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    order: f64,
    /// The kind of deed, whether it is the victim's, the effect's age, and the place in its list.
    tie: (ReactionKind, bool, Serial, usize),
    holder: Slot,
    has_acted: bool,
}
crate::store::blank!(Vec<Turn>);

/// A reaction of an effect that is still active.
#[derive(Clone, Copy)]
struct Reacting<'c> {
    def: &'c ReactionDef,
    holder: Slot,
    at: usize,
}

/// Lets vetoes, factors and pools change the hit. Pass the result to [`answer`].
pub(crate) fn intercept(sim: &mut Sim<'_>, hit: &mut Passage<'_>) -> Vec<Turn> {
    let mut turns = sim.rt.scratch.turns.blank();
    if hit.spec.is_some_and(|spec| sim.content.effects[spec.effect].skips_reactions) {
        return turns;
    }
    gather(sim, hit, hit.target, OnHit::Taken, &mut turns);
    if let Some(dealer) = hit.dealer(sim) {
        gather(sim, hit, dealer, OnHit::Dealt, &mut turns);
    }
    turns.sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(a.tie.cmp(&b.tie)));
    for turn in &mut turns {
        if let Some(reacting) = turn.find(sim).filter(|it| !matches!(it.def.deed, Deed::Watch))
            && hit.numbers.magnitude > 0.0
        {
            let before = hit.numbers.magnitude;
            turn.has_acted = reacting.act(sim, hit).is_some();
            if turn.has_acted && sim.rt.hit_log.is_some() {
                let (holder, effect) = (sim.id(turn.holder), reacting.spec(sim).effect);
                let after = hit.numbers.magnitude;
                hit.interceptions.push(Interception { holder, effect, before, after });
            }
        }
    }
    turns
}

/// Once the hit has landed, queues the effects that its reactions follow it with.
pub(crate) fn answer(sim: &mut Sim<'_>, hit: &mut Passage<'_>, turns: Vec<Turn>) {
    for turn in &turns {
        let Some(reacting) = turn.find(sim) else { continue };
        let is_watching = matches!(reacting.def.deed, Deed::Watch) && !hit.is_vetoed;
        if turn.has_acted || is_watching && reacting.act(sim, hit).is_some() {
            reacting.def.then.iter().for_each(|next| reacting.follow(sim, hit, next));
        }
    }
    sim.rt.scratch.turns.give_back(turns);
}

fn gather(sim: &Sim<'_>, hit: &Passage<'_>, holder: Slot, on: OnHit, turns: &mut Vec<Turn>) {
    if !sim.rt.actors[holder].hints.reactions {
        return;
    }
    // Ignoring what it caused itself keeps two holders from trading one reaction for ever.
    let is_cause = |next: &FollowUp| hit.spec.is_some_and(|by| by.effect == next.effect.value);
    for held in sim.state(holder).effects.active() {
        for (index, def) in sim.content.effects[held.spec.effect].reactions.iter().enumerate() {
            if (def.attribute.value, def.on) == (hit.attribute, on)
                && !def.then.iter().any(is_cause)
            {
                let tie = (def.deed.kind(), on == OnHit::Taken, held.serial, index);
                turns.push(Turn { order: def.order, tie, holder, has_acted: false });
            }
        }
    }
}

impl Turn {
    fn find<'c>(&self, sim: &Sim<'c>) -> Option<Reacting<'c>> {
        let (effects, (.., serial, index)) = (&sim.state(self.holder).effects, self.tie);
        let at = effects.position(serial)?;
        let def = sim.content.effects[effects.list[at].spec.effect].reactions.get(index)?;
        Some(Reacting { def, holder: self.holder, at })
    }
}

impl Reacting<'_> {
    fn spec<'a>(self, sim: &'a Sim<'_>) -> &'a Spec {
        &sim.state(self.holder).effects.list[self.at].spec
    }

    fn value(self, sim: &mut Sim<'_>, hit: &Passage<'_>, formula: &Expr) -> Option<f64> {
        let value = formula.value(&HitInputs { view: sim.view(), hit, held: self.spec(sim) });
        value.or_else(|| self.report_not_finite(sim))
    }

    fn report_not_finite<T>(self, sim: &mut Sim<'_>) -> Option<T> {
        sim.fault_on(self.holder, Fault::EffectNotFinite(self.spec(sim).effect));
        None
    }

    fn admits(self, sim: &mut Sim<'_>, hit: &Passage<'_>) -> Option<bool> {
        let def = self.def;
        let is_spent = def.draws_on_pool() && self.spec(sim).pool() == Some(0.0);
        if is_spent
            || !source_meets(sim, hit, &def.source_if)
            || !def.target_if.allows(&sim.state(hit.target).tags)
            || def.only_if.as_ref().map_or(Some(1.0), |test| self.value(sim, hit, test))? == 0.0
        {
            return Some(false);
        }
        let chance = def.chance.as_ref().map_or(Some(1.0), |own| self.value(sim, hit, own))?;
        // The victim's streams, since an attacker's client cannot foresee what it does to others.
        Some(chance >= 1.0 || chance > 0.0 && sim.draw(hit.target) < chance)
    }

    /// `None` if the reaction does not apply to the hit, or finds nothing to do.
    fn act(self, sim: &mut Sim<'_>, hit: &mut Passage<'_>) -> Option<()> {
        self.admits(sim, hit)?.then_some(())?;
        let (left, in_pool) = (hit.numbers.magnitude, self.spec(sim).pool());
        let spend = self.def.spend.as_ref().map(|own| self.value(sim, hit, own).ok_or(()));
        let spend = spend.transpose().ok()?;
        let mut absorbed = 0.0;
        match &self.def.deed {
            Deed::Veto(test) => {
                self.value(sim, hit, test).filter(|&test| test != 0.0)?;
                (hit.is_vetoed, hit.numbers.magnitude) = (true, 0.0);
            }
            Deed::Scale(factor) => {
                let scaled = left * self.value(sim, hit, factor)?.max(0.0) + 0.0;
                if !(scaled + hit.numbers.amounts.absorbed).is_finite() {
                    return self.report_not_finite(sim);
                }
                hit.numbers.magnitude = scaled;
            }
            Deed::Absorb(most) => {
                // With `spend` the pool counts uses, so it does not limit the amount.
                let room = in_pool.filter(|_| spend.is_none()).unwrap_or(f64::INFINITY);
                absorbed =
                    self.value(sim, hit, most).filter(|&most| most > 0.0)?.min(left).min(room);
                hit.numbers.magnitude -= absorbed;
                hit.numbers.amounts.absorbed += absorbed;
            }
            Deed::Watch => {}
        }
        if let Some(in_pool) = in_pool.filter(|_| self.def.draws_on_pool()) {
            pool::set(sim, self.holder, self.at, in_pool - spend.unwrap_or(absorbed).max(0.0));
        }
        Some(())
    }

    /// The follow-up comes from the holder, at the level of the effect that reacted.
    fn follow(self, sim: &mut Sim<'_>, hit: &Passage<'_>, next: &FollowUp) {
        let receiver = if next.to == Party::Source { hit.dealer(sim) } else { Some(hit.target) };
        let Some(receiver) = receiver.filter(|_| source_meets(sim, hit, &next.source_if)) else {
            return;
        };
        let bare = Spec::new(next.effect.value).with_level(self.spec(sim).level);
        let mut spec = sim.rt.scratch.specs.copy_of(&bare.with_source(sim.id(self.holder)));
        let (holder, held) = (sim.view().at(self.holder), self.spec(sim));
        spec.extra_mut().event = Some(hit.numbers);
        let data = spec.data.edit();
        (data.context.instigator, data.context.causer) = (holder.summoner(), holder.avatar());
        data.context.source_object = held.context().source_object;
        if next.copy_caller {
            data.caller.clone_from(&held.data.caller);
        }
        sim.queue_upkeep(receiver, Upkeep::Apply(spec));
    }
}

fn source_meets(sim: &Sim<'_>, hit: &Passage<'_>, condition: &crate::Condition) -> bool {
    match hit.spec {
        Some(spec) => condition.allows(&spec.source_tags(sim.content)),
        None => condition.allows(&TagSet::new()),
    }
}

/// A reaction's formulas see the hit's two parties, and the level and values of their own effect.
struct HitInputs<'a> {
    view: View<'a>,
    hit: &'a Passage<'a>,
    held: &'a Spec,
}

impl Inputs for HitInputs<'_> {
    fn read(&self, read: &Read) -> f64 {
        let actors = &self.view.rt.actors;
        let party = match read.party {
            Party::Target => Some(&actors[self.hit.target].state),
            Party::Source => self.hit.spec.and_then(|spec| actors.state_of(spec.source?)),
        };
        party.map_or(0.0, |party| party.probe(self.view.content, &read.probe))
    }

    fn variable(&self, variable: Variable) -> f64 {
        match variable {
            Variable::Level => self.held.level,
            Variable::Stacks => f64::from(self.held.stacks),
            _ => self.hit.numbers.variable(variable),
        }
    }

    fn caller(&self, tag: Tag) -> Option<f64> {
        self.held.caller(tag)
    }
}
