//! Affix tables, and how effects draw from them.

use crate::Op;
use crate::content::{FromContent, Leaf, Reader, Spanned};
use crate::effects::read::channel;
use crate::formula::{Expr, Scope, ScopeKind};
use crate::ids::{AffixTableId, AttributeId};
use crate::source::{Node, Span};
use crate::store::Key;

/// One entry of an affix table: a modifier whose value is rolled.
pub(crate) struct AffixDef {
    pub(crate) attribute: Spanned<AttributeId>,
    pub(super) op: Op,
    pub(super) channel: u8,
    pub(super) min: Expr,
    pub(super) max: Option<Expr>,
    pub(super) step: Option<f64>,
    pub(super) weight: Expr,
}

/// Stands in for an entry with a mistake, in content that will not load.
impl Default for AffixDef {
    fn default() -> Self {
        let attribute = Spanned { value: AttributeId::unset(), span: Span::Nowhere };
        let (min, weight) = (Expr::Number(0.0), Expr::Number(0.0));
        Self { attribute, op: Op::Add, channel: 0, min, max: None, step: None, weight }
    }
}

impl FromContent for AffixDef {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.scope = Scope::new(ScopeKind::Affix);
        reader.table(node, |keys| {
            let (attribute, op) = (keys.required("attribute"), keys.or_default("op"));
            let (min, max): (Option<Expr>, Option<Expr>) =
                (keys.required("min"), keys.optional("max"));
            if let [Some(min), Some(max)] = [&min, &max].map(|end| end.as_ref()?.constant())
                && min > max
            {
                keys.reject("min", format!("`min` is {min}, which is above `max`, {max}"));
            }
            let step: Option<f64> = keys.optional("step");
            if step.is_some_and(|step| step <= 0.0) {
                keys.reject("step", "`step` must be positive");
            }
            let weight = keys.optional("weight").unwrap_or(Expr::Number(1.0));
            if let Some(weight) = weight.constant() {
                keys.check_range("weight", weight, 0.0..=f64::INFINITY);
            }
            let channel = channel(keys);
            Some(Self { attribute: attribute?, op, channel, min: min?, max, step, weight })
        })
    }
}

/// An effect's draw from one table.
pub(crate) struct AffixDraw {
    pub(crate) table: AffixTableId,
    /// The fewest and the most entries to draw.
    pub(super) count: [u32; 2],
}

impl FromContent for AffixDraw {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.name_or_table(node, "table", |keys| {
            let count = keys.with("count", |node, reader| match node.list() {
                None => reader.read(node).map(|count| [count; 2]),
                Some([fewest, most]) => match (reader.read(fewest), reader.read(most)) {
                    (Some(fewest), Some(most)) if fewest > most => {
                        reader.mismatch(node, "the smaller number first")
                    }
                    (fewest, most) => Some([fewest?, most?]),
                },
                Some(_) => {
                    reader.note(node, || Leaf::Numbers(2));
                    reader.mismatch(node, "a number, or a list of the fewest and the most")
                }
            });
            Some(Self { table: keys.required("table")?, count: count.unwrap_or([1; 2]) })
        })
    }
}
