//! Handing a meta attribute's value on: reactions, hooks, outlets and events.

use super::def::Meta;
use super::execute::{execute, run_after_hooks};
use super::update::{announce, crediting, evaluate, recompute_stale, store};
use super::{AttributeDef, Change, HitRecord, Interception, Op};
use crate::content::Spanned;
use crate::effects::Spec;
use crate::events::{Amounts, Culprit, EventKind, EventNumbers, Payload, send};
use crate::ids::AttributeId;
use crate::sim::{Sim, Slot};
use crate::tags::TagSet;

/// One amount on its way through a meta attribute.
pub(crate) struct PendingHit<'a> {
    pub(crate) target: Slot,
    pub(crate) attribute: AttributeId,
    pub(crate) spec: Option<&'a Spec>,
    /// Its `magnitude` is what is left of the amount.
    pub(crate) numbers: EventNumbers,
    pub(crate) is_vetoed: bool,
    /// Those that handlers have added.
    pub(crate) tags: TagSet,
    /// Filled only in a preview.
    pub(crate) interceptions: Vec<Interception>,
}

/// The source and then whoever gets the credit, if that is another. Neither counts if it is the
/// target itself, is gone, or is only a replica.
#[inline]
pub(crate) fn dealers(sim: &Sim<'_>, target: Slot, spec: Option<&Spec>) -> [Option<Slot>; 2] {
    let source = spec.and_then(Spec::source);
    let credited = spec.and_then(Spec::instigator).filter(|&id| Some(id) != source);
    let find = |id: Option<_>| sim.simulated(id?).filter(|&dealer| dealer != target);
    [find(source), find(credited)]
}

/// Whether a party to the hit may hold a reaction.
#[inline(never)]
pub(super) fn meets_reactions(sim: &Sim<'_>, target: Slot, spec: Option<&Spec>) -> bool {
    let has_reactions = |holder: Slot| sim.rt.actors[holder].hints.reactions;
    has_reactions(target) || dealers(sim, target, spec).into_iter().flatten().any(has_reactions)
}

/// For an amount that nothing would see while the attribute held it, so that it need not be stored.
#[inline(never)]
pub(super) fn pass_through(
    sim: &mut Sim<'_>,
    slot: Slot,
    meta: &Meta,
    change: &Change<'_>,
    amount: f64,
) {
    let (attribute, mut edit) = (change.attribute, sim.open_unchanged(slot));
    edit.emit(EventKind::AttributeChanged { attribute, old: 0.0, new: amount });
    edit.emit(EventKind::AttributeChanged { attribute, old: amount, new: 0.0 });
    deliver(sim, meta, &mut PendingHit::new(slot, change, amount));
}

impl<'a> PendingHit<'a> {
    #[inline]
    fn new(target: Slot, &Change { attribute, spec, .. }: &Change<'a>, requested: f64) -> Self {
        let amounts = Amounts { requested, ..Amounts::default() };
        let numbers = EventNumbers { magnitude: requested, amounts };
        Self {
            target,
            attribute,
            spec,
            numbers,
            is_vetoed: false,
            tags: TagSet::new(),
            interceptions: Vec::new(),
        }
    }
}

/// What the attribute holds to hand on. It is the current value, so lasting modifiers scale it.
#[inline]
fn carried(held: &super::Value) -> f64 {
    if held.base > 0.0 && held.current > 0.0 { held.current } else { 0.0 }
}

/// What a change would have an empty meta attribute hand on. It is 0 for any other attribute.
pub(crate) fn hit_amount(actor: crate::ActorRef<'_>, id: AttributeId, op: Op, value: f64) -> f64 {
    let (def, wanted) = (&actor.view.content.attributes[id], op.execute(0.0, value));
    match def.meta.as_ref().map(|_| evaluate(actor, id, def, wanted)) {
        Some(Ok((base, current, _))) => carried(&super::Value { id, grants: 1, base, current }),
        // Its bounds read what a client is not sent.
        Some(Err(_)) => wanted,
        None => 0.0,
    }
}

/// Returns the share of the change that reactions let through, or `None` if one vetoed it.
#[inline(never)]
pub(super) fn pass_on(
    sim: &mut Sim<'_>,
    slot: Slot,
    at: usize,
    (def, meta): (&AttributeDef, &Meta),
    change: &Change<'_>,
) -> Option<f64> {
    let Change { attribute, spec, .. } = *change;
    let requested = carried(&sim.state(slot).attributes.values[at]);
    let mut tagged = None;
    let mut hit = PendingHit::new(slot, change, requested);
    let may_react = meta.has_reactions && requested > 0.0;
    let reactions = may_react.then(|| crate::effects::intercept(sim, &mut hit));
    if let Some(spec) = spec.filter(|_| !hit.tags.is_empty()) {
        let copy = tagged.insert(sim.rt.scratch.specs.copy_of(spec));
        copy.add_tags(&*hit.tags);
        hit.spec = Some(copy);
    }
    let share = if hit.numbers.magnitude == requested { 1.0 } else { rescale(sim, &hit) };
    if !hit.is_vetoed {
        run_after_hooks(sim, slot, def, change);
    }
    let was_stopped = requested > 0.0 && hit.numbers.magnitude == 0.0;
    hit.numbers.magnitude = 0.0;
    // A hook may have changed or revoked it.
    if let Ok(at) = sim.state(slot).attributes.position(attribute) {
        hit.numbers.magnitude = carried(&sim.state(slot).attributes.values[at]);
        store(sim, slot, at, def, 0.0, spec);
        recompute_stale(sim);
    }
    if hit.numbers.magnitude > 0.0 || was_stopped {
        deliver(sim, meta, &mut hit);
    }
    if let Some(reactions) = reactions {
        crate::effects::answer(sim, &mut hit, reactions);
    }
    let share = (!hit.is_vetoed).then_some(share);
    drop(hit);
    tagged.into_iter().for_each(|spec| sim.rt.scratch.specs.give_back(spec));
    share
}

#[cold]
fn record(sim: &mut Sim<'_>, hit: &mut PendingHit<'_>) {
    let record = HitRecord {
        target: sim.id(hit.target),
        source: hit.spec.and_then(Spec::source),
        effect: hit.spec.map(Spec::effect),
        attribute: hit.attribute,
        interceptions: std::mem::take(&mut hit.interceptions),
        is_vetoed: hit.is_vetoed,
        amounts: hit.numbers.amounts,
    };
    sim.rt.hit_log.get_or_insert_default().push(record);
}

/// Makes the attribute hold what reactions have left, for hooks to see, and returns that share.
fn rescale(sim: &mut Sim<'_>, hit: &PendingHit<'_>) -> f64 {
    let (attribute, new) = (hit.attribute, hit.numbers.magnitude);
    let old = hit.numbers.amounts.requested;
    let Some(held) = sim.edit(hit.target).attributes.get_mut(attribute) else { return 1.0 };
    // Exact when the attribute has no modifiers, as it mostly has not.
    let base = (held.base / old * new).min(f64::MAX);
    let share = base / held.base;
    (held.base, held.current) = (base, new);
    sim.emit(hit.target, EventKind::AttributeChanged { attribute, old, new });
    share
}

#[inline(always)]
fn deliver(sim: &mut Sim<'_>, meta: &Meta, hit: &mut PendingHit<'_>) {
    let (slot, spec, amount) = (hit.target, hit.spec, hit.numbers.magnitude);
    // It goes out before the outlets' own events, such as a death, and is completed after them.
    let taken = meta.event.map(|tag| announce(sim, slot, tag, amount, spec));
    let applied = match (&meta.drains[..], &meta.fills[..]) {
        _ if meta.is_chained => distribute_in_chain(sim, meta, hit),
        ([], []) => amount,
        (drains, []) => distribute(sim, hit, drains, -1.0),
        (drains, fills) => distribute(sim, hit, drains, -1.0).max(distribute(sim, hit, fills, 1.0)),
    };
    hit.numbers.amounts.applied = applied.clamp(0.0, f64::MAX) + 0.0;
    if let Some(detail) = taken {
        sim.rt.events.set_amounts(detail, hit.numbers.amounts);
    }
    if let Some(tag) = meta.dealt_event {
        announce_to_dealers(sim, tag, hit);
    }
    if sim.rt.hit_log.is_some() {
        record(sim, hit);
    }
}

#[inline(never)]
fn announce_to_dealers(sim: &mut Sim<'_>, tag: crate::Tag, hit: &PendingHit<'_>) {
    let (victim, amounts) = (sim.id(hit.target), Some(hit.numbers.amounts));
    let about = crediting(sim.content, hit.spec, hit.numbers.magnitude);
    let payload = Payload { target: Some(victim), targets: &[victim.into()], amounts, ..about };
    for dealer in dealers(sim, hit.target, hit.spec).into_iter().flatten() {
        send::gameplay_event(sim, dealer, tag, payload);
    }
}

/// Meta attributes can feed each other to any depth, so this is guarded like a hook.
#[inline(never)]
fn distribute_in_chain(sim: &mut Sim<'_>, meta: &Meta, hit: &PendingHit<'_>) -> f64 {
    let both = |sim: &mut Sim<'_>| {
        distribute(sim, hit, &meta.drains, -1.0).max(distribute(sim, hit, &meta.fills, 1.0))
    };
    sim.nested(hit.target, Culprit::Attribute(hit.attribute), both).unwrap_or_default()
}

/// Hands the hit to `outlets`, and returns how far it moved them in the direction of `sign`.
#[inline(always)]
fn distribute(
    sim: &mut Sim<'_>,
    hit: &PendingHit<'_>,
    mut outlets: &[Spanned<AttributeId>],
    sign: f64,
) -> f64 {
    let (mut left, mut moved) = (hit.numbers.magnitude, 0.0);
    while let [Spanned { value: attribute, .. }, ref rest @ ..] = *outlets
        && left > 0.0
    {
        let room = if rest.is_empty() { left } else { room(sim, hit.target, attribute, sign) };
        if room > 0.0 {
            let share = if room < left { room } else { left };
            let change = Change { attribute, op: Op::Add, value: sign * share, spec: hit.spec };
            moved += sign * execute(sim, hit.target, &change).unwrap_or_default();
            left -= share;
        }
        outlets = rest;
    }
    moved
}

/// How far a change can move it in the direction of `sign`. With no `min`, it drains to zero.
#[inline(always)]
fn room(sim: &Sim<'_>, slot: Slot, attribute: AttributeId, sign: f64) -> f64 {
    let (all, def) = (&sim.state(slot).attributes, &sim.content.attributes[attribute]);
    let Some(&held) = all.get(attribute) else { return 0.0 };
    let range = def.bounds.on(sim.view().at(slot)).unwrap_or(super::Range::UNBOUNDED);
    let (min, max) = (range.floor(), range.max);
    match (all.slope(attribute, def).filter(|_| def.is_resource()), sign < 0.0) {
        (Some(_), true) => held.current - min,
        (Some(slope), false) => {
            ((max - held.current) / slope).min(max - held.base) * slope.max(1.0)
        }
        (None, true) => held.base - min,
        (None, false) => max - held.base,
    }
}
