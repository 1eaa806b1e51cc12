//! The parameters of the cues that effects send.

use super::def::CueDef;
use super::{EffectDef, Spec};

use crate::cues::{CueNumbers, CueSource};
use crate::events::{ContextRef, Contexts};
use crate::ids::AttributeId;

impl CueDef {
    /// Where `level` lies in its range of levels.
    #[inline]
    pub(super) fn normalized(&self, level: f64) -> f64 {
        // The difference of two halves cannot overflow.
        let [low, high, level] = [self.min_level, self.max_level, level].map(|it| it / 2.0);
        if high > low { ((level - low) / (high - low)).clamp(0.0, 1.0) } else { 1.0 }
    }
}

pub(super) struct EffectCue<'a> {
    effect: &'a EffectDef,
    def: &'a CueDef,
    spec: &'a Spec,
    magnitude: f64,
}

impl<'a> EffectCue<'a> {
    #[inline]
    pub(super) fn new(effect: &'a EffectDef, def: &'a CueDef, spec: &'a Spec) -> Self {
        Self { effect, def, spec, magnitude: spec.level }
    }

    /// With the change of the first of its attributes that `moved` has, if it names any.
    #[inline]
    pub(super) fn after(mut self, moved: &[(AttributeId, f64)]) -> Self {
        if !self.def.magnitude.is_empty() {
            let find = |id: &AttributeId| moved.iter().find(|(own, _)| own == id);
            self.magnitude = self.def.magnitude.iter().find_map(find).map_or(0.0, |&(_, by)| by);
        }
        self
    }
}

impl CueSource for EffectCue<'_> {
    #[inline(always)]
    fn numbers(&self) -> CueNumbers {
        let Self { def, spec: &Spec { effect, level, .. }, magnitude, .. } = *self;
        let (instigator, normalized) = (self.spec.instigator(), def.normalized(level));
        CueNumbers { instigator, magnitude, normalized, effect: Some(effect), level }
    }

    #[inline(always)]
    fn store(&self, contexts: &mut Contexts) -> ContextRef {
        let Some(data) = self.spec.data.written() else {
            return contexts.store(None, |tags| tags.add(&self.effect.tags), |_| ());
        };
        let mut stored = contexts.store(
            Some(&data.context),
            #[inline(always)]
            |tags| self.spec.source_tag_lists(self.effect).iter().for_each(|own| tags.add(own)),
            |tags| tags.add(&data.target_tags),
        );
        let (location, normal) = data.context.hit.map(|hit| (hit.point, hit.normal)).unzip();
        contexts.place(&mut stored, location, normal);
        stored
    }
}
