//! Sorting what a step has found, and keeping the first few.

use std::num::NonZeroU32;

use super::{Expr, Inputs, Items, Kind};
use crate::Error;
use crate::content::Keys;
use crate::source::{Node, Problem, Value};

/// The keys `sort` and `most`.
#[derive(Clone, Default)]
pub(crate) struct Narrowing {
    sort: Option<Sort>,
    pub(crate) most: Option<Expr>,
}

#[derive(Clone)]
enum Sort {
    Reversed,
    /// The lowest comes first.
    By(Expr),
}

impl Narrowing {
    /// `orders` are the words for the order in which things are found, and for its reverse.
    pub(crate) fn read(keys: &mut Keys<'_, '_>, kind: Kind, orders: [&str; 2]) -> Self {
        let sort = keys.with("sort", |node, reader| match node.text() {
            Some(word) if word == orders[0] => None,
            Some(word) if word == orders[1] => Some(Sort::Reversed),
            word => reader.about_each(kind, |reader| {
                let random = Node::new(Value::Text("random()".into()), node.span);
                let first = reader.problems.len();
                let key = reader.read(if word == Some("random") { &random } else { node });
                // What is no known name may be a slip for one of the words.
                let known = orders.into_iter().chain(["random"]);
                let slip = Problem::unknown(node.span, "order", word.unwrap_or_default(), known);
                if let [only] = &mut reader.problems[first..]
                    && only.help.is_none()
                {
                    only.help = slip.help;
                }
                key.map(Sort::By)
            }),
        });
        let most = keys.with("most", |node, reader| match node.number() {
            Some(_) => reader.read::<NonZeroU32>(node).map(|most| Expr::Number(most.get().into())),
            None => reader.read(node),
        });
        Self { sort, most }
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.sort.is_some()
    }

    pub(crate) fn most(&self, inputs: &Inputs<'_>) -> Result<Option<u32>, Error> {
        self.most.as_ref().map(|most| Ok(most.value(inputs)? as u32)).transpose()
    }

    pub(crate) fn apply(&self, items: &mut Items, inputs: &Inputs<'_>) -> Result<(), Error> {
        match &self.sort {
            Some(Sort::Reversed) => items.reverse(),
            Some(Sort::By(key)) => {
                items.sort(|item| inputs.with_element(item, |it| key.value(it)))?
            }
            None => {}
        }
        items.truncate(self.most(inputs)?.map_or(usize::MAX, |most| most as usize));
        Ok(())
    }
}
