use serde::{Deserialize, Serialize};

use super::Spec;
use crate::clocks::Timebase;
use crate::ids::{Cause, Serial};
use crate::sim::{Due, Order};
use crate::store::{Recycled, blank};
use crate::{Content, Tag, Time};

/// A countdown that can be started again at the same length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Countdown {
    pub(crate) due: Time,
    pub(crate) length: Time,
}

impl Countdown {
    pub(crate) const NEVER: Self = Self { due: Time::NEVER, length: Time::NEVER };

    pub(super) fn start(now: Time, length: Time) -> Self {
        Self { due: now + length, length }
    }

    /// The next round, after skipping those that fit in `lag`. The rest keep their times.
    #[inline]
    pub(super) fn again(self, lag: Time) -> Self {
        let rounds = if lag < self.length { 0 } else { lag.units() / self.length.units().max(1) };
        Self::start(self.due + Time::from_units(rounds * self.length.units()), self.length)
    }

    /// With another length, of which the same share is left.
    pub(crate) fn stretched(self, now: Time, length: Time) -> Self {
        let Some(left) = self.remaining(now).filter(|_| length != Time::NEVER) else {
            return Self::start(now, length);
        };
        let [left, old, new] = [left, self.length, length].map(|time| i128::from(time.units()));
        let left = i64::try_from((left * new + old / 2) / old).unwrap_or(i64::MAX);
        Self { due: now + Time::from_units(left), length }
    }

    pub(crate) fn remaining(self, now: Time) -> Option<Time> {
        (self.due != Time::NEVER).then(|| (self.due - now).max(Time::ZERO))
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct ActiveEffect {
    pub(crate) serial: Serial,
    /// Its source is always set, and its stacks are the current count.
    pub(crate) spec: Spec,
    pub(crate) expiry: Countdown,
    pub(crate) period: Countdown,
    pub(crate) timebase: Timebase,
    /// It counts up with each tick and expiry, so that each has a cause of its own.
    pub(crate) cause: u32,
    pub(crate) is_inhibited: bool,
    /// Its modifiers closed a cycle, so they no longer follow their inputs.
    pub(crate) is_cut: bool,
}

blank!(
    ActiveEffect = ActiveEffect {
        serial: Serial::default(),
        spec: Spec::blank().clone(),
        expiry: Countdown::NEVER,
        period: Countdown::NEVER,
        timebase: Timebase::Own,
        cause: 0,
        is_inhibited: true,
        is_cut: false,
    }
);

impl crate::actors::ActorState {
    #[inline]
    pub(crate) fn effect_handle(&self, at: usize) -> crate::EffectHandle {
        crate::EffectHandle { actor: self.id, serial: self.effects.list[at].serial }
    }
}

impl ActiveEffect {
    /// Makes a spare a new effect, which is not yet active and has no timers.
    #[inline]
    pub(super) fn begin(&mut self, serial: Serial, spec: &Spec, timebase: Timebase, cause: Cause) {
        let mut own = std::mem::replace(&mut self.spec, Spec::new(spec.effect));
        own.clone_from(spec);
        let (expiry, period) = (Countdown::NEVER, Countdown::NEVER);
        let (cause, is_inhibited, is_cut) = (cause.to_bits() as u32, true, false);
        *self = Self { serial, spec: own, expiry, period, timebase, cause, is_inhibited, is_cut };
    }
    /// The tags that it holds on its target at the moment.
    pub(crate) fn granted_now<'a>(
        &'a self,
        content: &'a Content,
    ) -> impl Iterator<Item = Tag> + 'a {
        let lists = super::lasting::granted(&content.effects[self.spec.effect], &self.spec);
        lists.into_iter().filter(|_| !self.is_inhibited).flatten().copied()
    }
}

/// One actor's lasting effects, oldest first.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize, educe::Educe)]
#[educe(Clone)]
pub(crate) struct ActiveEffects {
    pub(crate) list: Recycled<ActiveEffect>,
    pub(crate) last: Serial,
}

impl ActiveEffects {
    /// The newest and the oldest are asked for most often, so the ends are tried first.
    #[inline]
    pub(crate) fn position(&self, serial: Serial) -> Option<usize> {
        let all = &*self.list;
        match (all.first()?, all.last()?) {
            (_, newest) if newest.serial == serial => Some(all.len() - 1),
            (oldest, _) if oldest.serial == serial => Some(0),
            _ => all.binary_search_by_key(&serial, |effect| effect.serial).ok(),
        }
    }

    /// The position of the first effect that is newer than `serial`, which was last seen at `at`.
    #[inline]
    pub(super) fn position_after(&self, serial: Serial, at: usize) -> usize {
        match self.list.get(at) {
            Some(effect) if effect.serial == serial => at + 1,
            _ => self.list.partition_point(|effect| effect.serial <= serial),
        }
    }

    pub(crate) fn get(&self, serial: Serial) -> Option<&ActiveEffect> {
        self.position(serial).map(|at| &self.list[at])
    }

    /// The first wanted effect newer than `cursor`, which moves on to it. Walking this way survives
    /// effects being added and removed on the way.
    pub(crate) fn next_where(
        &self,
        cursor: &mut Serial,
        is_wanted: impl FnMut(&ActiveEffect) -> bool,
    ) -> Option<usize> {
        let first = self.list.partition_point(|effect| effect.serial <= *cursor);
        let at = first + self.list.iter().skip(first).position(is_wanted)?;
        *cursor = self.list[at].serial;
        Some(at)
    }

    pub(crate) fn active(&self) -> impl Iterator<Item = &ActiveEffect> {
        self.list.iter().filter(|effect| !effect.is_inhibited)
    }

    /// The first tick, and the first expiry.
    pub(crate) fn next_due(&self, holder: &crate::actors::ActorState) -> [Due; 2] {
        let (mut tick, mut expiry) = (Time::NEVER, Time::NEVER);
        for effect in self.list.iter() {
            tick = tick.min(holder.moment(effect.timebase, effect.period.due));
            expiry = expiry.min(holder.moment(effect.timebase, effect.expiry.due));
        }
        [Due(tick, Order::PeriodicTicks), Due(expiry, Order::Expiries)]
    }
}
