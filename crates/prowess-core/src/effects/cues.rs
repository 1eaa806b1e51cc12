//! The cues that effects send.

use super::def::CueDef;
use super::{EffectDef, Spec};
use crate::cues::{CueParams, send};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::tags::Tag;

type Send = fn(&mut Sim<'_>, Slot, Tag, &CueParams);

impl CueDef {
    /// Where `level` lies in its range of levels.
    pub(super) fn normalized(&self, level: f64) -> f64 {
        // The difference of two halves cannot overflow.
        let ([low, high], level) = (self.levels.map(|end| end / 2.0), level / 2.0);
        if high > low { ((level - low) / (high - low)).clamp(0.0, 1.0) } else { 1.0 }
    }
}

pub(super) fn executed(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &Spec,
    moved: &[(AttributeId, f64)],
) {
    let total = |&id: &AttributeId| {
        let bounded = |number: f64| number.clamp(f64::MIN, f64::MAX);
        let own = moved.iter().filter(|(other, _)| *other == id);
        own.map(|(_, by)| bounded(*by)).reduce(|a, b| bounded(a + b))
    };
    send_each(sim, slot, def, spec, send::execute, |cue| match cue.magnitude[..] {
        [] => spec.level,
        _ => cue.magnitude.iter().find_map(total).unwrap_or(0.0),
    });
}

pub(super) fn lasting(sim: &mut Sim<'_>, slot: Slot, def: &EffectDef, spec: &Spec, send: Send) {
    send_each(sim, slot, def, spec, send, |_| spec.level);
}

fn send_each(
    sim: &mut Sim<'_>,
    slot: Slot,
    def: &EffectDef,
    spec: &Spec,
    send: Send,
    magnitude: impl Fn(&CueDef) -> f64,
) {
    if def.cues.is_empty() {
        return;
    }
    let mut params = sim.rt.scratch.cues.blank();
    params.context.clone_from(spec.context());
    params.context.instigator = spec.instigator();
    params.place_at_hit();
    (params.effect, params.level) = (Some(spec.effect), spec.level);
    spec.copy_source_tags(sim.content, &mut params.source_tags);
    params.target_tags.clone_from(spec.target_tags());
    for cue in &def.cues {
        params.magnitude = magnitude(cue);
        params.normalized = cue.normalized(spec.level);
        send(sim, slot, cue.tag, &params);
    }
    sim.rt.scratch.cues.give_back(params);
}
