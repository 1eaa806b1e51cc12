//! Applying an effect that the target already holds.

use std::num::NonZeroU32;

use super::application::Application;
use super::capture::capture_on_apply;
use super::def::FollowUp;
use super::instruction::Moment;
use super::lasting::{self, granted};
use super::reactions::pool;
use super::timing::{self, Lengths};
use super::{ActiveEffects, ApplyError, Removal, Spec, live};
use crate::actors::tags;
use crate::attributes;
use crate::content::{Keys, Leaf, Prerequisite, Reader, keywords};

use crate::events::EventKind;
use crate::formula::Party;
use crate::ids::Serial;
use crate::sim::{Sim, Slot};
use crate::source::Node;

keywords! {
    /// What a restack does to the time that is left, or to what is left in the pool.
    pub enum RestackDuration {
        /// Replaces it with the newcomer's duration.
        Refresh = "refresh",
        /// Leaves it.
        Keep = "keep",
        /// Adds the newcomer's duration.
        Extend = "extend",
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
        /// What a restack does to the time left.
        duration: RestackDuration => set(RestackDuration);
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
            Self::read_keys(keys)
        })
    }

    pub(super) fn charges(charges: NonZeroU32) -> Self {
        let (duration, expire) = (RestackDuration::Keep, OnExpiry::One);
        Self { limit: Some(charges), duration, expire, ..Self::default() }
    }

    pub(super) fn can_refuse(&self) -> bool {
        self.overflow != OnOverflow::Refresh
    }

    pub(super) fn cap(&self, stacks: u32) -> u32 {
        self.limit.map_or(stacks, |limit| stacks.min(limit.get()))
    }

    pub(super) fn find(&self, effects: &ActiveEffects, spec: &Spec) -> Option<usize> {
        effects.list.iter().position(|held| {
            held.spec.effect == spec.effect
                && (self.by == Party::Target || held.spec.source == spec.source)
        })
    }
}

#[inline(never)]
pub(super) fn restack(
    application: &mut Application<'_>,
    at: usize,
    stacking: &Stacking,
) -> Result<Serial, ApplyError> {
    let (sim, slot) = (&mut application.sim, application.target);
    let (newcomer, duration) = (&application.spec, application.duration);
    let held = &sim.state(slot).effects.list[at];
    let (serial, old, expiry) = (held.serial, held.spec.stacks, held.expiry);
    let left_in_pool = held.spec.pool();
    let now = sim.reading(slot, held.timebase);
    let stacks = stacking.cap(old.saturating_add(newcomer.stacks));
    let lengths = Lengths::of(sim, slot, newcomer, stacks, duration)?;
    if stacking.limit.is_some_and(|limit| old >= limit.get()) {
        application.handle(Moment::Overflow);
        if stacking.overflow == OnOverflow::Clear {
            lasting::remove(&mut application.sim, slot, at, None, Removal::Removed);
        }
        if stacking.can_refuse() {
            return Err(ApplyError::Overflow);
        }
    }
    let (sim, newcomer) = (&mut application.sim, &application.spec);
    live::restack_spent(sim, slot, at, stacks, newcomer.stacks);
    adopt_spec(sim, slot, at, newcomer, stacks);
    pool::refill(sim, slot, at, stacking.pool, left_in_pool);
    let remaining = expiry.remaining(now).unwrap_or(crate::Time::NEVER);
    let remaining = match stacking.duration {
        RestackDuration::Refresh => lengths.duration,
        RestackDuration::Keep => remaining,
        RestackDuration::Extend => remaining + lengths.duration,
    };
    timing::start_expiry(sim, slot, at, remaining);
    let held = &mut sim.edit(slot).effects.list[at];
    held.expiry.length = lengths.duration;
    if !held.is_inhibited {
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
    adopt_spec(sim, slot, at, &own, own.stacks);
    sim.rt.scratch.specs.give_back(own);
}

fn adopt_spec(sim: &mut Sim<'_>, slot: Slot, at: usize, newcomer: &Spec, stacks: u32) {
    live::unlink(sim, slot, at);
    replace_spec(sim, slot, at, |spec| {
        spec.clone_from(newcomer);
        spec.stacks = stacks;
    });
    live::link(sim, slot, at);
}

pub(super) fn set_stacks(sim: &mut Sim<'_>, slot: Slot, at: usize, stacks: u32) {
    if sim.state(slot).effects.list[at].spec.stacks != stacks {
        live::restack_spent(sim, slot, at, stacks, 0);
        replace_spec(sim, slot, at, |spec| spec.stacks = stacks);
    }
}

/// Changes the stored spec, and all that the effect holds on its target with it.
fn replace_spec(sim: &mut Sim<'_>, slot: Slot, at: usize, change: impl FnOnce(&mut Spec)) {
    let Application { ref mut sim, def, spec: ref before, .. } =
        Application::of_held(sim, slot, at);
    let handle = sim.state(slot).effect_handle(at);
    let held = &mut sim.edit(slot).effects.list[at];
    change(&mut held.spec);
    let (old, new, is_active) = (before.stacks, held.spec.stacks, !held.is_inhibited);
    if old != new {
        sim.emit(slot, EventKind::StacksChanged { effect: before.effect, handle, old, new });
    }
    timing::refresh_period(sim, slot, at);
    if !is_active {
        return;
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
