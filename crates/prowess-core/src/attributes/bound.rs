//! An attribute's `min` or `max`.

use crate::actors::ActorState;
use crate::content::{FromContent, Reader};
use crate::formula::{Expr, Inputs, Part, Probe, Read, Variable};
use crate::ids::AttributeId;
use crate::source::Node;
use crate::{ActorId, Content};

/// Every change of an attribute works out its bounds, so the usual forms skip the interpreter.
#[derive(Default)]
pub(super) enum Bound {
    #[default]
    Absent,
    Constant(f64),
    /// The current value of another attribute.
    Attribute(AttributeId),
    /// A formula, with the attributes that it reads.
    Formula(Box<(Expr, Vec<AttributeId>)>),
}

impl Bound {
    /// The outer `None` means that it is not finite. An actor that lacks one of its inputs has no
    /// such bound, rather than a bound of zero.
    #[inline]
    pub(super) fn value(&self, content: &Content, holder: &ActorState) -> Option<Option<f64>> {
        match self {
            Self::Absent => Some(None),
            Self::Constant(value) => Some(Some(*value)),
            Self::Attribute(id) => Some(holder.attributes.get(*id).map(|value| value.current)),
            Self::Formula(formula) => evaluate(formula, Own(content, holder)),
        }
    }
}

/// A bound reads only what its holder itself has.
struct Own<'a>(&'a Content, &'a ActorState);

impl Inputs for Own<'_> {
    fn read(&self, read: &Read) -> f64 {
        self.1.probe(self.0, &read.probe)
    }

    fn lacking(&self, _: &Read) -> Option<ActorId> {
        None
    }

    fn variable(&self, _: Variable) -> f64 {
        f64::NAN
    }
}

#[inline(never)]
fn evaluate((value, inputs): &(Expr, Vec<AttributeId>), holder: Own<'_>) -> Option<Option<f64>> {
    let has_inputs = inputs.iter().all(|&id| holder.1.attributes.get(id).is_some());
    if has_inputs { value.value(&holder).ok().map(Some) } else { Some(None) }
}

impl FromContent for Bound {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let first = reader.scope.reads.len();
        let value = reader.read(node)?;
        let inputs = reader.scope.reads[first..].iter().filter_map(Read::attribute);
        let inputs: Vec<_> = inputs.map(|(id, _)| id).collect();
        Some(match value {
            Expr::Number(value) if inputs.is_empty() => Self::Constant(value),
            Expr::Read(Read {
                probe: Probe::Attribute { id, part: Part::Current, only: None },
                ..
            }) if inputs.len() == 1 => Self::Attribute(id),
            _ => Self::Formula(Box::new((value, inputs))),
        })
    }
}
