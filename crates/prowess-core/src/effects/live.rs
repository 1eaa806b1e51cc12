//! Lasting modifiers, and keeping them and periods up to date with their live inputs.

use rustc_hash::FxHashSet;

use super::{ActiveEffect, AddedModifier, ModifierDef, Spec, timing};
use crate::actors::Link;
use crate::attributes::{self, Modifier};
use crate::error::finite;
use crate::events::Fault;
use crate::formula::{Inputs, Part, Party, Read};
use crate::ids::{AttributeId, Serial};
use crate::sim::{Sim, Slot, Upkeep};
use crate::{ActorRef, Content, Role, View};

/// Works out the effect's modifiers, and cuts it off from its inputs if they now form a cycle.
#[inline(always)]
pub(super) fn hold_modifiers(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let spec = &sim.state(slot).effects.list[at].spec;
    let (def, has_added) = (&sim.content.effects[spec.effect], !spec.modifiers().is_empty());
    if !def.held_modifiers().is_empty() {
        evaluate_modifiers(sim, slot, at);
    }
    if has_added {
        hold_added(sim, slot, at);
    }
    if !def.reads.is_empty() {
        cut_if_cyclic(sim, slot, at);
    }
}

/// For a change of inputs, which seldom closes a cycle.
pub(super) fn refresh(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    timing::refresh_period(sim, slot, at);
    let def = &sim.content.effects[sim.state(slot).effects.list[at].spec.effect];
    if def.is_reviewed {
        sim.queue_upkeep(slot, Upkeep::ReviewEffects);
    }
    if !def.adjusts.is_empty() {
        sim.queue_upkeep(slot, Upkeep::Readjust);
    }
    if !sim.state(slot).effects.list[at].is_inhibited && evaluate_modifiers(sim, slot, at) {
        cut_if_cyclic(sim, slot, at);
    }
}

fn cut_if_cyclic(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    let effect = &sim.rt.actors[slot].state.effects.list[at];
    let modifiers = sim.content.effects[effect.spec.effect].held_modifiers();
    if modifiers.iter().all(|modifier| modifier.live_reads.is_empty()) {
        return;
    }
    let (id, mut search) = (effect.spec.effect, std::mem::take(&mut sim.rt.scratch.search));
    let is_cut =
        (0..modifiers.len()).any(|index| search.feeds_itself(sim.view(), slot, effect, index));
    let was_cut = effect.is_cut;
    sim.rt.scratch.search = search;
    if is_cut && !was_cut {
        sim.fault_on(slot, Fault::Cycle(id));
    }
    sim.edit(slot).effects.list[at].is_cut = is_cut;
}

/// Marks the attributes whose modifiers changed as stale, and returns whether a cycle may have closed:
/// a modifier is new, or has changed with an input whose own modifiers have conditions.
fn evaluate_modifiers(sim: &mut Sim<'_>, slot: Slot, at: usize) -> bool {
    let mut may_cycle = false;
    let held = &sim.state(slot).effects.list[at];
    let (owner, effect) = (held.serial, held.spec.effect);
    let def = &sim.content.effects[effect];
    for (modifier, index) in def.held_modifiers().iter().zip(0..) {
        let (state, attribute, op) = (sim.state(slot), modifier.attribute.value, modifier.op);
        let spec = &state.effects.list[at].spec;
        let value = modifier.value.value(&Inputs::of_effect(sim.view().at(slot), spec));
        let value = value.and_then(|value| finite(def.held_value(spec, op, value)));
        let (channel, is_qualified) = (modifier.channel, modifier.needs_tags());
        let has_changed = match value {
            Ok(value) => {
                let held = Modifier {
                    channel,
                    is_qualified,
                    ..Modifier::new(attribute, op, value, (effect, owner, index))
                };
                let held = state.attributes.modifiers.less_spent(held);
                let replaced = sim.edit(slot).attributes.modifiers.put(held);
                may_cycle |= replaced.is_none();
                replaced != Some(held)
            }
            Err(error) => {
                if state.attributes.get(attribute).is_some() {
                    sim.formula_failed(slot, Fault::EffectNotFinite(effect), error);
                }
                sim.edit(slot).attributes.modifiers.remove(attribute, owner, index)
            }
        };
        if has_changed {
            attributes::mark_stale(sim, slot, attribute);
            let mut inputs = modifier.live_reads.iter().filter_map(Read::attribute);
            may_cycle |= inputs.any(|(input, _)| sim.content.attributes[input].is_qualified);
        }
    }
    may_cycle
}

/// Readies the effect's spent bonuses for a change to `stacks`, of which `fresh` are newly applied.
pub(super) fn restack_spent(sim: &mut Sim<'_>, slot: Slot, at: usize, stacks: u32, fresh: u32) {
    let held = &sim.state(slot).effects.list[at];
    let (owner, def) = (held.serial, &sim.content.effects[held.spec.effect]);
    let counts = [def.scale(held.spec.stacks), def.scale(stacks), fresh];
    for (modifier, index) in def.held_modifiers().iter().zip(0..) {
        let own = sim.state(slot).attributes.modifiers.get(modifier.attribute.value, owner, index);
        if let Some(own) = own.filter(|own| own.spent > 0.0) {
            sim.edit(slot).attributes.modifiers.put(own.restacked(counts));
            attributes::mark_stale(sim, slot, own.attribute);
        }
    }
}

/// The modifiers that a spec brings are numbered on from its effect's own.
fn hold_added(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    for place in 0..held_added(sim.content, &sim.state(slot).effects.list[at].spec).len() {
        let ActiveEffect { serial: owner, ref spec, .. } = sim.state(slot).effects.list[at];
        let (effect, def) = (spec.effect, &sim.content.effects[spec.effect]);
        let AddedModifier { attribute, op, value, channel, .. } = spec.modifiers()[place];
        let value = def.held_value(spec, op, value) + 0.0;
        let index = (def.held_modifiers().len() + place) as u32;
        if !value.is_finite() {
            sim.fault_on(slot, Fault::EffectNotFinite(effect));
            continue;
        }
        let held =
            Modifier { channel, ..Modifier::new(attribute, op, value, (effect, owner, index)) };
        let held = sim.state(slot).attributes.modifiers.less_spent(held);
        sim.edit(slot).attributes.modifiers.put(held);
        attributes::mark_stale(sim, slot, attribute);
    }
}

#[inline]
fn held_added<'a>(content: &Content, spec: &'a Spec) -> &'a [AddedModifier] {
    if content.effects[spec.effect].executes() { &[] } else { spec.modifiers() }
}

/// The modifiers that `effect` would hold if it were worked out now, finite or not.
pub(crate) fn would_hold<'a>(
    holder: ActorRef<'a>,
    effect: &'a ActiveEffect,
) -> impl Iterator<Item = Modifier> + 'a {
    let (content, spec) = (holder.view.content, &effect.spec);
    let (def, inputs) = (&content.effects[spec.effect], Inputs::of_effect(holder, spec));
    let declared = def.held_modifiers().iter().map(move |own| {
        (own.attribute.value, own.op, own.channel, own.needs_tags(), own.value.raw(&inputs))
    });
    let added = held_added(content, spec).iter();
    let all =
        declared.chain(added.map(|own| (own.attribute, own.op, own.channel, false, own.value)));
    all.zip(0..).map(move |((attribute, op, channel, is_qualified, value), index)| {
        let (owner, value) = (effect.serial, def.held_value(spec, op, value));
        Modifier {
            channel,
            is_qualified,
            ..Modifier::new(attribute, op, value, (spec.effect, owner, index))
        }
    })
}

/// Drops the modifiers that the effect `owner` holds for `spec`, from the index `first` on.
#[inline(always)]
pub(super) fn drop_modifiers(
    sim: &mut Sim<'_>,
    slot: Slot,
    owner: Serial,
    spec: &Spec,
    first: usize,
) {
    let (own, added) =
        (sim.content.effects[spec.effect].held_modifiers(), held_added(sim.content, spec));
    for index in first..own.len() + added.len() {
        let attribute = own
            .get(index)
            .map_or_else(|| added[index - own.len()].attribute, |it| it.attribute.value);
        if sim.edit(slot).attributes.modifiers.remove(attribute, owner, index as u32) {
            attributes::mark_stale(sim, slot, attribute);
        }
    }
}

/// The attribute of each modifier that an effect with this spec holds.
pub(super) fn modified<'a>(
    content: &'a Content,
    spec: &'a Spec,
) -> impl Iterator<Item = AttributeId> + 'a {
    let own = content.effects[spec.effect].held_modifiers().iter().map(|it| it.attribute.value);
    own.chain(held_added(content, spec).iter().map(|added| added.attribute))
}

/// The other actor that the effect at `at` follows, with the link that it keeps there.
fn link_of(sim: &Sim<'_>, slot: Slot, at: usize) -> Option<(Slot, Link)> {
    let (holder, effect) = (sim.id(slot), &sim.state(slot).effects.list[at]);
    sim.content.effects[effect.spec.effect].captures.iter().find(|read| !read.snapshot)?;
    let source = sim.rt.actors.find(effect.spec.source.filter(|&source| source != holder)?)?;
    Some((source, Link { holder, effect: effect.serial }))
}

pub(crate) fn link(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    if let Some((source, link)) = link_of(sim, slot, at) {
        sim.rt.actors[source].add_follower(link);
    }
}

pub(crate) fn unlink(sim: &mut Sim<'_>, slot: Slot, at: usize) {
    if let Some((source, link)) = link_of(sim, slot, at) {
        sim.rt.actors[source].remove_follower(link);
    }
}

/// Updates whatever follows `attribute` on this actor or, for `None`, its tags.
pub(crate) fn follow(sim: &mut Sim<'_>, slot: Slot, attribute: Option<AttributeId>) {
    let content = sim.content;
    let is_affected =
        |read: &Read| !read.snapshot && read.attribute().map(|(id, _)| id) == attribute;
    let needs_refresh = |effect: &ActiveEffect| {
        !effect.is_cut && content.effects[effect.spec.effect].live_reads().any(is_affected)
    };
    let hints = sim.rt.actors[slot].hints;
    let mut cursor = Serial::default();
    while (if attribute.is_some() { hints.follows_attributes } else { hints.follows_tags })
        && let Some(at) = sim.state(slot).effects.next_where(&mut cursor, needs_refresh)
    {
        refresh(sim, slot, at);
    }
    // Followers keep what they saw before the despawn began to clear this actor's effects.
    if sim.rt.actors[slot].is_leaving {
        return;
    }
    for place in 0..sim.rt.actors[slot].followers.len() {
        let Link { holder, effect } = sim.rt.actors[slot].followers[place];
        let Some(holder) = sim.rt.actors.find(holder).filter(|&s| sim.role(s) != Role::Replica)
        else {
            continue;
        };
        let Some(at) = sim.state(holder).effects.position(effect) else { continue };
        let held = &sim.state(holder).effects.list[at];
        let def = &content.effects[held.spec.effect];
        let is_stale = |read: &Read| read.party == Party::Source && is_affected(read);
        if held.is_cut || !def.captures.iter().any(is_stale) {
            continue;
        }
        let mut data = std::mem::take(&mut sim.edit(holder).effects.list[at].spec.data);
        data.edit().extra.edit().captures.take(sim.view(), def, sim.state(slot), is_stale);
        sim.edit(holder).effects.list[at].spec.data = data;
        if needs_refresh(&sim.state(holder).effects.list[at]) {
            refresh(sim, holder, at);
        }
    }
}

type Value = (Slot, AttributeId, Part, Counted);

/// The modifiers that a reader counts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counted {
    All,
    /// A condition and an attribute's formula have no parties to try a modifier's condition on.
    Unqualified,
}

/// Walks from a modifier back through everything that it depends on.
#[derive(Default)]
pub(crate) struct CycleSearch {
    pending: Vec<Value>,
    /// Never iterated.
    seen: FxHashSet<Value>,
}

impl CycleSearch {
    fn feeds_itself(
        &mut self,
        view: View<'_>,
        holder: Slot,
        effect: &ActiveEffect,
        index: usize,
    ) -> bool {
        let (content, actors) = (view.content, &view.rt.actors);
        self.pending.clear();
        self.seen.clear();
        self.visit_inputs(view, holder, effect, index);
        while let Some((slot, attribute, part, counted)) = self.pending.pop() {
            let declared = content.attributes[attribute].reads.iter().filter_map(Read::attribute);
            declared.for_each(|(input, part)| {
                self.visit(view, (slot, input, part, Counted::Unqualified))
            });
            let state = &actors[slot].state;
            let modifiers = state.attributes.modifiers_of(attribute).iter();
            let modifiers = modifiers.filter(|it| counted == Counted::All || !it.is_qualified);
            for modifier in modifiers.filter(|modifier| part.includes(modifier.channel)) {
                if (slot, modifier.owner, modifier.index as usize) == (holder, effect.serial, index)
                {
                    return true;
                }
                if let Some(other) = state.effects.get(modifier.owner).filter(|other| !other.is_cut)
                {
                    self.visit_inputs(view, slot, other, modifier.index as usize);
                }
            }
        }
        false
    }

    fn visit_inputs(&mut self, view: View<'_>, holder: Slot, effect: &ActiveEffect, index: usize) {
        let modifier = view.content.effects[effect.spec.effect].held_modifiers().get(index);
        let value_of = |read: &Read, counted| {
            let slot = match read.party {
                Party::Target => holder,
                Party::Source => view.rt.actors.find(effect.spec.source?)?,
            };
            read.attribute().map(|(attribute, part)| (slot, attribute, part, counted))
        };
        for read in modifier.into_iter().flat_map(|modifier| &modifier.live_reads) {
            let Some(value @ (slot, _, part, _)) = value_of(read, Counted::All) else { continue };
            self.visit(view, value);
            // The conditions of the modifiers that it reads are about its own parties.
            let held = view.modifiers_behind(view.at(slot).state(), &read.probe);
            for held in held.filter(|held| held.is_qualified && part.includes(held.channel)) {
                let def = ModifierDef::of(view.content, &held).filter(|it| {
                    it.source_if.tags.allows(&effect.spec.source_tags(view.content))
                        && it.target_if.tags.allows(effect.spec.target_tags())
                });
                let reads =
                    def.into_iter().flat_map(|it| it.source_if.reads().chain(it.target_if.reads()));
                reads
                    .filter_map(|read| value_of(read, Counted::Unqualified))
                    .for_each(|value| self.visit(view, value));
            }
        }
    }

    fn visit(&mut self, view: View<'_>, (slot, attribute, part, counted): Value) {
        let provider = view.provider(view.at(slot).state(), attribute).id;
        let value = (view.rt.actors.find(provider).unwrap_or(slot), attribute, part, counted);
        if self.seen.insert(value) {
            self.pending.push(value);
        }
    }
}
