//! Taking one hit through the reactions of both parties.

use super::def::ReactionAction;
use super::{OnHit, ReactionDef, ReactionKind, handlers, pool};
use crate::Error;
use crate::abilities::handlers::{Found, On};
use crate::attributes::{Interception, PendingHit, dealers};
use crate::effects::Spec;
use crate::effects::apply::source_as_receiver;
use crate::effects::def::FollowUp;
use crate::events::Fault;
use crate::formula::{Expr, Inputs, Party, Site, Test};
use crate::ids::Serial;
use crate::sim::{Link, Sim, Slot, Upkeep};

/// One reaction's place in one hit.
#[derive(Clone, Copy)]
pub(crate) struct QueuedReaction {
    order: f64,
    /// The kind of action, the holder's place among the parties, the effect's age, and the place in its list.
    tie: (ReactionKind, usize, Serial, usize),
    holder: Slot,
    link: Link,
    has_acted: bool,
}

/// A reaction of an effect that is still active.
#[derive(Clone, Copy)]
struct Reacting<'c> {
    def: &'c ReactionDef,
    holder: Slot,
    at: usize,
}

/// Lets vetoes, factors and pools change the hit. Pass the result to [`answer`].
pub(crate) fn intercept(sim: &mut Sim<'_>, hit: &mut PendingHit<'_>) -> Vec<QueuedReaction> {
    let mut queue = sim.rt.scratch.reactions.empty();
    if skips_reactions(sim, hit) {
        return queue;
    }
    let [source, credited] = dealers(sim, hit.target, hit.spec);
    for (place, holder) in [source, credited, Some(hit.target)].into_iter().enumerate() {
        if let Some(holder) = holder.filter(|&holder| sim.rt.actors[holder].hints.reactions) {
            gather(sim, hit, holder, place, &mut queue);
        }
    }
    queue.sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(a.tie.cmp(&b.tie)));
    for at in 0..queue.len() {
        let (queued, before) = (queue[at], hit.numbers.magnitude);
        let acted = match queued.tie {
            _ if before <= 0.0 => None,
            (ReactionKind::Watch, ..) => None,
            (ReactionKind::Handler, _, effect, index) => {
                let earlier = queue[..at].iter().filter(|it| it.has_acted).map(|it| it.link);
                handlers::ask(
                    sim,
                    hit,
                    (queued.holder, Found { order: queued.order, effect, index }),
                    earlier,
                )
            }
            _ => queued.find(sim).and_then(|it| it.act(sim, hit).map(|()| it.spec(sim).effect)),
        };
        queue[at].has_acted = acted.is_some();
        if let Some(effect) = acted.filter(|_| sim.rt.hit_log.is_some()) {
            let (holder, after) = (sim.id(queued.holder), hit.numbers.magnitude);
            hit.interceptions.push(Interception { holder, effect, before, after });
        }
    }
    queue
}

/// Once the hit has landed, queues the effects that its reactions follow it with.
pub(crate) fn answer(sim: &mut Sim<'_>, hit: &mut PendingHit<'_>, queue: Vec<QueuedReaction>) {
    for queued in &queue {
        let Some(reacting) = queued.find(sim) else { continue };
        let is_watching = matches!(reacting.def.action, ReactionAction::Watch) && !hit.is_vetoed;
        if queued.has_acted || is_watching && reacting.act(sim, hit).is_some() {
            reacting.def.then.iter().for_each(|next| reacting.follow(sim, hit, next));
        }
    }
    sim.rt.scratch.reactions.give_back(queue);
    let has_handlers =
        sim.content.uses.handler(On::HitTaken) || sim.content.uses.handler(On::HitDealt);
    if has_handlers && !hit.is_vetoed && !skips_reactions(sim, hit) {
        handlers::tell(sim, hit);
    }
}

fn skips_reactions(sim: &Sim<'_>, hit: &PendingHit<'_>) -> bool {
    hit.spec.is_some_and(|spec| sim.content.effects[spec.effect].skips_reactions)
}

fn gather(
    sim: &Sim<'_>,
    hit: &PendingHit<'_>,
    holder: Slot,
    place: usize,
    queue: &mut Vec<QueuedReaction>,
) {
    let on = if holder == hit.target { OnHit::Taken } else { OnHit::Dealt };
    // Ignoring what it caused itself keeps two holders from trading one reaction for ever.
    let is_cause = |next: &FollowUp| hit.spec.is_some_and(|by| by.effect == next.effect.value);
    let mut add = |order, kind, serial, index| {
        let (tie, link) =
            ((kind, place, serial, index), Link::Passed(sim.id(holder), serial, kind, index));
        queue.extend((!sim.descends_from(link)).then_some(QueuedReaction {
            order,
            tie,
            holder,
            link,
            has_acted: false,
        }));
    };
    if sim.rt.actors[holder].hints.handlers {
        let on = if on == OnHit::Taken { On::BeforeHitTaken } else { On::BeforeHitDealt };
        for found in
            crate::abilities::handlers::find(sim, holder, &handlers::handler_event(sim, on, hit))
        {
            add(found.order, ReactionKind::Handler, found.effect, found.index);
        }
    }
    for held in sim.state(holder).effects.active() {
        for (index, def) in sim.content.effects[held.spec.effect].reactions.iter().enumerate() {
            if (def.attribute.value, def.on) == (hit.attribute, on)
                && !def.then.iter().any(is_cause)
            {
                add(def.order, def.action.kind(), held.serial, index);
            }
        }
    }
}

impl QueuedReaction {
    fn find<'c>(&self, sim: &Sim<'c>) -> Option<Reacting<'c>> {
        let (effects, (kind, _, serial, index)) = (&sim.state(self.holder).effects, self.tie);
        let at = effects.position(serial).filter(|_| kind != ReactionKind::Handler)?;
        let def = sim.content.effects[effects.list[at].spec.effect].reactions.get(index)?;
        Some(Reacting { def, holder: self.holder, at })
    }
}

impl Reacting<'_> {
    fn spec<'a>(self, sim: &'a Sim<'_>) -> &'a Spec {
        &sim.state(self.holder).effects.list[self.at].spec
    }

    fn inputs<'a>(self, sim: &'a Sim<'_>, hit: &'a PendingHit<'_>) -> Inputs<'a> {
        Inputs::new(sim.view().at(self.holder), Site::Reaction { held: self.spec(sim), hit })
    }

    fn value(self, sim: &mut Sim<'_>, hit: &PendingHit<'_>, formula: &Expr) -> Option<f64> {
        let value = formula.value(&self.inputs(sim, hit));
        value.map_or_else(|error| self.report(sim, error), Some)
    }

    fn report<T>(self, sim: &mut Sim<'_>, error: Error) -> Option<T> {
        sim.formula_failed(self.holder, Fault::EffectNotFinite(self.spec(sim).effect), error);
        None
    }

    /// The actor that is credited with a summon's hit counts as an attacker with its own tags too.
    fn source_meets(self, sim: &mut Sim<'_>, hit: &PendingHit<'_>, test: &Test) -> Option<bool> {
        if test.is_empty() {
            return Some(true);
        }
        let (holder, inputs) = (sim.state(self.holder), &self.inputs(sim, hit));
        let meets = match hit.spec {
            None => test.allows(&hit.tags, inputs),
            Some(spec) if self.holder == hit.target || spec.source == Some(holder.id) => {
                test.allows(&(spec.source_tags(sim.content), &hit.tags), inputs)
            }
            Some(spec) => {
                test.allows(&(&holder.tags, (spec.source_tags(sim.content), &hit.tags)), inputs)
            }
        };
        meets.map_or_else(|error| self.report(sim, error), Some)
    }

    fn target_meets(self, sim: &mut Sim<'_>, hit: &PendingHit<'_>) -> Option<bool> {
        let meets = self.def.target_if.allows(&sim.state(hit.target).tags, &self.inputs(sim, hit));
        meets.map_or_else(|error| self.report(sim, error), Some)
    }

    fn admits(self, sim: &mut Sim<'_>, hit: &PendingHit<'_>) -> Option<bool> {
        let def = self.def;
        let is_spent = def.draws_on_pool() && self.spec(sim).pool() == Some(0.0);
        if is_spent
            || !self.source_meets(sim, hit, &def.source_if)?
            || !self.target_meets(sim, hit)?
            || def.only_if.as_ref().map_or(Some(1.0), |test| self.value(sim, hit, test))? == 0.0
        {
            return Some(false);
        }
        let chance = def.chance.as_ref().map_or(Some(1.0), |own| self.value(sim, hit, own))?;
        // The victim's streams, since an attacker's client cannot foresee what it does to others.
        Some(chance >= 1.0 || chance > 0.0 && sim.draw(hit.target) < chance)
    }

    /// `None` if the reaction does not apply to the hit, or finds nothing to do.
    fn act(self, sim: &mut Sim<'_>, hit: &mut PendingHit<'_>) -> Option<()> {
        self.admits(sim, hit)?.then_some(())?;
        let (left, in_pool) = (hit.numbers.magnitude, self.spec(sim).pool());
        let spend = self.def.spend.as_ref().map(|own| self.value(sim, hit, own).ok_or(()));
        let spend = spend.transpose().ok()?;
        let mut absorbed = 0.0;
        match &self.def.action {
            ReactionAction::Veto(test) => {
                self.value(sim, hit, test).filter(|&test| test != 0.0)?;
                (hit.is_vetoed, hit.numbers.magnitude) = (true, 0.0);
            }
            ReactionAction::Scale(factor) => {
                let scaled = left * self.value(sim, hit, factor)?.max(0.0) + 0.0;
                if !(scaled + hit.numbers.amounts.absorbed).is_finite() {
                    return self.report(sim, Error::NotFinite);
                }
                hit.numbers.magnitude = scaled;
            }
            ReactionAction::Absorb(most) => {
                // With `spend` the pool counts uses, so it does not limit the amount.
                let room = in_pool.filter(|_| spend.is_none()).unwrap_or(f64::INFINITY);
                absorbed =
                    self.value(sim, hit, most).filter(|&most| most > 0.0)?.min(left).min(room);
                hit.numbers.magnitude -= absorbed;
                hit.numbers.amounts.absorbed += absorbed;
            }
            ReactionAction::Watch => {}
        }
        if let Some(in_pool) = in_pool.filter(|_| self.def.draws_on_pool()) {
            pool::set(sim, self.holder, self.at, in_pool - spend.unwrap_or(absorbed).max(0.0));
        }
        Some(())
    }

    /// The follow-up comes from the holder, at the level of the effect that reacted.
    fn follow(self, sim: &mut Sim<'_>, hit: &PendingHit<'_>, next: &FollowUp) {
        let receiver = match (next.to, self.def.on) {
            (Party::Target, _) => Some(hit.target),
            (Party::Source, OnHit::Dealt) => Some(self.holder),
            (Party::Source, OnHit::Taken) => hit.spec.and_then(|by| {
                let attacker =
                    source_as_receiver(sim, by.source?, by.instigator(), next.effect.value);
                attacker.filter(|&attacker| attacker != hit.target)
            }),
        };
        let Some(receiver) =
            receiver.filter(|_| self.source_meets(sim, hit, &next.source_if) == Some(true))
        else {
            return;
        };
        let bare = Spec::new(next.effect.value).with_level(self.spec(sim).level);
        let mut spec = sim.rt.scratch.specs.copy_of(&bare.with_source(sim.id(self.holder)));
        let (holder, held) = (sim.view().at(self.holder), self.spec(sim));
        spec.extra_mut().event = Some(hit.numbers);
        spec.inherit(holder, held);
        let data = spec.data.edit();
        (data.context.instigator, data.context.causer) =
            (holder.view.credited_for(holder.state()), holder.avatar());
        data.context.source_object = held.context().source_object;
        if next.copy_caller {
            data.extra.edit().caller.clone_from(&held.data.extra.caller);
        }
        sim.queue_upkeep(receiver, Upkeep::Apply(spec));
    }
}
