use super::apply::{apply, find_source};
use super::capture::check_gone_source;
use super::{
    ActiveEffect, Applied, EffectQuery, Removal, Spec, capture_source, change_remaining, remove,
    remove_where, set_level,
};
use crate::clocks::{Timebase, turns, whole_turns};
use crate::error::finite;
use crate::formula::EffectItem;
use crate::ids::{ClockId, EffectHandle, EffectId};
use crate::sim::{Sim, Slot};
use crate::tags::HasTags;
use crate::{ActorMut, ActorRef, Error, Tag, Time};

/// One lasting effect on an actor, to read.
#[derive(Clone, Copy)]
pub struct EffectRef<'w> {
    holder: ActorRef<'w>,
    active: &'w ActiveEffect,
}

/// Shows the effect's whole state.
impl std::fmt::Debug for EffectRef<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.active.fmt(f)
    }
}

impl<'w> EffectRef<'w> {
    /// Names it in later calls.
    pub fn handle(self) -> EffectHandle {
        EffectHandle { actor: self.holder.id(), serial: self.active.serial }
    }

    /// Its definition.
    pub fn id(self) -> EffectId {
        self.active.spec.effect
    }

    /// Its level, source, context and so on, from the newest application.
    pub fn spec(self) -> &'w Spec {
        &self.active.spec
    }

    /// Its stacks.
    pub fn stacks(self) -> u32 {
        self.active.spec.stacks
    }

    /// The time until it expires, unless it is infinite or counts [turns](Self::turns_left).
    ///
    /// Like all its times, this is as the effect counts it, so it stands still while its holder is paused.
    pub fn remaining(self) -> Option<Time> {
        self.in_seconds(self.active.expiry.remaining(self.now()))
    }

    /// The duration of the newest application, unless it is infinite or counts turns.
    pub fn duration(self) -> Option<Time> {
        self.in_seconds(self.length())
    }

    /// The time until it next ticks, if it is periodic and counts seconds.
    pub fn next_tick_in(self) -> Option<Time> {
        self.in_seconds(self.active.period.remaining(self.now()))
    }

    /// The clock whose turns it counts, unless it counts seconds.
    pub fn clock(self) -> Option<ClockId> {
        self.holder.view.content.effects[self.id()].clock.named()
    }

    /// The turns until it expires, if it counts turns and is not infinite.
    pub fn turns_left(self) -> Option<u32> {
        self.in_turns(self.active.expiry.remaining(self.now()))
    }

    /// The duration of the newest application, if it counts turns and is not infinite.
    pub fn duration_in_turns(self) -> Option<u32> {
        self.in_turns(self.length())
    }

    /// The turns until it next ticks, if it is periodic and counts turns.
    pub fn turns_to_next_tick(self) -> Option<u32> {
        self.in_turns(self.active.period.remaining(self.now()))
    }

    /// Whether it counts its holder's own seconds, which [may be scaled](ActorRef::time_scale),
    /// rather than the world's or turns.
    pub fn counts_own_time(self) -> bool {
        self.active.timebase == Timebase::Own
    }

    /// The aura that gives it to its holder, if one does.
    pub fn aura(self) -> Option<EffectHandle> {
        let mut covers = self.holder.state().extras.covers.iter();
        covers.find(|cover| cover.gives(self.active)).map(|cover| cover.aura)
    }

    /// What is left in its `pool`, if it has one.
    pub fn pool(self) -> Option<f64> {
        self.active.spec.pool()
    }

    /// Whether its `active_while` fails, so that it does nothing for now.
    pub fn is_inhibited(self) -> bool {
        self.active.is_inhibited
    }

    /// Whether `query` picks it. One with ids from other content picks nothing.
    pub fn matches(self, query: &EffectQuery) -> bool {
        let content = self.holder.view.content;
        query.matches(content, &self.active.spec) && query.validate(content).is_ok()
    }

    pub(crate) fn item(self) -> EffectItem {
        EffectItem::of(self.spec(), self.holder.id(), self.active.serial)
    }

    /// The seconds or turns that it has left, for a formula.
    pub(crate) fn left(self) -> f64 {
        self.active.expiry.remaining(self.now()).unwrap_or(Time::NEVER).seconds()
    }

    /// The seconds or turns that it lasts in all, for a formula.
    pub(crate) fn whole(self) -> f64 {
        self.active.expiry.length.seconds()
    }

    pub(crate) fn holder(self) -> ActorRef<'w> {
        self.holder
    }

    fn now(self) -> Time {
        self.holder.reading(self.active.timebase)
    }

    pub(crate) fn length(self) -> Option<Time> {
        Some(self.active.expiry.length).filter(|&length| length != Time::NEVER)
    }

    fn in_seconds(self, length: Option<Time>) -> Option<Time> {
        length.filter(|_| !self.active.timebase.counts_turns())
    }

    fn in_turns(self, length: Option<Time>) -> Option<u32> {
        length.filter(|_| self.active.timebase.counts_turns()).map(whole_turns)
    }
}

/// # Effects
impl<'w> ActorRef<'w> {
    /// Makes a spec with this actor as its source, taking the snapshots and tags of it now.
    ///
    /// The spec then works even after the actor has been despawned.
    pub fn spec(self, spec: impl Into<Spec>) -> Result<Spec, Error> {
        let mut spec = spec.into();
        spec.validate(self.view.content)?;
        capture_source(self.view, self.state(), &mut spec);
        Ok(spec)
    }

    /// The actor's lasting effects, oldest first. Running cooldowns are among them.
    pub fn effects(self) -> impl Iterator<Item = EffectRef<'w>> {
        self.state().effects.list.iter().map(move |active| EffectRef { holder: self, active })
    }

    /// One lasting effect, unless it has ended.
    pub fn effect(self, handle: EffectHandle) -> Option<EffectRef<'w>> {
        let active =
            self.state().effects.get(handle.serial).filter(|_| handle.actor == self.id())?;
        Some(EffectRef { holder: self, active })
    }

    /// The stacks of all the actor's effects with this definition, inhibited or not.
    pub fn stacks(self, effect: EffectId) -> u32 {
        let held = self.effects().filter(|held| held.id() == effect);
        held.fold(0, |sum, held| sum.saturating_add(held.stacks()))
    }
}

/// # Effects
impl<'w> ActorMut<'w> {
    /// Applies an effect to this actor. A refusal is an [`Error::Apply`].
    ///
    /// An effect that reads its source needs that actor to exist, unless [`ActorRef::spec`] made it.
    pub fn apply(&mut self, spec: &Spec) -> Result<Applied, Error> {
        spec.validate(self.content())?;
        let (sim, slot) = self.parts()?;
        let source = find_source(sim, slot, spec);
        if source.is_none() {
            check_gone_source(sim.content, spec)?;
        }
        Ok(sim.settled(
            #[inline(always)]
            |sim| apply(sim, (source, slot), spec, None),
        )?)
    }

    /// Removes a lasting effect with all its stacks.
    pub fn remove_effect(&mut self, handle: EffectHandle) -> Result<(), Error> {
        self.remove_stacks(handle, u32::MAX)
    }

    /// Removes some stacks of a lasting effect. If any are left, its timers run on.
    pub fn remove_stacks(&mut self, handle: EffectHandle, stacks: u32) -> Result<(), Error> {
        self.on_effect(handle, |sim, slot, at| {
            remove(sim, slot, at, Some(stacks), Removal::Removed)
        })
    }

    /// Removes `stacks`, or all, from each effect that `query` picks, and returns how many it picked.
    pub fn remove_effects(
        &mut self,
        query: &EffectQuery,
        stacks: Option<u32>,
    ) -> Result<usize, Error> {
        let content = self.content();
        query.validate(content)?;
        self.remove_effects_where(stacks, |spec| query.matches(content, spec))
    }

    /// Like [`remove_effects`](Self::remove_effects), with a test of the game's own.
    pub fn remove_effects_where(
        &mut self,
        stacks: Option<u32>,
        mut is_wanted: impl FnMut(&Spec) -> bool,
    ) -> Result<usize, Error> {
        self.command(|sim, slot| remove_where(sim, slot, stacks, |held| is_wanted(&held.spec)))
    }

    /// Lengthens a running effect, or shortens it if `by` is negative. With no time left, it expires.
    pub fn change_duration(&mut self, handle: EffectHandle, by: Time) -> Result<(), Error> {
        self.move_end(handle, by, false)
    }

    /// Like [`change_duration`](Self::change_duration), for an effect that counts turns.
    pub fn change_turns(&mut self, handle: EffectHandle, by: i32) -> Result<(), Error> {
        self.move_end(handle, turns(by), true)
    }

    fn move_end(&mut self, handle: EffectHandle, by: Time, is_turns: bool) -> Result<(), Error> {
        self.on_effect(handle, |sim, slot, at| {
            if sim.state(slot).effects.list[at].timebase.counts_turns() != is_turns {
                return Err(Error::WrongClock);
            }
            change_remaining(sim, slot, at, by).then_some(()).ok_or(Error::NoDuration)
        })?
    }

    /// Changes a running effect's level, and its modifiers with it. Its timers run on.
    pub fn set_effect_level(&mut self, handle: EffectHandle, level: f64) -> Result<(), Error> {
        let level = finite(level)?;
        self.on_effect(handle, |sim, slot, at| set_level(sim, slot, at, level))
    }

    /// Grants `tag` through an infinite effect, so that effect queries and immunities see it.
    pub fn add_dynamic_tag(&mut self, tag: Tag) -> Result<Applied, Error> {
        self.apply(&Spec::new(self.content().dynamic_tag_effect).with_granted_tag(tag))
    }

    /// Undoes every [`add_dynamic_tag`](Self::add_dynamic_tag) of `tag` or its descendants, and
    /// returns how many.
    pub fn remove_dynamic_tag(&mut self, tag: Tag) -> Result<usize, Error> {
        self.content().check(tag)?;
        let effect = self.content().dynamic_tag_effect;
        self.remove_effects_where(None, |spec| {
            spec.effect == effect && spec.added_grants().has(tag)
        })
    }

    fn on_effect<T>(
        &mut self,
        handle: EffectHandle,
        change: impl FnOnce(&mut Sim<'w>, Slot, usize) -> T,
    ) -> Result<T, Error> {
        let is_own = handle.actor == self.id();
        self.command(|sim, slot| {
            let at = sim.state(slot).effects.position(handle.serial).filter(|_| is_own)?;
            Some(change(sim, slot, at))
        })?
        .ok_or(Error::StaleHandle)
    }
}
