use std::sync::Arc;

use super::aggregate::aggregate;
use super::bound::Bound;
use super::{AttributeHook, Modifier, ModifierFilter, Range};
use crate::actors::ActorState;
use crate::content::{FromContent, Keys, Reader, Spanned};
use crate::formula::{Expr, Inputs, Part, Read, Scope, Variable};
use crate::ids::AttributeId;
use crate::source::{Node, Span};
use crate::tags::Tag;
use crate::{ActorId, ActorRef, Content};

pub(crate) struct AttributeSetDef {
    pub(crate) attributes: Vec<AttributeId>,
}

/// Where a meta attribute's value goes after each execution.
pub(crate) struct Meta {
    pub(super) drains: Vec<Spanned<AttributeId>>,
    pub(super) fills: Vec<Spanned<AttributeId>>,
    pub(super) event: Option<Tag>,
    pub(super) dealt_event: Option<Tag>,
    /// Some effect has a reaction to it.
    pub(crate) has_reactions: bool,
}

impl Meta {
    pub(crate) fn outlets(&self) -> impl Iterator<Item = &Spanned<AttributeId>> {
        self.drains.iter().chain(&self.fills)
    }
}

#[derive(Default)]
pub(crate) struct AttributeDef {
    pub(crate) span: Span,
    /// The first base or, if derived, every base. Absent, it is 0.
    pub(super) base: Option<Expr>,
    pub(crate) is_derived: bool,
    /// What formulas read on an actor that lacks it. Without this, that is a fault.
    pub(crate) if_absent: Option<f64>,
    pub(super) min: Bound,
    pub(super) max: Bound,
    pub(crate) filter: ModifierFilter,
    pub(super) regen: Option<Expr>,
    pub(crate) meta: Option<Meta>,
    pub(crate) on_empty: Option<Tag>,
    pub(crate) visibility: crate::Visibility,
    pub(crate) hooks: Vec<Arc<dyn AttributeHook>>,
    /// What its formula and bounds follow.
    pub(crate) reads: Vec<Read>,
    /// What its first base reads, once.
    pub(crate) initial_reads: Vec<Read>,
    /// The attributes whose `reads` name this one.
    pub(crate) dependents: Vec<AttributeId>,
    /// Its place in an order that puts declared inputs first, and where it can those of live modifiers.
    pub(crate) rank: usize,
    /// Some lasting effect follows it live.
    pub(crate) is_watched: bool,
    /// What its `resource` key says.
    resource: Option<bool>,
    /// A cost, a meta attribute or a periodic loss changes it.
    pub(crate) is_spent: bool,
    /// Some lasting modifier on it asks for tags.
    pub(crate) is_qualified: bool,
    pub(crate) plain: Option<super::PlainAttribute>,
}

/// An attribute's formulas see only its holder.
pub(super) struct Holder<'a>(pub(super) ActorRef<'a>);

impl Inputs for Holder<'_> {
    #[inline]
    fn read(&self, read: &Read) -> f64 {
        self.0.view.probe(self.0.state(), &read.probe)
    }

    fn lacking(&self, read: &Read) -> Option<ActorId> {
        self.0.view.lacking(self.0.state(), &read.probe)
    }

    fn variable(&self, _: Variable) -> f64 {
        f64::NAN
    }
}

impl AttributeDef {
    /// `None` if a bound is not finite.
    #[inline]
    pub(crate) fn range(&self, content: &Content, holder: &ActorState) -> Option<Range> {
        let min = self.min.value(content, holder)?;
        Some(Range { min, max: self.max.value(content, holder)? })
    }

    /// Works out one of the attribute's values from a chosen list of modifiers.
    pub(crate) fn part(
        &self,
        part: Part,
        base: f64,
        range: Range,
        modifiers: impl Iterator<Item = Modifier> + Clone,
    ) -> f64 {
        let included = modifiers.filter(move |modifier| part.includes(modifier.channel));
        let value = range.clamp(aggregate(base, included, self.filter));
        if part == Part::Bonus { value - base } else { value }
    }

    /// Whether changes are measured on its current value, as those of health are.
    pub(super) fn is_resource(&self) -> bool {
        let has_a_pool = matches!(self.max, Bound::Attribute(_));
        let is_likely =
            self.is_spent || has_a_pool || self.regen.is_some() || self.on_empty.is_some();
        self.resource.unwrap_or(is_likely)
    }

    /// Whether losses may come off its lasting bonuses.
    pub(super) fn spends_bonuses(&self) -> bool {
        self.meta.is_none() && self.resource != Some(false)
    }

    /// Whether anything has to hear of its changes.
    pub(super) fn is_followed(&self) -> bool {
        self.is_watched || !self.dependents.is_empty()
    }

    pub(super) fn follows_tags(&self) -> bool {
        self.reads.iter().any(|read| read.attribute().is_none())
    }
}

impl FromContent for AttributeDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.scope = Scope::default();
        let def = if node.table().is_some() {
            reader.table(node, |keys| Some(read_table(keys)))?
        } else {
            let base = reader.read(node);
            Self { base, initial_reads: std::mem::take(&mut reader.scope.reads), ..Self::default() }
        };
        let starts_at_zero =
            !def.is_derived && def.base.as_ref().is_none_or(|base| base.constant() == Some(0.0));
        let if_absent = def.if_absent.or(starts_at_zero.then_some(0.0));
        Some(Self { span: node.span, if_absent, ..def })
    }
}

fn read_table(keys: &mut Keys<'_, '_>) -> AttributeDef {
    let take_reads = |keys: &mut Keys<'_, '_>| std::mem::take(&mut keys.reader().scope.reads);
    let initial = keys.optional("base");
    let initial_reads = take_reads(keys);
    let (formula, min, max) =
        (keys.optional("formula"), keys.or_default("min"), keys.or_default("max"));
    let reads = take_reads(keys);
    if let (Bound::Constant(min), Bound::Constant(max)) = (&min, &max)
        && min > max
    {
        keys.reject("min", format!("`min` is {min}, which is above `max`, {max}"));
    }
    let is_derived = keys.has("formula");
    if is_derived {
        keys.forbid(&["base", "regen", "meta"], "an attribute without a `formula`");
    }
    let meta = Meta {
        drains: keys.or_default("drains"),
        fills: keys.or_default("fills"),
        event: keys.optional("event"),
        dealt_event: keys.optional("dealt_event"),
        has_reactions: false,
    };
    let is_meta = keys.or_default("meta");
    if is_meta {
        keys.forbid(&["base", "regen", "on_empty", "resource"], "an attribute that is not `meta`");
    } else {
        keys.forbid(&["drains", "fills", "event", "dealt_event"], "`meta = true`");
    }
    AttributeDef {
        base: formula.or(initial),
        is_derived,
        min,
        max,
        if_absent: keys.optional("if_absent"),
        resource: keys.optional("resource"),
        filter: keys.or_default("filter"),
        regen: keys.optional("regen"),
        meta: is_meta.then_some(meta),
        on_empty: keys.optional("on_empty"),
        visibility: keys.or_default("visible"),
        hooks: keys.or_default("hooks"),
        reads,
        initial_reads,
        ..AttributeDef::default()
    }
}
