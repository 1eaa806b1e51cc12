//! Saying which attribute a formula could not read.

use std::cell::Cell;

use super::{Expr, Inputs, Read, Variable};
use crate::error::MissingInput;
use crate::tags::Tag;

/// Passes reads on, and notes the first that its actor has no attribute for.
struct Watcher<'a, I: ?Sized> {
    inputs: &'a I,
    first: Cell<Option<MissingInput>>,
}

impl<I: Inputs + ?Sized> Inputs for Watcher<'_, I> {
    fn read(&self, read: &Read) -> f64 {
        let value = self.inputs.read(read);
        if value.is_nan()
            && let (None, Some((attribute, _))) = (self.first.get(), read.attribute())
            && let Some(actor) = self.inputs.lacking(read)
        {
            self.first.set(Some(MissingInput { actor, attribute, formula: read.formula }));
        }
        value
    }

    fn lacking(&self, read: &Read) -> Option<crate::ActorId> {
        self.inputs.lacking(read)
    }

    fn variable(&self, variable: Variable) -> f64 {
        self.inputs.variable(variable)
    }

    fn caller(&self, tag: Tag) -> Option<f64> {
        self.inputs.caller(tag)
    }
}

impl Expr {
    /// Works the formula out again, so that one which succeeds pays nothing for this.
    #[cold]
    pub(crate) fn missing_input(&self, inputs: &(impl Inputs + ?Sized)) -> Option<MissingInput> {
        let watcher = Watcher { inputs, first: Cell::new(None) };
        self.raw(&watcher);
        watcher.first.get().or_else(|| inputs.missing_elsewhere())
    }
}
