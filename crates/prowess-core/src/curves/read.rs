use super::curve::{Curve, EVEN_WEIGHT, Interpolation, Key, Tangent};
use crate::content::{FromContent, Keys, Reader};
use crate::source::{Node, Span};

/// A key as written, before its neighbours fill in what it left out.
struct WrittenKey {
    span: Span,
    point: [f64; 2],
    interpolation: Option<Interpolation>,
    slopes: [Option<f64>; 2],
    weights: [f64; 2],
}

keys! {
    const KEY for CurveKey.0 {
        /// Where the key is.
        x;
        /// The value there.
        y;
        /// How the curve runs from this key to the next.
        interpolation => set(crate::Interpolation);
        /// The slope coming in.
        arrive => set(into f64);
        /// The slope going out.
        leave => set(into f64);
        /// How far the slope coming in reaches, from 0 to 1. The default is a third.
        arrive_weight => set(into f64);
        /// How far the slope going out reaches, from 0 to 1. The default is a third.
        leave_weight => set(into f64);
    }
}

impl FromContent for WrittenKey {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let plain = |point| Self {
            span: node.span,
            point,
            interpolation: None,
            slopes: [None; 2],
            weights: [EVEN_WEIGHT; 2],
        };
        if node.table().is_none() {
            return reader.read(node).map(plain);
        }
        reader.table(node, |keys| {
            keys.describe(&KEY);
            let (x, y) = (keys.required("x"), keys.required("y"));
            let interpolation = keys.optional("interpolation");
            let slopes = [keys.optional("arrive"), keys.optional("leave")];
            let weights = [weight(keys, "arrive_weight"), weight(keys, "leave_weight")];
            Some(Self { interpolation, slopes, weights, ..plain([x?, y?]) })
        })
    }
}

fn weight(keys: &mut Keys<'_, '_>, key: &'static str) -> f64 {
    keys.number_in(key, 0.0..=1.0).unwrap_or(EVEN_WEIGHT)
}

keys! {
    const CURVE for Curve.fields {
        /// `[x, y]` pairs or tables, in any order.
        keys => push key(CurveKey);
        /// How the curve runs between its keys.
        interpolation => set(crate::Interpolation);
        /// How the curve goes on before its first key.
        before => set(Extrapolation);
        /// How the curve goes on after its last key.
        after => set(Extrapolation);
        /// The value of a curve with no keys.
        default => set default_value(into f64);
    }
}

from_table!(Curve, |keys| {
    keys.describe(&CURVE);
    let mut written: Vec<WrittenKey> = keys.required("keys").unwrap_or_default();
    written.sort_by(|a, b| a.point[0].total_cmp(&b.point[0]));
    for pair in written.windows(2).filter(|pair| pair[0].point[0] == pair[1].point[0]) {
        let message = format!("two `keys` are at x = {}", pair[1].point[0]);
        keys.reader().error(pair[1].span, message);
    }
    let interpolation = keys.or_default("interpolation");
    Some(Self {
        keys: (0..written.len()).map(|at| complete(&written, at, interpolation)).collect(),
        before: keys.or_default("before"),
        after: keys.or_default("after"),
        default: keys.optional("default"),
    })
});

/// A curve's name, its `[[x, y], ...]` for a linear one, or its whole table.
impl FromContent for std::sync::Arc<Curve> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.text().is_some() {
            return reader
                .read(node)
                .map(|id: crate::CurveId| reader.vocabulary.curves[id].clone());
        }
        let keys = vec![crate::source::Entry::new("keys", node.span, node.clone())];
        let linear = Node::new(crate::source::Value::Table(keys), node.span);
        reader.read(if node.list().is_some() { &linear } else { node }).map(Self::new)
    }
}

fn complete(keys: &[WrittenKey], at: usize, interpolation: Interpolation) -> Key {
    let key = &keys[at];
    let automatic = match (keys[..at].last(), keys.get(at + 1)) {
        (Some(left), Some(right)) => {
            (right.point[1] - left.point[1]) / (right.point[0] - left.point[0])
        }
        _ => 0.0,
    };
    let tangent = |side: usize| Tangent {
        slope: key.slopes[side].unwrap_or(automatic),
        weight: key.weights[side],
    };
    Key {
        x: key.point[0],
        y: key.point[1],
        interpolation: key.interpolation.unwrap_or(interpolation),
        arrive: tangent(0),
        leave: tangent(1),
    }
}
