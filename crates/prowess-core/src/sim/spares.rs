//! Memory that registered rules can use again, so that they need not allocate.

use std::any::Any;

use super::Sim;

#[derive(Default)]
pub(crate) struct Spares(Vec<Box<dyn Any + Send + Sync>>);

/// # Spare memory
impl Sim<'_> {
    /// A copy of `value`, made with `clone_from` over one that was [recycled](Self::recycle) if there
    /// is one. It suits a message or a spec that a rule builds often.
    pub fn spare_copy<T: Any + Clone + Send + Sync>(&mut self, value: &T) -> Box<T> {
        let spares = &mut self.rt.scratch.spares.0;
        let at = spares.iter().rposition(|spare| spare.is::<T>());
        match at.and_then(|at| spares.remove(at).downcast::<T>().ok()) {
            Some(mut spare) => {
                T::clone_from(&mut spare, value);
                spare
            }
            None => Box::new(value.clone()),
        }
    }

    /// Keeps the memory of a [spare copy](Self::spare_copy) for the next one.
    pub fn recycle<T: Any + Send + Sync>(&mut self, spare: Box<T>) {
        self.rt.scratch.spares.0.push(spare);
    }
}
