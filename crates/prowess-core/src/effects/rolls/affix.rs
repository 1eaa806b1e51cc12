//! Affix tables, and how effects draw from them.

use crate::Op;
use crate::content::{FromContent, Keys, Leaf, Reader, Spanned};
use crate::effects::read::channel;
use crate::formula::{Expr, Scope, ScopeKind};
use crate::ids::{AffixTableId, AttributeId};
use crate::source::{Node, Span};
use crate::store::Key;

table! {
    /// One entry of an affix table: a modifier whose value is rolled.
    pub(crate) struct AffixDef for Affix.0 {
        /// What it changes.
        pub(crate) attribute: Spanned<AttributeId> [required];
        /// How the value is combined with the attribute. The default is `add`.
        pub(super) op: Op => set(Op);
        /// The least that its value can be.
        pub(super) min: Expr [required];
        /// The most that its value can be. The default is `min`.
        pub(super) max: Option<Expr> [from = |keys| read_max(keys, &min)];
        /// Makes the value `min` plus a whole number of steps.
        pub(super) step: Option<f64> [from = read_step] => set(into f64);
        /// How likely it is, against the other entries. The default is 1.
        pub(super) weight: Expr [default = Expr::Number(1.0), within = 0.0..=f64::INFINITY]
            => set(into Magnitude);
        /// From 0 to 9. Each channel's result is the next one's base.
        pub(super) channel: u8 [from = channel] => set(u32);
    }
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
        reader.table(node, Self::read_keys)
    }
}

fn read_max(keys: &mut Keys<'_, '_>, min: &Option<Expr>) -> Option<Expr> {
    let max = keys.optional("max");
    if let [Some(min), Some(max)] = [min, &max].map(|end| end.as_ref()?.constant())
        && min > max
    {
        keys.reject("min", format!("`min` is {min}, which is above `max`, {max}"));
    }
    max
}

fn read_step(keys: &mut Keys<'_, '_>) -> Option<f64> {
    let step = keys.optional("step")?;
    if step <= 0.0 {
        keys.reject("step", "`step` must be positive");
    }
    Some(step)
}

table! {
    /// An effect's draw from one table.
    pub(crate) struct AffixDraw for AffixDraw.0 {
        /// How many different entries it draws, or a list of the fewest and the most. The default
        /// is 1.
        pub(super) count: [u32; 2] [default = [1; 2], read = read_count] => set(u32);
        /// The table's name.
        pub(crate) table: AffixTableId [required];
    }
}
from_table!(AffixDraw short for "table");

fn read_count(node: &Node, reader: &mut Reader<'_>) -> Option<[u32; 2]> {
    match node.list() {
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
    }
}
