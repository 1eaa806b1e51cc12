//! Measuring one run.

use std::collections::BTreeMap;

use prowess_core::trace::{ChangeOrigin, TracedChange};
use prowess_core::*;

use super::figure::Sample;
use super::{Figure, Metric, Subject};
use crate::Stage;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SubjectId {
    Total,
    Ability(AbilityId),
    Effect(EffectId),
    Attribute(AttributeId),
}

/// Actors are known by their positions in the cast.
pub(super) struct Meter<'a> {
    stage: &'a Stage,
    shields: Vec<AttributeId>,
    regenerating: Vec<AttributeId>,
    totals: BTreeMap<(usize, Metric, SubjectId), f64>,
    /// The effects that are active, and since when.
    active: BTreeMap<(usize, EffectId), Time>,
    fell_at: Vec<Option<Time>>,
    /// The rates of regeneration that the next tick wastes, if these attributes stay full.
    idle: Vec<(usize, AttributeId, f64)>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(stage: &'a Stage) -> Self {
        let (totals, active, idle) = Default::default();
        let (content, health) = (stage.scenario.content(), stage.scenario.script.health);
        let shields = health.into_iter().flat_map(|it| internal::shields_of(content, it)).collect();
        let fell_at = vec![None; stage.cast().len()];
        let regenerating = internal::regenerating(content).collect();
        let mut meter = Self { stage, shields, regenerating, totals, active, fell_at, idle };
        // An ability that a list never gets to is worth a line.
        for (at, actor) in stage.scenario.script.actors.iter().enumerate() {
            for line in &actor.priorities {
                meter.add(at, Metric::Casts, SubjectId::Ability(line.ability), 0.0);
            }
        }
        meter
    }

    fn add(&mut self, actor: usize, metric: Metric, subject: SubjectId, amount: f64) {
        *self.totals.entry((actor, metric, subject)).or_default() += amount;
    }

    fn position(&self, id: ActorId) -> Option<usize> {
        self.stage.cast().iter().position(|member| member.id == id)
    }

    /// Call it after each tick, with the stage as that left it and its events.
    pub(super) fn observe(&mut self, stage: &Stage, world: View<'_>, events: &Events) {
        let changes = events.trace().changes();
        changes.iter().for_each(|change| self.count_change(world, change));
        events.iter().for_each(|event| self.count_event(world, event));
        while let Some((at, attribute, rate)) = self.idle.pop() {
            let regenerated = (self.stage.cast()[at].id, attribute, ChangeOrigin::Regeneration);
            if changes.iter().all(|it| (it.actor, it.attribute, it.origin) != regenerated) {
                let amount = rate * world.tick_length().seconds();
                self.add(at, Metric::Wasted, SubjectId::Attribute(attribute), amount);
            }
        }
        for (at, member) in self.stage.cast().iter().enumerate() {
            match world.actor(member.id) {
                Ok(actor) if stage.is_standing(world, member.id) => {
                    for &attribute in &self.regenerating {
                        if let Some(rate) = internal::idle_regeneration(actor, attribute) {
                            self.idle.push((at, attribute, rate));
                        }
                    }
                }
                _ => _ = self.fell_at[at].get_or_insert(world.now()),
            }
        }
    }

    /// Whether there are actors, and none has fallen so far.
    pub(super) fn are_all_standing(&self) -> bool {
        !self.fell_at.is_empty() && self.fell_at.iter().all(Option::is_none)
    }

    fn count_change(&mut self, world: View<'_>, change: &TracedChange) {
        let TracedChange { actor, attribute, origin, moved, excess, .. } = *change;
        let holder = self.position(actor).filter(|_| !world.content().is_meta(attribute));
        let of_attribute = SubjectId::Attribute(attribute);
        if let Some(holder) = holder {
            let is_cost = origin == ChangeOrigin::Direct && moved < 0.0;
            if is_cost {
                self.add(holder, Metric::Spent, of_attribute, -moved);
            }
            if is_cost || excess > 0.0 {
                self.add(holder, Metric::Wasted, of_attribute, excess);
            }
        }
        let ChangeOrigin::Effect { effect, instigator, ability, .. } = origin else { return };
        let Some(health) = self.stage.scenario.script.health else { return };
        let metric = if moved > 0.0 && attribute == health {
            Metric::Hps
        } else if moved < 0.0 && (attribute == health || self.shields.contains(&attribute)) {
            holder.into_iter().for_each(|it| self.add(it, Metric::Dtps, SubjectId::Total, -moved));
            if instigator == Some(world.actor(actor).map_or(actor, ActorRef::credited)) {
                return;
            }
            Metric::Dps
        } else {
            return;
        };
        if let Some(source) = instigator.and_then(|id| self.position(id)) {
            let subjects = [SubjectId::Total, SubjectId::Effect(effect)];
            for subject in subjects.into_iter().chain(ability.map(SubjectId::Ability)) {
                self.add(source, metric, subject, moved.abs());
            }
        }
    }

    fn count_event(&mut self, world: View<'_>, event: Event) {
        match event.kind {
            EventKind::AbilityActivated { ability, .. }
                if let Some(at) = self.position(event.actor) =>
            {
                self.add(at, Metric::Casts, SubjectId::Ability(ability), 1.0);
            }
            EventKind::EffectApplied { effect, handle: Some(_), .. }
            | EventKind::EffectInhibited { effect, .. }
            | EventKind::EffectRemoved { effect, .. }
                if let Some(at) = self.position(event.actor) =>
            {
                // Several may overlap, so the actor is asked whether any is left.
                let mut held = world.actor(event.actor).into_iter().flat_map(ActorRef::effects);
                if held.any(|held| held.id() == effect && !held.is_inhibited()) {
                    self.active.entry((at, effect)).or_insert(event.time);
                } else {
                    self.end_uptime(at, effect, event.time);
                }
            }
            _ => {}
        }
    }

    fn end_uptime(&mut self, actor: usize, effect: EffectId, time: Time) {
        if let Some(since) = self.active.remove(&(actor, effect)) {
            self.add(actor, Metric::Uptime, SubjectId::Effect(effect), (time - since).seconds());
        }
    }

    pub(super) fn finish(mut self, world: View<'_>, winners: &[usize]) -> Sample {
        while let Some((&(actor, effect), _)) = self.active.first_key_value() {
            self.end_uptime(actor, effect, world.now());
        }
        let per_cast = self.totals.iter().filter_map(|(&(at, metric, subject), &casts)| {
            (metric == Metric::Casts && casts > 0.0).then_some(())?;
            let damage = self.totals.get(&(at, Metric::Dps, subject))?;
            Some(((at, Metric::DamagePerCast, subject), damage / casts))
        });
        self.totals.extend(Vec::from_iter(per_cast));
        let (script, content) = (&self.stage.scenario.script, world.content());
        let figure = |at: usize, metric| Figure::new(metric).of(&script.actors[at].name);
        // A fight that ends at once still took its tick.
        let seconds = world.now().max(world.tick_rate().time_of(1)).seconds();
        let named = |(&(at, metric, subject), &total): (&(usize, Metric, SubjectId), &f64)| {
            // The effects behind cooldowns have no names, and are left out.
            let subject = match subject {
                SubjectId::Total => None,
                SubjectId::Ability(id) => Some(Subject::Ability(content.name(id)?.into())),
                SubjectId::Effect(id) => Some(Subject::Effect(content.name(id)?.into())),
                SubjectId::Attribute(id) => Some(Subject::Attribute(content.name(id)?.into())),
            };
            let is_whole = matches!(metric, Metric::Casts | Metric::DamagePerCast);
            let value = if is_whole { total } else { total / seconds };
            Some((Figure { subject, ..figure(at, metric) }, value.min(f64::MAX)))
        };
        let mut sample = Sample::from_iter(self.totals.iter().filter_map(named));
        sample.insert(Figure::new(Metric::Length), world.now().seconds());
        for (at, fell_at) in self.fell_at.iter().enumerate() {
            if self.stage.has_opponents() || script.actors[at].wins_if.is_some() {
                sample.insert(figure(at, Metric::WinRate), winners.contains(&at).into());
                sample.insert(Figure::new(Metric::DrawRate), winners.is_empty().into());
            }
            sample.insert(figure(at, Metric::DeathRate), fell_at.is_some().into());
            sample.extend(fell_at.map(|time| (figure(at, Metric::TimeToKill), time.seconds())));
        }
        sample
    }
}
