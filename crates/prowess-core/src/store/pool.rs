/// Scratch values that are lent out and given back with their memory.
#[derive(educe::Educe)]
#[educe(Default(bound(false)))]
pub(crate) struct Pool<T>(Vec<T>);

impl<T> Pool<T> {
    #[inline]
    pub(crate) fn copy_of(&mut self, value: &T) -> T
    where
        T: Clone,
    {
        let Some(mut spare) = self.0.pop() else { return value.clone() };
        spare.clone_from(value);
        spare
    }

    /// It holds whatever it was given back with.
    #[inline]
    pub(crate) fn spare(&mut self) -> T
    where
        T: Default,
    {
        self.0.pop().unwrap_or_default()
    }

    /// Trades `value` for the spare that would be lent next.
    pub(crate) fn exchange(&mut self, value: &mut T) {
        self.0.last_mut().into_iter().for_each(|spare| std::mem::swap(spare, value));
    }

    #[inline]
    pub(crate) fn give_back(&mut self, value: T) {
        self.0.push(value);
    }
}

impl<T> Pool<Vec<T>> {
    #[inline]
    pub(crate) fn empty(&mut self) -> Vec<T> {
        let mut list = self.spare();
        list.clear();
        list
    }
}
