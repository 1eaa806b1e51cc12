use std::sync::Arc;

use super::aggregate::aggregate;
use super::bound::{Bound, Bounds};
use super::{AttributeHook, Modifier, ModifierFilter, Range};

use crate::content::{FromContent, Keys, Reader, Spanned};
use crate::formula::{Expr, Part, Read, Scope};
use crate::ids::AttributeId;
use crate::source::{Node, Span};
use crate::tags::Tag;

pub(crate) struct AttributeSetDef {
    pub(crate) attributes: Vec<AttributeId>,
}

/// Where a meta attribute's value goes after each execution.
pub(crate) struct Meta {
    pub(super) drains: Vec<Spanned<AttributeId>>,
    pub(super) fills: Vec<Spanned<AttributeId>>,
    pub(super) event: Option<Tag>,
    pub(super) dealt_event: Option<Tag>,
    /// It feeds, or is fed by, another meta attribute.
    pub(crate) is_chained: bool,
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
    pub(super) bounds: Bounds,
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
    /// Its modifiers may count differently for each reader, by tags or through scoped ones.
    pub(crate) is_pooled_by_readers: bool,
    /// Its value takes a hook or a formula to work out.
    pub(super) has_rules: bool,
}

impl crate::ActorRef<'_> {
    /// Bounds that are not finite count as none.
    #[inline]
    pub(crate) fn range(self, attribute: AttributeId) -> Range {
        self.view.content.attributes[attribute].bounds.on(self).unwrap_or(Range::UNBOUNDED)
    }
}

impl AttributeDef {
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
        let has_a_pool = self.bounds.attributes[1].is_some();
        let is_likely =
            self.is_spent || has_a_pool || self.regen.is_some() || self.on_empty.is_some();
        self.resource.unwrap_or(is_likely)
    }

    /// Whether losses may come off its lasting bonuses.
    pub(super) fn spends_bonuses(&self) -> bool {
        self.meta.is_none() && self.resource != Some(false)
    }

    /// Whether anything has to hear of its changes.
    #[inline]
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
        let has_rules = def.is_derived
            || !def.hooks.is_empty()
            || def.bounds.has_formula()
            || def.meta.is_some() && !def.bounds.is_empty();
        Some(Self { span: node.span, if_absent, has_rules, ..def })
    }
}

fn read_table(keys: &mut Keys<'_, '_>) -> AttributeDef {
    let take_reads = |keys: &mut Keys<'_, '_>| std::mem::take(&mut keys.reader().scope.reads);
    let initial = keys.optional("base");
    let initial_reads = take_reads(keys);
    let (formula, min, max) =
        (keys.optional("formula"), keys.optional("min"), keys.optional("max"));
    let reads = take_reads(keys);
    if let (Some(Bound::Number(min)), Some(Bound::Number(max))) = (&min, &max)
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
        is_chained: false,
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
        bounds: Bounds::new([min, max]),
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
