//! Which effects are plain, and all that their short cuts need, in one place.

use crate::attributes::{Op, PlainAttribute};
use crate::effects::{EffectDef, Lifetime, ModifierDef, Spec};
use crate::formula::{Expr, Part, Party, Probe, Read, Scaling};
use crate::ids::{AttributeId, EffectId};
use crate::store::Key;
use crate::{Content, Time};

#[derive(Default)]
pub(crate) enum Plain {
    #[default]
    No,
    Instant(Box<[PlainChange]>),
    /// Its ticks are plain. Adding and removing it may not be.
    Periodic(Box<[PlainChange]>),
    Held(PlainHold),
}

/// One modifier of a base.
pub(crate) struct PlainChange {
    pub(super) attribute: PlainAttribute,
    pub(super) op: Op,
    pub(super) amount: Amount,
}

pub(super) enum Amount {
    Number(f64),
    /// From the current value of one attribute.
    Scaled(Party, AttributeId, Scaling),
    Formula(Expr),
}

/// A lasting effect whose duration and modifiers are numbers.
pub(crate) struct PlainHold {
    pub(super) duration: Time,
    /// Those that it modifies, each once, in the order in which attributes are recomputed.
    pub(super) attributes: Box<[(AttributeId, PlainAttribute)]>,
}

impl Spec {
    /// Whether it leaves the duration, the modifiers and the granted tags to its definition.
    #[inline(always)]
    pub(super) fn adds_nothing(&self) -> bool {
        self.data.written().is_none_or(|data| {
            data.duration.is_none() && self.added_grants().is_empty() && self.modifiers().is_empty()
        })
    }
}

/// Attributes and effects must be linked.
pub(crate) fn find_plain_effects(content: &mut Content) {
    for id in (0..content.effects.len()).map(EffectId::at) {
        content.effects[id].plain = classify(content, &content.effects[id]).unwrap_or_default();
    }
}

fn classify(content: &Content, def: &EffectDef) -> Option<Plain> {
    let only_modifies = content.rules.effects.is_empty()
        && def.execution.is_none()
        && def.cues.is_empty()
        && !def.modifiers.iter().any(ModifierDef::is_qualified);
    if !only_modifies {
        None
    } else if def.periodic.is_some() {
        changes(content, def).map(Plain::Periodic)
    } else if !arrives_quietly(def) {
        None
    } else if def.is_lasting() {
        hold(content, def).map(Plain::Held)
    } else {
        // The full path can take over halfway only if it has no tags to capture first.
        changes(content, def).filter(|all| all.len() == 1 || !def.keeps_tags).map(Plain::Instant)
    }
}

/// Whether it cannot refuse, and leads to nothing when it is applied.
fn arrives_quietly(def: &EffectDef) -> bool {
    !(def.can_refuse() || def.has_snapshots || def.needs_event)
        && def.required_callers.is_empty()
        && def.affixes.is_empty()
        && def.cancels.is_empty()
        && def.removes.is_empty()
        && def.follow_ups().next().is_none()
}

fn changes(content: &Content, def: &EffectDef) -> Option<Box<[PlainChange]>> {
    let mut read = def.reads.iter().filter_map(Read::attribute);
    if read.any(|(id, _)| content.attributes[id].is_qualified) {
        return None;
    }
    let change = |modifier: &ModifierDef| {
        let attribute = content.attributes[modifier.attribute.value].plain?;
        Some(PlainChange { attribute, op: modifier.op, amount: amount(def, &modifier.value) })
    };
    def.modifiers.iter().map(change).collect()
}

fn amount(def: &EffectDef, value: &Expr) -> Amount {
    let (inner, scaling) = match value {
        Expr::Number(number) => return Amount::Number(*number),
        Expr::Scaled(inner, scaling) => (&**inner, scaling.clone()),
        _ => (value, Scaling::default()),
    };
    match *inner {
        // A lasting effect reads its source from its own cache.
        Expr::Read(Read {
            party,
            probe: Probe::Attribute { id, part: Part::Current, only: None },
            snapshot: false,
            ..
        }) if party == Party::Target || !def.is_lasting() => Amount::Scaled(party, id, scaling),
        _ => Amount::Formula(value.clone()),
    }
}

fn hold(content: &Content, def: &EffectDef) -> Option<PlainHold> {
    let has_presence = def.is_stacking()
        || def.may_respond
        || def.cooldown_of.is_some()
        || def.aura.is_some()
        || def.pool.is_some()
        || !(def.grant_tags.is_empty() && def.grant_abilities.is_empty() && def.blocks.is_empty())
        || !(def.reactions.is_empty() && def.active_while.is_empty() && def.captures.is_empty());
    let are_numbers = def.modifiers.iter().all(|modifier| modifier.value.constant().is_some());
    if has_presence || !are_numbers || def.clock.timebase().counts_turns() {
        return None;
    }
    let duration = match &def.lifetime {
        Lifetime::Timed(seconds) => Time::from_seconds(seconds.constant()?),
        _ => Time::NEVER,
    };
    let mut ids: Vec<_> = def.modifiers.iter().map(|modifier| modifier.attribute.value).collect();
    ids.sort_unstable_by_key(|&id| content.attributes[id].rank);
    ids.dedup();
    let attributes = ids.into_iter().map(|id| Some((id, content.attributes[id].plain?)));
    let attributes = attributes.collect::<Option<_>>()?;
    (duration >= Time::SHORTEST).then_some(PlainHold { duration, attributes })
}
