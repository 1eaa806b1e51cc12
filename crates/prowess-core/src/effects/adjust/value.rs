use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::effects::{EffectDef, Spec};
use crate::formula::Name;
use crate::save::format;

/// What all the adjustments of one number come to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Adjustment {
    pub(crate) scale: f64,
    pub(crate) offset: f64,
}

impl Adjustment {
    pub(crate) fn scaling(scale: f64) -> Self {
        Self { scale, offset: 0.0 }
    }

    pub(crate) fn apply(self, value: f64) -> f64 {
        value * self.scale + self.offset
    }
}

/// By the name of what is adjusted.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Adjustments(SmallVec<[(Name, Adjustment); 1]>);

impl Adjustments {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Name, Adjustment)> {
        self.0.iter().copied()
    }

    pub(crate) fn get(&self, name: Name) -> Option<Adjustment> {
        self.iter().find(|(own, _)| *own == name).map(|(_, it)| it)
    }

    pub(crate) fn apply(&self, name: Name, value: f64) -> f64 {
        self.get(name).map_or(value, |it| it.apply(value))
    }

    /// Adds adjustments that act on the result of those that it has.
    pub(crate) fn then(&mut self, next: impl IntoIterator<Item = (Name, Adjustment)>) {
        let bounded = |number: f64| number.clamp(f64::MIN, f64::MAX) + 0.0;
        for (name, next) in next {
            match self.0.iter_mut().find(|(own, _)| *own == name) {
                Some((_, own)) => {
                    (own.scale, own.offset) =
                        (bounded(own.scale * next.scale), bounded(next.apply(own.offset)));
                }
                None => self.0.push((name, next)),
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn save(&self) -> format::Adjustments {
        self.iter().map(|(name, Adjustment { scale, offset })| (name.0, scale, offset)).collect()
    }

    pub(crate) fn load(saved: &format::Adjustments) -> Self {
        Self(
            saved
                .iter()
                .map(|&(name, scale, offset)| (Name(name), Adjustment { scale, offset }))
                .collect(),
        )
    }
}

impl Name {
    /// Among a spec's adjustments, what gives its level before they changed that.
    const BASE_LEVEL: Self = Self::of("#level");
    /// Among a spec's adjustments, the part of its `magnitude` that is from handlers.
    pub(super) const SCALED: Self = Self::of("#scaled");
}

impl Spec {
    /// The level that it was given, before adjustments.
    pub(crate) fn base_level(&self) -> f64 {
        self.adjusted(Name::BASE_LEVEL, self.level)
    }

    /// For applying a running effect anew, which adjusts it again. What steps have added stays.
    pub(crate) fn unadjust_level(&mut self) {
        let base = self.base_level();
        self.level = base + (self.level - self.adjusted(Name::LEVEL, base));
    }

    /// Notes `level` as its base level, and gives that adjusted.
    pub(super) fn rebase(&mut self, level: f64) -> f64 {
        let Some(adjustment) = self.data.extra.adjustments.get(Name::LEVEL) else { return level };
        let base = (Name::BASE_LEVEL, Adjustment { scale: 0.0, offset: level });
        self.extra_mut().adjustments.then([base]);
        adjustment.apply(level)
    }

    /// Multiplies its `magnitude`, for a handler.
    pub(crate) fn scale_magnitude(&mut self, factor: f64) {
        if factor != 1.0 {
            let both = [Name::MAGNITUDE, Name::SCALED].map(|it| (it, Adjustment::scaling(factor)));
            self.extra_mut().adjustments.then(both);
        }
    }

    #[inline]
    pub(crate) fn adjusted(&self, name: Name, value: f64) -> f64 {
        self.extra().map_or(value, |extra| extra.adjustments.apply(name, value))
    }

    /// The same for one of the effect's keys, unless a parameter of that name is adjusted instead.
    #[inline]
    pub(crate) fn adjusted_key(&self, def: &EffectDef, name: Name, value: f64) -> f64 {
        match self.extra().filter(|extra| !extra.adjustments.is_empty()) {
            Some(extra) if !def.params.reads(name) => extra.adjustments.apply(name, value),
            _ => value,
        }
    }

    /// A limit of stacks, which stays at least 1.
    pub(crate) fn adjusted_limit(&self, limit: u32) -> u32 {
        (self.adjusted(Name::LIMIT, limit.into()) as u32).max(1)
    }
}
