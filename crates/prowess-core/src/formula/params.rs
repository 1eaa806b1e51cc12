//! Parameters: declaring them, giving them in a step, and passing them on.

use super::{Bindings, Expr, Inputs, Name, Scope, Term, Written};
use crate::Error;
use crate::content::{Keys, Note, Reader, Spanned};
use crate::source::{Entry, Node, Problem, Value, index};

/// The numbers that an ability or effect declares, each as the formula that reads it.
#[derive(Default)]
pub(crate) struct Params {
    pub(crate) declared: Vec<Param>,
    /// Those that it reads without declaring them, with where it does.
    pub(crate) inherited: Vec<Spanned<String>>,
    inherited_names: Vec<Name>,
}

pub(crate) struct Param {
    pub(crate) label: String,
    pub(crate) name: Name,
    pub(crate) value: Expr,
}

impl Params {
    /// Also lets the formulas that follow read them.
    pub(crate) fn read(keys: &mut Keys<'_, '_>) -> Self {
        keys.with("params", |node, reader| {
            reader.note(node, || Note::Map { dotted: false });
            let Some(entries) = node.table() else { return reader.mismatch(node, "a table") };
            for Entry { key, key_span, node } in entries {
                reader.check_name(key, *key_span, false);
                let written = reader.under(key, |reader| reader.read::<Written>(node));
                reader.scope.params.push((key.clone(), written.map(|written| written.0)));
            }
            let first_problem = reader.problems.len();
            let read = |(at, entry): (usize, &Entry)| {
                reader.under(&entry.key, |reader| Self::read_one(at, entry, reader))
            };
            let declared = entries.iter().enumerate().filter_map(read).collect();
            // One that is broken has its own error, which those that read it need not repeat.
            let broken = reader.scope.params.iter().filter(|(_, text)| text.is_none());
            let echoes = Vec::from_iter(broken.map(|(name, _)| format!("in `{name}`: ")));
            let is_echo = |it: &mut Problem| echoes.iter().any(|echo| it.message.starts_with(echo));
            reader.problems.extract_if(first_problem.., is_echo).for_each(drop);
            Some(Self { declared, ..Self::default() })
        })
        .unwrap_or_default()
    }

    /// One that names a definition or a tag is no number, and stands in for that name.
    fn read_one(
        at: usize,
        Entry { key, node, .. }: &Entry,
        reader: &mut Reader<'_>,
    ) -> Option<Param> {
        let param = |value| Some(Param { label: key.clone(), name: Name::of(key), value });
        // The load has failed already, but the effects that read it must still find it.
        let stand_in = || param(Expr::Number(1.0));
        if reader.scope.params.get(at)?.1.is_none() {
            return stand_in();
        }
        if let Some(name) = reader.scope.alias(key, reader.vocabulary) {
            reader.vocabulary.note_alias(name, node.span.into());
            return None;
        }
        if node.text().is_some() && reader.read::<Expr>(node).is_none() {
            reader.scope.params[at].1 = None;
            return stand_in();
        }
        param(index::unrecorded(|| reader.read(&Node::new(Value::Text(key.clone()), node.span)))?)
    }

    #[inline]
    pub(crate) fn has(&self, name: Name) -> bool {
        self.declared.iter().any(|param| param.name == name)
    }

    pub(crate) fn reads(&self, name: Name) -> bool {
        self.has(name) || self.inherited_names.contains(&name)
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        let inherited = self.inherited.iter().map(|read| read.value.as_str());
        self.declared.iter().map(|param| param.label.as_str()).chain(inherited)
    }

    /// Completes them, once all of their definition has been read.
    pub(crate) fn finish(self, scope: &mut Scope) -> Self {
        let inherited = scope.take_inherited();
        let inherited_names = inherited.iter().map(|read| Name::of(&read.value)).collect();
        Self { inherited, inherited_names, ..self }
    }
}

/// A value with a name, such as one of a step's `params` or of an effect's `variables`.
#[derive(Clone)]
pub(crate) struct Given {
    pub(crate) label: Spanned<String>,
    pub(crate) name: Name,
    pub(crate) value: Term,
}

impl Given {
    pub(crate) fn read_all(node: &Node, reader: &mut Reader<'_>) -> Option<Vec<Self>> {
        reader.note(node, || Note::Map { dotted: false });
        let Some(entries) = node.table() else { return reader.mismatch(node, "a table") };
        let read = |Entry { key, key_span, node }: &Entry| {
            reader.check_name(key, *key_span, false);
            let value = reader.under(key, |reader| reader.read::<Term>(node))?.or_count();
            Some(Self {
                label: Spanned { value: key.clone(), span: *key_span },
                name: Name::of(key),
                value,
            })
        };
        Some(entries.iter().filter_map(read).collect())
    }

    /// Whether it can be the value of what was first set to `wanted`, which is `None` for a number.
    pub(crate) fn fits(&self, wanted: Option<super::Kind>) -> bool {
        match (self.value.kind(), wanted) {
            (Some(kind), Some(wanted)) => kind.fits(wanted),
            (kind, wanted) => kind == wanted,
        }
    }

    /// Whether it is a value for this variable of an effect.
    pub(crate) fn suits(&self, variable: &Self) -> bool {
        self.name == variable.name && self.fits(variable.value.kind())
    }

    pub(crate) fn bind(&self, inputs: &Inputs<'_>, into: &mut Bindings) -> Result<(), Error> {
        into.set(self.name, self.value.items(inputs)?.drain(..));
        Ok(())
    }
}

impl Inputs<'_> {
    /// Gives `into` every parameter that is known here, except those that its definition declares.
    /// One whose formula fails is left out, so that only what reads it fails.
    pub(crate) fn pass_params(&self, declares: impl Fn(Name) -> bool, into: &mut Bindings) {
        let given = self.given().into_iter().flatten().flat_map(Bindings::numbers);
        let given = given.map(|(name, _)| (name, self.param(name, None)));
        let declared = self.params().into_iter().flat_map(|params| &params.declared);
        for (name, value) in given.chain(declared.map(|param| (param.name, param.value.raw(self))))
        {
            if value.is_finite() && !declares(name) {
                into.set_number(name, value + 0.0);
            }
        }
    }
}
