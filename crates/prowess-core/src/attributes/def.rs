use std::sync::Arc;

use super::aggregate::aggregate;
use super::bound::{Bound, Bounds};
use super::{AttributeHook, Modifier, ModifierFilter, Range};
use crate::Visibility;
use crate::content::{FromContent, Keys, Reader, Spanned};
use crate::display::Display;
use crate::formula::{Expr, Part, Read, Scope};
use crate::ids::AttributeId;
use crate::source::{Node, Span};
use crate::tags::Tag;

pub(crate) struct AttributeSetDef {
    pub(crate) attributes: Vec<AttributeId>,
}

table! {
    /// Where a meta attribute's value goes after each execution.
    pub(crate) struct Meta for Attribute.0 {
        /// The attributes that a meta attribute subtracts from, in order.
        pub(super) drains: Vec<Spanned<AttributeId>> => extend(list of String);
        /// The attributes that a meta attribute adds to, in order.
        pub(super) fills: Vec<Spanned<AttributeId>> => extend(list of String);
        /// A gameplay event that a meta attribute sends to its holder, with the amount.
        pub(super) event: Option<Tag> => set(into String);
        /// A gameplay event that a meta attribute sends to the source of the amount.
        pub(super) dealt_event: Option<Tag> => set(into String);
    }
    derived {
        /// It feeds, or is fed by, another meta attribute.
        pub(crate) is_chained: bool,
        /// Some effect has a reaction to it.
        pub(crate) has_reactions: bool,
    }
}

impl Meta {
    pub(crate) fn outlets(&self) -> impl Iterator<Item = &Spanned<AttributeId>> {
        self.drains.iter().chain(&self.fills)
    }
}

table! {
    /// Once it is read, `base` is the first base or, if it is derived, the formula of every base.
    pub(crate) struct AttributeDef for Attribute.0 with Default {
        pub(crate) display: Display [inline = Display::read_keys];
        /// The first base. A formula here is worked out once, when the set is granted.
        pub(super) base: Option<Expr>;
        // What its first base reads, once.
        pub(crate) initial_reads: Vec<Read> [from = take_reads];
        /// Makes the base follow other attributes or tags.
        formula: Option<Expr>;
        pub(super) bounds: Bounds [from = read_bounds];
        // What its formula and bounds follow.
        pub(crate) reads: Vec<Read> [from = take_reads];
        pub(crate) is_derived: bool [from = is_derived];
        /// Makes it a pass-through, such as damage, which hands its value on and returns to 0.
        pub(crate) meta: Option<Meta> [from = read_meta];
        /// What formulas read on an actor that lacks it. Without this, that is a fault, unless it
        /// starts at 0.
        pub(crate) if_absent: Option<f64> => set(into f64);
        /// Whether costs, hits and heals are measured on its current value, like health, and not on
        /// its base, like strength. The default follows from its use.
        resource: Option<bool> => set(bool);
        /// With `strongest_penalty`, every bonus counts but only the worst penalty.
        pub(crate) filter: ModifierFilter => set(ModifierFilter);
        /// Change of the base per second.
        pub(super) regen: Option<Expr> => set(into Magnitude);
        pub(crate) regen_reads: Vec<Read> [from = take_reads];
        /// A gameplay event for the holder when the value falls to `min`, or to 0 without one.
        pub(crate) on_empty: Option<Tag> => set(into String);
        /// Which clients are sent it.
        pub(crate) visibility as visible: Visibility => set(Visibility);
        /// Registered hooks that watch or alter its changes.
        pub(crate) hooks: Vec<Arc<dyn AttributeHook>> => extend(list of Rule);
    }
    indirect {
        /// The least that the current value can be.
        min => set(into Magnitude);
        /// The most that the base and the current value can be.
        max => set(into Magnitude);
    }
    derived {
        pub(crate) span: Span,
        /// The attributes whose `reads` name this one.
        pub(crate) dependents: Vec<AttributeId>,
        /// Its place in an order that puts declared inputs first, and where it can those of live
        /// modifiers.
        pub(crate) rank: usize,
        /// Some lasting effect follows it live.
        pub(crate) is_watched: bool,
        /// A cost, a meta attribute or a periodic loss changes it.
        pub(crate) is_spent: bool,
        /// Some lasting modifier on it asks for tags.
        pub(crate) is_qualified: bool,
        /// Its modifiers may count differently for each reader, by tags or through scoped ones.
        pub(crate) is_pooled_by_readers: bool,
        /// An event or a handler follows when it runs out.
        pub(crate) tells_empty: bool,
        /// Its value takes a hook or a formula to work out.
        pub(super) has_rules: bool,
    }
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
    pub(crate) fn is_resource(&self) -> bool {
        let has_a_pool = self.bounds.attributes[1].is_some();
        let is_likely = self.is_spent || has_a_pool || self.regen.is_some() || self.tells_empty;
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
            let mut def = reader.table(node, Self::read_keys)?;
            Self { base: def.formula.take().or(def.base), ..def }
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
        Some(Self {
            span: node.span,
            tells_empty: def.on_empty.is_some(),
            if_absent,
            has_rules,
            ..def
        })
    }
}

fn take_reads(keys: &mut Keys<'_, '_>) -> Vec<Read> {
    std::mem::take(&mut keys.reader().scope.reads)
}

fn read_bounds(keys: &mut Keys<'_, '_>) -> Bounds {
    let bounds = ["min", "max"].map(|key| keys.optional(key));
    if let [Some(Bound::Number(min)), Some(Bound::Number(max))] = &bounds
        && min > max
    {
        keys.reject("min", format!("`min` is {min}, which is above `max`, {max}"));
    }
    Bounds::new(bounds)
}

fn is_derived(keys: &mut Keys<'_, '_>) -> bool {
    if keys.has("formula") {
        keys.forbid(&["base", "regen", "meta"], "an attribute without a `formula`");
    }
    keys.has("formula")
}

fn read_meta(keys: &mut Keys<'_, '_>) -> Option<Meta> {
    let (meta, is_meta) = (Meta::read_keys(keys), keys.or_default("meta"));
    if is_meta {
        keys.forbid(&["base", "regen", "on_empty", "resource"], "an attribute that is not `meta`");
    } else {
        keys.forbid(&["drains", "fills", "event", "dealt_event"], "`meta = true`");
    }
    meta.filter(|_| is_meta)
}
