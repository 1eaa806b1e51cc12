//! An attribute's value, taken apart.

use std::collections::BTreeSet;

use super::HeldReaction;
use crate::attributes::{Modifier, aggregate};
use crate::effects::live;
use crate::formula::Read;
use crate::{ActorRef, AffixId, AttributeId, EffectRef, Error, ModifierFilter, Op, Role};

/// How an attribute comes to its current value, from the base onwards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breakdown<'w> {
    /// The attribute.
    pub attribute: AttributeId,
    /// The value without lasting modifiers.
    pub base: f64,
    /// Whether the base comes from a `formula`.
    pub is_derived: bool,
    /// The attributes that its formula and bounds read, with their current values.
    pub inputs: Vec<(AttributeId, f64)>,
    /// The periodic effects that change its base.
    pub periodic: Vec<EffectRef<'w>>,
    /// Every lasting modifier on it, counted or not, by channel and then oldest first.
    pub modifiers: Vec<Contribution<'w>>,
    /// Each channel that has an active modifier, in order.
    pub channels: Vec<ChannelResult>,
    /// The value after the last channel.
    pub unclamped: f64,
    /// The lower bound.
    pub min: Option<f64>,
    /// The upper bound.
    pub max: Option<f64>,
    /// The value within the bounds.
    pub clamped: f64,
    /// The current value. It differs from `clamped` only through a registered hook, a fault or rounding.
    pub current: f64,
    /// For a meta attribute, the actor's reactions to it, in the order in which they take turns.
    pub reactions: Vec<HeldReaction<'w>>,
}

/// One lasting modifier.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contribution<'w> {
    /// The effect that holds it, with its source, level and stacks, unless this machine may not see
    /// it. The modifiers of a grant are held by an effect with no name.
    pub effect: Option<EffectRef<'w>>,
    /// Its position in that effect's `modifiers`. One that was rolled or added lies past their end.
    pub position: usize,
    /// The affix that it was rolled from.
    pub affix: Option<AffixId>,
    /// How it changes the attribute.
    pub op: Op,
    /// Its channel.
    pub channel: u8,
    /// Its value with all stacks, unless that is not finite.
    pub value: Option<f64>,
    /// Whether it counts.
    pub standing: Standing,
}

/// Whether a modifier counts towards the current value, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// It counts.
    Counted,
    /// An override in its own channel, or in a later one, replaces its result.
    Overridden,
    /// The attribute counts only the strongest penalty, and another is stronger.
    Outweighed,
    /// It counts only in the formulas of effects, abilities and reactions that meet its conditions.
    NeedsTags,
    /// Its effect's `active_while` fails.
    Inhibited,
    /// Its formula divided by zero, grew past all bounds, or read an attribute that is missing.
    NotFinite,
}

/// What one channel's modifiers make of the value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChannelResult {
    /// The channel.
    pub channel: u8,
    /// The base, or the result of the channel before.
    pub before: f64,
    /// The result.
    pub after: f64,
}

/// # Explaining
impl<'w> ActorRef<'w> {
    /// Takes an attribute's value apart. A [replica](Role::Replica) knows only the current value.
    pub fn explain_attribute(self, attribute: AttributeId) -> Result<Breakdown<'w>, Error> {
        let (content, state) = (self.view.content, self.state());
        content.check(attribute)?;
        let held = state.attributes.get(attribute).ok_or(Error::MissingAttribute(attribute))?;
        let (def, all) = (&content.attributes[attribute], state.attributes.modifiers_of(attribute));
        let active = Vec::from_iter(all.iter().copied().filter(|modifier| !modifier.is_qualified));
        let channels = channel_results(held.base, &active, def.filter);
        let unclamped = channels.last().map_or(held.base, |last| last.after);
        let range = self.range(attribute);
        let [min, max] = range.ends();
        let inputs =
            BTreeSet::from_iter(def.reads.iter().filter_map(Read::attribute).map(|it| it.0));
        let changes_base = |effect: &EffectRef<'_>| {
            content.effects[effect.id()].executes() && effect.spec().modifies(content, attribute)
        };

        let judged = all.iter().map(|own| (*own, standing(own, &active, def.filter)));
        let mut listed = Vec::from_iter(judged.chain(self.absent_modifiers(attribute)));
        listed.sort_by_key(|(own, _)| (own.channel, own.owner, own.index));
        Ok(Breakdown {
            attribute,
            base: held.base,
            is_derived: def.is_derived,
            inputs: inputs.into_iter().filter_map(|id| Some((id, self.attribute(id)?))).collect(),
            periodic: self.effects().filter(changes_base).collect(),
            modifiers: listed.into_iter().map(|(own, why)| self.contribution(own, why)).collect(),
            channels,
            unclamped,
            min,
            max,
            clamped: range.clamp(unclamped),
            current: held.current,
            reactions: self.reactions_to(attribute),
        })
    }

    /// The modifiers that its effects have on `attribute` but do not hold for now.
    fn absent_modifiers(self, attribute: AttributeId) -> Vec<(Modifier, Standing)> {
        let (state, mut absent) = (self.state(), Vec::new());
        let held = state.attributes.modifiers_of(attribute);
        for effect in state.effects.list.iter().filter(|_| self.role() != Role::Replica) {
            let why = if effect.is_inhibited { Standing::Inhibited } else { Standing::NotFinite };
            let is_absent = |own: &Modifier| {
                own.attribute == attribute
                    && held.iter().all(|other| (other.owner, other.index) != (own.owner, own.index))
            };
            absent.extend(live::would_hold(self, effect).filter(is_absent).map(|own| (own, why)));
        }
        absent
    }

    fn contribution(self, modifier: Modifier, standing: Standing) -> Contribution<'w> {
        let Modifier { op, channel, value, owner, index, .. } = modifier;
        let effect = self.effects().find(|effect| effect.handle().serial == owner);
        let affix = effect.and_then(|effect| {
            let declared = self.view.content.effects[effect.id()].held_modifiers().len();
            effect.spec().modifiers().get((index as usize).checked_sub(declared)?)?.affix()
        });
        let value = value.is_finite().then_some(value);
        Contribution { effect, position: index as usize, affix, op, channel, value, standing }
    }
}

fn channel_results(base: f64, active: &[Modifier], filter: ModifierFilter) -> Vec<ChannelResult> {
    let mut after = base;
    let pool = |channel: u8| {
        let (before, members) = (after, active.iter().filter(|own| own.channel == channel));
        after = aggregate(before, members.copied(), filter);
        ChannelResult { channel, before, after }
    };
    BTreeSet::from_iter(active.iter().map(|own| own.channel)).into_iter().map(pool).collect()
}

fn standing(own: &Modifier, active: &[Modifier], filter: ModifierFilter) -> Standing {
    let overrides = active.iter().filter(|other| other.op == Op::Override);
    let last_override = overrides.max_by_key(|other| (other.channel, other.owner, other.index));
    let penalty = own.op.penalty(own.value);
    let outweighs = |other: &Modifier| {
        let (rival, is_older) =
            (other.op.penalty(other.value), (other.owner, other.index) < (own.owner, own.index));
        (other.op, other.channel) == (own.op, own.channel)
            && (rival > penalty || rival == penalty && is_older)
    };
    if own.is_qualified {
        Standing::NeedsTags
    } else if last_override.is_some_and(|last| last != own && last.channel >= own.channel) {
        Standing::Overridden
    } else if filter != ModifierFilter::All && penalty > 0.0 && active.iter().any(outweighs) {
        Standing::Outweighed
    } else {
        Standing::Counted
    }
}
