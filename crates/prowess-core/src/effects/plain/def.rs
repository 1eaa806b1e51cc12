//! Which effects are plain, and all that their short cuts need, in one place.

use crate::attributes::{Attributes, Modifier, Moved, Op, PlainAttribute};
use crate::clocks::Timebase;
use crate::effects::{EffectDef, Lifetime, ModifierDef, Spec};
use crate::formula::{Expr, Part, Party, Probe, Read, Scaling};
use crate::ids::{AttributeId, EffectId, Serial};
use crate::{Content, Time, Visibility};

#[derive(Default)]
#[repr(u8)]
pub(crate) enum Plain {
    #[default]
    No,
    Hit(PlainChange),
    /// An instant effect with other modifiers, but nothing to check, capture or follow up.
    Modifiers,
    /// Its ticks are plain. Adding and removing it may not be.
    Tick(PlainChange),
    Held(PlainHold),
}

/// An effect's only modifier, which adds to a base.
pub(crate) struct PlainChange {
    attribute: PlainAttribute,
    /// The most stacks that it is multiplied by.
    scale_limit: u32,
    pub(super) amount: Amount,
    pub(super) visibility: Visibility,
    /// Some ability waits for the effects that its owner deals.
    pub(super) is_watched_by_source: bool,
}

impl PlainChange {
    /// If there is more to do, as for an amount that is not finite, it does nothing.
    #[inline(always)]
    pub(super) fn make(&self, held: &mut Attributes, amount: f64, stacks: u32) -> Option<Moved> {
        let total =
            if stacks == 1 { amount } else { amount * f64::from(stacks.min(self.scale_limit)) };
        self.attribute.change_base(held, |base| base + total)
    }
}

#[repr(u8)]
pub(super) enum Amount {
    Number(f64),
    /// From the current value of one attribute.
    Scaled(Party, AttributeId, Scaling),
    Formula(Expr),
}

/// A lasting effect whose duration and modifiers are numbers.
pub(crate) struct PlainHold {
    pub(super) duration: Time,
    pub(super) timebase: Timebase,
    pub(super) visibility: Visibility,
    /// All but their owner.
    pub(super) modifiers: Box<[Modifier]>,
    /// Those that it modifies, each once, in the order in which attributes are recomputed.
    pub(super) attributes: Box<[PlainAttribute]>,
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

/// All else must be linked.
pub(crate) fn find_plain_effects(content: &mut Content) {
    for id in content.effects.ids() {
        content.effects[id].plain = classify(content, id).unwrap_or_default();
    }
}

fn classify(content: &Content, effect: EffectId) -> Option<Plain> {
    let def = &content.effects[effect];
    let only_modifies = content.rules.effects.is_empty()
        && def.execution.is_none()
        && def.cues.is_empty()
        && !def.modifiers.iter().any(ModifierDef::is_qualified);
    if !only_modifies {
        None
    } else if def.periodic.is_some() {
        change(content, def).map(Plain::Tick)
    } else if !arrives_quietly(def) {
        None
    } else if def.is_lasting() {
        hold(content, effect).map(Plain::Held)
    } else {
        change(content, def).map(Plain::Hit).or((!def.keeps_tags).then_some(Plain::Modifiers))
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

fn change(content: &Content, def: &EffectDef) -> Option<PlainChange> {
    let [modifier @ ModifierDef { op: Op::Add, .. }] = &def.modifiers[..] else { return None };
    let attribute = content.attributes[modifier.attribute.value].plain?;
    let mut read = def.reads.iter().filter_map(Read::attribute);
    let amount = amount(def, &modifier.value);
    let change = PlainChange {
        attribute,
        scale_limit: def.scale(u32::MAX),
        amount,
        visibility: def.visibility,
        is_watched_by_source: content.watches_dealt_effects,
    };
    read.all(|(id, _)| !content.attributes[id].is_qualified).then_some(change)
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

fn hold(content: &Content, effect: EffectId) -> Option<PlainHold> {
    let def = &content.effects[effect];
    let has_presence = def.is_stacking()
        || def.may_respond
        || def.cooldown_of.is_some()
        || def.aura.is_some()
        || def.pool.is_some()
        || !(def.grant_tags.is_empty() && def.grant_abilities.is_empty() && def.blocks.is_empty())
        || !(def.reactions.is_empty() && def.active_while.is_empty() && def.captures.is_empty());
    let (timebase, visibility) = (def.clock.timebase(), def.visibility);
    if has_presence || timebase.counts_turns() {
        return None;
    }
    let duration = match &def.lifetime {
        Lifetime::Timed(seconds) => Time::from_seconds(seconds.constant()?),
        _ => Time::NEVER,
    };
    let mut ids: Vec<_> = def.modifiers.iter().map(|modifier| modifier.attribute.value).collect();
    ids.sort_unstable_by_key(|&id| content.attributes[id].rank);
    ids.dedup();
    let attributes =
        ids.into_iter().map(|id| content.attributes[id].plain).collect::<Option<_>>()?;
    let modifier = |(own, index): (&ModifierDef, u32)| {
        let (attribute, value) = (own.attribute.value, own.value.constant()? + 0.0);
        let (owner, op, channel) = (Serial::default(), own.op, own.channel);
        Some(Modifier { channel, ..Modifier::new(attribute, op, value, (effect, owner, index)) })
    };
    let modifiers = def.modifiers.iter().zip(0..).map(modifier).collect::<Option<_>>()?;
    (duration >= Time::SHORTEST).then_some(PlainHold {
        duration,
        timebase,
        visibility,
        modifiers,
        attributes,
    })
}
