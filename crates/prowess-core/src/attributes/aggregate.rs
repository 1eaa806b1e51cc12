//! The arithmetic of modifiers.

use serde::{Deserialize, Serialize};

use crate::content::keywords;
use crate::ids::{AttributeId, EffectId, Serial};

keywords! {
    /// How a modifier changes an attribute.
    ///
    /// Lasting modifiers give `(base + add) × multiply ÷ divide × compound + add_final`.
    pub enum Op {
        /// Adds before multiplying.
        Add = "add",
        /// Multiplies. Several pool their bonuses: 1.3 and 1.2 make 1.5.
        Multiply = "multiply",
        /// Divides. Several pool as for `Multiply`.
        Divide = "divide",
        /// Multiplies. Several multiply each other: 1.3 and 1.2 make 1.56.
        Compound = "compound",
        /// Adds after multiplying.
        AddFinal = "add_final",
        /// Replaces the result of its channel. Of several, the newest wins.
        Override = "override",
    }

    /// Which of an attribute's lasting modifiers count.
    pub enum ModifierFilter {
        /// All of them.
        All = "all",
        /// Every bonus, but only the strongest penalty of each operation in each channel.
        StrongestPenalty = "strongest_penalty",
    }
}

/// A pooled divisor this close to zero counts as 1.
pub(super) const NEAR_ZERO: f64 = 1e-8;

impl Op {
    /// The value that has the effect of `stacks` modifiers of `value`.
    #[inline]
    pub(crate) fn stacked(self, value: f64, stacks: u32) -> f64 {
        match self {
            _ if stacks == 1 => value,
            Self::Add | Self::AddFinal => value * f64::from(stacks),
            Self::Multiply | Self::Divide => 1.0 + (value - 1.0) * f64::from(stacks),
            Self::Compound => libm::pow(value, f64::from(stacks)),
            Self::Override => value,
        }
    }

    /// The value that does `share` of what `value` does.
    pub(crate) fn scaled(self, value: f64, share: f64) -> f64 {
        match self {
            _ if share == 1.0 => value,
            Self::Add | Self::AddFinal => value * share,
            Self::Multiply | Self::Divide | Self::Compound => 1.0 + (value - 1.0) * share,
            Self::Override => value,
        }
    }

    #[inline]
    pub(super) fn execute(self, base: f64, value: f64) -> f64 {
        if self == Self::Add { base + value } else { self.scale(base, value) }
    }

    /// Kept out of line, so that adding needs no jump table.
    #[inline(never)]
    fn scale(self, base: f64, value: f64) -> f64 {
        match self {
            Self::Add | Self::AddFinal => base + value,
            Self::Multiply | Self::Compound => base * value,
            Self::Divide if value.abs() < NEAR_ZERO => base,
            Self::Divide => base / value,
            Self::Override => value,
        }
    }

    /// How much `value` lowers an attribute, on a scale that only compares within this operation.
    pub(crate) fn penalty(self, value: f64) -> f64 {
        match self {
            Self::Add | Self::AddFinal => -value,
            Self::Multiply | Self::Compound => 1.0 - value,
            Self::Divide => value - 1.0,
            Self::Override => 0.0,
        }
    }
}

/// A lasting modifier, with its value worked out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Modifier {
    pub(crate) attribute: AttributeId,
    /// The lasting effect that holds it.
    pub(crate) owner: Serial,
    pub(crate) effect: EffectId,
    /// Its position among the effect's modifiers.
    pub(crate) index: u32,
    pub(crate) op: Op,
    pub(crate) channel: u8,
    /// It asks for tags, so the plain current value leaves it out.
    pub(crate) is_qualified: bool,
    pub(crate) value: f64,
    /// What losses have taken off `value`.
    pub(crate) spent: f64,
}

impl Modifier {
    /// A whole one, in the first channel and for any tags.
    pub(crate) fn new(
        attribute: AttributeId,
        op: Op,
        value: f64,
        (effect, owner, index): (EffectId, Serial, u32),
    ) -> Self {
        let (channel, is_qualified, spent) = (0, false, 0.0);
        Self { attribute, owner, effect, index, op, channel, is_qualified, value, spent }
    }
}

/// Applies `modifiers`, which come oldest first, channel by channel.
#[inline]
pub(crate) fn aggregate(
    base: f64,
    modifiers: impl Iterator<Item = Modifier> + Clone,
    filter: ModifierFilter,
) -> f64 {
    let (mut pools, mut is_empty) = (Pools::default(), true);
    for modifier in modifiers.clone() {
        if modifier.channel != 0 || filter != ModifierFilter::All {
            return by_channel(base, modifiers, filter);
        }
        pools.take(modifier.op, modifier.value);
        is_empty = false;
    }
    if is_empty { base } else { pools.apply(base) }
}

#[inline(never)]
fn by_channel(
    base: f64,
    modifiers: impl Iterator<Item = Modifier> + Clone,
    filter: ModifierFilter,
) -> f64 {
    let mut channels = modifiers.clone().fold(0u32, |set, modifier| set | 1 << modifier.channel);
    let mut value = base;
    while channels != 0 {
        let channel = channels.trailing_zeros();
        channels &= channels - 1;
        let members = modifiers.clone().filter(|modifier| u32::from(modifier.channel) == channel);
        value = one_channel(value, members, filter);
    }
    value
}

fn one_channel(
    base: f64,
    modifiers: impl Iterator<Item = Modifier>,
    filter: ModifierFilter,
) -> f64 {
    let mut pools = Pools::default();
    let mut strongest: [Option<Modifier>; 6] = [None; 6];
    for modifier @ Modifier { op, value, .. } in modifiers {
        let penalty = op.penalty(value);
        if filter == ModifierFilter::All || penalty <= 0.0 {
            pools.take(op, value);
        } else if strongest[op as usize].is_none_or(|other| penalty > op.penalty(other.value)) {
            strongest[op as usize] = Some(modifier);
        }
    }
    strongest.into_iter().flatten().for_each(|modifier| pools.take(modifier.op, modifier.value));
    pools.apply(base)
}

#[derive(educe::Educe)]
#[educe(Default)]
pub(crate) struct Pools {
    add: f64,
    #[educe(Default = 1.0)]
    multiply: f64,
    #[educe(Default = 1.0)]
    divide: f64,
    #[educe(Default = 1.0)]
    compound: f64,
    add_final: f64,
    replacement: Option<f64>,
}

impl Pools {
    /// From the sums of `add`, the bonuses of `multiply` and `divide`, and `add_final`.
    pub(super) fn of_sums([add, multiply, divide, add_final]: [f64; 4]) -> Self {
        Self { add, multiply: 1.0 + multiply, divide: 1.0 + divide, add_final, ..Self::default() }
    }

    #[inline]
    pub(crate) fn apply(&self, base: f64) -> f64 {
        let divisor = if self.divide.abs() < NEAR_ZERO { 1.0 } else { self.divide };
        let pooled = (base + self.add) * self.multiply / divisor * self.compound + self.add_final;
        self.replacement.unwrap_or(pooled)
    }

    /// How far the result moves when the base moves by 1.
    pub(crate) fn scale(&self) -> f64 {
        Self { add: 0.0, add_final: 0.0, replacement: self.replacement.and(Some(0.0)), ..*self }
            .apply(1.0)
    }

    #[inline]
    pub(crate) fn take(&mut self, op: Op, value: f64) {
        match op {
            Op::Add => self.add += value,
            Op::Multiply => self.multiply += value - 1.0,
            Op::Divide => self.divide += value - 1.0,
            Op::Compound => self.compound *= value,
            Op::AddFinal => self.add_final += value,
            Op::Override => self.replacement = Some(value),
        }
    }
}
