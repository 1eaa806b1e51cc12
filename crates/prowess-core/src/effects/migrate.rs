//! Bringing loaded effects in line with the content.

use super::live::{self, modified};
use super::reactions::pool;
use super::review::{self, Activity};
use super::state::Countdown;
use super::timing::{self, Lengths};
use super::{ActiveEffect, ActiveEffects, Lifetime};
use crate::actors::ActorState;
use crate::attributes::Modifier;
use crate::cues::CueParams;
use crate::formula::{Expr, Party, Read};
use crate::ids::Serial;
use crate::sim::{Sim, Slot, Upkeep};
use crate::{Content, Tag, Time};

impl ActiveEffects {
    /// Whether the effect behind a loaded modifier still has one on that attribute in that place.
    pub(crate) fn still_hold(&self, content: &Content, modifier: &Modifier) -> bool {
        let owner = self
            .get(modifier.owner)
            .filter(|owner| owner.spec.effect == modifier.effect && !owner.is_inhibited);
        let held = owner.and_then(|it| modified(content, &it.spec).nth(modifier.index as usize));
        held == Some(modifier.attribute)
    }
}

/// Takes now the captures at `positions`. Those of a source that is gone read as 0.
pub(crate) fn capture(sim: &mut Sim<'_>, slot: Slot, serial: Serial, positions: &[usize]) {
    let Some(at) = sim.state(slot).effects.position(serial) else { return };
    let mut spec = sim.state(slot).effects.list[at].spec.clone();
    let def = &sim.content.effects[spec.effect];
    let source = spec.source.and_then(|source| sim.rt.actors.state_of(source));
    for (party, actor) in [(Party::Source, source), (Party::Target, Some(sim.state(slot)))] {
        let is_wanted = |read: &Read| {
            read.party == party && read.capture.is_some_and(|at| positions.contains(&at))
        };
        actor
            .into_iter()
            .for_each(|actor| spec.extra_mut().captures.take(sim.view(), def, actor, is_wanted));
    }
    sim.edit(slot).effects.list[at].spec = spec;
}

/// Fits timers to the definitions, and works the modifiers out again. The caller
/// recomputes attributes once they all are in place, since a passing dip in a bound clamps for good.
pub(crate) fn migrate_held(sim: &mut Sim<'_>, slot: Slot) {
    let is_adjusted = |held: &ActiveEffect| !held.spec.data.extra.adjustments.is_empty();
    if sim.content.uses.adjustments || sim.state(slot).effects.list.iter().any(is_adjusted) {
        sim.queue_upkeep(slot, Upkeep::Readjust);
    }
    for at in 0..sim.state(slot).effects.list.len() {
        retime(sim, slot, at);
        timing::refresh_period(sim, slot, at);
        let mut spec = sim.state(slot).effects.list[at].spec.clone();
        if spec.fill_variables(sim.view().at(slot)).is_ok() {
            sim.edit(slot).effects.list[at].spec = spec;
        }
        if sim.state(slot).effects.list[at].spec.pool().is_none() {
            pool::fill(sim, slot, at);
        }
        let state = sim.state(slot);
        let effect = &state.effects.list[at];
        let held = state.attributes.modifiers.iter().filter(|held| held.owner == effect.serial);
        // A cycle would go one more round each time that it was worked out.
        let is_frozen =
            effect.is_cut && held.count() == modified(sim.content, &effect.spec).count();
        // One that is about to be inhibited or removed must not take hold for a moment.
        let stays =
            review::activity(sim.view().at(slot), effect).is_ok_and(|it| it == Activity::Active);
        if stays && !effect.is_inhibited && !is_frozen {
            live::hold_modifiers(sim, slot, at);
        }
    }
}

fn retime(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let ActiveEffect { spec, expiry, period, timebase, .. } =
        &sim.state(slot).effects.list[at].clone();
    let (def, now) = (&sim.content.effects[spec.effect], sim.reading(slot, *timebase));
    if def.period.is_none() {
        sim.edit(slot).effects.list[at].period = Countdown::NEVER;
    }
    // A cooldown's length is its ability's to say. One that cannot be worked out ends at once.
    let restarted = def.cooldown_of.filter(|_| expiry.length == Time::NEVER).map(|ability| {
        let ability = sim.view().at(slot).ability(ability);
        let price = ability.and_then(|ability| ability.price(Default::default()).ok());
        Time::from_seconds(price.map_or(0.0, |price| price.cooldown)).max(Time::SHORTEST)
    });
    let Ok(lengths) = Lengths::of(sim, slot, spec, spec.stacks, restarted) else { return };
    let has_fixed_duration = matches!(def.duration, Lifetime::Timed(Expr::Number(_)));
    let has_fixed_period = def.period.as_ref().is_some_and(|own| own.value.constant().is_some());
    let expiry = expiry.fitted(now, lengths.duration, has_fixed_duration);
    let mut period = period.fitted(now, lengths.period, has_fixed_period);
    period.due = period.due.min(now + period.length);
    let effect = &mut sim.edit(slot).effects.list[at];
    (effect.expiry, effect.period) = (expiry, period);
}

impl Countdown {
    /// It keeps the time that it has left. Its length follows only a plain number, since the
    /// inputs of a formula have moved on since it was worked out.
    fn fitted(self, now: Time, length: Time, is_fixed: bool) -> Self {
        if (self.length == Time::NEVER) != (length == Time::NEVER) {
            Self::start(now, length)
        } else if is_fixed {
            Self { length, ..self }
        } else {
            self
        }
    }
}

/// The lasting cues that the actor's effects hold.
pub(crate) fn held_cues(content: &Content, state: &ActorState) -> Vec<(Tag, CueParams)> {
    let mut held = Vec::new();
    for ActiveEffect { spec, .. } in state.effects.active() {
        for cue in &content.effects[spec.effect].cues {
            let (effect, level, normalized) =
                (Some(spec.effect), spec.level, cue.normalized(spec.level));
            let mut params =
                CueParams { effect, level, magnitude: level, normalized, ..CueParams::default() };
            params.context.instigator = spec.instigator();
            held.push((cue.tag, params));
        }
    }
    held
}
