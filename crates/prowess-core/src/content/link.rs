//! What can only be checked or worked out once every definition is compiled.

use super::{Content, Spanned, graph};
use crate::abilities::handlers::On;
use crate::effects::{Lifetime, ScopedSubject};
use crate::formula::{Name, Part, Party, Read, Watch};
use crate::ids::{AttributeId, EffectId};
use crate::source::{Problem, Span};

/// If definitions `have_gaps`, it does not report what they lack.
pub(super) fn link(
    content: &mut Content,
    have_gaps: bool,
    picks_by_tags: bool,
    problems: &mut Vec<Problem>,
) {
    let mut lacking = Vec::new();
    content.uses = super::Uses::of(content);
    warn_of_hidden_attributes(content, problems);
    link_handlers(content, problems);
    super::params::link(content, &mut lacking);
    order_attributes(content, problems);
    crate::effects::capture_for_follow_ups(content);
    mark_attributes(content);
    crate::effects::digest_captures(content);
    crate::clocks::exempt_scaling_effects(content);
    mark_effects(content, picks_by_tags);
    mark_transferable(content);
    link_reactions(content, problems);
    reject_writes_to_derived(content, problems);
    reject_feedback(content, problems);
    reject_endless_follow_ups(content, problems);
    reject_instant_responses(content, problems);
    crate::auras::check(content, problems);
    super::applications::check(content, &mut lacking);
    crate::display::check(content, &mut lacking);
    problems.extend(lacking.into_iter().filter(|_| !have_gaps));
    crate::montages::reject_unknown_sections(content, problems);
    content.watches_dealt_effects =
        content.abilities.iter().any(|(_, ability)| ability.program.watches_dealt_effects());
    crate::abilities::link_interests(content);
    crate::effects::lower_effects(content);
}

fn attribute_key(content: &Content, attribute: AttributeId) -> String {
    let owner = content.attribute_sets.iter().find(|(_, set)| set.attributes.contains(&attribute));
    let set = owner.and_then(|(set, _)| content.name(set)).unwrap_or_default();
    format!("attribute_sets.{set}.{}", content.label(attribute))
}

fn warn_of_hidden_attributes(content: &Content, problems: &mut Vec<Problem>) {
    for name in crate::formula::variable_names() {
        let Some(id) = content.vocabulary.attributes.find(name) else { continue };
        let message =
            format!("in most formulas, `{name}` is a built-in word and not this attribute");
        let warning = Problem::warning(content.attributes[id].span, message)
            .help(format!("rename the attribute, or read it as `self.{name}`"));
        problems.push(Problem { key: attribute_key(content, id), ..warning });
    }
}

fn attributes_read(reads: &[Read]) -> impl Iterator<Item = AttributeId> {
    reads.iter().filter_map(Read::attribute).map(|(id, _)| id)
}

/// Ranks attributes so that each is recomputed after its inputs, and so only once.
fn order_attributes(content: &mut Content, problems: &mut Vec<Problem>) {
    let (ids, position) =
        (Vec::from_iter(content.attributes.ids()), |id| content.attributes.position(id));
    let inputs = |(_, attribute): (_, &crate::attributes::AttributeDef)| {
        let reads = attributes_read(&attribute.reads);
        reads.chain(attributes_read(&attribute.initial_reads)).map(position).collect()
    };
    let mut needs: Vec<Vec<usize>> = content.attributes.iter().map(inputs).collect();
    let declared = graph::order(&needs);
    let drains = |(_, attribute): (_, &crate::attributes::AttributeDef)| {
        attribute.meta.iter().flat_map(|meta| meta.outlets()).map(|to| position(to.value)).collect()
    };
    let flows: Vec<Vec<usize>> = content.attributes.iter().map(drains).collect();
    for cycle in declared.cycles.iter().chain(&graph::order(&flows).cycles) {
        let members = graph::describe(cycle, |member| content.label(ids[member]));
        let span = content.attributes[ids[cycle[0]]].span;
        let problem = Problem::error(span, format!("these attributes form a cycle: {members}"));
        problems.push(problem.under(attribute_key(content, ids[cycle[0]])));
    }
    let declared_needs = needs.clone();
    for (_, effect) in content.effects.iter() {
        for modifier in effect.held_modifiers() {
            let reads = attributes_read(&modifier.live_reads).map(position);
            needs[position(modifier.attribute.value)].extend(reads);
        }
    }
    for &attribute in &ids {
        for input in Vec::from_iter(attributes_read(&content.attributes[attribute].reads)) {
            content.attributes[input].dependents.push(attribute);
        }
    }
    // Effects that could only form a cycle together are legal. Declared inputs then still come
    // first, and a live modifier's may cost a second recomputation.
    let order = graph::order_from(&declared_needs, graph::order(&needs).order).order;
    for (rank, attribute) in order.into_iter().enumerate() {
        content.attributes[ids[attribute]].rank = rank;
    }
}

fn mark_attributes(content: &mut Content) {
    let Content { attributes, effects, abilities, .. } = content;
    let metas = attributes.iter().filter_map(|(_, attribute)| attribute.meta.as_ref());
    let costs = abilities.iter().flat_map(|(_, ability)| &ability.cost).map(|(paid, _)| paid);
    let ticks = effects.iter().flat_map(|(_, effect)| effect.drained_by_ticks());
    for spent in
        Vec::from_iter(metas.flat_map(|meta| meta.outlets()).chain(costs).chain(ticks).copied())
    {
        attributes[spent.value].is_spent = true;
    }
    for (_, effect) in effects.iter().filter(|(_, effect)| effect.is_lasting()) {
        let refreshed = effect.captures.iter().filter(|read| !read.snapshot);
        for (id, _) in refreshed.chain(effect.live_reads()).filter_map(Read::attribute) {
            attributes[id].is_watched = true;
        }
        for modifier in effect.held_modifiers().iter().filter(|modifier| modifier.is_qualified()) {
            let attribute = &mut attributes[modifier.attribute.value];
            (attribute.is_qualified, attribute.is_pooled_by_readers) = (true, true);
        }
    }
    for scoped in effects.iter().flat_map(|(_, effect)| &effect.scoped) {
        if let ScopedSubject::Capture(_, id) = scoped.subject {
            attributes[id].is_pooled_by_readers = true;
        }
    }
    for id in attributes.ids() {
        let outlets = attributes[id].meta.iter().flat_map(|meta| meta.outlets());
        for outlet in Vec::from_iter(outlets.map(|outlet| outlet.value)) {
            let chain = attributes[outlet].meta.as_ref().map(|_| [id, outlet]);
            for member in chain.into_iter().flatten() {
                attributes[member].meta.iter_mut().for_each(|meta| meta.is_chained = true);
            }
        }
    }
}

/// Copying tags into a spec is the dearest part of applying it, so it is done only where they are read.
fn mark_effects(content: &mut Content, picks_by_tags: bool) {
    let Content { attributes, effects, rules, .. } = content;
    let any_query = effects
        .iter()
        .flat_map(|(_, effect)| effect.immune_to.iter().chain(&effect.removes))
        .any(|query| query.fixed.tests_source_tags());
    let always = any_query || picks_by_tags || !rules.effects.is_empty();
    let is_any_qualified = attributes.iter().any(|(_, attribute)| attribute.is_qualified);
    for id in effects.ids() {
        let effect = &mut effects[id];
        // A read through a list is noted only as something to watch.
        let reads_qualified = effect.reads.iter().any(|read| match read.attribute() {
            Some((id, _)) => attributes[id].is_qualified,
            None => is_any_qualified && read.watches(Watch::Always),
        });
        let notifies = effect.all_modifiers().any(|modifier| {
            let attribute = &attributes[modifier.attribute.value];
            !attribute.hooks.is_empty() || attribute.tells_empty || attribute.meta.is_some()
        });
        effect.keeps_tags |=
            effect.cooldown_of.is_none() && (always || reads_qualified || notifies);
    }
}

fn mark_transferable(content: &mut Content) {
    let takers = content.abilities.iter().filter(|(_, ability)| ability.has_predicted_transfer());
    let takers = Vec::from_iter(takers.map(|(_, ability)| &ability.program));
    let is_taken = |&id: &EffectId| takers.iter().any(|program| program.may_take(content, id));
    for id in Vec::from_iter(content.effects.ids().filter(is_taken)) {
        content.effects[id].is_transferable = true;
    }
}

fn link_reactions(content: &mut Content, problems: &mut Vec<Problem>) {
    for id in content.effects.ids() {
        for at in 0..content.effects[id].reactions.len() {
            let Spanned { value: attribute, span } = content.effects[id].reactions[at].attribute;
            if let Some(meta) = &mut content.attributes[attribute].meta {
                meta.has_reactions = true;
                continue;
            }
            let name = content.label(attribute);
            let message = format!("a reaction needs a `meta` attribute, and `{name}` is not one");
            let help =
                format!("deal the damage through `{{ meta = true, drains = [\"{name}\"] }}`");
            problems.push(effect_problem(content, id, span, message).help(help).repeatable());
        }
    }
}

fn link_handlers(content: &mut Content, problems: &mut Vec<Problem>) {
    for id in content.effects.ids() {
        for at in 0..content.effects[id].handlers.len() {
            let name = Name::of(&content.steps_key(content.effects[id].handlers[at].steps));
            let handler = &mut content.effects[id].handlers[at];
            handler.name = name;
            let (on, Some(Spanned { value, span })) = (handler.on, handler.attribute) else {
                continue;
            };
            let attribute = &mut content.attributes[value];
            attribute.tells_empty |= matches!(on, On::Death | On::Kill);
            let name = content.vocabulary.attributes.name(value).unwrap_or_default();
            let message = match &mut attribute.meta {
                Some(meta) if on.is_of_hit() => {
                    meta.has_reactions = true;
                    continue;
                }
                Some(_) => format!(
                    "`{on}` needs an attribute that keeps its value, and `{name}` is `meta`"
                ),
                None if on.is_of_hit() => {
                    format!("`{on}` needs a `meta` attribute, and `{name}` is not one")
                }
                None => continue,
            };
            problems.push(effect_problem(content, id, span, message).repeatable());
        }
    }
}

pub(super) fn write_to_derived(name: &str, span: Span) -> Problem {
    let message = format!("`{name}` has a `formula`, so its base cannot be changed");
    let help = "change one of its inputs, or use a lasting effect without a `period`";
    Problem::error(span, message).help(help).repeatable()
}

fn reject_writes_to_derived(content: &Content, problems: &mut Vec<Problem>) {
    let mut check = |written: &Spanned<AttributeId>, key: &dyn Fn() -> String| {
        if content.attributes[written.value].is_derived {
            problems
                .push(write_to_derived(content.label(written.value), written.span).under(key()));
        }
    };
    for (id, effect) in content.effects.iter().filter(|(_, effect)| effect.executes()) {
        let key = || format!("effects.{}", content.label(id));
        effect.all_modifiers().for_each(|modifier| check(&modifier.attribute, &key));
        let affixes = effect.affixes.iter().flat_map(|draw| &content.affix_tables[draw.table]);
        // An entry with a mistake of its own has no place, and no real attribute.
        let written = affixes.map(|&affix| &content.affixes[affix].attribute);
        written.filter(|own| own.span != Span::Nowhere).for_each(|own| check(own, &key));
    }
    for (id, attribute) in content.attributes.iter() {
        let outlets = attribute.meta.iter().flat_map(|meta| meta.outlets());
        outlets.for_each(|outlet| check(outlet, &|| attribute_key(content, id)));
    }
    for (id, ability) in content.abilities.iter() {
        let key = || format!("abilities.{}.cost", content.label(id));
        ability.cost.iter().for_each(|(paid, _)| check(paid, &key));
    }
}

fn effect_problem(content: &Content, effect: EffectId, span: Span, message: String) -> Problem {
    let key = format!("effects.{}", content.label(effect));
    Problem { key, ..Problem::error(span, message) }
}

/// An effect whose lasting modifiers feed their own inputs would be a cycle on every actor.
fn reject_feedback(content: &Content, problems: &mut Vec<Problem>) {
    for (id, effect) in content.effects.iter() {
        let modifiers = effect.held_modifiers();
        let feeders = |modifier: &crate::effects::ModifierDef| {
            let on_target = modifier.live_reads.iter().filter(|read| read.party == Party::Target);
            let reads: Vec<_> = on_target.filter_map(Read::attribute).collect();
            let feeds = |at: &usize| {
                let feeder = &modifiers[*at];
                reads.iter().any(|&(read, part): &(_, Part)| {
                    read == feeder.attribute.value && part.includes(feeder.channel)
                })
            };
            (0..modifiers.len()).filter(feeds).collect()
        };
        for cycle in graph::order(&Vec::from_iter(modifiers.iter().map(feeders))).cycles {
            let attribute = |at: usize| content.label(modifiers[at].attribute.value);
            let message =
                format!("the modifiers form a cycle: {}", graph::describe(&cycle, attribute));
            let problem = effect_problem(content, id, modifiers[cycle[0]].attribute.span, message);
            problems
                .push(problem.help("read the attribute through `snapshot(...)` or `base(...)`"));
        }
    }
}

/// A ring of `on_apply` is legal only if something in it can refuse.
fn reject_endless_follow_ups(content: &Content, problems: &mut Vec<Problem>) {
    let follow_ups = |(_, effect): (_, &crate::effects::EffectDef)| {
        let certain = effect.on_apply.iter().filter(|next| next.source_if.is_empty());
        let certain = certain.filter(|_| !effect.can_refuse());
        certain.map(|next| content.effects.position(next.effect.value)).collect()
    };
    for cycle in graph::order(&Vec::from_iter(content.effects.iter().map(follow_ups))).cycles {
        let name = |member| content.label(content.effects.id_at(member));
        let message = format!("`on_apply` forms a cycle: {}", graph::describe(&cycle, name));
        let [first, second] = [0, 1 % cycle.len()].map(|at| content.effects.id_at(cycle[at]));
        let mut follow_ups = content.effects[first].on_apply.iter().map(|next| next.effect);
        let span =
            follow_ups.find(|next| next.value == second).map_or(Span::Nowhere, |next| next.span);
        problems.push(effect_problem(content, first, span, message));
    }
}

fn reject_instant_responses(content: &Content, problems: &mut Vec<Problem>) {
    let sides = content.responses.iter().flat_map(|response| response.sides.iter().flatten());
    for effect in sides.flat_map(|side| &side.effects) {
        if matches!(content.effects[effect.value].duration, Lifetime::Instant) {
            let name = content.label(effect.value);
            let message = format!("a response holds its effects, so `{name}` needs a `duration`");
            problems.push(Problem::error(effect.span, message).under("responses"));
        }
    }
}
