//! Handing a meta attribute's value on: reactions, hooks, outlets and events.

use super::def::Meta;
use super::execute::run_after_hooks;
use super::update::{announce, recompute_stale, store};
use super::{Change, HitRecord, Interception, Op, execute};
use crate::effects::Spec;
use crate::events::{Amounts, EventKind, EventNumbers};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};

/// One amount on its way through a meta attribute.
pub(crate) struct Passage<'a> {
    pub(crate) target: Slot,
    pub(crate) attribute: AttributeId,
    pub(crate) spec: Option<&'a Spec>,
    /// Its `magnitude` is what is left of the amount.
    pub(crate) numbers: EventNumbers,
    pub(crate) is_vetoed: bool,
    /// Filled only in a preview.
    pub(crate) interceptions: Vec<Interception>,
}

impl Passage<'_> {
    /// The source and then whoever gets the credit, if that is another. Neither counts if it is the
    /// target itself, is gone, or is only a replica.
    pub(crate) fn dealers(&self, sim: &Sim<'_>) -> [Option<Slot>; 2] {
        let source = self.spec.and_then(Spec::source);
        let credited = self.spec.and_then(Spec::instigator).filter(|&id| Some(id) != source);
        [source, credited].map(|id| sim.simulated(id?).filter(|&dealer| dealer != self.target))
    }
}

/// What the attribute holds to hand on. It is the current value, so lasting modifiers scale it.
fn carried(sim: &Sim<'_>, slot: Slot, attribute: AttributeId) -> f64 {
    let held = sim.state(slot).attributes.get(attribute).filter(|held| held.base > 0.0);
    held.map_or(0.0, |held| held.current.max(0.0))
}

/// Returns the share of the change that reactions let through, or `None` if one vetoed it.
pub(super) fn pass_on(
    sim: &mut Sim<'_>,
    slot: Slot,
    meta: &Meta,
    change: &Change<'_>,
) -> Option<f64> {
    let Change { attribute, spec, .. } = *change;
    let requested = carried(sim, slot, attribute);
    let amounts = Amounts { requested, ..Amounts::default() };
    let numbers = EventNumbers { magnitude: requested, amounts };
    let mut passage = Passage {
        target: slot,
        attribute,
        spec,
        numbers,
        is_vetoed: false,
        interceptions: Vec::new(),
    };
    let turns = (meta.has_reactions && requested > 0.0).then(|| sim.intercept(&mut passage));
    let share = if passage.numbers.magnitude == requested { 1.0 } else { rescale(sim, &passage) };
    if !passage.is_vetoed {
        run_after_hooks(sim, slot, change);
    }
    let was_stopped = requested > 0.0 && passage.numbers.magnitude == 0.0;
    passage.numbers.magnitude = carried(sim, slot, attribute);
    if let Ok(at) = sim.state(slot).attributes.position(attribute) {
        store(sim, slot, at, 0.0, spec);
        recompute_stale(sim);
    }
    if passage.numbers.magnitude > 0.0 || was_stopped {
        land(sim, meta, &mut passage);
        if let Some(log) = &mut sim.rt.hit_log {
            log.push(HitRecord {
                target: sim.rt.actors[slot].state.id,
                source: spec.and_then(Spec::source),
                effect: spec.map(Spec::effect),
                attribute,
                interceptions: std::mem::take(&mut passage.interceptions),
                is_vetoed: passage.is_vetoed,
                amounts: passage.numbers.amounts,
            });
        }
    }
    if let Some(turns) = turns {
        sim.answer(&mut passage, turns);
    }
    (!passage.is_vetoed).then_some(share)
}

/// Makes the attribute hold what reactions have left, for hooks to see, and returns that share.
fn rescale(sim: &mut Sim<'_>, passage: &Passage<'_>) -> f64 {
    let (attribute, new) = (passage.attribute, passage.numbers.magnitude);
    let old = passage.numbers.amounts.requested;
    let Some(held) = sim.edit(passage.target).attributes.get_mut(attribute) else { return 1.0 };
    // Exact when the attribute has no modifiers, as it mostly has not.
    let base = (held.base / old * new).min(f64::MAX);
    let share = base / held.base;
    (held.base, held.current) = (base, new);
    sim.emit(passage.target, EventKind::AttributeChanged { attribute, old, new });
    share
}

fn land(sim: &mut Sim<'_>, meta: &Meta, passage: &mut Passage<'_>) {
    let (slot, spec, amount) = (passage.target, passage.spec, passage.numbers.magnitude);
    // It goes out before the outlets' own events, such as a death, and is completed after them.
    let taken = meta.event.map(|tag| announce(sim, slot, slot, tag, amount, spec));
    let moved = [(&meta.drains, -1.0), (&meta.fills, 1.0)].map(|(outlets, sign)| {
        let (mut left, mut moved) = (amount, 0.0);
        for (at, outlet) in outlets.iter().enumerate() {
            let (attribute, is_last) = (outlet.value, at + 1 == outlets.len());
            let share = if is_last { left } else { room(sim, slot, attribute, sign).min(left) };
            if share > 0.0 {
                left -= share;
                let change = Change { attribute, op: Op::Add, value: sign * share, spec };
                moved += sign * execute(sim, slot, change).unwrap_or_default();
            }
        }
        moved
    });
    let applied = if meta.outlets().next().is_some() { moved[0].max(moved[1]) } else { amount };
    passage.numbers.amounts.applied = applied.clamp(0.0, f64::MAX) + 0.0;
    let dealt = meta.dealt_event.map_or([None; 2], |tag| {
        passage.dealers(sim).map(|dealer| Some(announce(sim, dealer?, slot, tag, amount, spec)))
    });
    for detail in taken.into_iter().chain(dealt.into_iter().flatten()) {
        let Some(event) = sim.rt.events.gameplay_event_mut(detail) else { continue };
        event.amounts = Some(passage.numbers.amounts);
        if Some(detail) != taken {
            event.targets.extend(event.target.map(crate::Target::Actor));
        }
    }
}

/// How far a change can move it in the direction of `sign`. With no `min`, it drains to zero.
fn room(sim: &Sim<'_>, slot: Slot, attribute: AttributeId, sign: f64) -> f64 {
    let (state, def) = (sim.state(slot), &sim.content.attributes[attribute]);
    let Some(&held) = state.attributes.get(attribute) else { return 0.0 };
    let range = state.range(sim.content, attribute);
    let (min, max) = (range.min.unwrap_or(0.0), range.max.unwrap_or(f64::INFINITY));
    match (state.attributes.slope(attribute, def).filter(|_| def.is_resource()), sign < 0.0) {
        (Some(_), true) => held.current - min,
        (Some(slope), false) => {
            ((max - held.current) / slope).min(max - held.base) * slope.max(1.0)
        }
        (None, true) => held.base - min,
        (None, false) => max - held.base,
    }
}
