use super::Blank;

/// Scratch values that are lent out and given back with their memory.
pub(crate) struct Pool<T>(Vec<T>);

impl<T: Blank> Pool<T> {
    pub(crate) fn copy_of(&mut self, value: &T) -> T {
        match self.0.pop() {
            Some(mut spare) => {
                spare.clone_from(value);
                spare
            }
            None => value.clone(),
        }
    }

    pub(crate) fn blank(&mut self) -> T {
        self.copy_of(T::blank())
    }

    pub(crate) fn give_back(&mut self, value: T) {
        self.0.push(value);
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
