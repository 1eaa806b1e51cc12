//! Applying an effect that the target already holds.

use std::num::NonZeroU32;

use super::application::Application;
use super::apply::refusal_for;
use super::capture::capture_on_apply;
use super::def::FollowUp;
use super::instruction::Moment;
use super::lasting::{self, granted};
use super::reactions::pool;
use super::timing::{self, Lengths};
use super::{ActiveEffect, ActiveEffects, ApplyError, Removal, Spec, adjust_spec, live};
use crate::abilities::handlers::PLACE;
use crate::actors::tags;
use crate::content::{Keys, Leaf, Prerequisite, Reader, keywords};
use crate::events::{EventKind, Fault};
use crate::formula::{Expr, Name, Party};
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::source::Node;
use crate::{Error, Time, attributes};

keywords! {
    /// What a restack does to the time that is left, or to what is left in the pool.
    pub enum RestackDuration {
        /// Replaces it with the newcomer's duration.
        Refresh = "refresh",
        /// Leaves it.
        Keep = "keep",
        /// Adds the newcomer's duration.
        Extend = "extend",
        /// Takes the newcomer's duration only if that is longer.
        Longer = "longer",
    }

    /// What a restack does with a newcomer whose `strength` is lower.
    pub enum Weaker {
        /// It takes the place of the stronger, as any other does.
        Replace = "replace",
        /// It adds its stacks and its time, and the stronger keeps its level and source.
        Join = "join",
        /// It fails.
        Refuse = "refuse",
    }

    /// How the stacks of an effect run out.
    pub enum Timers {
        /// They have one duration and one period.
        Shared = "shared",
        /// Each application has its own. At the limit, a new one takes the place of the oldest.
        Own = "own",
    }

    /// What a restack does to the progress towards the next tick.
    pub enum RestackPeriod {
        /// Starts a new period, and repeats the tick on application.
        Reset = "reset",
        /// Leaves it.
        Keep = "keep",
    }

    /// What a stack does when its duration runs out.
    pub enum OnExpiry {
        /// Ends.
        All = "all",
        /// Loses one stack, and starts its duration again.
        One = "one",
        /// Starts its duration again.
        Never = "never",
    }

    /// What an application does to a stack that is at its limit.
    pub enum OnOverflow {
        /// Restacks at the same count.
        Refresh = "refresh",
        /// Fails.
        Deny = "deny",
        /// Fails, and removes the stack.
        Clear = "clear",
    }
}

table! {
    pub(crate) struct Stacking for Stacking.0 with Default {
        /// The most stacks. 0, -1 and "none" mean no limit.
        limit: Option<NonZeroU32> [read = limit] => set(u32);
        /// One stack on the `target`, or one for each `source`.
        by: Party [from = |keys| keys.required("by").unwrap_or_default()];
        /// Whether the stacks have `shared` timers, or each application its `own`.
        timers: Timers => set(Timers);
        /// What a restack does to the time left.
        duration: RestackDuration => set(RestackDuration);
        /// The most of the time left that a restack adds to the newcomer's duration.
        carry_over: Option<Expr> [within = 0.0..=f64::INFINITY] => set(into Magnitude);
        /// What a restack does with a newcomer whose `strength` is lower.
        weaker: Weaker => set(Weaker);
        /// Whether a restack starts the period again.
        period: RestackPeriod => set(RestackPeriod);
        /// What a restack does to what is left in the pool.
        pool: RestackDuration => set(RestackDuration);
        /// How many stacks go when the time runs out.
        pub(super) expire: OnExpiry => set(OnExpiry);
        /// What an application at the limit does.
        overflow: OnOverflow [needs = LIMIT] => set(OnOverflow);
        /// Effects that follow an application at the limit.
        pub(super) on_overflow: Vec<FollowUp> [needs = LIMIT] => extend(list of FollowUp);
    }
    derived {
        /// The effect has a parameter called `limit`, which is adjusted instead.
        pub(super) is_limit_fixed: bool,
    }
}

const LIMIT: Prerequisite = Prerequisite { is_met: |keys| keys.has("limit"), text: "a `limit`" };

fn limit(node: &Node, reader: &mut Reader<'_>) -> Option<NonZeroU32> {
    // Unreal writes "no limit" as 0 or -1.
    if matches!(node.number(), Some(0.0 | -1.0)) || node.text() == Some("none") {
        return None;
    }
    reader.note(node, || Leaf::Number);
    reader.note(node, || Leaf::Words(vec!["none".into()]));
    reader.read(node)
}

impl Stacking {
    pub(super) fn read_key(keys: &mut Keys<'_, '_>) -> Option<Self> {
        let is_infinite = keys.node().get("duration").and_then(Node::text) == Some("infinite");
        let is_periodic = keys.has("period");
        keys.table("stacking", |keys| {
            if !is_periodic {
                keys.forbid(&["period"], "the effect to have a `period`");
            }
            for key in ["duration", "expire"].into_iter().filter(|_| is_infinite) {
                let message = format!("an infinite effect never expires, so `{key}` does nothing");
                keys.warn(key, message);
            }
            let stacking = Self::read_keys(keys)?;
            if stacking.has_own_timers() {
                let keys_of_one_stack =
                    ["duration", "carry_over", "weaker", "period", "pool", "expire"];
                keys.forbid(&keys_of_one_stack, "`shared` timers");
            } else if stacking.duration != RestackDuration::Refresh {
                keys.forbid(&["carry_over"], "`duration` to be `refresh`");
            }
            Some(stacking)
        })
    }

    pub(super) fn charges(charges: NonZeroU32) -> Self {
        let (duration, expire) = (RestackDuration::Keep, OnExpiry::One);
        Self { limit: Some(charges), duration, expire, ..Self::default() }
    }

    pub(super) fn can_refuse(&self) -> bool {
        self.overflow != OnOverflow::Refresh || self.weaker == Weaker::Refuse
    }

    pub(super) fn has_own_timers(&self) -> bool {
        self.timers == Timers::Own
    }

    fn limit_of(&self, spec: &Spec) -> u32 {
        self.limit.map_or(u32::MAX, |limit| {
            if self.is_limit_fixed { limit.get() } else { spec.adjusted_limit(limit.get()) }
        })
    }

    pub(crate) fn cap(&self, spec: &Spec, stacks: u32) -> u32 {
        stacks.min(self.limit_of(spec))
    }

    fn joins(&self, held: &ActiveEffect, spec: &Spec) -> bool {
        held.spec.effect == spec.effect
            && (self.by == Party::Target || held.spec.source == spec.source)
    }

    pub(super) fn find(&self, effects: &ActiveEffects, spec: &Spec) -> Option<usize> {
        effects.list.iter().position(|held| self.joins(held, spec))
    }
}

/// Does what `overflow` says, at the limit.
fn overflow(application: &mut Application<'_>, stacking: &Stacking) -> Result<(), ApplyError> {
    application.handle(Moment::Overflow);
    let Application { sim, target, spec, .. } = application;
    if stacking.overflow == OnOverflow::Clear {
        lasting::remove_where(sim, *target, None, |held| stacking.joins(held, spec));
    }
    if stacking.overflow == OnOverflow::Refresh { Ok(()) } else { Err(ApplyError::Overflow) }
}

/// Takes stacks from the oldest applications with their own timers, until the newcomer fits.
#[inline(never)]
pub(super) fn make_room(
    application: &mut Application<'_>,
    stacking: &Stacking,
) -> Result<(), ApplyError> {
    let (slot, spec) = (application.target, &application.spec);
    let others =
        application.actor().state().effects.list.iter().filter(|held| stacking.joins(held, spec));
    let held = others.fold(0u32, |sum, held| sum.saturating_add(held.spec.stacks));
    let limit = stacking.limit_of(spec);
    let mut excess = held.saturating_add(stacking.cap(spec, spec.stacks)).saturating_sub(limit);
    if held >= limit {
        overflow(application, stacking)?;
    }
    let Application { sim, spec, .. } = application;
    while excess > 0
        && let Some(at) = stacking.find(&sim.state(slot).effects, spec)
    {
        let taken = excess.min(sim.state(slot).effects.list[at].spec.stacks);
        lasting::remove(sim, slot, at, Some(taken), Removal::Removed);
        excess -= taken.max(1);
    }
    Ok(())
}

/// Whether the effect at `at` keeps its spec, and how much of its time may be carried over.
fn weigh(
    application: &Application<'_>,
    at: usize,
    stacking: &Stacking,
) -> Result<(bool, Time), Error> {
    let (holder, def) = (application.actor(), application.def);
    let held = &holder.state().effects.list[at].spec;
    let is_stronger = stacking.weaker != Weaker::Replace
        && def.strength_of(holder, held)? > def.strength_of(holder, &application.spec)?;
    let carried =
        stacking.carry_over.as_ref().map_or(Ok(0.0), |most| most.value(&application.inputs()))?;
    Ok((is_stronger, Time::from_seconds(carried.max(0.0))))
}

#[inline(never)]
pub(super) fn restack(
    application: &mut Application<'_>,
    at: usize,
    stacking: &Stacking,
) -> Result<Serial, ApplyError> {
    let weighed = weigh(application, at, stacking);
    let (sim, slot) = (&mut application.sim, application.target);
    let (newcomer, duration) = (&application.spec, application.duration);
    let (keeps_spec, carried) = weighed.map_err(|error| refusal_for(sim, slot, newcomer, error))?;
    if keeps_spec && stacking.weaker == Weaker::Refuse {
        return Err(ApplyError::Weaker);
    }
    let held = &sim.state(slot).effects.list[at];
    let (serial, old, expiry) = (held.serial, held.spec.stacks, held.expiry);
    let left_in_pool = held.spec.pool();
    let now = sim.reading(slot, held.timebase);
    let stacks = stacking.cap(newcomer, old.saturating_add(newcomer.stacks));
    let lengths = Lengths::of(sim, slot, newcomer, stacks, duration)?;
    if stacking.limit.is_some() && old >= stacking.limit_of(newcomer) {
        overflow(application, stacking)?;
    }
    let (sim, newcomer) = (&mut application.sim, &application.spec);
    let (def, given) = (application.def, application.given_variables);
    live::restack_spent(sim, slot, at, stacks, newcomer.stacks);
    if keeps_spec {
        replace_spec(sim, slot, at, |spec| {
            spec.stacks = stacks;
            copy_variables(def.variables_in(given), newcomer, spec);
        });
    } else {
        adopt_spec(sim, slot, at, newcomer, stacks, given);
    }
    pool::refill(sim, slot, at, stacking.pool, left_in_pool);
    let remaining = expiry.remaining(now).unwrap_or(crate::Time::NEVER);
    let remaining = match stacking.duration {
        RestackDuration::Refresh => lengths.duration + remaining.min(carried),
        RestackDuration::Longer => lengths.duration.max(remaining),
        RestackDuration::Keep => remaining,
        RestackDuration::Extend => remaining + lengths.duration,
    };
    timing::start_expiry(sim, slot, at, remaining);
    let held = &mut sim.edit(slot).effects.list[at];
    held.expiry.length =
        if stacking.duration == RestackDuration::Longer && remaining > lengths.duration {
            expiry.length
        } else {
            lengths.duration
        };
    if !held.is_inhibited {
        application.held = Some(serial);
        application.handle(Moment::Restack);
    }
    if stacking.period == RestackPeriod::Reset {
        timing::start_period(&mut application.sim, slot, at, lengths.period);
    }
    Ok(serial)
}

/// Gives a running effect another source, level and context. Its timers run on.
pub(crate) fn hand_over(sim: &mut Sim<'_>, slot: Slot, at: usize, spec: &Spec) {
    let mut own = sim.rt.scratch.specs.copy_of(spec);
    capture_on_apply(sim.view().at(slot), &mut own);
    if sim.content.uses.adjustments
        && let Err(error) = adjust_spec(sim.view(), Some(sim.view().at(slot)), &mut own)
    {
        sim.formula_failed(slot, Fault::EffectNotFinite(own.effect), error);
    }
    adopt_spec(sim, slot, at, &own, own.stacks, 0);
    sim.rt.scratch.specs.give_back(own);
}

fn copy_variables(names: impl Iterator<Item = Name>, from: &Spec, to: &mut Spec) {
    for name in names {
        to.extra_mut().bindings.set(name, from.bindings().items(name).cloned());
    }
}

/// The effect keeps its variables, except those with a bit in `given`.
fn adopt_spec(sim: &mut Sim<'_>, slot: Slot, at: usize, newcomer: &Spec, stacks: u32, given: u64) {
    let def = &sim.content.effects[newcomer.effect];
    live::unlink(sim, slot, at);
    replace_spec_from(sim, slot, at, |spec, before| {
        spec.clone_from(newcomer);
        spec.stacks = stacks;
        let kept = def.variables_in(!given).chain(def.hears_moves().then_some(PLACE));
        copy_variables(kept, before, spec);
    });
    live::link(sim, slot, at);
}

pub(crate) fn set_stacks(sim: &mut Sim<'_>, slot: Slot, at: usize, stacks: u32) {
    if sim.state(slot).effects.list[at].spec.stacks != stacks {
        live::restack_spent(sim, slot, at, stacks, 0);
        replace_spec(sim, slot, at, |spec| spec.stacks = stacks);
    }
}

/// Changes the stored spec, and all that the effect holds on its target with it.
pub(crate) fn replace_spec(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    change: impl FnOnce(&mut Spec),
) {
    replace_spec_from(sim, slot, at, |spec, _| change(spec));
}

/// The same, with a copy of the spec as it was.
fn replace_spec_from(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    change: impl FnOnce(&mut Spec, &Spec),
) {
    let Application { ref mut sim, def, spec: ref before, .. } =
        Application::of_held(sim, slot, at);
    let handle = sim.state(slot).effect_handle(at);
    let held = &mut sim.edit(slot).effects.list[at];
    change(&mut held.spec, before);
    let (old, new, is_active) = (before.stacks, held.spec.stacks, !held.is_inhibited);
    if old != new {
        sim.emit(slot, EventKind::StacksChanged { effect: before.effect, handle, old, new });
    }
    timing::refresh_period(sim, slot, at);
    if !is_active {
        return sim.holdings_changed(slot);
    }
    live::drop_modifiers(sim, slot, handle.serial, before, def.held_modifiers().len());
    live::hold_modifiers(sim, slot, at);
    // Readers that pick modifiers by their spec's tags must look again, even at equal values.
    for modifier in def.held_modifiers().iter().filter(|_| def.keeps_tags) {
        attributes::mark_stale(sim, slot, modifier.attribute.value);
    }
    let after = &mut Application::of_held(sim, slot, at);
    for (were, are) in granted(def, before).into_iter().zip(granted(def, &after.spec)) {
        if were != are {
            after.sim.grant_tags(slot, are);
            after.sim.withdraw_tags(slot, were);
        } else if old != new {
            are.iter().for_each(|&tag| tags::announce(&mut after.sim, slot, tag, 0));
        }
    }
    lasting::changed(after);
}
